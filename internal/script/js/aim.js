// Choosing a point that is an element's own, and carrying it out through frames.

import {
  attr,
  boxOf,
  closest,
  editContextOf,
  holds,
  imageOf,
  isFrame,
  isShown,
  isVisible,
  lineage,
  matches,
  outnumbers,
  parentOf,
  rangeOf,
  rectsOf,
  shadowOf,
} from "./dom.js";
import { hoverHostOf } from "./hover.js";
import { labelsOf, nameOf } from "./names.js";
import { describe } from "./outline.js";
import { elementOf, idOf } from "./refs.js";
import { CHECKED_ROLES, CONTROL_ROLES, FIELD_ROLES, isControl, roleOf } from "./roles.js";
import { isScrollBox, scrollsDown, windowPane } from "./scroll.js";
import { isDisabled, isReadOnly } from "./states.js";
import { folded, hasWord } from "./strings.js";
import { phraseRange } from "./target.js";
import { textOf } from "./text.js";
import { drawnPartOf, isDrawnPart, isPartOf } from "./widget.js";

/** @typedef {{x: number, y: number}} Point */
/** @typedef {{points?: Point[], obstacle?: string, hover?: number, scrolled?: boolean, survey?: boolean}} Aim */

/** @type {ScrollLogicalPosition[]} */
const ALIGNMENTS = ["center", "end", "start", "nearest"];
/** Fixed bars may leave only a band that is off the middle. These are parts of the viewport's height. */
const NUDGES = [-0.2, 0.2, -0.35, 0.35];
const MOVING_PROPERTY = /^(transform|translate|scale|rotate|top|left|right|bottom|inset|margin|width|height|max|grid)/;

/**
 * @param {Point} point
 * @returns {Element | null} the element that a press there would go to
 */
export function hitAt({ x, y }) {
  let hit = document.elementFromPoint(x, y);
  for (let root = hit && shadowOf(hit); root; root = hit && shadowOf(hit)) {
    const outer = hit;
    hit = root.elementFromPoint(x, y);
    // Over text that is slotted straight from the host, the answer is the host again.
    if (hit === outer) hit = root.elementsFromPoint(x, y).find((el) => el.getRootNode() === root) ?? null;
    if (!hit) return outer;
  }
  return hit;
}

/**
 * @param {Element} el
 * @returns {Element[]} what a person sees and presses to work el: itself, its labels, or what is drawn for it
 */
export function surfacesOf(el) {
  const labels = matches(el, "[type=checkbox], [type=radio], [type=file]") ? labelsOf(el) : [];
  const drawn = drawnPartOf(el);
  return [el, ...labels, ...(drawn && drawn !== el ? [drawn] : [])].filter(isVisible);
}

/**
 * Whether a press on hit is a press on el, and not on some control inside it.
 * @param {Element} el
 * @param {Element | null} hit
 * @param {boolean} lenient whether an inner control counts as el if it says the same
 */
export function isOwn(el, hit, lenient) {
  /** @type {Element | null} */
  let inner = null;
  for (const ancestor of lineage(hit)) {
    const label = ancestor instanceof HTMLLabelElement && ancestor.control === el;
    if (ancestor === el || label) return !inner || (lenient && standsFor(inner, ancestor));
    if (inner) continue;
    // The caption above a dropdown's box may be a part of its element, and open nothing.
    if (!lenient && ancestor instanceof HTMLLabelElement && !ancestor.control && roleOf(el) === "combobox")
      return false;
    const subtree = attr(el, "role") === "treeitem" && matches(ancestor, "ul, [role=group]");
    if (!holds(ancestor, el) && (subtree || isControl(ancestor))) inner = ancestor;
  }
  return lenient && (isDrawnPart(el, hit) || isLabelOn(el, hit) || isFilmOn(el, hit));
}

/**
 * Whether el is the text of a row or a button, over all of which lies a clear part that takes its presses.
 * @param {Element} el
 * @param {Element | null} film
 */
