// What a host may ask for. browser/transport documents each operation.

import { ask, forgetAnswer } from "./ask.js";
import { DETOUR, navigateToBlank } from "./blank.js";
import { canonical, checkCommand, checkHistory, checkTab } from "./fence.js";
import { stepBack } from "./front.js";
import { join, memberOf } from "./groups.js";
import { pageScript, scriptReference } from "./page-script.js";
import { permissionMethods, withdraw, withdrawAll } from "./permissions.js";
import { post } from "./port.js";
import { accessTo, checkAccess } from "./reach.js";
import { forgetScripts, noteScript, onlyReads } from "./reads.js";
import { isPaused, setDriven, status, takeReport } from "./status.js";
import { browserId, hostId } from "./tabs.js";

/** @import { Request } from "./port.js" */

const READS = true;
const BLANK = "about:blank";
/** How long to watch for a tab to close or to arrive. */
const TAB_WAIT_MS = 30_000;
/** How long a frame that does not run scripts may hold up the others. */
const STUCK_FRAME_MS = 500;

/** @type {Record<string, (request: Request) => Promise<unknown>>} */
export const operations = {
  send,
  report: async ({ params }) => takeReport(params ?? {}),
  tabs: list,
  open: ({ active, params }) => open(active === true, /** @type {string | undefined} */ (params?.agent)),
  ask: async ({ tab, params }) => {
    if (accessTo(browserId(tab)) === "none") checkAccess(browserId(tab), READS);
    return ask(browserId(tab), params ?? {});
  },
  attach: onTab(attach, READS),
  detach: ({ tab }) => detach(browserId(tab)),
  activate: onTab(activate),
  stepBack: onTab(stepBack, READS),
  remove: onTab(remove),
  reload: onTab((tabId) => chrome.tabs.reload(tabId)),
  blank: onTab(blank),
  evictFrames: onTab((tabId) => inEveryFrame(tabId, removeForeignFrames)),
  openWorld: onTab((tabId) => inEveryFrame(tabId, () => {}), READS),
};

/**
 * @param {(tabId: number) => Promise<unknown>} operation
 * @param {boolean} [reads] whether it leaves the tab as it is
 * @returns {(request: Request) => Promise<unknown>}
 */
function onTab(operation, reads = false) {
  return async ({ tab }) => {
    checkAccess(browserId(tab), reads);
    return operation(browserId(tab));
  };
}

/** @param {Request} request */
async function send({ tab, session, method, params }) {
  const tabId = browserId(tab);
  if (params?.functionDeclaration === scriptReference) params.functionDeclaration = pageScript;
  checkCommand(method, params);
  const restricted = accessTo(tabId) !== "drive";
  if (restricted) checkAccess(tabId, onlyReads(tabId, method, params));
  if (method.startsWith("Input.")) forgetAnswer(tabId);
  // A session that has yet to pass attach's checks is no session.
  if (!status.driven.has(tabId)) throw new Error(`Debugger is not attached to the tab with id: ${tab}.`);
  const url = method === "Page.navigate" ? canonical(params?.url) : undefined;
  if (url?.startsWith("about:")) {
    if (session) throw new Error("Only a tab's main frame can be sent to a blank page.");
    return navigateToBlank(tabId, url, params?.frameId);
  }
  const reply = await (permissionMethods.get(method)?.(tabId, params) ??
    chrome.debugger.sendCommand({ tabId, sessionId: session }, method, params));
  if (restricted) noteScript(tabId, params, reply);
  return reply;
}

async function list() {
  const tabs = await chrome.tabs.query({});
  return tabs.flatMap(({ id = 0, url, pendingUrl, title, windowId, active, discarded }) => {
    const [access, member] = [accessTo(id), memberOf(id)];
    if (id <= 0 || access === "none") return [];
    const address = url || pendingUrl || "";
    // What the user types may be in the title, or in the rest of the address.
    const page = access === "asked" ? { url: siteRoot(address), title: "", asking: true } : { url: address, title };
    const owner = { agent: member?.agent, shared: member?.own === false, read_only: access === "read" };
    return { id: hostId(id), ...page, window: windowId, active, discarded, ...owner };
  });
}

