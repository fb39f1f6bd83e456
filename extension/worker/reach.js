// How far hosts may reach into the user's own tabs. Only the popup sets that, and every request and event is held to it.

import { isAsked } from "./ask.js";
import { memberOf, ownerWatchers } from "./groups.js";
import { evict } from "./operations.js";
import { notifyObservers, status } from "./status.js";
import { load, save } from "./store.js";
import { hostId } from "./tabs.js";

/** @typedef {"all" | "read" | "groups"} Reach */

const REACHES = ["all", "read", "groups"];

/** @type {Reach} */
let reach = "groups";

// A setting that cannot be read may have been the narrowest.
export const reachLoaded = load("reach").then(
  (stored = "all") => {
    if (REACHES.includes(String(stored))) reach = /** @type {Reach} */ (stored);
  },
  () => {},
);

export const currentReach = () => reach;

/**
 * Only the user's own doing may lead here.
 * @param {Reach} value
 */
export function setReach(value) {
  if (!REACHES.includes(value) || value === reach) return;
  reach = value;
  save("reach", reach);
  for (const tabId of status.driven) enforce(tabId);
  notifyObservers();
}

/**
 * Ends the session of a tab that is now out of reach, and with it all that a host has left running there.
 * @param {number} tabId
 */
function enforce(tabId) {
  if (status.driven.has(tabId) && accessTo(tabId) !== "drive") evict(tabId);
}
ownerWatchers.add(enforce);

/**
 * @param {number} tabId
 * @returns {"drive" | "read" | "asked" | "none"}
 */
export function accessTo(tabId) {
  const theirs = !memberOf(tabId);
  if (theirs && reach === "groups") return "none";
  if (isAsked(tabId)) return "asked";
  return theirs && reach === "read" ? "read" : "drive";
}

/** A request that the user's choices forbid. */
export class NotAllowed extends Error {}

/**
 * Throws unless a host may do this with a tab.
 * @param {number} tabId
 * @param {boolean} reads whether it leaves the tab as it is
 */
export function checkAccess(tabId, reads) {
  const access = accessTo(tabId);
  if (access === "drive" || (access === "read" && reads)) return;
  const remedy = "Open a tab of your own, or ask the user to drag this one into espai's tab group";
  const why = {
    asked: "the user's until they have answered; only they can end that. Repeat the same ask to wait for it",
    read: `the user's own, and the reach that they have set in the extension's popup lets espai only read it. ${remedy}`,
    none: `outside espai's tab groups, and so beyond the reach that the user has set in the extension's popup. ${remedy}`,
  };
  throw new NotAllowed(`tab ${hostId(tabId)} is ${why[access]}`);
}
