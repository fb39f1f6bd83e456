// What the page is doing: which changes are an action's, and which were ticking anyway.

import { attr, contentOf, onShadowRoot, parentNodeOf, tagOf } from "./dom.js";
import { noteDrawing } from "./drawing.js";
import { forgetAllMarkup, forgetMarkup } from "./markup.js";
import { afterInput, frameWhen, pageTimers } from "./timers.js";

/** The observer stops this long after the last call, so that a tab that is left alone pays nothing. */
const OBSERVE_MS = 10 * 60_000;
/** A little over the second that most clocks take. */
const SLOWEST_CLOCK_MS = 1100;
/** What changes faster than this has shown its beat by the time of any action. */
const FASTEST_CLOCK_MS = 40;

/** @typedef {{at: number, gap: number, count: number, added: string, touched?: boolean}} Beat */

/** @type {WeakMap<Node, Beat>} */
const contentBeats = new WeakMap();
/**
 * Kept apart, since an element whose style ticks may still have its text changed by an action.
 * @type {WeakMap<Node, Beat>}
 */
const styleBeats = new WeakMap();
/** @type {WeakSet<Node>} */
const addedByBeat = new WeakSet();
/** @type {WeakSet<Node>} */
let observed = new WeakSet();
/** @type {WeakRef<Document | ShadowRoot>[]} */
let observedList = [];
let mutations = 0;
/** When the last of the beats that have been seen will have lapsed. */
let tickingUntil = 0;

export let hasShadows = false;
let lastCall = 0;
let actingUntil = 0;
let observedSince = 0;
/**
 * Texts with a number that changed during the action, though perhaps by a clock that had yet to show its beat.
 * @type {Set<Node>}
 */
const suspects = new Set();
/** Whether there can be such clocks. */
let unsure = false;
/** Counts the changes that were not ticks. */
export let changeCount = 0;
export let lastChangeAt = 0;
/** @type {Event | null} */
export let lastInput = null;

const observer = new MutationObserver((records) => {
  const now = performance.now();
  mutations++;
  if (now - lastCall > OBSERVE_MS) {
    observer.disconnect();
    [observed, observedList] = [new WeakSet(), []];
    forgetAllMarkup();
    return;
  }
  for (const record of records) {
    forgetMarkup(record);
    if (isTick(record, now)) continue;
    changeCount++;
    lastChangeAt = now;
    if (record.type === "childList" && now < actingUntil) noteDrawing(record);
  }
});

/** Changes with any mutation, ticks included. */
export const mutationCount = () => mutations;

export const mayBeTicking = () => performance.now() < tickingUntil;

/** @returns {(Document | ShadowRoot)[]} the document, and the shadow roots that have been entered */
export function observedRoots() {
  observedList = observedList.filter((root) => root.deref());
  return observedList.flatMap((root) => root.deref() ?? []);
}

/** @param {Document | ShadowRoot} root */
function observe(root) {
  if (observed.has(root)) return;
  observed.add(root);
  observedList.push(new WeakRef(root));
  if (root === document) observedSince = performance.now();
  hasShadows ||= root !== document;
  root.addEventListener("scroll", noteScroll, { capture: true, passive: true });
  observer.observe(root, { subtree: true, childList: true, characterData: true, attributes: true });
}

onShadowRoot(observe);

export function noteCall() {
  lastCall = performance.now();
  observe(document);
}

/** @param {number} ms for how long changes are an action's */
export function actFor(ms) {
  const now = performance.now();
  actingUntil = now + ms;
  unsure = now - observedSince < 2 * SLOWEST_CLOCK_MS;
  for (const node of suspects) contentBeats.delete(node);
  suspects.clear();
}

/** Counts the scroll events of actions. Smooth scrolling is no animation that a script can list. */
export let scrollCount = 0;
/** @type {WeakMap<EventTarget, number>} when each pane last scrolled outside an action */
const ownScrolls = new WeakMap();

/** @param {Event} event */
function noteScroll({ target }) {
  const now = performance.now();
  if (!target) return;
  if (now >= actingUntil || now - (ownScrolls.get(target) ?? -Infinity) < 100) ownScrolls.set(target, now);
  else scrollCount++;
}

