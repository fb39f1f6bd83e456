// Puts back what the user had in front, after a popup or a leave-page dialog has taken its place.

const NONE = chrome.windows.WINDOW_ID_NONE;
/** These come just before the browser activates a tab by itself. */
const WARNINGS = new Set(["Page.windowOpen", "Page.frameRequestedNavigation", "Page.javascriptDialogOpening"]);
/** For this long after one, a change of the focus is the browser's doing, not the user's. */
const RAISE_MS = 1_000;

/** @type {Map<number, number>} each window's active tab */
const active = new Map();
/** @type {Map<number, number>} for each tab, the one that was active in its window before it */
const previous = new Map();
/** @type {Set<number>} tabs that have stepped back since they were last active */
const intruders = new Set();
/** @type {number} */
let focused = NONE;
let before = { focused, at: 0 };

chrome.windows.getAll({ populate: true }).then((windows) => {
  for (const { id, tabs, focused: hasFocus } of windows) {
    const front = tabs?.find((tab) => tab.active)?.id;
    if (id && front && !active.has(id)) active.set(id, front);
    if (id && hasFocus) focused = id;
  }
});

/** @param {number} tabId */
export async function stepBack(tabId) {
  intruders.add(tabId);
  const seen = new Set([tabId]);
  let front = previous.get(tabId);
  // Each of several popups has displaced the one before it.
  for (; front && intruders.has(front) && !seen.has(front); front = previous.get(front)) seen.add(front);
  if (front && !seen.has(front)) await chrome.tabs.update(front, { active: true });
  if (before.focused !== NONE) {
    await chrome.windows.update(before.focused, { focused: true });
  } else if (focused !== NONE && (await chrome.runtime.getPlatformInfo()).os === "win") {
    // Only there does this pass the keyboard on. Under X11 the window would keep the keys, and drop them.
    await chrome.windows.update(focused, { focused: false });
  }
}

chrome.debugger.onEvent.addListener(({ tabId }, method, /** @type {any} */ params) => {
  if (!tabId || !WARNINGS.has(method) || params.disposition === "currentTab") return;
  before = { focused: Date.now() - before.at > RAISE_MS ? focused : before.focused, at: Date.now() };
  // A tab that is in front already displaces none.
  if (method === "Page.javascriptDialogOpening") previous.delete(tabId);
});

chrome.tabs.onActivated.addListener(({ windowId, tabId }) => {
  const displaced = active.get(windowId);
  active.set(windowId, tabId);
  intruders.delete(tabId);
  if (displaced) previous.set(tabId, displaced);
});

chrome.tabs.onRemoved.addListener((tabId) => {
  previous.delete(tabId);
  intruders.delete(tabId);
});

chrome.windows.onFocusChanged.addListener((windowId) => {
  focused = windowId;
});
chrome.windows.onRemoved.addListener((windowId) => active.delete(windowId));
