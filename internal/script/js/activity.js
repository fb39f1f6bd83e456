// What a page does in answer to one action, and when it is done.

import { isShown } from "./dom.js";
import { forgetDrawing } from "./drawing.js";
import { endWatch } from "./gesture.js";
import { releaseKeys } from "./keys.js";
import { describe } from "./outline.js";
import { idsByElement } from "./refs.js";
import { selectedText } from "./selection.js";
import { squeeze } from "./strings.js";
import { textOf } from "./text.js";
import { actFor, changeCount, lastChangeAt, scrollCount, trySuspects } from "./ticks.js";
import { frameWhen, later, nextFrame, pageFrames, pageTimers, whenIdle } from "./timers.js";

/** The time between two frames. */
const FRAME_MS = 17;

/** @type {WeakSet<Animation>} */
let standingAnimations = new WeakSet();
/** The counts as the action began. */
let atStart = { changes: 0, timers: 0 };
/** A page that was never idle anyway is not waited for. */
let idleAtStart = { done: false };
let selectionAtStart = "";
let askedToSave = false;
/** @type {Map<Element, string>} what alerts have said during the action */
const alerts = new Map();

// Nothing else tells in time of a link with a download attribute, which need not be in the document.
/** @type {any} */ (globalThis).navigation?.addEventListener("navigate", (/** @type {any} */ event) => {
  askedToSave ||= event.isTrusted && event.downloadRequest !== null;
});

/**
 * Changes from now on are the action's, unless they keep an earlier beat.
 * @param {number} ms how long the action may last
 */
export function beginAction(ms) {
  actFor(ms);
  standingAnimations = new WeakSet(document.getAnimations());
  atStart = { changes: changeCount, timers: pageTimers() };
  idleAtStart = whenIdle();
  selectionAtStart = selectedText();
  askedToSave = false;
  alerts.clear();
  forgetDrawing();
}

export const hasSetTimers = () => pageTimers() !== atStart.timers;

/** @returns {string} the selected text, if the action has changed it */
export function newSelection() {
  const selected = selectedText();
  return selected === selectionAtStart ? "" : selected;
}

export function endAction() {
  actFor(0);
  forgetDrawing();
  alerts.clear();
  endWatch();
  releaseKeys();
}

/** A new tab is resized once or twice, as the debugging banner takes its room. */
export async function steadyViewport() {
  for (let still = 0, frames = 0; still < 4 && frames < 30; frames++) {
    const height = innerHeight;
    await nextFrame();
    still = height === innerHeight ? still + 1 : 0;
  }
}

/** @returns {{target: Element | null, left: number}[]} the action's finite animations, and the milliseconds left of each */
function runningAnimations() {
  return document.getAnimations().flatMap((animation) => {
    const { effect, playState, timeline } = animation;
    if (playState !== "running" || timeline !== document.timeline || standingAnimations.has(animation)) return [];
    const { endTime, localTime } = effect?.getComputedTiming() ?? {};
    const left = Number(endTime) - Number(localTime);
    return Number.isFinite(left) ? { target: effect instanceof KeyframeEffect ? effect.target : null, left } : [];
  });
}

/** An alert may fade away while its own animation is being waited for. */
function noteAlerts() {
  for (const el of document.querySelectorAll("[role=alert], [aria-live=assertive]")) {
    const said = isShown(el) && squeeze(textOf(el));
    if (said && idsByElement.get(el) === undefined) alerts.set(el, said);
  }
}

export const passedAlerts = () =>
  [...alerts].flatMap(([el, said]) => (el.isConnected && isShown(el) && textOf(el) ? [] : said));

/**
 * Waits for two frames in which nothing changes and no animation of the action's runs, and for the page to run out of
 * tasks: a framework may render in slices, and show nothing until the last.
 * @param {number} ms the most to wait
 * @param {number} grace how long to wait for a timer, if that is all that the action has started
 * @returns {Promise<{busy: string, download: boolean}>} busy is what is still going on
 */
export async function quiet(ms, grace) {
  const deadline = performance.now() + ms;
  const [frames, canIdle] = [pageFrames(), idleAtStart.done];
  let idle = whenIdle();
  for (let still = 0; ; ) {
    const [seen, scrolls] = [changeCount, scrollCount];
    await Promise.race([nextFrame(), ...(still && grace ? [simpleEnd(frames)] : [])]);
    if (still && grace && changeCount === atStart.changes && hasSetTimers()) {
      await frameWhen(() => seen !== changeCount || askedToSave, grace);
    }
    const running = runningAnimations();
    if (running.length) noteAlerts();
    // One that will outlast the wait, such as a toast's countdown, is named at once.
    const room = deadline - performance.now();
    const stirred = seen !== changeCount || scrolls !== scrollCount || running.some(({ left }) => left < room);
    still = stirred ? 0 : still + 1;
    if (stirred && idle.done) idle = whenIdle();
    const working = canIdle && !idle.done;
    if (still === 1 || ((still === 0 || working) && room > 0)) continue;
    if (grace) await trySuspects(room);
    const moving = running[0]?.target;
    const busy = moving ? `an animation of ${describe(moving)}` : still ? "" : "changes to the page";
    return { busy: busy || (working && ms > 0 ? "the page's scripts" : ""), download: askedToSave };
  }
}

/**
 * Stands for the second frame where an action has changed the page and left nothing to follow. The wait is as long as
 * the shortest that two frames give, but does not run on to the display's beat.
 * @param {number} frames the page's count of them before the first
 * @returns {Promise<void>} which never settles in any other case
 */
function simpleEnd(frames) {
  return new Promise((resolve) => {
    const check = () => changeCount !== atStart.changes && !hasSetTimers() && pageFrames() === frames && resolve();
    later(() => whenIdle().promise.then(check), lastChangeAt + FRAME_MS - performance.now());
  });
}

/**
 * Waits until the page changes, as it does when a debounce ends.
 * @param {number} ms the most to wait
 */
export async function waitForMutation(ms) {
  await nextFrame();
  const seen = changeCount;
  // A frame may leave the waiting to the page around it.
  if (hasSetTimers() || window !== window.top) await frameWhen(() => seen !== changeCount, ms);
}
