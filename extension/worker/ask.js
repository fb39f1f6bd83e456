// An agent's questions to the user. Until one is answered its tab is the user's: no debugger is attached, so no host
// can act there or hear what is typed. A question outlives its caller, the host and this worker.

import { activate, evict } from "./operations.js";
import { NotAllowed } from "./reach.js";
import { showIcon, status } from "./status.js";
import { browserId, hostId } from "./tabs.js";

/** @typedef {{url?: string, selector?: string, text?: string, gone?: string}} Until */

/**
 * @typedef {object} Question
 * @property {string} message
 * @property {string} agent
 * @property {Until} until
 * @property {number[]} popups tabs that the user has opened from it, as a sign-in does
 * @property {"done" | "declined"} [answer] kept until a caller has had it
 */

const POLL_MS = 200;

/** @type {Map<number, Question>} by the host's id of the tab */
const questions = new Map();

export const questionsLoaded = chrome.storage.session.get("questions").then(({ questions: stored }) => {
  for (const [tab, question] of /** @type {[number, Question][]} */ (stored ?? [])) {
    questions.set(tab, question);
    watch(tab, question);
  }
  status.asking = openQuestions().length;
});

export function openQuestions() {
  return [...questions].flatMap(([tab, question]) => (question.answer ? [] : { tab, ...question }));
}

/** @param {number} tabId */
export function isAsked(tabId) {
  const id = hostId(tabId);
  return questions.size > 0 && openQuestions().some(({ tab, popups }) => tab === id || popups.includes(id));
}

/**
 * Puts a question unless it has been put, and says how it stands.
 * @param {number} tabId
 * @param {{message?: string, agent?: string, until?: Until, collect?: boolean}} params collect forgets the answer
 */
export async function ask(tabId, { message = "", agent = "", until = {}, collect }) {
  if (collect) return forgetAnswer(tabId);
  const { url = "" } = await chrome.tabs.get(tabId);
  if (navigator.userAgent.includes("Headless")) return { answer: "nobody" };
  const tab = hostId(tabId);
  const asked = questions.get(tab);
  const same = /** @type {const} */ (["url", "selector", "text", "gone"]).every((k) => asked?.until[k] === until[k]);
  if (asked?.message === message && same) return { answer: asked.answer ?? "waiting" };
  if (isAsked(tabId)) {
    throw new NotAllowed(`the user has yet to answer another question in tab ${tab}; repeat that one to wait for it`);
  }
  const question = { message, agent, until, popups: [] };
  questions.set(tab, question);
  evict(tabId);
  changed();
  watch(tab, question);
  chrome.notifications.create(String(tab), {
    type: "basic",
    iconUrl: "icon128.png",
    title: `${agent} asks for your help`,
    message,
    contextMessage: URL.canParse(url) ? new URL(url).host : "",
    buttons: [{ title: "Done" }, { title: "Decline" }],
    requireInteraction: true,
  });
  return { answer: "waiting" };
}

/**
 * @param {number} tab the host's id
 * @param {"done" | "declined"} value
 */
export function answer(tab, value) {
  const question = questions.get(tab);
  if (!question || question.answer) return;
  question.answer = value;
  chrome.notifications.clear(String(tab));
  changed();
}

/**
 * Once the agent has the answer, or has gone on without it, the same words are a new question.
 * @param {number} tabId
 */
export function forgetAnswer(tabId) {
  if (questions.get(hostId(tabId))?.answer && questions.delete(hostId(tabId))) changed();
}

/** @param {number} tab the host's id */
export function showTab(tab) {
  return activate(browserId(tab));
}

function changed() {
  chrome.storage.session.set({ questions: [...questions] });
  status.asking = openQuestions().length;
  showIcon();
}

/**
 * Ends a question when its tab closes, or its conditions hold.
 * @param {number} tab
 * @param {Question} question
 */
async function watch(tab, question) {
  while (!question.answer) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    const now = await chrome.tabs.get(browserId(tab)).catch(() => undefined);
    if (question.answer) return;
    if (!now) {
      answer(tab, "declined");
      forgetAnswer(browserId(tab));
    } else if ((await holds(now, question.until).catch(() => false)) && !question.answer) {
      answer(tab, "done");
    }
  }
}

/**
 * @param {chrome.tabs.Tab} tab
 * @param {Until} until
 */
async function holds({ id: tabId = 0, url: address = "", status: loading }, { url, selector, text, gone }) {
  if (url && !address.includes(url)) return false;
  if (!selector && !text && !gone) return Boolean(url);
  const args = [selector ?? "", text ?? "", gone ?? ""];
  const target = { tabId, allFrames: true };
  const frames = await chrome.scripting.executeScript({ target, injectImmediately: true, func: look, args });
  const seen = (/** @type {number} */ i) => frames.some(({ result }) => result?.[i]);
  return (!selector || seen(0)) && (!text || seen(1)) && (!gone || (loading === "complete" && !seen(2)));
}

/**
 * Runs in the page, so it can use nothing else from this file. No field's value counts as text.
 * @param {string[]} wanted CSS, text, and either
 */
function look(...[selector, text, either]) {
  /** @type {(Document | ShadowRoot)[]} */
  const roots = [document];
  for (const root of roots) for (const el of root.querySelectorAll("*")) if (el.shadowRoot) roots.push(el.shadowRoot);
  const visible = (/** @type {Element} */ el) => el.checkVisibility({ visibilityProperty: true });
  const fold = (/** @type {string} */ words) => words.replace(/\s+/g, " ").trim().toLowerCase();
  const blocks = roots.flatMap((root) => [...root.children]).filter(visible);
  // biome-ignore lint/performance/useDomNodeTextContent: hidden text must not count
  const shown = fold(blocks.map((el) => (el instanceof HTMLElement ? el.innerText : "")).join(" "));
  const matches = (/** @type {string} */ css) => {
    try {
      return roots.some((root) => [...root.querySelectorAll(css)].some(visible));
    } catch {
      return false; // it is text
    }
  };
  return [matches(selector), shown.includes(fold(text)), matches(either) || shown.includes(fold(either))];
}

chrome.webNavigation.onCreatedNavigationTarget.addListener(({ tabId, sourceTabId }) => {
  const source = hostId(sourceTabId);
  for (const { tab, popups } of openQuestions()) {
    if (tab !== source && !popups.includes(source)) continue;
    popups.push(hostId(tabId));
    changed();
  }
});
chrome.notifications.onClicked.addListener((id) => showTab(Number(id)));
chrome.notifications.onButtonClicked.addListener(async (id, button) => {
  await questionsLoaded;
  answer(Number(id), button === 0 ? "done" : "declined");
});
