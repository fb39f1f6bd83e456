// Takes tabs to about:blank. A blank page gets the origin of whoever sent the tab there, and the browser counts
// Page.navigate and tabs.update as the extension's doing. So a page has to go there by itself: see fence.js.

/** An error page that needs no network, and that any tab can be sent to. */
export const DETOUR = "about:srcdoc";

/** How long a page may be silent before it counts as stuck. */
const STUCK_MS = 1_000;
const POLL_MS = 10;
const POLLS = 200;

/** @typedef {{id: string, loaderId: string, url: string, urlFragment?: string}} Frame */

/**
 * Stands in for Page.navigate.
 * @param {number} tabId attached
 * @param {string} url
 * @param {unknown} [frameId]
 */
export async function navigateToBlank(tabId, url, frameId) {
  let from = await Promise.race([mainFrame(tabId).catch(() => undefined), sleep(STUCK_MS)]);
  if (from && frameId && frameId !== from.id) throw new Error("Only a tab's main frame can be sent to a blank page.");
  if (!from) {
    await chrome.debugger.sendCommand({ tabId }, "Page.navigate", { url: DETOUR });
    from = await mainFrame(tabId);
  }
  const expression = `location.${from.url.startsWith("chrome-error:") ? "replace" : "assign"}(${JSON.stringify(url)})`;
  await chrome.debugger.sendCommand({ tabId }, "Runtime.evaluate", { expression }).catch(() => {}); // it may leave first
  for (let polls = 0; polls < POLLS; polls++) {
    const now = await mainFrame(tabId).catch((error) => {
      if (!String(error).includes("Not attached to an active page")) throw error;
      return from;
    });
    if (now.loaderId !== from.loaderId) return { frameId: now.id, loaderId: now.loaderId };
    if (now.urlFragment && now.url + now.urlFragment === url) return { frameId: now.id };
    await sleep(POLL_MS);
  }
  return { frameId: from.id, errorText: "net::ERR_ABORTED" };
}

/** @param {number} tabId */
async function mainFrame(tabId) {
  const reply = await chrome.debugger.sendCommand({ tabId }, "Page.getFrameTree");
  return /** @type {{frameTree: {frame: Frame}}} */ (reply).frameTree.frame;
}

/**
 * @param {number} ms
 * @returns {Promise<undefined>}
 */
function sleep(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}