function isFilmOn(el, film) {
  const owner = film && parentOf(film);
  if (!owner || isControl(el) || closest(el, isControl) !== owner || boxOf(owner).height > 64) return false;
  const { opacity, backgroundColor } = getComputedStyle(film);
  const clear = Number(opacity) <= 0.2 || /, 0(\.[01]\d*)?\)$/.test(backgroundColor);
  return clear && !film.hasChildNodes() && !CONTROL_ROLES.has(roleOf(film)) && sameArea(film, owner);
}

/**
 * Whether el is the text on a shape of a drawing, and lets the pointer through to that.
 * @param {Element} el
 * @param {Element | null} shape
 */
function isLabelOn(el, shape) {
  if (!(shape instanceof SVGGeometryElement) || !holds(parentOf(shape) ?? shape, el)) return false;
  const above = shape.compareDocumentPosition(el) & Node.DOCUMENT_POSITION_FOLLOWING;
  return (
    above !== 0 &&
    getComputedStyle(el).pointerEvents === "none" &&
    !CONTROL_ROLES.has(roleOf(el)) &&
    hasWord(textOf(el))
  );
}

/**
 * @param {Element} inner
 * @param {Element} outer
 */
function standsFor(inner, outer) {
  if (isFrame(inner) || matches(inner, "[role=group], [role=treeitem]")) return false;
  if (outer instanceof HTMLLabelElement && outer.control === inner) return true;
  // The drawn box of a toggle, and the input that a component keeps behind it.
  const toggles = outer instanceof HTMLLabelElement || CHECKED_ROLES.has(roleOf(outer));
  if (
    toggles &&
    (CHECKED_ROLES.has(roleOf(inner))
      ? isPartOf(inner, outer) || isPartOf(outer, inner)
      : !CONTROL_ROLES.has(roleOf(inner)) && !hasWord(textOf(inner)))
  )
    return true;
  // What opens a list may show its choice in a field.
  if (matches(outer, "[aria-expanded], [aria-haspopup]") && FIELD_ROLES.has(roleOf(inner)) && sameArea(inner, outer))
    return true;
  const label = treeLabel(outer);
  if (label) return holds(inner, parentOf(label));
  const role = roleOf(outer);
  const said = folded(nameOf(outer, role) || textOf(outer));
  if (said === folded(nameOf(inner, roleOf(inner)) || textOf(inner))) return true;
  // A pointer cursor or a listener on a part that fills its control, or a group's shape, is how that is built.
  const built = CONTROL_ROLES.has(role) || (outer instanceof SVGGElement && inner instanceof SVGGeometryElement);
  return built && !CONTROL_ROLES.has(roleOf(inner)) && sameArea(inner, outer);
}

/**
 * @param {Element} a
 * @param {Element} b
 */
function sameArea(a, b) {
  const [p, q] = [boxOf(a), boxOf(b)];
  const width = Math.min(p.right, q.right) - Math.max(p.left, q.left);
  const height = Math.min(p.bottom, q.bottom) - Math.max(p.top, q.top);
  return width > 0 && height > 0 && width * height > 0.6 * Math.max(p.width * p.height, q.width * q.height);
}

/**
 * @param {Element} el
 * @returns {{left: number, top: number, right: number, bottom: number}} the part of the viewport that el can show in
 */
function windowOn(el) {
  let [left, top, right, bottom] = [0, 0, innerWidth, innerHeight];
  for (const outer of lineage(parentOf(el))) {
    const box = boxOf(outer);
    if (outer === document.body) break;
    if (getComputedStyle(outer).overflow === "visible" || !box.height) continue;
    [left, top] = [Math.max(left, box.left), Math.max(top, box.top)];
    [right, bottom] = [Math.min(right, box.right), Math.min(bottom, box.bottom)];
  }
  return { left, top, right, bottom };
}

/**
 * @param {DOMRect[]} rects
 * @param {Element} el
 * @returns {Generator<Point>} points in the rects, the most natural first
 */