/**
 * What changes while this event is being handled is the action's doing, whatever else ticks there.
 * @param {Event} event
 */
export function noteInput(event) {
  lastInput = event;
  if (!unsure) return;
  // What ticks after input that has set a timer may be the action's own clock.
  const timers = pageTimers();
  afterInput().then(() => {
    unsure &&= timers === pageTimers();
  });
}

/**
 * How late a tick may be. A busy page misses many of a quick beat.
 * @param {number} gap
 */
const lapse = (gap) => 3 * gap + 1000;

/**
 * @param {Beat} beat
 * @param {number} gap
 */
function keepsBeat({ count, gap: usual }, gap) {
  if (count >= 4) return gap < lapse(usual);
  return count >= 2 && Math.abs(gap - usual) < usual / 4 + 20;
}

/**
 * Records a change, and says whether it only goes on with a beat that began before the action.
 * @param {MutationRecord} record
 * @param {number} now
 */
function isTick({ type, target, attributeName, addedNodes }, now) {
  const beats = attributeName && !/^(aria-|value$|title$)/.test(attributeName) ? styleBeats : contentBeats;
  const node = (type === "characterData" ? parentNodeOf(target) : target) ?? target;
  const elements = [...addedNodes].filter((added) => added instanceof Element);
  const added = elements.length ? `${tagOf(elements[0])}.${attr(elements[0], "class")}` : "";
  const beat = beats.get(node);
  const gap = now - (beat?.at ?? now);
  const alike = !added || !beat?.added || added === beat.added;
  const inInput = Boolean(lastInput?.eventPhase);
  if (beat && inInput && beat.count >= 4) {
    beat.touched = true; // it goes on ticking, but this action reports it
    return false;
  }
  if (beat && now >= actingUntil) beat.touched = false;
  const ticks = beat !== undefined && !inInput && alike && (gap < 2 ? beat.count >= 2 : keepsBeat(beat, gap));
  if (ticks) suspects.delete(node);
  else if (inInput || now < actingUntil) {
    const numeric = beats === contentBeats && !added && /^\D{0,40}\d/.test(contentOf(node));
    if (!unsure || inInput || !numeric || (beat && gap < FASTEST_CLOCK_MS)) {
      suspects.delete(node);
      beats.delete(node);
      return false;
    }
    suspects.add(node);
  }
  if (!beat) beats.set(node, { at: now, gap: 0, count: 1, added });
  else if (gap >= 2) {
    beat.gap = ticks ? (beat.gap + gap) / 2 : gap;
    beat.count = ticks ? beat.count + 1 : 2;
    beat.at = now;
    if (beats === contentBeats) tickingUntil = Math.max(tickingUntil, now + lapse(beat.gap));
  }
  if (beat && added) beat.added = added;
  for (const el of elements) addedByBeat.add(el);
  return ticks;
}

/**
 * Whether el's content changes by itself.
 * @param {Element} el
 */
export function isTicking(el) {
  /** @param {Node | null} node */
  const liveBeat = (node) => {
    const beat = node && contentBeats.get(node);
    if (!beat || beat.touched || suspects.has(node)) return null;
    return beat.count >= 2 && performance.now() - beat.at < lapse(beat.gap) ? beat : null;
  };
  // In a list that grows by itself it is the new rows that tick, not the list.
  return liveBeat(el)?.added === "" || (addedByBeat.has(el) && liveBeat(parentNodeOf(el)) !== null);
}

/**
 * Whether el has ticked for long enough to be sure of it. Any two changes are enough for isTicking.
 * @param {Element} el
 */
export const isClock = (el) => (contentBeats.get(el)?.count ?? 0) >= 4 && isTicking(el);

/**
 * Waits to see whether the suspects change again. Where no request could have done that, they are clocks.
 * @param {number} ms the most to wait
 */
export async function trySuspects(ms) {
  const repeated = (/** @type {Node} */ node) => (contentBeats.get(node)?.count ?? 0) >= 2;
  await frameWhen(() => [...suspects].every(repeated), Math.min(ms, SLOWEST_CLOCK_MS));
  for (const node of suspects) if (repeated(node)) suspects.delete(node);
}
