// Watching trusted input arrive: input for the wrong element is stopped, and input for the right one is confirmed.

import { aim, coverText, hitAt, isOwn, stateObstacle } from "./aim.js";
import {
  boxOf,
  closest,
  contentOf,
  holds,
  isShown,
  isVisible,
  lineage,
  matches,
  parentOf,
  rectsOf,
  shadowOf,
  tagOf,
} from "./dom.js";
import { labelsOf } from "./names.js";
import { describe } from "./outline.js";
import { hasNativeControls, playButtonOf } from "./point.js";
import { elementOf, elementsById } from "./refs.js";
import { isRow } from "./roles.js";
import { isDisabled } from "./states.js";
import { changeCount, lastInput, noteInput } from "./ticks.js";
import { afterInput, later } from "./timers.js";

/** @import { Aim, Aiming, Point } from "./aim.js" */

const PRESS_EVENTS = [
  "pointerdown",
  "mousedown",
  "pointerup",
  "mouseup",
  "click",
  "auxclick",
  "dblclick",
  "contextmenu",
];
/** In quirks mode a bare :hover matches only links. */
const HOVERED = ":where(*):hover";
/** Controls that commonly open or move at the press, and then keep the release from becoming a click. */
const WORKED_BY_PRESS = `select, input, textarea, [contenteditable], [aria-haspopup], [aria-expanded=true], [role=combobox],
  [role=option], [role^=menuitem], [role=tab], [role=slider]`;
const LEADS_ON = "a, area, form, [form], label, input";
/** A watch whose host has died must not go on swallowing the user's own input. */
export const WATCH_LIMIT_MS = 5000;

/**
 * @typedef {object} Verdict
 * @property {boolean} received whether the target got the input, after which it must not be sent again
 * @property {string} [problem] what kept the input from its effect
 * @property {string} [note]
 */

/** @type {{verdict: Verdict, decided: Promise<Verdict>, end: () => void} | null} */
let watch = null;
/** The verdict of the watch that has yet to begin. */
let upcoming = /** @type {PromiseWithResolvers<Verdict>} */ (Promise.withResolvers());

/**
 * Listens ahead of the page's elements until the watch ends. A tab has one action at a time, and so one watch.
 * @param {string[]} types
 * @param {(event: any, verdict: Verdict, decide: () => void) => void} hear decide gives Go the verdict early
 * @param {(verdict: Verdict) => void} [conclude] runs if the watch ends undecided
 */
export function startWatch(types, hear, conclude) {
  watch?.end();
  /** @type {Verdict} */
  const verdict = { received: false };
  const { promise, resolve } = upcoming;
  upcoming = Promise.withResolvers();
  const listening = new AbortController();
  let decided = false;
  let timer = 0;
  const decide = () => {
    decided = true;
    resolve(verdict);
  };
  const end = () => {
    if (!decided) conclude?.(verdict);
    decide();
    listening.abort();
    clearTimeout(timer);
  };
  const prolong = () => {
    clearTimeout(timer);
    timer = later(end, WATCH_LIMIT_MS);
  };
  /** @param {Event} event */
  const listener = (event) => {
    if (!event.isTrusted) return;
    noteInput(event);
    if (!verdict.problem) prolong();
    hear(event, verdict, decide);
  };
  for (const type of types) addEventListener(type, listener, { capture: true, signal: listening.signal });
  prolong();
  watch = { verdict, decided: promise, end };
  return listening.signal;
}

/** @param {boolean} [next] whether the watch is the one that the next call begins */
export const awaitVerdict = (next) => (next ? upcoming.promise : (watch?.decided ?? { received: false }));

/** Resolves once the page has handled the input that the next watch decides on, and so has asked for any navigation. */
export async function awaitHandled() {
  await upcoming.promise;
  // That takes until the next frame. A click that can lead nowhere by default is done once it has bubbled.
  const [first] = lastInput?.type === "click" ? lastInput.composedPath() : [];
  const plain = first instanceof Element && !shadowOf(first) && !closest(first, (el) => matches(el, LEADS_ON));
  await new Promise((resolve) => {
    afterInput().then(resolve);
    if (plain) addEventListener("click", resolve, { once: true });
  });
}

export function endWatch() {
  // One that was asked about may never have begun.
  upcoming.resolve({ received: false });
  upcoming = Promise.withResolvers();
  watch?.end();
  return watch?.verdict ?? { received: false };
}