/** @param {string} url */
function siteRoot(url) {
  return /^https?:/.test(url) ? `${new URL(url).origin}/` : url.replace(/[?#].*/, "");
}

/**
 * @param {boolean} active
 * @param {string} [agent]
 */
async function open(active, agent) {
  // A browser can run with no window, as it does on macOS.
  const windows = await chrome.windows.getAll({ windowTypes: ["normal"] });
  const tab = windows.length
    ? await chrome.tabs.create({ url: BLANK, active })
    : (await chrome.windows.create({ url: BLANK, focused: active }))?.tabs?.[0];
  if (!tab?.id) throw new Error("The browser opened no tab.");
  await Promise.all([join(tab.id, agent), untilAt(tab.id, BLANK)]);
  return tab.id;
}

/** @param {number} tabId */
async function attach(tabId) {
  await detach(tabId);
  await chrome.debugger.attach({ tabId }, "1.3");
  try {
    await Promise.all([checkTab(tabId), checkHistory(tabId)]);
    if (isPaused()) throw new Error("Paused while attaching.");
    checkAccess(tabId, READS);
  } catch (error) {
    await detach(tabId);
    throw error;
  }
  setDriven(tabId, true);
}

/** @param {number} tabId */
export async function detach(tabId) {
  setDriven(tabId, false);
  forgetScripts(tabId);
  await chrome.debugger.detach({ tabId }).catch(() => {}); // there was no session
  await withdraw(tabId);
}

/**
 * Takes a tab from the host. The browser reports only the sessions that it ends itself.
 * @param {number} tabId
 */
export function evict(tabId) {
  if (status.driven.has(tabId)) post({ event: "detached", tab: hostId(tabId) });
  detach(tabId);
}

export async function detachAll() {
  for (const tabId of status.driven) detach(tabId);
  const [targets] = await Promise.all([chrome.debugger.getTargets(), withdrawAll()]);
  await Promise.all(targets.map(({ attached, tabId }) => attached && tabId && detach(tabId)));
}

/** @param {number} tabId */
export async function activate(tabId) {
  const tab = await chrome.tabs.update(tabId, { active: true });
  if (tab) await chrome.windows.update(tab.windowId, { focused: true });
}

/**
 * tabs.remove asks the page first. The debugger's Target.closeTarget does not.
 * @param {number} tabId
 */
async function remove(tabId) {
  const [targets] = await Promise.all([chrome.debugger.getTargets(), chrome.tabs.get(tabId)]);
  const targetId = targets.find((target) => target.tabId === tabId)?.id;
  try {
    await attach(tabId);
    await chrome.debugger.sendCommand({ tabId }, "Target.closeTarget", { targetId });
  } catch (error) {
    if (isPaused()) throw error;
    // A tab that closes at once takes the reply with it.
    if (await chrome.tabs.get(tabId).catch(() => false)) await discardAndRemove(tabId);
    return;
  }
  // The browser waits for a hung page for as long as it is being debugged.
  await detach(tabId);
  await until(tabId, "close", (tab) => !tab);
}

/**
 * For a page that is closed to debuggers. Once discarded, it cannot object either.
 * @param {number} tabId
 */
async function discardAndRemove(tabId) {
  const discarded = await chrome.tabs.discard(tabId).catch(() => undefined);
  await chrome.tabs.remove(discarded?.id ?? tabId);
}

/** @param {number} tabId */
async function blank(tabId) {
  await chrome.tabs.update(tabId, { url: DETOUR });
  await untilAt(tabId, DETOUR);
  const wasDriven = status.driven.has(tabId);
  if (!wasDriven) await attach(tabId);
  try {
    await navigateToBlank(tabId, BLANK);
    await untilAt(tabId, BLANK);
  } finally {
    if (!wasDriven) await detach(tabId);
  }
}

/**
 * @param {number} tabId
 * @param {string} url
 */
function untilAt(tabId, url) {
  return until(tabId, `reach ${url}`, (tab) => {
    if (!tab) throw new Error(`No tab with id: ${tabId}.`);
    return tab.url === url && !tab.pendingUrl && tab.status === "complete";
  });
}

/**
 * @param {number} tabId
 * @param {string} goal for the error, if it is not reached
 * @param {(tab?: chrome.tabs.Tab) => boolean} reached gets no tab once it is closed
 */
async function until(tabId, goal, reached) {
  const { promise, resolve, reject } = Promise.withResolvers();
  /** @param {number} changed */
  const check = (changed) => {
    if (changed !== tabId) return;
    chrome.tabs
      .get(tabId)
      .then(reached, () => reached())
      .then((done) => done && resolve(undefined), reject);
  };
  const timer = setTimeout(reject, TAB_WAIT_MS, new Error(`The tab did not ${goal}.`));
  chrome.tabs.onUpdated.addListener(check);
  chrome.tabs.onRemoved.addListener(check);
  check(tabId);
  try {
    await promise;
  } finally {
    clearTimeout(timer);
    chrome.tabs.onUpdated.removeListener(check);
    chrome.tabs.onRemoved.removeListener(check);
  }
}

/**
 * @param {number} tabId
 * @param {() => void} func runs in the content scripts' world
 */
async function inEveryFrame(tabId, func) {
  await Promise.race([
    chrome.scripting.executeScript({ target: { tabId, allFrames: true }, injectImmediately: true, func }),
    new Promise((resolve) => setTimeout(resolve, STUCK_FRAME_MS)),
  ]);
}

/** Runs in the page, so it can use nothing else from this file. */
function removeForeignFrames() {
  const own = chrome.runtime.getURL("");
  /** @type {(Document | ShadowRoot)[]} */
  const roots = [document];
  for (const root of roots) {
    for (const element of root.querySelectorAll("*")) {
      if (element instanceof HTMLIFrameElement) {
        if (element.src.startsWith("chrome-extension://") && !element.src.startsWith(own)) element.remove();
      } else if (element instanceof HTMLElement) {
        const shadow = chrome.dom.openOrClosedShadowRoot(element);
        if (shadow) roots.push(shadow);
      }
    }
  }
}
