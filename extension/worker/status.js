// What the user is shown and decides: the pause, the host's state, the driven tabs and the latest actions.

import { post } from "./port.js";
import { load, save } from "./store.js";

/**
 * @typedef {object} Action
 * @property {number} time
 * @property {string} action
 * @property {string} detail
 * @property {boolean} failed
 */

const MAX_ACTIONS = 20;
const MAX_TEXT = 200;

export const status = {
  /** Why no host is connected, if none is. */
  problem: "",
  port: 0,
  /** How many questions wait for the user. */
  asking: 0,
  /** @type {Set<number>} the tabs that have a debugger session, by the browser's ids */
  driven: new Set(),
  /** @type {Action[]} the latest first */
  actions: [],
};
/** @type {Set<() => void>} */
export const watchers = new Set();

let paused = false;

// A pause that cannot be read may have been set.
export const pauseLoaded = load("paused")
  .catch(() => true)
  .then((stored) => {
    paused ||= stored === true;
  });

export function isPaused() {
  return paused;
}

/**
 * Only the user's own doing may lead here.
 * @param {boolean} value
 */
export function setPaused(value) {
  if (paused === value) return;
  paused = value;
  save("paused", paused);
  post({ event: "paused", paused });
  showIcon();
}

/** @param {string} problem why the host went, or nothing for one that has just been started */
export function setHost(problem) {
  Object.assign(status, { problem, port: 0 });
  showIcon();
}

/**
 * @param {number} tabId
 * @param {boolean} driven
 */
export function setDriven(tabId, driven) {
  if (status.driven.has(tabId) === driven) return;
  if (driven) status.driven.add(tabId);
  else status.driven.delete(tabId);
  showIcon();
}

/** @param {{port?: unknown, action?: unknown, detail?: unknown, failed?: unknown}} report a transport.Report */
export function takeReport({ port, action, detail = "", failed }) {
  if (typeof port === "number") status.port = port;
  if (action) {
    const clip = (/** @type {unknown} */ text) => String(text).slice(0, MAX_TEXT);
    status.actions.unshift({ time: Date.now(), action: clip(action), detail: clip(detail), failed: failed === true });
    status.actions.splice(MAX_ACTIONS);
  }
  notifyObservers();
}

export function showIcon() {
  const { size } = status.driven;
  let [text, color, state] = ["", "#0f766e", "is connected"];
  if (size) [text, state] = [`${size}`, `is driving ${size} ${size === 1 ? "tab" : "tabs"}`];
  if (status.asking) [text, color, state] = ["?", "#1d4ed8", "asks for your help"];
  if (status.problem) [text, color, state] = ["!", "#b91c1c", "is not connected"];
  if (paused) [text, color, state] = ["off", "#b45309", "is paused"];
  chrome.action.setBadgeText({ text });
  chrome.action.setBadgeBackgroundColor({ color });
  chrome.action.setTitle({ title: `${chrome.runtime.getManifest().name} ${state}` });
  notifyObservers();
}

export function notifyObservers() {
  for (const watcher of watchers) watcher();
}
