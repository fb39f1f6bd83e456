// The user's controls: Cancel on the debugging banner, and the worker's end of the popup.

import { answer, openQuestions, showTab } from "./ask.js";
import { build } from "./build.js";
import { detachAll, evict } from "./operations.js";
import { profileLoaded, profileName, rename } from "./profile.js";
import { currentReach, reachLoaded, setReach } from "./reach.js";
import { isPaused, pauseLoaded, setPaused, status, watchers } from "./status.js";
import { hostId } from "./tabs.js";

/** @typedef {Awaited<ReturnType<typeof view>>} View */

const POPUP = chrome.runtime.getURL("popup.html");

export function pause() {
  setPaused(true);
  for (const tabId of status.driven) evict(tabId);
  detachAll();
}

async function view() {
  await Promise.all([pauseLoaded, reachLoaded, profileLoaded]);
  const tabs = status.driven.size || status.asking ? await chrome.tabs.query({}) : [];
  return {
    paused: isPaused(),
    problem: status.problem,
    port: status.port,
    hostName: build.hostName,
    profile: profileName(),
    reach: currentReach(),
    questions: openQuestions().map(({ tab, agent, message }) => {
      const site = siteOf(tabs.find(({ id = 0 }) => hostId(id) === tab)?.url ?? "");
      return { tab, agent, message, site };
    }),
    actions: status.actions,
    tabs: tabs.flatMap(({ id = 0, title = "", url = "" }) =>
      status.driven.has(id) ? { title: title.replace(/[?#]\S*=.*/, ""), site: siteOf(url) } : [],
    ),
  };
}

/** @param {string} url */
function siteOf(url) {
  return URL.canParse(url) ? new URL(url).host || new URL(url).protocol : "";
}

chrome.runtime.onConnect.addListener((port) => {
  // Content scripts can connect too, and a host can run code among them. Whatever a host reaches is in a tab.
  if (port.sender?.url !== POPUP || port.sender.tab) return port.disconnect();
  const show = async () => {
    const now = await view();
    if (watchers.has(show)) port.postMessage(now);
  };
  watchers.add(show);
  chrome.tabs.onUpdated.addListener(show);
  port.onDisconnect.addListener(() => {
    watchers.delete(show);
    chrome.tabs.onUpdated.removeListener(show);
  });
  port.onMessage.addListener(async ({ paused, reach, profile, tab, reply }) => {
    await Promise.all([pauseLoaded, reachLoaded, profileLoaded]);
    if (paused) pause();
    else if (paused === false) setPaused(false);
    else if (reach) setReach(reach);
    else if (profile !== undefined) rename(profile).then(show);
    else if (reply) answer(tab, reply);
    else if (tab) showTab(tab);
  });
  show();
});
