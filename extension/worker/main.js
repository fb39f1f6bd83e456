// The worker's entry: keeps a native host connected and answers its requests.

import { questionsLoaded } from "./ask.js";
import { build } from "./build.js";
import "./events.js";
import { groupsLoaded } from "./groups.js";
import { detachAll, operations } from "./operations.js";
import { connect, isConnected, post } from "./port.js";
import { browserName, profileLoaded, profileName } from "./profile.js";
import { NotAllowed, reachLoaded } from "./reach.js";
import { isPaused, pauseLoaded, setHost } from "./status.js";
import { load, save } from "./store.js";
import { tabsLoaded } from "./tabs.js";

/** @import { Request } from "./port.js" */

const FIRST_RETRY_MS = 100;
const LAST_RETRY_MS = 30_000;
/** A host that lived this long was not failing at its start. */
const HEALTHY_MS = 5_000;

let retryMs = FIRST_RETRY_MS;
let starting = false;

async function start() {
  if (starting || isConnected()) return;
  starting = true;
  try {
    // Debugger sessions outlive both the host and the worker that began them.
    await Promise.all([
      pauseLoaded,
      tabsLoaded,
      groupsLoaded,
      reachLoaded,
      questionsLoaded,
      profileLoaded,
      detachAll(),
    ]);
    if (await shouldReload()) return chrome.runtime.reload();
    const since = Date.now();
    connect(build.hostName, answer, (reason) => retry(reason, Date.now() - since));
    post({
      event: "hello",
      version: build.version,
      stamp: build.stamp,
      browser: browserName(),
      origin: chrome.runtime.getURL(""),
      host: build.hostName,
      profile: profileName(),
      paused: isPaused(),
    });
    setHost("");
  } finally {
    starting = false;
  }
}

/**
 * @param {string} reason why the host went
 * @param {number} livedMs
 */
function retry(reason, livedMs) {
  detachAll();
  setHost(reason);
  if (livedMs > HEALTHY_MS) retryMs = FIRST_RETRY_MS;
  setTimeout(start, retryMs);
  retryMs = Math.min(2 * retryMs, LAST_RETRY_MS);
}

/**
 * The browser keeps running a cached worker after an upgrade, even across a
 * restart. This is true once for each new build on disk, so it cannot loop.
 */
async function shouldReload() {
  const onDisk = await fetch("stamp.txt").then(
    async (response) => (await response.text()).trim(),
    () => build.stamp, // an install is replacing the files
  );
  if (onDisk === build.stamp) return false;
  const upgrade = `${build.stamp} to ${onDisk}`;
  if ((await load("reloadedFor")) === upgrade) return false;
  await save("reloadedFor", upgrade);
  return true;
}

/**
 * Nothing is awaited before the operation starts, which keeps commands in order.
 * @param {Request} request
 */
async function answer(request) {
  const refused = () => isPaused() && request.op !== "report";
  if (refused()) return { refusal: "paused" };
  if (!Object.hasOwn(operations, request.op)) return { refusal: "unsupported" };
  try {
    const result = (await operations[request.op]?.(request)) ?? {};
    return refused() ? { refusal: "paused" } : { result };
  } catch (error) {
    if (refused()) return { refusal: "paused" };
    return { error: describe(error), ...(error instanceof NotAllowed && { refusal: "not_allowed" }) };
  }
}

/**
 * chrome.debugger puts a protocol error into its own error's message, as JSON.
 * @param {unknown} error
 */
function describe(error) {
  const text = error instanceof Error ? error.message : String(error);
  try {
    const { code, message, data } = JSON.parse(text);
    return { code, message: data ? `${message}: ${data}` : message };
  } catch {
    return { message: text };
  }
}

// A stopped worker loses its timers. These events start it again.
chrome.runtime.onStartup.addListener(start);
chrome.alarms.onAlarm.addListener(start);
// Opening the popup tries again at once.
chrome.runtime.onConnect.addListener(start);
chrome.alarms.create("reconnect", { periodInMinutes: 0.5 });
start();
