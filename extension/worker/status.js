// The pause, which only the user sets and lifts, and what the icon shows.

import { post } from "./port.js";

let paused = false;
let hostProblem = "";

export const pauseLoaded = chrome.storage.local.get("paused").then((stored) => {
  paused ||= stored.paused === true;
});

// A host can run code in the content scripts' world: keep the stored pause from
// it. Older browsers cannot restrict this storage area.
chrome.storage.local.setAccessLevel?.({ accessLevel: "TRUSTED_CONTEXTS" }).catch(() => {});

export function isPaused() {
  return paused;
}

export function pause() {
  setPaused(true);
}

/** @param {boolean} value */
function setPaused(value) {
  if (paused === value) return;
  paused = value;
  chrome.storage.local.set({ paused });
  post({ event: "paused", paused });
  showStatus(hostProblem);
}

/** @param {string} problem why no host is connected, if none is */
export function showStatus(problem = "") {
  hostProblem = problem;
  const { name } = chrome.runtime.getManifest();
  let [text, title] = ["", `${name} is connected`];
  if (problem) [text, title] = ["!", `${name} is not connected. ${problem} Run its host's install command.`];
  if (paused) [text, title] = ["off", `${name} is paused. Click to resume.`];
  chrome.action.setBadgeText({ text });
  chrome.action.setTitle({ title });
}

chrome.action.onClicked.addListener(async () => {
  await pauseLoaded;
  setPaused(false);
});
