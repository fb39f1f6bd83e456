// Stepping along a list without skipping a row.

import { isVisible } from "./dom.js";
import { select } from "./query.js";
import { idOf } from "./refs.js";
import { isScrollBox, paneBox, scrollsDown, windowPane } from "./scroll.js";
import { isReversed, textOf } from "./text.js";
import { changeCount } from "./ticks.js";
import { frameWhen, nextFrame } from "./timers.js";
import { needsWheel, wheelExtent } from "./wheel.js";

/** How long a virtual list may take to draw what a step has brought into view. */
const DRAW_MS = 500;

/** @typedef {{side: "top" | "left", sign: number}} Course the way that a list runs on */

/** @type {WeakMap<Element, {at: number, barren?: number}>} a pane's last step, and where a wait for rows was in vain */
const lastSteps = new WeakMap();

/**
 * A carousel runs sideways, and a chat's history upwards.
 * @param {Element} pane
 * @returns {Course}
 */
export function courseOf(pane) {
  if (pane === windowPane()) return { side: "top", sign: 1 };
  const style = getComputedStyle(pane);
  if (isScrollBox(pane, style) && !scrollsDown(pane, style))
    return { side: "left", sign: style.direction === "rtl" ? -1 : 1 };
  return { side: "top", sign: isReversed(style) && style.flexDirection.startsWith("column") ? -1 : 1 };
}

/**
 * @param {DOMRect} rect
 * @param {Course} course
 */
export function spanOf(rect, { side, sign }) {
  const [from, to] = side === "top" ? [rect.top, rect.bottom] : [rect.left, rect.right];
  return sign > 0 ? { start: from, end: to } : { start: -to, end: -from };
}

/**
 * How far a pane has come along its course.
 * @param {Element} pane
 * @param {Course} course
 */
export function progressOf(pane, { side, sign }) {
  if (needsWheel(pane, side)) return sign * wheelExtent(pane, side).position;
  return sign * (side === "top" ? pane.scrollTop : pane.scrollLeft);
}

/**
 * Takes a step and waits for its rows, or leaves it to Go if only the wheel can take it.
 * @param {Element} pane
 * @param {DOMRect[]} read
 * @returns {Promise<{moved?: boolean, wheel?: {id: number, across: boolean, distance: number}}>}
 */
export async function stepOn(pane, read) {
  const course = courseOf(pane);
  if (needsWheel(pane, course.side)) {
    const { start, end } = spanOf(paneBox(pane), course);
    return turnOf(pane, course, 0.75 * (end - start));
  }
  const moved = stepPane(pane, read);
  await drawn();
  return { moved };
}

/**
 * @param {Element} pane
 * @param {Course} course
 * @param {number} distance
 */
const turnOf = (pane, { side, sign }, distance) => ({
  wheel: { id: idOf(pane), across: side === "left", distance: sign * distance },
});

/**
 * Goes to the start of a list, as stepOn goes on.
 * @param {Element} pane
 */
export async function rewind(pane) {
  const course = courseOf(pane);
  // Where such a pane is may be unknown, so it is turned until it stops.
  if (needsWheel(pane, course.side)) return turnOf(pane, course, -1e7);
  if (!progressOf(pane, course)) return {};
  pane.scrollTo({ [course.side]: 0, behavior: "instant" });
  lastSteps.set(pane, { at: performance.now() });
  await drawn();
  await frameWhen(() => false, 150); // for a list that draws once the scrolling has paused
  return {};
}

/**
 * Scrolls on past what has been read: a screenful, or as far as rows are drawn without a gap.
 * @param {Element} pane
 * @param {DOMRect[]} read
 * @returns {boolean} whether it moved, or is waiting for rows in order to
 */
function stepPane(pane, read) {
  const course = courseOf(pane);
  const view = spanOf(paneBox(pane), course);
  const size = view.end - view.start;
  const spans = read.map((rect) => spanOf(rect, course)).sort((a, b) => a.start - b.start);
  let reach = view.start + size * 0.8;
  let edge = view.start;
  for (const { start, end } of spans) {
    if (start > Math.max(edge, reach) + size / 4) break;
    edge = Math.max(edge, end);
    reach = Math.max(reach, start - size / 5); // a sticky header may hide what is at the very start
  }
  const before = progressOf(pane, course);
  const last = lastSteps.get(pane);
  if (last && spans.length && edge < reach) {
    const frontier = Math.round(spans[spans.length - 1].end + before);
    if (last.barren !== frontier && performance.now() - last.at < DRAW_MS) return true;
    last.barren = frontier;
  }
  pane.scrollBy({ [course.side]: course.sign * (reach - view.start), behavior: "instant" });
  const moved = Math.abs(progressOf(pane, course) - before) >= 1;
  if (moved) lastSteps.set(pane, { ...last, at: performance.now() });
  return moved;
}

/** Waits until a list has drawn the rows that a scroll asked for. */
export async function drawn() {
  await nextFrame(); // the scroll event
  for (let frames = 0, seen = -1; seen !== changeCount && frames < 10; frames++) {
    seen = changeCount;
    await nextFrame();
  }
}

/**
 * Whether the page says that more is on its way.
 * @param {Element} root
 */
export function isLoading(root) {
  const signs =
    "[aria-busy=true], [role=progressbar], progress, [class*=spinner i], [class*=loading i], [class*=skeleton i]";
  return select(signs, root).found.some(isVisible) || /\bloading\b/i.test(textOf(root).slice(-300));
}
