// Forwards the browser's events to the host.

import { DETOUR } from "./blank.js";
import { pause } from "./control.js";
import { isOwn } from "./fence.js";
import { detach } from "./operations.js";
import { holdUntil, post } from "./port.js";
import { accessTo, currentReach } from "./reach.js";
import { isPaused, setDriven, status } from "./status.js";
import { displacedBy, forget, hostId } from "./tabs.js";

const MAX_URL = 2000;

/**
 * While paused, the host learns nothing of what the user does but that a tab has closed.
 * @param {Record<string, unknown>} event
 */
function tell(event) {
  if (!isPaused()) post(event);
}

/** @param {number} tabId */
const isShown = (tabId) => ["drive", "read"].includes(accessTo(tabId));

/** @type {string[]} the latest addresses that may have led to a download in a tab that the host can see */
let fetched = [];

/** @param {unknown} url */
function noteFetched(url) {
  fetched = [...fetched.slice(-99), String(url).slice(0, MAX_URL)];
}

chrome.debugger.onEvent.addListener(({ tabId, sessionId }, method, params) => {
  if (!tabId || !isShown(tabId)) return;
  if (method === "Page.downloadWillBegin" || method === "Page.windowOpen") noteFetched(Object(params).url);
  tell({ event: "message", tab: hostId(tabId), session: sessionId, method, params });
});

chrome.debugger.onDetach.addListener(({ tabId }, reason) => {
  if (reason === "canceled_by_user") pause();
  if (tabId) lost(tabId);
});

/** @param {number} tabId */
function lost(tabId) {
  post({ event: "detached", tab: hostId(tabId) });
  setDriven(tabId, false);
}

/** @type {Map<number, Record<string, unknown>>} new tabs' events, while they are held back */
const opening = new Map();

/**
 * Two events describe a new tab, in either order, and one may never come. The
 * browser sends both at once, so they are in after one round trip to it.
 * @param {number} tabId
 */
function openedEvent(tabId) {
  let event = opening.get(tabId);
  if (!event) {
    event = {};
    opening.set(tabId, event);
    const settle = () => {
      // Only now is it known whose the tab is. The host ignores an empty event.
      const held = opening.get(tabId) ?? {};
      if (!isShown(tabId)) for (const key of Object.keys(held)) delete held[key];
      opening.delete(tabId);
    };
    holdUntil(chrome.tabs.get(tabId).finally(settle));
  }
  return event;
}

chrome.tabs.onCreated.addListener((tab) => {
  if (!tab.id) return;
  const event = openedEvent(tab.id);
  event.url ||= tab.pendingUrl || tab.url;
  tell(Object.assign(event, { event: "opened", tab: tab.id, displaced: displacedBy(tab) }));
});

// A tab's openerTabId names the tab that was in front, not the one that opened it.
chrome.webNavigation.onCreatedNavigationTarget.addListener(({ tabId, sourceTabId, url }) => {
  Object.assign(openedEvent(tabId), { opener: hostId(sourceTabId), url });
});

chrome.tabs.onUpdated.addListener((tabId, { url }, { pendingUrl }) => {
  // Only the user can take a driven tab to one of the extension's own pages. webNavigation does not report those.
  if (status.driven.has(tabId) && [url, pendingUrl].some(isOwn)) {
    lost(tabId);
    detach(tabId);
  }
  if (url && url !== DETOUR && isShown(tabId)) tell({ event: "navigated", tab: hostId(tabId), url });
});

chrome.tabs.onRemoved.addListener((tabId) => {
  post({ event: "closed", tab: hostId(tabId) });
  setDriven(tabId, false);
  forget(tabId);
});

/** @type {Map<string, number>} the tabs that last set out for some addresses, since a download does not name its tab */
const departures = new Map();

chrome.webNavigation.onBeforeNavigate.addListener(({ tabId, frameId, url }) => {
  if (frameId || isPaused()) return;
  departures.delete(url);
  departures.set(url, hostId(tabId));
  for (const oldest of [...departures.keys()].slice(0, -50)) departures.delete(oldest);
});

chrome.downloads.onChanged.addListener(async ({ id, state }) => {
  if (!state || state.current === "in_progress") return;
  for (const { url, finalUrl, filename, error } of await chrome.downloads.search({ id })) {
    const known = [finalUrl, url].some((address) => fetched.includes(address.slice(0, MAX_URL)));
    if (!known && (currentReach() === "groups" || status.asking)) continue; // the user's own
    tell({ event: "downloaded", tab: departures.get(url), url: finalUrl, path: error ? "" : filename, failure: error });
  }
});
