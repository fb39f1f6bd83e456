// Sliders that declare nothing: a thumb that is placed along a track, and the number nearby that follows it.

import { attr, boxOf, holds, lineage, matches, outnumbers } from "./dom.js";
import { select } from "./query.js";
import { elementOf, idOf } from "./refs.js";
import { shownValue } from "./states.js";
import { controlFor, isSeen } from "./widget.js";

const SLIDER_WORDS = /slider|range|thumb|handle|knob/i;
/** A part of a slider is this near to it, in pixels. */
const REACH = 48;
const NUMBER = /(?:(?<![\d\s]\s?)-|^-)?\d+(?:[, \u00a0]\d{3}(?!\d))*(?:\.\d+)?/g;

/** @param {Element} el */
export function isThumb(el) {
  if (!(el instanceof HTMLElement) || !el.offsetParent || !isSeen(el) || el.style.width.endsWith("%")) return false;
  const { left, right, top, bottom } = el.style;
  const [own, track] = [boxOf(el), boxOf(el.offsetParent)];
  const size = Math.max(own.width, own.height);
  return (
    `${left}${right}${top}${bottom}`.includes("%") &&
    size <= 56 &&
    Math.max(track.width, track.height) > 4 * size &&
    Math.min(track.width, track.height) <= 64 &&
    SLIDER_WORDS.test(attr(el, "class") ?? "")
  );
}

/**
 * @param {Element} part a thumb, its track, a number on that, its label, or the input that it stands in for
 * @returns {Element | undefined}
 */
export function thumbFor(part) {
  /** @param {Element} thumb */
  const distance = (thumb) => {
    const [a, b] = [boxOf(thumb), boxOf(part)];
    return Math.hypot(a.left + a.right - b.left - b.right, a.top + a.bottom - b.top - b.bottom) / 2;
  };
  /** @param {Element} thumb */
  const belongs = (thumb) => {
    const [a, b] = [boxOf(/** @type {HTMLElement} */ (thumb).offsetParent ?? thumb), boxOf(part)];
    if (matches(part, "input"))
      return [part.nextElementSibling, part.previousElementSibling].some((el) => el && holds(el, thumb));
    return Math.max(a.left - b.right, b.left - a.right, a.top - b.bottom, b.top - a.bottom) < REACH;
  };
  for (const outer of [...lineage(part)].slice(0, 3)) {
    if (matches(outer, "body, tr") || outnumbers(outer, 60)) break;
    const thumbs = select("[style]", outer).found.filter(isThumb).filter(belongs);
    if (thumbs.length > 1) return thumbs.sort((a, b) => distance(a) - distance(b)).find((el) => distance(el) < REACH);
    if (thumbs.length) return thumbs[0];
  }
  return matches(part, "input, td") ? undefined : (controlFor(part, isThumb) ?? undefined);
}

/**
 * @param {number} id a thumb
 * @returns {{key: string, value: number}[]} the numbers around it: those in view first, and of them the nearest
 */
export function numbersAround(id) {
  const thumb = elementOf(id);
  const scopes = [...lineage(thumb)].filter((outer, i) => i < 2 || (i < 7 && !outnumbers(outer, 400)));
  const holders = [...new Set(scopes.flatMap((outer) => select(":not(script, style)", outer).found))];
  return [...holders.filter(isSeen), ...holders.filter((el) => !isSeen(el))].flatMap((el) => {
    const own = [...el.childNodes].map((node) => (node instanceof Text ? node.data : "")).join("");
    const text = el instanceof HTMLInputElement ? shownValue(el) : own;
    return [...text.trim().matchAll(NUMBER)].map(([number], i) => ({
      key: `${idOf(el)}.${i}`,
      value: Number(number.replace(/[^\d.-]/g, "")),
    }));
  });
}
