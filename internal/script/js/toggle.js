// Checkboxes, radio buttons and switches of any make: which one a target stands for, and whether it is on.

import { surfacesOf } from "./aim.js";
import { attr, boxOf, isVisible, matches, outnumbers } from "./dom.js";
import { ariaAttr } from "./internals.js";
import { describe } from "./outline.js";
import { select } from "./query.js";
import { elementOf, idOf } from "./refs.js";
import { fieldNow, rememberField } from "./replacement.js";
import { CHECKED_ROLES, FIELD_ROLES, isControl, roleOf } from "./roles.js";
import { checkedOf } from "./states.js";
import { textOf } from "./text.js";
import { nextFrame } from "./timers.js";
import { controlFor, isSeen, wrappersOf } from "./widget.js";

const NATIVE = "input:is([type=checkbox], [type=radio])";
const ON_WORD = /(^|[\s_-])(on|checked|active|selected)(?=$|\s)/i;
const CHECKED_CLASS = /(^|\s)([\w-]+-)?(?<!(un|not|no|half)-)checked(\s|$)/;
const TOGGLE_WORD = /switch|toggle|check|radio/i;

/** @param {Element} el */
const declaresToggle = (el) => CHECKED_ROLES.has(roleOf(el)) || matches(el, "[aria-pressed], [aria-checked]");

/**
 * @param {Element} el
 * @returns {string} the state that el's attributes give, or ""
 */
function declaredState(el) {
  // A widget may never tick the input that it hides.
  if (matches(el, NATIVE) && !isSeen(el) && isDrawnChecked(wrappersOf(el)[0])) return "true";
  if (matches(el, `${NATIVE}, [aria-pressed], [aria-checked]`) || ariaAttr(el, "aria-checked") !== null)
    return checkedOf(el);
  const [input, another] = select(NATIVE, el).found;
  if (input && !another) return checkedOf(input);
  const state = attr(el, "data-state") ?? attr(el, "data-checked") ?? attr(el, "checked") ?? attr(el, "aria-selected");
  if (state === null) return "";
  return /^(checked|on|true|)$/.test(state) ? "true" : /^(unchecked|off|false)$/.test(state) ? "false" : "";
}

/** @param {Element | undefined} wrapper */
const isDrawnChecked = (wrapper) =>
  wrapper &&
  !outnumbers(wrapper, 20) &&
  select("[class]", wrapper).found.some((part) => isSeen(part) && CHECKED_CLASS.test(attr(part, "class") ?? ""));

/**
 * @param {Element} track
 * @returns {number | undefined} how far the middle of a switch's knob is from the middle of its track
 */
function knobOffset(track) {
  const box = boxOf(track);
  if (box.width < 1.4 * box.height || box.width > 4 * box.height || box.height > 48) return undefined;
  /** @type {(width: number, height: number) => boolean} */
  const isKnob = (width, height) =>
    Math.abs(width - height) < height / 4 && height >= box.height / 2 && width < 0.7 * box.width;
  const knob = [...track.children].map(boxOf).find(({ width, height }) => isKnob(width, height));
  if (knob) return knob.x + knob.width / 2 - box.x - box.width / 2;
  for (const pseudo of ["::before", "::after"]) {
    const { content, width, height, left, transform, translate } = getComputedStyle(track, pseudo);
    const [w, h, x, shift] = [width, height, left, translate].map((length) => Number.parseFloat(length) || 0);
    if (content !== "none" && isKnob(w, h)) return x + shift + new DOMMatrix(transform).e + w / 2 - box.width / 2;
  }
  return undefined;
}

/**
 * @param {Element} el
 * @returns {string} the state by how el looks, or "" if it looks like no toggle
 */
function drawnState(el) {
  const parts = outnumbers(el, 20) ? [el] : select("*", el).found.filter(isSeen);
  for (const part of parts) {
    const offset = /\p{L}{4}/u.test(textOf(part)) ? undefined : knobOffset(part);
    if (offset && Math.abs(offset) > 2) return `${offset > 0 === (getComputedStyle(part).direction === "ltr")}`;
  }
  const glyph = /[☐☑☒✓✔○◉●]/.exec(textOf(el))?.[0];
  if (glyph) return `${!"☐○".includes(glyph)}`;
  const classes = parts.map((part) => attr(part, "class") ?? "").join(" ");
  return declaresToggle(el) || TOGGLE_WORD.test(classes) ? `${ON_WORD.test(classes)}` : "";
}

/** @param {Element} el */
const stateOfToggle = (el) => declaredState(el) || drawnState(el);

/** @param {Element} el a switch that says so only by its looks, where those begin */
const isDrawnToggle = (el) => isControl(el) && isVisible(el) && stateOfToggle(el) !== "";

/**
 * @param {number} id
 * @returns {{id: number, press: number, radio: boolean, description: string} | null} press is what to click
 */
export function toggleOf(id) {
  const part = elementOf(id);
  const el = controlFor(part, declaresToggle) ?? (stateOfToggle(part) ? part : controlFor(part, isDrawnToggle));
  if (!el || (FIELD_ROLES.has(roleOf(el)) && !declaresToggle(el))) return null;
  rememberField(el);
  const press = surfacesOf(el).length ? el : part;
  return { id: idOf(el), press: idOf(press), radio: /radio/.test(roleOf(el)), description: describe(el) };
}

/**
 * @param {number} id
 * @param {boolean} afterFrame
 * @returns {Promise<{checked: string, looks?: string}>} looks is for a toggle whose state is only inferred from that
 */
export async function toggleState(id, afterFrame) {
  if (afterFrame) await nextFrame();
  const el = fieldNow(id);
  const declared = declaredState(el);
  if (declared) return { checked: declared };
  const parts = select("*", el).found.slice(0, 20);
  return { checked: drawnState(el) || "false", looks: parts.map((part) => attr(part, "class")).join() + textOf(el) };
}