/** @param {Event} event */
export function swallow(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/**
 * @param {MouseEvent} event
 * @returns {Element | null} the event's target, inside closed shadow roots too
 */
export function pressed(event) {
  const [first] = event.composedPath();
  if (!(first instanceof Element)) return null;
  return shadowOf(first) ? (hitAt({ x: event.clientX, y: event.clientY }) ?? first) : first;
}

/** What aim saw, for telling what the pointer's arrival changed. */
let aimed = {
  id: 0,
  el: /** @type {Element | null} */ (null),
  parent: /** @type {Element | null} */ (null),
  box: new DOMRect(),
};
let movedSinceAim = false;

/** @param {Event} event */
function noteMove(event) {
  movedSinceAim ||= event.isTrusted;
}

/**
 * @param {number} id
 * @param {Aiming & {pin?: Aim, resting?: {at: Point, clicks: number}}} aiming pin is the answer, for an element that
 *   was found by a point; resting is where the pointer is, which if that is the point has arrived already
 */
export function takeAim(id, aiming) {
  const result = aiming.pin ?? aim(id, aiming);
  const el = elementOf(id);
  const play = !aiming.pin && result.points && playButtonOf(el);
  if (play) result.points = [play];
  movedSinceAim = false;
  for (const type of ["pointermove", "mousemove"]) addEventListener(type, noteMove, { capture: true, passive: true });
  if (result.points) aimed = { id, el, parent: parentOf(el), box: boxOf(el) };
  const [{ resting, purpose }, point] = [aiming, result.points?.[0]];
  if (!resting || result.scrolled || point?.x !== resting.at.x || point.y !== resting.at.y) return result;
  return { ...result, watched: true, ...arrive(id, { purpose, clicks: resting.clicks, routed: false }) };
}

/**
 * An icon that the page swaps for another under the pointer is still the thing that was meant.
 * @param {Element | null} hit
 */
function successor(hit) {
  const { el, parent, box } = aimed;
  if (!el || (el.isConnected && isVisible(el))) return el;
  const successor = closest(hit, (outer) => parentOf(outer) === parent);
  if (!successor || contentOf(successor).trim().length > 2 !== contentOf(el).trim().length > 2) return el;
  const { x, y, width, height } = boxOf(successor);
  const drift = Math.max(...[x - box.x, y - box.y, width - box.width, height - box.height].map(Math.abs));
  const sameWords = contentOf(el).trim().length <= 2 || contentOf(successor) === contentOf(el);
  return drift <= Math.max(6, box.width / 3) && sameWords && !isRow(successor) ? successor : el;
}

/**
 * Checks the aim again now that the pointer has arrived, and if it holds and clicks are to follow, watches for them.
 * @param {number} id
 * @param {{purpose: Aiming["purpose"], clicks?: number, routed: boolean}} options routed: the browser chooses among
 *   processes, by what it learns some time after a scroll. :hover stays on in one that has lost the pointer.
 * @returns {{obstacle?: string}}
 */
export function arrive(id, { purpose, clicks, routed }) {
  const hovered = routed && !movedSinceAim ? null : hoveredNear(elementsById.get(id)?.deref() ?? null);
  const target = (aimed.id === id && successor(hovered)) || elementOf(id);
  /** @param {Element | null} hit */
  const reaches = (hit) => {
    const el = aimed.id === id && hit ? (successor(hit) ?? target) : target;
    return (purpose === "hover" && holds(el, hit)) || isOwn(el, hit, true);
  };
  if (!reaches(hovered)) {
    const why = hovered ? `${coverText(target, hovered)} once the pointer is on it` : "did not get the pointer";
    return { obstacle: `${describe(target)} ${why}` };
  }
  const state = stateObstacle(target, purpose);
  if (state) return { obstacle: `${describe(target)} ${state}` };
  if (clicks !== undefined) watchPress(target, reaches, clicks);
  return {};
}

/**
 * The hover stops at an element in the top layer, so a popover in a shadow root is not found from the document.
 * @param {Element | null} el
 */
function hoveredNear(el) {
  let hovered = hoveredElement();
  for (const root of hovered ? [] : new Set([...lineage(el)].map((outer) => outer.getRootNode()))) {
    if (root instanceof ShadowRoot) hovered ??= hoveredElement(root);
  }
  return hovered;
}

/**
 * A box keeps :hover for good if it is hidden, and then loses the child that the pointer was on.
 * The target itself may have been hidden just now, for a successor.
 * @param {Element} el
 */
const hasStaleHover = (el) => !isShown(el) && !(aimed.el && holds(aimed.el, el));

/**
 * @param {Document | ShadowRoot} root
 * @returns {Element | null}
 */
function hoveredElement(root = document) {
  // A label passes its hover on to its control.
  const own = [...root.querySelectorAll(HOVERED)].findLast(
    (el) => !labelsOf(el).some((label) => matches(label, HOVERED)) && !hasStaleHover(el),
  );
  const shadow = own && shadowOf(own);
  return (shadow && hoveredElement(shadow)) ?? own ?? null;
}

/**
 * @param {Element} target
 * @param {(hit: Element | null) => boolean} reaches
 * @param {number} clicks how many clicks make the gesture; 0 if the press is enough
 */
export function watchPress(target, reaches, clicks) {
  const words = contentOf(target);
  let point = { x: 0, y: 0 };
  let count = 0;
  let stopped = false;
  let sawPress = false;
  /** The count of the page's changes when the release reached the target. */
  let atRelease = Number.POSITIVE_INFINITY;
  /** @param {Verdict} verdict */
  const explainMiss = (verdict) => {
    const hit = hitAt(point);
    const replaced =
      !target.isConnected && closest(hit, (el) => tagOf(el) === tagOf(target) && contentOf(el) === words);
    const under = rectsOf(target).some(
      (r) => r.left <= point.x && point.x <= r.right && r.top <= point.y && point.y <= r.bottom,
    );
    if (count) verdict.problem = `it got ${count} of ${clicks} clicks, then was no longer under the pointer`;
    else if (!sawPress) verdict.problem = "only the release reached it, so it got no click";
    else if (changeCount > atRelease)
      verdict.note = "the page acted on the release itself, before a click could follow";
    else if (replaced) verdict.problem = "the page redrew it between the press and the release, so it got no click";
    else if (isVisible(target) && !under)
      verdict.problem = "it moved away between the press and the release, so it got no click";
    else if (
      isVisible(target) &&
      (isDisabled(target) || !reaches(hit)) &&
      !closest(target, (el) => matches(el, WORKED_BY_PRESS))
    )
      verdict.problem = `before the release it ${stateObstacle(target, "press") || coverText(target, hit)}, so it got no click`;
    else verdict.note = "the page acted on the press itself, before a click could follow";
  };
  const signal = startWatch(
    PRESS_EVENTS,
    (/** @type {MouseEvent} */ event, verdict, decide) => {
      if (stopped) return swallow(event);
      if (count >= clicks && verdict.received) return;
      const hit = pressed(event);
      sawPress ||= event.type.endsWith("down");
      if (event.type.endsWith("up") && reaches(hit)) atRelease = Math.min(atRelease, changeCount);
      // A listener that the page set before this one may have kept the first events from it.
      if (event.type === "pointerdown" || !verdict.received) {
        point = { x: event.clientX, y: event.clientY };
        // A row that is redrawn by its first click is still the row that is double-clicked.
        stopped = !reaches(hit) && !(count && !target.isConnected && closest(hit, (el) => contentOf(el) === words));
        if (!stopped) verdict.received = true;
        else if (count) explainMiss(verdict);
        else verdict.problem = `${describe(target)} ${coverText(target, hit)} at the moment of the press`;
        if (stopped) swallow(event);
        if (stopped || !clicks) decide();
      }
      if (/^(aux)?click$/.test(event.type) && verdict.received && !stopped && event.detail > count) {
        // With pointer capture the click goes to an ancestor, though the target is still under the pointer.
        const captured = !count && !reaches(hit) && reaches(hitAt(point));
        if (captured && hit) verdict.note = `${describe(hit)} had captured the pointer, so the click went there`;
        if (count || captured || reaches(hit)) count++;
        else explainMiss(verdict);
        stopped = Boolean(verdict.problem);
        if (stopped) swallow(event);
        if (count >= clicks || stopped || (verdict.note && !captured)) decide();
      }
    },
    (verdict) => {
      if (hasNativeControls(target) && !verdict.problem && matches(target, HOVERED)) {
        Object.assign(verdict, { received: true, note: `it is ${target.paused ? "paused" : "playing"}` });
      } else if (verdict.received) explainMiss(verdict);
    },
  );
  // The browser's own menu would stay open on the user's screen, and no call could work it.
  addEventListener("contextmenu", (event) => event.preventDefault(), { signal });
}

/** Stops a press that lands in this document when it was meant for a frame inside it. */
export function watchStrayPress() {
  startWatch(PRESS_EVENTS, (/** @type {MouseEvent} */ event, verdict) => {
    swallow(event);
    const hit = pressed(event);
    verdict.problem ??= `its frame is covered by ${hit ? describe(hit) : "the page around it"} at the moment of the press`;
  });
}

/**
 * Watches for the end of a drag.
 * @param {number} id the element that is to get the drop
 */
export function watchDrop(id) {
  const target = elementOf(id);
  const signal = startWatch(["drop", "pointerup"], (/** @type {MouseEvent} */ event, verdict, decide) => {
    // The dragged element may be what is under the pointer, so a release counts by its place.
    verdict.received =
      event.type === "pointerup" || holds(target, pressed(event)) || !target.isConnected || isUnder(target, event);
    decide();
  });
  // The browser would open a file that nothing takes.
  const refuse = (/** @type {DragEvent} */ event) => {
    if (event.defaultPrevented || !event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    event.dataTransfer.dropEffect = "none";
  };
  addEventListener("dragover", refuse, { signal });
  addEventListener("drop", refuse, { signal });
}

/**
 * @param {Element} el
 * @param {MouseEvent} event
 */
const isUnder = (el, { clientX: x, clientY: y }) =>
  rectsOf(el).some((r) => r.left <= x && x <= r.right && r.top <= y && y <= r.bottom);
