// Panes that draw their own scroll bars. They move their content themselves, so only the wheel is sure to move them.

import { hitAt } from "./aim.js";
import { boxOf, descendants, holds, rangeOf } from "./dom.js";
import { describe } from "./outline.js";
import { paneBox, paneById, paneState, windowPane } from "./scroll.js";
import { drawn } from "./step.js";
import { cut, Refusal } from "./strings.js";
import { textOf } from "./text.js";
import { frameWhen, nextFrame } from "./timers.js";

/** @typedef {"top" | "left"} Side */

/** @type {WeakMap<Element, {top: number, left: number}>} how far a pane's content has been seen to move */
const travels = new WeakMap();
/** @type {{position: number, marks: Map<string, number>}} how the pane stood before the wheel turned */
let beforeTurn = { position: 0, marks: new Map() };

/**
 * @param {Element} pane
 * @param {Side} side
 */
export function needsWheel(pane, side) {
  const { overflowX, overflowY } = getComputedStyle(pane);
  return pane !== windowPane() && /hidden|clip/.test(side === "top" ? overflowY : overflowX);
}

/**
 * @param {Element} pane
 * @param {Side} side
 * @returns {{position: number, max: number}} max is 0 if nothing in the pane is as long as its whole list
 */
export function wheelExtent(pane, side) {
  const length = side === "top" ? "height" : "width";
  const view = paneBox(pane);
  const boxes = [...descendants(pane, ":scope > *, :scope > * > *")].map(boxOf);
  const [longest] = boxes.sort((a, b) => b[length] - a[length] || a[side] - b[side]);
  const scrolled = side === "top" ? pane.scrollTop : pane.scrollLeft;
  const max = Math.round((longest?.[length] ?? 0) - view[length]);
  // What is not much longer than the pane may be only the rows that are drawn.
  if (max > view[length] * 2) return { position: Math.round(view[side] - longest[side]), max };
  return { position: Math.round(scrolled || (travels.get(pane)?.[side] ?? 0)), max: 0 };
}

/**
 * @param {number} id
 * @param {boolean} across
 */
export function wheelState(id, across) {
  const pane = paneById(id);
  if (!needsWheel(pane, across ? "left" : "top")) return null;
  const [x, y] = [wheelExtent(pane, "left"), wheelExtent(pane, "top")];
  const { max } = paneState(id);
  return { position: [x.position, y.position], max: [x, y].map((way, i) => way.max || Math.max(max[i], way.position)) };
}

/**
 * @param {Element} pane
 * @param {Side} side
 * @returns {Map<string, number>} where each text is, or NaN for one that shows twice
 */
function textMarks(pane, side) {
  const marks = new Map();
  const origin = boxOf(pane)[side];
  textOf(pane, {
    onText: (node) =>
      marks.set(node.data, marks.has(node.data) ? Number.NaN : rangeOf(node).getBoundingClientRect()[side] - origin),
  });
  return marks;
}

/**
 * @param {number} id
 * @param {boolean} across
 * @returns {{x: number, y: number}} where to turn the wheel
 */
export function aimWheel(id, across) {
  const [pane, side] = /** @type {const} */ ([paneById(id), across ? "left" : "top"]);
  beforeTurn = { position: wheelExtent(pane, side).position, marks: textMarks(pane, side) };
  for (const part of [0.5, 0.5, 0.2, 0.8]) {
    const { x, y, width, height } = paneBox(pane);
    const point = { x: Math.round(x + width * part), y: Math.round(y + height * part) };
    if (holds(pane, hitAt(point))) return point;
    pane.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  }
  throw new Refusal("not_actionable", `${cut(describe(pane), 100)} moves only for the wheel, and is covered`);
}

/**
 * @param {number} id
 * @param {boolean} across
 * @param {number} expected what to take it for, if nothing that showed before still does
 * @returns {Promise<number>} how far the content has moved since aimWheel
 */
export async function wheelShift(id, across, expected) {
  const [pane, side] = /** @type {const} */ ([paneById(id), across ? "left" : "top"]);
  const measure = () => {
    const moved = wheelExtent(pane, side).position - beforeTurn.position;
    if (moved) return moved;
    const marks = [...textMarks(pane, side)];
    const shifts = marks.map(([text, at]) => Number(beforeTurn.marks.get(text)) - at).filter(Number.isFinite);
    if (!shifts.length) return marks.some(([text]) => !beforeTurn.marks.has(text)) ? expected : 0;
    return Math.round(shifts.sort((a, b) => a - b)[shifts.length >> 1]);
  };
  await drawn();
  await frameWhen(measure, 100);
  let shift = measure();
  // Smooth scrolling goes on for a while.
  for (let frames = 0, last = 0; shift !== last && frames < 60; frames++) {
    await nextFrame();
    [last, shift] = [shift, measure()];
  }
  const travel = travels.get(pane) ?? { top: 0, left: 0 };
  travels.set(pane, { ...travel, [side]: travel[side] + shift });
  return shift;
}
