// The part of the plane in which an element's content can be brought into view.

import { boxOf, matches } from "./dom.js";
import { hearsWheel } from "./listeners.js";

/** @typedef {{left: number, top: number, right: number, bottom: number}} Area in the viewport's coordinates */

/** @type {Area} */
export const EVERYWHERE = { left: -Infinity, top: -Infinity, right: Infinity, bottom: Infinity };
/** @type {Area} */
const NOWHERE = { left: 0, top: 0, right: 0, bottom: 0 };

/** @type {(a: Area, b: Area) => Area} */
export const intersection = (a, b) => ({
  left: Math.max(a.left, b.left),
  top: Math.max(a.top, b.top),
  right: Math.min(a.right, b.right),
  bottom: Math.min(a.bottom, b.bottom),
});

/** @type {(a: Area, b: Area) => Area} */
const union = (a, b) => ({
  left: Math.min(a.left, b.left),
  top: Math.min(a.top, b.top),
  right: Math.max(a.right, b.right),
  bottom: Math.max(a.bottom, b.bottom),
});

/**
 * Whether two areas share more than a sliver.
 * @param {Area} a
 * @param {Area} b
 */
export const overlaps = (a, b) =>
  Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
  Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 2;

/** @type {(outer: Area, inner: Area) => boolean} */
export const encloses = (outer, inner) =>
  outer.left <= inner.left + 1 &&
  outer.right >= inner.right - 1 &&
  outer.top <= inner.top + 1 &&
  outer.bottom >= inner.bottom - 1;

/** @param {CSSStyleDeclaration} style */
const runsBackwards = (style) => style.direction === "rtl" || style.writingMode.endsWith("rl");

/** @returns {Area} where scrolling the window leads */
export function pageArea() {
  const root = document.documentElement;
  const [outer, inner] = [root, document.body ?? root].map((el) => getComputedStyle(el));
  const { overflowX, overflowY } = outer.overflow === "visible" ? inner : outer;
  // A page that hides both is locked for a dialog's sake, and will scroll again.
  const screens = /hidden|clip/.test(overflowX) && innerWidth ? (overflowX === overflowY ? 4 : 1) : Infinity;
  const width = screens * (innerWidth || 1);
  const left = runsBackwards(inner) ? innerWidth - scrollX - width : -scrollX;
  return { left, top: -scrollY, right: runsBackwards(inner) ? innerWidth - scrollX : left + width, bottom: Infinity };
}

/**
 * @param {Element} el an element that is fixed to the viewport
 * @returns {Area}
 */
export function fixedArea(el) {
  if (!innerWidth || !innerHeight) return EVERYWHERE;
  const viewport = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
  const box = boxOf(el);
  // A script scrolls such a box, or has pinned the page behind a dialog.
  const isPage = box.height >= 0.9 * innerHeight && overlaps(box, viewport);
  return isPage ? { ...union(viewport, box), bottom: Infinity } : viewport;
}

/**
 * @param {Element} el
 * @param {CSSStyleDeclaration} style
 * @param {boolean} outOfFlow
 * @returns {Area | null} what clip or clip-path leaves, as a rectangle around it
 */
