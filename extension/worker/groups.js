// Whose each tab is. An agent's tabs lie in a tab group whose title names it, so the user sees that, and changes it by
// dragging. Tabs are known here by the host's ids, which last.

import { browserId, hostId, tabsLoaded } from "./tabs.js";

/**
 * @typedef {object} Member
 * @property {string} agent
 * @property {boolean} own the agent opened it, where the user has only shared the others
 * @property {boolean} [loose] it is in no group: not yet, or in a window that has none
 */

const DEFAULT_AGENT = "espai";
const NAME = chrome.runtime.getManifest().name;
const COLORS = /** @type {const} */ (["cyan", "purple", "orange", "blue", "pink", "green", "yellow", "red"]);

/** @type {Map<number, Member>} */
const members = new Map();
/** @type {Set<(tabId: number) => void>} these hear of a tab that has changed hands */
export const ownerWatchers = new Set();

/** Changes go one at a time, or two new tabs would each make a group. */
let latest = tabsLoaded.then(load).catch(() => {}); // then no tab is an agent's
export const groupsLoaded = latest;

async function load() {
  const [{ members: stored }, tabs] = await Promise.all([chrome.storage.session.get("members"), chrome.tabs.query({})]);
  const known = new Map(/** @type {[number, Member][]} */ (stored ?? []));
  await Promise.all(
    tabs.map(({ id = 0, groupId }) => {
      const member = known.get(hostId(id));
      if (member) members.set(hostId(id), member);
      return (member || groupId > 0) && refresh(id);
    }),
  );
}

/** @param {number} tabId */
export function memberOf(tabId) {
  return members.get(hostId(tabId));
}

/**
 * Makes a new tab an agent's at once, and then moves it into that agent's group.
 * @param {number} tabId
 * @param {string} [agent]
 * @param {boolean} [own]
 */
export function join(tabId, agent = DEFAULT_AGENT, own = true) {
  const member = { agent, own, loose: true };
  set(tabId, member);
  return inTurn(async () => {
    const { windowId } = await chrome.tabs.get(tabId);
    const title = agent === DEFAULT_AGENT ? NAME : `${NAME}: ${agent}`;
    const groups = await chrome.tabGroups.query({});
    const present = groups.find((group) => group.title === title && group.windowId === windowId);
    const place = present ? { groupId: present.id } : { createProperties: { windowId } };
    const groupId = await chrome.tabs.group({ tabIds: tabId, ...place });
    const color =
      groups.find((group) => group.title === title)?.color ??
      COLORS.find((one) => !groups.some((group) => group.color === one));
    if (!present) await chrome.tabGroups.update(groupId, { title, color });
    set(tabId, { agent, own });
  });
}

/** @param {string} [title] a group's */
function agentOf(title = "") {
  if (title === NAME) return DEFAULT_AGENT;
  return title.startsWith(`${NAME}: `) ? title.slice(NAME.length + 2) : "";
}

/** @param {number} tabId */
async function refresh(tabId) {
  const before = memberOf(tabId);
  const { groupId } = await chrome.tabs.get(tabId);
  const agent = groupId > 0 ? agentOf((await chrome.tabGroups.get(groupId)).title) : "";
  if (memberOf(tabId) !== before || (before?.loose && !agent)) return;
  set(tabId, agent ? { agent, own: before?.agent === agent && before.own } : undefined);
}

/**
 * @param {number} tabId
 * @param {Member} [member]
 */
function set(tabId, member) {
  if (member) members.set(hostId(tabId), member);
  else if (!members.delete(hostId(tabId))) return;
  chrome.storage.session.set({ members: [...members] });
  for (const watcher of ownerWatchers) watcher(tabId);
}

/** @param {() => Promise<unknown>} change */
function inTurn(change) {
  latest = latest.then(change).then(
    () => {},
    () => {}, // the tab has closed, or cannot be grouped and so stays loose
  );
  return latest;
}

chrome.tabs.onCreated.addListener(({ id, groupId }) => id && groupId > 0 && inTurn(() => refresh(id)));
chrome.tabs.onUpdated.addListener((tabId, change) => "groupId" in change && inTurn(() => refresh(tabId)));
chrome.tabs.onRemoved.addListener((tabId) => {
  for (const id of members.keys()) if (browserId(id) === tabId) members.delete(id);
});
chrome.tabGroups?.onUpdated.addListener(({ id: groupId }) =>
  inTurn(async () => Promise.all((await chrome.tabs.query({ groupId })).map(({ id = 0 }) => refresh(id)))),
);
chrome.webNavigation.onCreatedNavigationTarget.addListener(({ tabId, sourceTabId }) => {
  const opener = memberOf(sourceTabId);
  if (opener) join(tabId, opener.agent, opener.own);
});