function* pointsIn(rects, el) {
  // Mouse events round their coordinates, so a whole number is the same point to everyone.
  /** @type {(from: number, size: number, part: number) => number} */
  const along = (from, size, part) => (size >= 4 ? Math.round(from + size * part) : from + size * part);
  for (const { x, y, width, height } of rects.slice(0, 1)) yield { x: along(x, width, 0.5), y: along(y, height, 0.5) };
  // A positioned element may escape the boxes around it, so the whole viewport is tried too.
  for (const bounds of [windowOn(el), { left: 0, top: 0, right: innerWidth, bottom: innerHeight }]) {
    for (const rect of rects.slice(0, 8)) {
      const [x, y] = [Math.max(rect.left, bounds.left), Math.max(rect.top, bounds.top)];
      const [width, height] = [Math.min(rect.right, bounds.right) - x, Math.min(rect.bottom, bounds.bottom) - y];
      if (width <= 0 || height <= 0) continue;
      for (const down of [0.5, 0.25, 0.75, 0.08, 0.92]) {
        for (const across of [0.5, 0.3, 0.7, 0.15, 0.85, 0.04, 0.96]) {
          yield { x: along(x, width, across), y: along(y, height, down) };
        }
      }
    }
  }
}

/**
 * @param {Element} el
 * @returns {DOMRect[]} where a tree item's own label is. Its box takes in its children, and its blank parts do nothing.
 */
function labelRects(el) {
  const label = treeLabel(el);
  return label ? [...rangeOf(label).getClientRects()] : [];
}

/**
 * @param {Element} el
 * @returns {DOMRect[]} spots on an SVG shape's outline. A line or a ring fills little of its box.
 */
function strokeRects(el) {
  const shape = el instanceof SVGGElement ? el.querySelector("path, line, polyline") : el;
  const toScreen = shape instanceof SVGGeometryElement && shape.getScreenCTM();
  if (!toScreen) return [];
  return [0.5, 0.3, 0.7, 0.1, 0.9].map((part) => {
    const { x, y } = shape.getPointAtLength(part * shape.getTotalLength()).matrixTransform(toScreen);
    return new DOMRect(x - 1, y - 1, 2, 2);
  });
}

/** @param {Element} el */
function treeLabel(el) {
  if (attr(el, "role") !== "treeitem") return undefined;
  /** @type {Text[]} */
  const texts = [];
  textOf(el, {
    skip: (inner) => inner !== el && matches(inner, "ul, [role=group]"),
    onText: (node) => texts.push(node),
  });
  // The longest, since a toggle or a count may come before it.
  return texts.sort((a, b) => b.data.trim().length - a.data.trim().length)[0];
}

/**
 * @typedef {object} Aiming
 * @property {string} [phrase] the words in the element to aim at
 * @property {number} [occurrence] which of them, if it says them several times
 * @property {"press" | "hover" | "focus" | "keys"} purpose
 * @property {number} attempt counts from 0, and varies where the element is scrolled to
 * @property {boolean} [surveyed] whether Go has just told the script of listeners
 * @property {boolean} [scroll] whether to scroll even if the element is in view of its own frame
 */

/** @param {Aiming["purpose"]} purpose */
const takesKeys = (purpose) => purpose === "focus" || purpose === "keys";

/**
 * @param {Element} el
 * @param {Aiming} aiming
 * @returns {{points: Point[], cover: Element | null}}
 */
function ownPoints(el, { phrase, occurrence, purpose }) {
  const wanted = window === window.top ? 1 : 12; // an outer frame may rule some out
  const range = phrase ? phraseRange(el, phrase, occurrence) : null;
  const label = range ? [...range.getClientRects()] : labelRects(el);
  const surfaces = surfacesOf(el);
  /** @type {Element | null} */
  let cover = null;
  /** @type {[DOMRect[], (hit: Element | null) => boolean][]} */
  const rounds = [[label, (hit) => isOwn(el, hit, true)]];
  for (const lenient of range ? [] : [false, true]) {
    for (const surface of surfaces) rounds.push([rectsOf(surface), (hit) => isOwn(el, hit, lenient)]);
  }
  rounds.push([strokeRects(el), (hit) => isOwn(el, hit, true)]);
  if (purpose !== "press")
    rounds.push([rectsOf(el), (hit) => holds(el, hit) || (takesKeys(purpose) && isDressing(el, hit))]);
  for (const [rects, accepts] of rounds) {
    /** @type {Point[]} */
    const points = [];
    for (const point of rects.length ? pointsIn(rects, el) : []) {
      const hit = hitAt(point);
      if (!accepts(hit)) cover ??= hit;
      else if (points.push(point) === wanted) break;
    }
    if (points.length) return { points, cover };
  }
  return { points: [], cover };
}

