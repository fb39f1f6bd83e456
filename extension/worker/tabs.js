// What the worker remembers of tabs: their lasting ids, and which are in front.

/**
 * Discarding a tab may change its id. The host keeps the first one.
 * @type {Map<number, number>} the browser's id to the host's
 */
const hostIds = new Map();
/** @type {Map<number, number>} each window's active tab, the focused window last */
const fronts = new Map();

export const tabsLoaded = load();

async function load() {
  const [{ ids }, active, focused] = await Promise.all([
    chrome.storage.session.get("ids"),
    chrome.tabs.query({ active: true }),
    chrome.tabs.query({ active: true, lastFocusedWindow: true }),
  ]);
  for (const [now, first] of /** @type {[number, number][]} */ (ids ?? [])) hostIds.set(now, first);
  for (const { windowId, id } of active) if (id && !fronts.has(windowId)) fronts.set(windowId, id);
  for (const { windowId } of focused) noteFocus(windowId);
}

/** @param {number} tabId the browser's id */
export function hostId(tabId) {
  return hostIds.get(tabId) ?? tabId;
}

/** @param {number} tab the host's id */
export function browserId(tab) {
  for (const [now, first] of hostIds) if (first === tab) return now;
  return tab;
}

/** @param {number} tabId a closed tab */
export function forget(tabId) {
  if (hostIds.delete(tabId)) chrome.storage.session.set({ ids: [...hostIds] });
}

/**
 * Returns the host's id of the tab that a new one has put in the background, or 0.
 * @param {chrome.tabs.Tab} tab
 */
export function displacedBy(tab) {
  if (!tab.active) return 0;
  const front = fronts.get(tab.windowId) ?? [...fronts.values()].at(-1);
  return front && front !== tab.id ? hostId(front) : 0;
}

/** @param {number} windowId */
function noteFocus(windowId) {
  const front = fronts.get(windowId);
  fronts.delete(windowId);
  if (front) fronts.set(windowId, front);
}

chrome.tabs.onReplaced.addListener(async (added, removed) => {
  await tabsLoaded;
  hostIds.set(added, hostId(removed));
  hostIds.delete(removed);
  for (const [windowId, front] of fronts) if (front === removed) fronts.set(windowId, added);
  chrome.storage.session.set({ ids: [...hostIds] });
});
chrome.tabs.onActivated.addListener(({ windowId, tabId }) => fronts.set(windowId, tabId));
chrome.windows.onFocusChanged.addListener(noteFocus);
chrome.windows.onRemoved.addListener((windowId) => fronts.delete(windowId));
