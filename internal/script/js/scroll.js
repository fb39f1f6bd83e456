// Scrolling: which box moves, and where it is.

import { hitAt, surfacesOf } from "./aim.js";
import { boxOf, closest, eachElement, holds, inViewport, isFrame, isShown, openModal, parentOf } from "./dom.js";
import { hearsWheel } from "./listeners.js";
import { describe } from "./outline.js";
import { plainBox } from "./query.js";
import { elementOf, idOf } from "./refs.js";
import { Refusal } from "./strings.js";
import { nextFrame } from "./timers.js";
import { needsWheel } from "./wheel.js";

/**
 * @param {Element} el
 * @param {CSSStyleDeclaration} style
 */
export function isScrollBox(el, style = getComputedStyle(el)) {
  if (el === document.documentElement || el === document.scrollingElement) return false;
  // The body's overflow is the window's, unless the root has its own.
  if (el === document.body && getComputedStyle(document.documentElement).overflow === "visible") return false;
  return scrollsDown(el, style) || scrollsAcross(el, style);
}

/**
 * A box that draws its own scroll bars hides its overflow, and listens for the wheel.
 * @param {Element} el
 * @param {string} overflow
 */
const letsScroll = (el, overflow) =>
  /auto|scroll/.test(overflow) || (overflow === "hidden" && [el, el.firstElementChild ?? el].some(hearsWheel));

/** @param {Element} el */
export const scrollsDown = (el, style = getComputedStyle(el)) =>
  letsScroll(el, style.overflowY) &&
  (style.overflowY === "hidden" ? cutsOffRows(el) : el.scrollHeight > el.clientHeight + 1);

/**
 * A list that moves its own content has, at its end, all the rest above it.
 * @param {Element} el
 */
export function cutsOffRows(el) {
  const [first, parent] = [el.firstElementChild, parentOf(el)];
  // Where a smaller box clips it in turn, that one is the pane.
  if (parent?.firstElementChild === el && parent.clientHeight < el.clientHeight && needsWheel(parent, "top"))
    return false;
  return el.scrollHeight > el.clientHeight + 1 || (first !== null && boxOf(first).top < boxOf(el).top - 8);
}

/** @param {Element} el */
const scrollsAcross = (el, style = getComputedStyle(el)) =>
  letsScroll(el, style.overflowX) && el.scrollWidth > el.clientWidth + 1;

export const windowPane = () => document.scrollingElement ?? document.documentElement;

/**
 * @param {boolean} across
 * @returns {number} how far a person could scroll the window
 */
function windowTravel(across) {
  const pane = windowPane();
  const own = getComputedStyle(document.documentElement);
  const style = own.overflow === "visible" && document.body ? getComputedStyle(document.body) : own;
  if (/hidden|clip/.test(across ? style.overflowX : style.overflowY)) return 0;
  return across ? pane.scrollWidth - pane.clientWidth : pane.scrollHeight - pane.clientHeight;
}

/**
 * @param {Element | null} root
 * @param {boolean} across
 * @returns {Element | null} the scroll box or frame in root that takes up most of the view
 */
function largestPane(root, across) {
  /** @type {Element | null} */
  let best = null;
  let most = 0;
  eachElement(root, (el, tag) => {
    const overflows = across ? el.scrollWidth > el.clientWidth + 1 : el.scrollHeight > el.clientHeight + 1;
    if (
      !isFrame(el, tag) &&
      !((overflows || hearsWheel(el)) && isScrollBox(el) && (across ? scrollsAcross(el) : scrollsDown(el)))
    )
      return;
    const { width, height } = boxOf(el);
    const area = Math.min(width, innerWidth) * Math.min(height, innerHeight) * (inViewport(boxOf(el)) ? 1 : 0.01);
    if (area > most && isShown(el)) [best, most] = [el, area];
  });
  return best;
}

/**
 * @param {number} id the target, or 0
 * @param {boolean} across
 * @returns {Element} the box that a scroll moves, or a frame to look into
 */
function paneOf(id, across) {
  /** @param {Element} el */
  const moves = (el) => isScrollBox(el) && (across ? scrollsAcross(el) : scrollsDown(el));
  const target = id ? elementOf(id) : null;
  if (target && target !== document.body && target !== document.documentElement) {
    if (moves(target) || isFrame(target)) return target;
    return largestPane(target, across) ?? (isScrollBox(target) ? target : closest(target, moves)) ?? windowPane();
  }
  const modal = openModal();
  const inModal = modal && (largestPane(modal, across) ?? closest(modal, moves));
  if (inModal) return inModal;
  // A shell that is as tall as the window often overflows it by its margins.
  return (windowTravel(across) > 40 ? null : largestPane(document.documentElement, across)) ?? windowPane();
}

/**
 * @param {number} id
 * @param {boolean} across
 * @returns {{id: number, frame: boolean}} id is 0 for the window
 */
export function findPane(id, across) {
  const pane = paneOf(id, across);
  return { id: pane === windowPane() ? 0 : idOf(pane), frame: isFrame(pane) };
}

/** @param {number} id */
export const paneById = (id) => (id ? elementOf(id) : windowPane());

/** @param {Element} pane */
export function paneBox(pane) {
  if (pane === windowPane()) return new DOMRect(0, 0, pane.clientWidth, pane.clientHeight);
  const { x, y } = boxOf(pane);
  return new DOMRect(x + pane.clientLeft, y + pane.clientTop, pane.clientWidth, pane.clientHeight);
}

/** @param {number} id */
export function paneState(id) {
  const pane = paneById(id);
  const [x, y] = [pane.scrollLeft, pane.scrollTop].map(Math.round);
  const max = [pane.scrollWidth - pane.clientWidth, pane.scrollHeight - pane.clientHeight];
  return { position: [x, y], max, box: plainBox(paneBox(pane)), scale: devicePixelRatio };
}

/**
 * @param {number} id
 * @param {[number, number]} offset
 */
export async function scrollPane(id, [left, top]) {
  paneById(id).scrollTo({ left, top, behavior: "instant" });
  await nextFrame();
  return paneState(id);
}

/** @param {number} id */
export async function reveal(id) {
  const el = elementOf(id);
  const [surface] = surfacesOf(el);
  if (!surface) throw new Refusal("not_actionable", `${describe(el)} is hidden; nothing was scrolled`);
  const before = boxOf(surface);
  const hit = hitAt({ x: before.x + before.width / 2, y: before.y + before.height / 2 });
  surface.scrollIntoView({ block: holds(surface, hit) ? "nearest" : "center", inline: "nearest", behavior: "instant" });
  await nextFrame();
  const pane = closest(parentOf(surface), (outer) => isScrollBox(outer));
  return paneState(pane ? idOf(pane) : 0);
}

/** @param {number} id */
export function elementBox(id) {
  const el = elementOf(id);
  const [surface] = surfacesOf(el);
  if (!surface) throw new Refusal("not_actionable", `${describe(el)} is hidden`);
  return plainBox(boxOf(surface));
}