/**
 * Whether what lies over a field is part of it: a placeholder, or the lines that an editor draws over its input.
 * @param {Element} field
 * @param {Element | null} hit
 */
function isDressing(field, hit) {
  const widget = [...lineage(parentOf(field))]
    .slice(0, 3)
    .findLast((el) => el !== document.body && el !== document.documentElement);
  if (!hit || !widget || !holds(widget, hit)) return false;
  const { width, height } = boxOf(field);
  const proxy = width < 5 || height < 5 || editContextOf(field) !== null || getComputedStyle(field).opacity === "0";
  return proxy || getComputedStyle(hit).cursor === "text";
}

/**
 * @param {Element} el
 * @param {Aiming["purpose"]} purpose
 * @returns {string} why el cannot be used, wherever it is
 */
export function stateObstacle(el, purpose) {
  if (purpose === "hover") return "";
  const control = closest(el, (outer) => outer instanceof HTMLLabelElement || CONTROL_ROLES.has(roleOf(outer))) ?? el;
  const labelled = control instanceof HTMLLabelElement ? control.control : null;
  if (isDisabled(labelled ?? control) || closest(el, (outer) => attr(outer, "aria-disabled") === "true"))
    return "is disabled";
  // Login forms keep autofill away with a field that is read-only until it gets the focus.
  const opensAtFocus = matches(el, "[onfocus*=readonly i]:not(:focus)");
  return purpose === "keys" && isReadOnly(el) && !opensAtFocus ? "is read-only" : "";
}

/** @param {Element} el */
function isSliding(el) {
  return document.getAnimations().some(({ effect, playState }) => {
    if (playState !== "running" || !(effect instanceof KeyframeEffect) || !effect.target || effect.pseudoElement)
      return false;
    const { endTime, localTime } = effect.getComputedTiming();
    if (!(Number(endTime) - Number(localTime) < 1500) || !holds(effect.target, el)) return false;
    return effect.getKeyframes().some((frame) => Object.keys(frame).some((name) => MOVING_PROPERTY.test(name)));
  });
}

/**
 * @param {number} id
 * @param {Aiming} aiming
 * @returns {Aim}
 */
export function aim(id, aiming) {
  const el = elementOf(id);
  // Listeners take time to read, and matter only for what is inside an element or reveals it.
  const simple = !outnumbers(el, 0) && !shadowOf(el) && !labelsOf(el).length && isShown(el);
  if (!aiming.surveyed && !simple && !takesKeys(aiming.purpose)) return { survey: true };
  /** @param {string} why */
  const refuse = (why) => {
    const host = hoverHostOf(el);
    return { obstacle: `${describe(el)} ${why}`, hover: host ? idOf(host) : 0 };
  };
  const state = stateObstacle(el, aiming.purpose);
  if (state) return { obstacle: `${describe(el)} ${state}` };
  // An editor's input may have no size at all; the editor around it is what a person sees.
  const sized = takesKeys(aiming.purpose) && isShown(el) ? closest(el, (outer) => rectsOf(outer).length) : null;
  if (sized && sized !== el) return aim(idOf(sized), aiming);
  const [surface] = surfacesOf(el).sort((a, b) => boxOf(b).width - boxOf(a).width);
  if (!surface) return refuse("is hidden");
  if (isSliding(surface)) return { obstacle: `${describe(el)} is still moving` };

  let { points, cover } = aiming.scroll ? { points: [], cover: null } : ownPoints(el, aiming);
  if (points.length) return { points };
  const scrolled = aiming.attempt < 2 * ALIGNMENTS.length + NUDGES.length;
  if (scrolled) bringIntoView((surface instanceof HTMLAreaElement && imageOf(surface)) || surface, aiming.attempt);
  ({ points, cover } = ownPoints(el, aiming));
  return points.length ? { points, scrolled } : refuse(coverText(el, cover));
}

