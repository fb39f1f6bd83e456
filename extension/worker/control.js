// The user's controls: Cancel on the debugging banner, and the worker's end of the popup.

import { build } from "./build.js";
import { detachAll } from "./operations.js";
import { post } from "./port.js";
import { isPaused, pauseLoaded, setPaused, status, watchers } from "./status.js";
import { hostId } from "./tabs.js";

/** @typedef {Awaited<ReturnType<typeof view>>} View */

const POPUP = chrome.runtime.getURL("popup.html");

export function pause() {
  setPaused(true);
  // The browser reports only the sessions that it ends itself.
  for (const tabId of status.driven) post({ event: "detached", tab: hostId(tabId) });
  detachAll();
}

async function view() {
  await pauseLoaded;
  const tabs = status.driven.size ? await chrome.tabs.query({}) : [];
  return {
    paused: isPaused(),
    problem: status.problem,
    port: status.port,
    hostName: build.hostName,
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
  port.onMessage.addListener(async ({ paused }) => {
    await pauseLoaded;
    if (paused) pause();
    else setPaused(false);
  });
  show();
});
