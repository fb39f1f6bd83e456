// The shapes that an action adds to a drawing, or takes from it. Most have no line in the outline.

import { attr, boxOf, closest, contentOf, lineage, parentNodeOf, parentOf, tagOf } from "./dom.js";
import { idOf } from "./refs.js";
import { cut, hasWord, quote, squeeze } from "./strings.js";

/** @import { Item } from "./walk.js" */

const SHAPES = "path, line, polyline, polygon, rect, circle, ellipse";
const GEOMETRY = ["d", "points", "x", "y", "width", "height", "x1", "y1", "x2", "y2", "cx", "cy", "r", "rx", "ry"];
/** A smaller SVG is an icon. */
const LEAST_DRAWING = 100;
/** More shapes than this are a picture that was drawn again, and are only counted. */
const MAX_SHAPES = 6;
/** How far the end of a wire may be from what it joins. */
const WIRE_REACH = 24;

/** @type {Set<Node>} */
const addedNodes = new Set();
/** @type {Map<SVGElement, SVGElement>} each with the parent that it had */
const removedFromDrawings = new Map();

export function forgetDrawing() {
  addedNodes.clear();
  removedFromDrawings.clear();
}

/** @param {MutationRecord} record one of an action's */
export function noteDrawing({ target, addedNodes: added, removedNodes }) {
  for (const node of removedNodes) {
    if (!addedNodes.delete(node) && node instanceof SVGElement && target instanceof SVGElement) {
      removedFromDrawings.set(node, target);
    }
  }
  for (const node of added) {
    // One that is put back has only been raised or lowered.
    if (!removedFromDrawings.delete(/** @type {SVGElement} */ (node))) addedNodes.add(node);
  }
}

/**
 * @param {Node | null} parent
 * @returns {Element | null} the SVG that parent is in, if that is a drawing which was there before the action
 */
function drawingOf(parent) {
  if (!(parent instanceof SVGElement) || !parent.isConnected || parent.closest("defs, marker, clipPath, mask"))
    return null;
  const svg = closest(parent, (el) => !(parentOf(el) instanceof SVGElement));
  if (!svg || closest(svg, (el) => addedNodes.has(el))) return null;
  const { width, height } = boxOf(svg);
  return Math.min(width, height) >= LEAST_DRAWING ? svg : null;
}

/** @typedef {{svg: Element, shape: SVGGeometryElement, gone: boolean}} Drawn */

/** @returns {Drawn[]} without the shapes that were only drawn anew, and those of a group that has text, which has a line */
export function drawings() {
  /** @type {Map<string, Drawn & {count: number}>} */
  const byGeometry = new Map();
  const seen = new Set();
  /**
   * @param {Node} node
   * @param {Node | null} parent
   * @param {boolean} gone
   */
  const add = (node, parent, gone) => {
    if (!(node instanceof SVGElement) || node.querySelector("text, foreignObject")) return;
    const svg = drawingOf(parent);
    const inNewGroup = !gone && svg && closest(parentOf(node), (el) => addedNodes.has(el));
    if (!svg || inNewGroup) return;
    for (const shape of [node, ...node.querySelectorAll(SHAPES)]) {
      if (!(shape instanceof SVGGeometryElement) || seen.has(shape)) continue;
      seen.add(shape);
      const places = [shape, ...(shape === node ? [] : [node])].map((el) => attr(el, "transform"));
      const key = `${idOf(svg)} ${tagOf(shape)} ${GEOMETRY.map((name) => attr(shape, name))} ${places}`;
      const known = byGeometry.get(key);
      // A wire is often several strokes along one path, of which one shows.
      const shown = known && !known.gone && isPainted(known.shape) ? known : { svg, shape, gone };
      byGeometry.set(key, { ...shown, count: (known?.count ?? 0) + (gone ? -1 : 1) });
    }
  };
  for (const [node, parent] of removedFromDrawings) add(node, parent, true);
  for (const node of addedNodes) add(node, parentNodeOf(node), false);
  return [...byGeometry.values()].flatMap(({ svg, shape, count }) =>
    count < 0 || (count > 0 && isPainted(shape)) ? { svg, shape, gone: count < 0 } : [],
  );
}

/** @param {SVGGeometryElement} shape */
function isPainted(shape) {
  if (!shape.checkVisibility({ visibilityProperty: true, opacityProperty: true })) return false;
  const { fill, fillOpacity, stroke, strokeOpacity } = getComputedStyle(shape);
  const paints = (/** @type {string} */ paint) => paint !== "none" && paint !== "rgba(0, 0, 0, 0)";
  const { width, height } = boxOf(shape);
  return width + height > 0 && ((paints(fill) && fillOpacity !== "0") || (paints(stroke) && strokeOpacity !== "0"));
}

/**
 * @param {Item[]} items the outline's
 * @returns {string[]} the bodies of lines that say what the action has drawn
 */
export function drawingLines(items) {
  const all = drawings();
  const added = all.filter(({ gone }) => !gone);
  const lost = all.length - added.length;
  if (added.length > MAX_SHAPES) return [`drawing with ${added.length} new or changed shapes`];
  const lines = added.map(({ svg, shape }) => `drawn ${describeShape(shape, svg, items)}`);
  return lost > added.length ? [...lines, `drawing with ${lost - added.length} shape(s) fewer`] : lines;
}

/**
 * @param {SVGGeometryElement} shape
 * @param {Element} svg
 * @param {Item[]} items
 */
function describeShape(shape, svg, items) {
  const tag = tagOf(shape);
  const matrix = shape.getScreenCTM() ?? undefined;
  const [start, end] = [0, shape.getTotalLength()].map((length) => {
    const { x, y } = length || shape.getTotalLength() ? shape.getPointAtLength(length) : { x: 0, y: 0 };
    return new DOMPoint(x, y).matrixTransform(matrix);
  });
  const isOpen = Math.hypot(start.x - end.x, start.y - end.y) > 1;
  if (tag === "line" || (isOpen && getComputedStyle(shape).fill === "none")) {
    return `line from ${placeInDrawing(start, svg, items)} to ${placeInDrawing(end, svg, items)}`;
  }
  const { x, y, width, height } = boxOf(shape);
  return `${tag} ${Math.round(width)}x${Math.round(height)} at ${Math.round(x)},${Math.round(y)}`;
}

/**
 * @param {DOMPoint} point
 * @param {Element} svg
 * @param {Item[]} items
 * @returns {string} the name of the nearest thing that has one, or else the point
 */
function placeInDrawing({ x, y }, svg, items) {
  const whole = boxOf(svg);
  let [place, least] = [`${Math.round(x)},${Math.round(y)}`, WIRE_REACH];
  for (const { el, name } of items) {
    if (!hasWord(name)) continue;
    // A label is smaller than the box that it names.
    const groups = [...lineage(el)].slice(0, 4).filter((outer) => tagOf(outer) === "g");
    const box = boxOf(groups.findLast((group) => squeeze(contentOf(group)) === name) ?? el);
    const distance = Math.hypot(Math.max(box.left - x, 0, x - box.right), Math.max(box.top - y, 0, y - box.bottom));
    if (distance < least && box.width * box.height < (whole.width * whole.height) / 4) {
      [place, least] = [quote(cut(name, 40)), distance];
    }
  }
  return place;
}