/**
 * @param {Element} el
 * @param {number} attempt each tries another place
 */
function bringIntoView(el, attempt) {
  const nudge = NUDGES[attempt - ALIGNMENTS.length];
  const block = nudge ? "center" : ALIGNMENTS[attempt % ALIGNMENTS.length];
  el.scrollIntoView({ block, inline: attempt ? block : "nearest", behavior: "instant" });
  if (!nudge) return;
  const pane = closest(parentOf(el), (outer) => isScrollBox(outer) && scrollsDown(outer)) ?? windowPane();
  pane.scrollBy({ top: nudge * Math.min(pane.clientHeight, innerHeight), behavior: "instant" });
  // Out of sight, it could not be told what covers it.
  const [box, view] = [boxOf(el), windowOn(el)];
  if (box.bottom <= view.top || box.top >= view.bottom) bringIntoView(el, 0);
}

/**
 * @param {Element} el
 * @param {Element | null} cover
 */
export function coverText(el, cover) {
  if (!cover) return "is outside the viewport and cannot be scrolled into it";
  if (holds(el, cover)) return `is filled by ${describe(closest(cover, isControl) ?? cover)}; act on that instead`;
  const modal = [...document.querySelectorAll("dialog:modal")].at(-1);
  if (modal && !holds(modal, el)) return `is covered by ${describe(modal)}`;
  if (holds(cover, el)) return `does not take the pointer, which goes to ${describe(cover)}`;
  const named = closest(cover, (outer) => !holds(outer, el) && (isControl(outer) || /dialog/.test(roleOf(outer))));
  return `is covered by ${describe(named ?? cover)}`;
}

/**
 * The linear part of all the transforms on el. Its bounding box gives the rest.
 * @param {Element} el
 */
function linearTransform(el) {
  let matrix = new DOMMatrix();
  for (const outer of lineage(el)) {
    const { transform, rotate, scale } = getComputedStyle(outer);
    const turn = /^[^ ]+$/.test(rotate) && rotate !== "none" ? `rotate(${rotate})` : "";
    const grow = scale === "none" ? "" : `scale(${scale.split(" ").slice(0, 2).join()})`;
    const { a, b, c, d } = new DOMMatrix(`${turn} ${grow} ${transform === "none" ? "" : transform}`.trim());
    matrix = new DOMMatrix([a, b, c, d, 0, 0]).multiply(matrix);
  }
  return matrix.scale(el.currentCSSZoom);
}

/**
 * @param {number} id a frame's element
 * @returns {number[]} the matrix from the frame's coordinates to this document's, as a, b, c, d, e, f
 */
export function frameMatrix(id) {
  const frame = /** @type {HTMLElement} */ (elementOf(id));
  const { paddingLeft, paddingTop } = getComputedStyle(frame);
  const box = boxOf(frame);
  const { a, b, c, d, e, f } = new DOMMatrix()
    .translate(box.x + box.width / 2, box.y + box.height / 2)
    .multiply(linearTransform(frame))
    .translate(
      frame.clientLeft + Number.parseFloat(paddingLeft) - frame.offsetWidth / 2,
      frame.clientTop + Number.parseFloat(paddingTop) - frame.offsetHeight / 2,
    );
  return [a, b, c, d, e, f];
}

/**
 * Carries points out of a frame, and keeps those at which nothing in this document is in the way.
 * @param {number} id the frame's element
 * @param {Point[]} inner
 * @returns {Aim}
 */
export function aimThrough(id, inner) {
  const frame = elementOf(id);
  if (!isShown(frame)) return { obstacle: `its frame, ${describe(frame)}, is hidden` };
  const matrix = new DOMMatrix(frameMatrix(id));
  const mapped = inner.map((point) => matrix.transformPoint(point)).map(({ x, y }) => ({ x, y }));
  const points = isSliding(frame) ? [] : mapped.filter((point) => hitAt(point) === frame);
  return points.length
    ? { points }
    : { obstacle: `its frame, ${describe(frame)}, ${coverText(frame, hitAt(mapped[0]))}` };
}