export function clipArea(el, style, outOfFlow) {
  const clip = outOfFlow ? style.clip : "auto";
  const shape = clip === "auto" ? style.clipPath : clip;
  if (shape === "none" || shape.includes("calc")) return null;
  const [, kind, inside] = /^(\w+)\((.*?)(?: round .*| at .*)?\)/.exec(shape) ?? [];
  if (!kind) return null;
  const { left, top, width, height } = boxOf(el);
  const values = inside.split(/[\s,]+/).filter((value) => /\d|auto/.test(value));
  /** @type {(value: string, whole: number) => number} */
  const length = (value, whole) => Number.parseFloat(value) * (value.endsWith("%") ? whole / 100 : 1);
  const x = (/** @type {string} */ value) => left + length(value, width);
  const y = (/** @type {string} */ value) => top + length(value, height);
  if (kind === "circle" || kind === "ellipse") return values.some((value) => length(value, 100) === 0) ? NOWHERE : null;
  if (kind === "polygon") {
    const [xs, ys] = [x, y].map((at, axis) => values.filter((_, i) => i % 2 === axis).map(at));
    return { left: Math.min(...xs), top: Math.min(...ys), right: Math.max(...xs), bottom: Math.max(...ys) };
  }
  if (kind === "rect") {
    const [t, r, b, l] = values.map((value, i) => (value === "auto" ? ["0", "100%", "100%", "0"][i] : value));
    return { left: x(l), top: y(t), right: x(r), bottom: y(b) };
  }
  if (kind !== "inset") return null;
  const [t, r = t, b = t, l = r] = values;
  return { left: x(l), top: y(t), right: left + width - length(r, width), bottom: top + height - length(b, height) };
}

/**
 * Whether a box hides its overflow only because a script does the scrolling: a whole screen, a grid or an editor.
 * @param {Element} el
 * @param {DOMRect} box
 */
function isScrolledByScript(el, box) {
  if (el.scrollTop || el.scrollLeft) return true;
  if (box.height >= 0.9 * innerHeight && box.width >= 0.6 * innerWidth) return true;
  return box.height > 16 && matches(el, ":read-write, :has(tr, [role=row], [role=columnheader], [contenteditable])");
}

/**
 * Whether a box is a window on something that the wheel or a drag moves in any direction.
 * @param {Element} el
 * @param {CSSStyleDeclaration} style
 * @param {DOMRect} box
 */
function isPanned(el, style, box) {
  if (box.width < 100 || box.height < 40) return false;
  const parent = el.parentElement;
  const near = [el, el.firstElementChild, parent, parent?.parentElement];
  return style.cursor === "grab" || near.some((other) => other instanceof Element && hearsWheel(other));
}

/**
 * @param {Element} el a box whose overflow is not visible
 * @param {CSSStyleDeclaration} style
 * @param {Area} outer the area that el itself is in
 * @returns {{area: Area, scrolls: boolean, cuts: boolean}} cuts says that some of el's content is out of reach
 */
export function overflowArea(el, style, outer) {
  const box = boxOf(el);
  if (!overlaps(box, outer)) return { area: NOWHERE, scrolls: false, cuts: true };
  const { overflowX, overflowY } = style;
  const wide = el.scrollWidth > el.clientWidth + 1;
  const tall = el.scrollHeight > el.clientHeight + 1;
  const hides = overflowX === "hidden" || overflowY === "hidden";
  if (hides && isPanned(el, style, box)) return { area: EVERYWHERE, scrolls: true, cuts: false };
  const scripted = hides && (wide || tall) && isScrolledByScript(el, box);
  const across = wide && (scripted || /auto|scroll/.test(overflowX));
  const down = tall && (scripted || /auto|scroll/.test(overflowY));
  const area = intersection(box, outer);
  const backwards = (across || down) && (runsBackwards(style) || /reverse/.test(style.flexFlow));
  if (overflowX === "visible") Object.assign(area, { left: outer.left, right: outer.right });
  else if (across) Object.assign(area, { left: backwards ? -Infinity : box.left - el.scrollLeft, right: Infinity });
  if (overflowY === "visible") Object.assign(area, { top: outer.top, bottom: outer.bottom });
  else if (down) Object.assign(area, { top: backwards ? -Infinity : box.top - el.scrollTop, bottom: Infinity });
  // A script scrolls by moving the content, which has then begun before the box.
  const content = scripted ? el.firstElementChild : null;
  const track = content instanceof Element ? boxOf(content) : null;
  return {
    area: track && overlaps(track, box) ? union(area, track) : area,
    scrolls: across || down,
    cuts: (wide && !across) || (tall && !down),
  };
}
