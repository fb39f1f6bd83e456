// Keeps hosts out of the extension's own origin. The browser lets an extension debug its own pages, and any of them,
// even manifest.json, has every chrome.* call and could lift the pause.

const OWN = chrome.runtime.getURL("");
const PAGE_URL = /^(https?:|file:|data:|about:|blob:(https?:|file:|null))/;
const NAVIGATING = new Set(["Page.navigate", "Target.createTarget"]);
/** These carry commands that would not pass through here, or hand out a session that does not. */
const TUNNELS = new Set(["Target.sendMessageToTarget", "Target.exposeDevToolsProtocol", "Target.openDevTools"]);

/**
 * Throws if a command leads into the extension.
 * @param {string} method
 * @param {Record<string, unknown>} params
 */
export function checkCommand(method, params = {}) {
  if (TUNNELS.has(method)) throw new Error(`${method} is closed to hosts: use flat sessions.`);
  const leavesTheWeb = NAVIGATING.has(method) && !PAGE_URL.test(canonical(params.url) ?? "about:blank");
  const namesOwnData = [params.origin, params.securityOrigin, params.storageKey].some(isOwn);
  if (leavesTheWeb || namesOwnData) throw refusal();
}

/**
 * Throws if a tab shows one of the extension's pages, or is on its way to one.
 * @param {number} tabId
 */
export async function checkTab(tabId) {
  const { url, pendingUrl } = await chrome.tabs.get(tabId);
  if (isOwn(url) || isOwn(pendingUrl)) throw refusal();
}

/**
 * Throws if the user has had one of the extension's pages in this tab, which history could bring back.
 * @param {number} tabId attached just now
 */
export async function checkHistory(tabId) {
  const history = await chrome.debugger.sendCommand({ tabId }, "Page.getNavigationHistory").catch(() => undefined);
  const { entries = [] } = /** @type {{entries?: {url: string}[]}} */ (history ?? {});
  if (entries.some(({ url }) => isOwn(url))) throw refusal();
}

/** @param {unknown} url */
export function isOwn(url) {
  const inner = canonical(url)?.replace(/^(view-source:|blob:|filesystem:)+/, "");
  return `${inner}/`.startsWith(OWN);
}

/** @param {unknown} url */
export function canonical(url) {
  return URL.canParse(String(url)) ? new URL(String(url)).href : undefined;
}

/** In the browser's own words for a page that is closed to debuggers. */
function refusal() {
  return new Error("Cannot access a page of the browser or of an extension.");
}
