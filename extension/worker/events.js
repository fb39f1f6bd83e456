// Forwards the browser's events to the host.

import { DETOUR } from "./blank.js";
import { pause } from "./control.js";
import { isOwn } from "./fence.js";
import { detach } from "./operations.js";
import { holdUntil, post } from "./port.js";
import { isPaused, setDriven, status } from "./status.js";
import { displacedBy, forget, hostId } from "./tabs.js";

/**
 * While paused, the host learns nothing of what the user does but that a tab has closed.
 * @param {Record<string, unknown>} event
 */
function tell(event) {
  if (!isPaused()) post(event);
}

chrome.debugger.onEvent.addListener(({ tabId, sessionId }, method, params) => {
  if (tabId) tell({ event: "message", tab: hostId(tabId), session: sessionId, method, params });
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
    holdUntil(chrome.tabs.get(tabId).finally(() => opening.delete(tabId)));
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
  if (url && url !== DETOUR) tell({ event: "navigated", tab: hostId(tabId), url });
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
    tell({ event: "downloaded", tab: departures.get(url), url: finalUrl, path: error ? "" : filename, failure: error });
  }
});
