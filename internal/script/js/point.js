// A point that the caller chose, and the browser's own media controls, which have no elements to aim at.

import { coverText, frameMatrix, hitAt, isOwn, surfacesOf } from "./aim.js";
import { boxOf, closest, holds, isFrame, lineage, matches, parentOf, tagOf } from "./dom.js";
import { checkPoint } from "./interact.js";
import { describe } from "./outline.js";
import { elementOf, idOf } from "./refs.js";
import { isControl, roleOf } from "./roles.js";
import { isScrollBox, paneBox, windowPane } from "./scroll.js";
import { Refusal } from "./strings.js";

/** @import { Point } from "./aim.js" */

/**
 * @param {number} id an element, or 0 for the viewport
 * @param {Point} at from its top left
 * @returns {{obstacle?: string, id?: number, line?: string, point?: Point, inner?: Point, scrolled?: boolean}} what
 *   lies there. If that is a frame, inner is the point in its viewport.
 */
export function pointOn(id, at) {
  if (!id) {
    checkPoint(at);
    return foundAt(at, false);
  }
  const el = elementOf(id);
  const [surface] = surfacesOf(el);
  if (!surface) return { obstacle: `${describe(el)} is hidden` };
  const { width, height } = boxOf(surface);
  if (at.x < 0 || at.y < 0 || at.x > width || at.y > height) {
    const size = `${Math.round(width)}×${Math.round(height)}`;
    throw new Refusal("bad_value", `${at.x},${at.y} is outside ${describe(el)}, which is ${size}; nothing was done`);
  }
  const place = () => {
    const { x, y } = boxOf(surface);
    // Events round their coordinates down, and the far edges are outside.
    return { x: Math.ceil(x) + Math.min(at.x, width - 1), y: Math.ceil(y) + Math.min(at.y, height - 1) };
  };
  const scrolled = !isLayerOf(surface, hitAt(place()));
  if (scrolled) scrollPointIntoView(surface, place);
  const hit = hitAt(place());
  if (isLayerOf(surface, hit)) return foundAt(place(), scrolled);
  return { obstacle: `at ${at.x},${at.y}, ${describe(el)} ${coverText(el, hit)}` };
}

/**
 * Charts and maps stack layers beside the one that has the name.
 * @param {Element} el
 * @param {Element | null} hit
 */
function isLayerOf(el, hit) {
  if (!hit || holds(el, hit) || isOwn(el, hit, true)) return hit !== null;
  const parent = parentOf(el);
  const layer = closest(hit, (outer) => parentOf(outer) === parent);
  if (!layer || /dialog/.test(roleOf(layer)) || !matches(el, "canvas, svg, img, video")) return false;
  const [a, b] = [boxOf(el), boxOf(layer)];
  return Math.abs(a.width - b.width) + Math.abs(a.height - b.height) < 8;
}

/**
 * @param {Element} el
 * @param {() => Point} place where a point of el is now
 */
export function scrollPointIntoView(el, place) {
  for (const pane of [...[...lineage(parentOf(el))].filter((outer) => isScrollBox(outer)), windowPane()]) {
    const [{ x, y }, view] = [place(), paneBox(pane)];
    const left = x < view.left || x >= view.right ? x - view.left - view.width / 2 : 0;
    pane.scrollBy({ left, top: y - view.top - view.height / 2, behavior: "instant" });
  }
}

/**
 * @param {Point} point
 * @param {boolean} scrolled
 */
function foundAt(point, scrolled) {
  const hit = hitAt(point) ?? document.documentElement;
  const el = closest(hit, isControl) ?? hit;
  const found = { id: idOf(el), line: describe(el), point, scrolled };
  if (!isFrame(el)) return found;
  const { x, y } = new DOMMatrix(frameMatrix(found.id)).inverse().transformPoint(point);
  return { ...found, inner: { x, y } };
}

/**
 * @param {Element} el
 * @returns {el is HTMLMediaElement} whether the browser draws controls on it, which keep their events from the page
 */
export const hasNativeControls = (el) => el instanceof HTMLMediaElement && el.controls;

/**
 * @param {Element} el
 * @returns {Point | null} the play button of an audio player, whose middle is its timeline
 */
export function playButtonOf(el) {
  if (!hasNativeControls(el) || tagOf(el) !== "audio") return null;
  const { x, y, height } = boxOf(el);
  const point = { x: Math.round(x + 26), y: Math.round(y + height - Math.min(height, 54) / 2) };
  return hitAt(point) === el ? point : null;
}
