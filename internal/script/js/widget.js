// The widget that a person sees. A label, a wrapper, a hidden input and a drawn box are parts of one control.

import {
  attr,
  boxOf,
  closest,
  holds,
  isShown,
  isVisible,
  lineage,
  matches,
  outnumbers,
  parentOf,
  referenced,
} from "./dom.js";
import { labelsOf } from "./names.js";
import { select } from "./query.js";
import { CHECKED_ROLES, CONTROL_ROLES, FIELD_ROLES, isControl, roleOf } from "./roles.js";
import { folded, hasWord, squeeze } from "./strings.js";
import { textOf } from "./text.js";

/** A box that is narrower or lower than this is not meant to be seen. */
const SMALLEST = 5;
const MOST_WRAPPERS = 7;
const ENTRIES =
  "input:not([type=hidden]), select, textarea, [role=combobox], [role=checkbox], [role=switch], [role=radio]";
const LISTS = "[role=listbox], [role=menu], [role=tree]";
const SECTIONS = "html, body, main, form, dialog, table, tr, [role$=dialog], [role=row], [role=toolbar]";

/**
 * Whether a person can make el out: it is rendered, and neither transparent, tiny, clipped away nor off the page.
 * @param {Element} el
 */
export function isSeen(el) {
  const boxed = closest(el, (outer) => getComputedStyle(outer).display !== "contents");
  if (!boxed || !Element.prototype.checkVisibility.call(boxed, { opacityProperty: true, visibilityProperty: true }))
    return false;
  const { width, height, right, bottom } = boxOf(boxed);
  if (width < SMALLEST || height < SMALLEST) return false;
  if (right + scrollX < -999 || (bottom + scrollY < -999 && !closest(parentOf(el), (outer) => outer.scrollTop)))
    return false;
  return !isClippedAway(boxed);
}

/**
 * Whether el is cut down to nothing, as text for screen readers is.
 * @param {Element} el
 */
export function isClippedAway(el) {
  const { clip, clipPath } = getComputedStyle(el);
  return /^rect\(([01]px,? ?){4}\)/.test(clip) || /^inset\((50|100)%\)/.test(clipPath);
}

/**
 * @param {Element} el
 * @returns {Element[]} the ancestors that hold el and no other field, innermost first
 */
export function wrappersOf(el) {
  const wrappers = [];
  for (const outer of lineage(parentOf(el))) {
    if (wrappers.length === MOST_WRAPPERS || matches(outer, SECTIONS)) break;
    if (select(ENTRIES, outer).found.some((other) => isOtherField(el, other))) break;
    wrappers.push(outer);
  }
  return wrappers;
}

/**
 * @param {Element} el
 * @param {Element} other
 */
function isOtherField(el, other) {
  if (holds(other, el) || holds(el, other) || closest(other, (outer) => matches(outer, LISTS))) return false;
  return matches(other, "[type=checkbox], [type=radio]") ? isVisible(other) : isSeen(other);
}

/** @param {Element} el */
function drawsBox(el) {
  const style = getComputedStyle(el);
  const bordered = Number.parseFloat(style.borderBottomWidth) > 0 || style.boxShadow !== "none";
  return isSeen(el) && (bordered || !/, 0\)$/.test(style.backgroundColor));
}

/**
 * @param {Element} el a field, or what opens a list
 * @returns {Element} the box that a person takes for it, which an input shares with its chips, its text and its arrow
 */
export function faceOf(el) {
  if (!matches(el, "input, select") && isSeen(el) && hasWord(textOf(el))) return el;
  let face = el;
  for (const outer of wrappersOf(el)) {
    const [inner, box] = [boxOf(face), boxOf(outer)];
    if (drawsBox(face) && (face !== el || box.height > inner.height + 16 || !drawsBox(outer))) break;
    // Rows of chips may lie between an input and its frame, but a label above it is no part of that.
    const labelled = labellersOf(el).some((label) => holds(outer, label) && !holds(face, label));
    if (face !== el && isSeen(face) && (labelled || box.height > 2 * inner.height + 24) && !drawsBox(outer)) break;
    if (box.height > 160) break;
    if (box.height) face = outer;
  }
  return face;
}

/**
 * @param {Element} el
 * @returns {Element[]} the elements whose text names el
 */
export const labellersOf = (el) =>
  [...labelsOf(el), ...referenced(el, "aria-labelledby")].filter((label) => !holds(label, el) && !holds(el, label));

/** @param {Element} el */
const isPressedThroughFace = (el) =>
  matches(el, "input:is([role=combobox], [readonly], [aria-haspopup], [aria-autocomplete])");

/**
 * @param {Element} el
 * @returns {Element | null} what is drawn for an input that cannot be seen, or that lies under its widget's text
 */
export function drawnPartOf(el) {
  if (isPressedThroughFace(el)) return isShown(el) ? faceOf(el) : null;
  if (!matches(el, "input:is([type=checkbox], [type=radio])") || isSeen(el) || labelsOf(el).some(isVisible))
    return null;
  const [wrapper] = wrappersOf(el);
  if (!wrapper || !isVisible(wrapper)) return null;
  const beside = [el.nextElementSibling, el.previousElementSibling, wrapper];
  return beside.find((part) => part && isSeen(part) && !CONTROL_ROLES.has(roleOf(part)) && isSmallBox(part)) ?? null;
}

/** @param {Element} el */
const isSmallBox = (el) => boxOf(el).width <= 120 && boxOf(el).height <= 60 && !outnumbers(el, 20);

/**
 * Whether a press on hit goes to what is drawn for el, and not to a button or a chip in that.
 * @param {Element} el
 * @param {Element | null} hit
 */
export function isDrawnPart(el, hit) {
  const part = drawnPartOf(el);
  const owner =
    part && closest(hit, (outer) => outer === part || (CONTROL_ROLES.has(roleOf(outer)) && !holds(outer, el)));
  return part !== null && owner === part;
}

/**
 * Of two elements with one name, the one that is only a part of the other's control.
 * @param {Element} a
 * @param {Element} b
 * @returns {boolean} whether that is a
 */
export function isPartOf(a, b) {
  const [real, otherReal] = [a, b].map((el) => CONTROL_ROLES.has(roleOf(el)));
  if (!real && otherReal && labellersOf(b).some((label) => holds(label, a) || holds(a, label))) return true;
  const field = FIELD_ROLES.has(roleOf(b)) || CHECKED_ROLES.has(roleOf(b));
  if (!real && field && closest(a, (el) => matches(el, "label, [for]"))) return true;
  const arrow = roleOf(a) === "button" && matches(a, "[aria-expanded], [aria-haspopup]");
  if (
    arrow &&
    roleOf(b) === "combobox" &&
    wrappersOf(b)
      .slice(0, 3)
      .some((outer) => holds(outer, a))
  )
    return true;
  if (matches(a, LISTS) && matches(b, "[role=combobox], [aria-haspopup]")) return true;
  if (a instanceof HTMLSelectElement && real && otherReal) return standInOf(a) === b;
  const [outer, inner] = holds(a, b) ? [a, b] : holds(b, a) ? [b, a] : [];
  if (!outer || !inner) return !real && otherReal && FIELD_ROLES.has(roleOf(b)) && holds(faceOf(b), a);
  // A folder may hold another of its name.
  const said = folded(textOf(inner));
  if (said && folded(textOf(outer, { skip: (el) => el === inner })).includes(said)) return false;
  const keepsInner = CONTROL_ROLES.has(roleOf(inner)) && (!CONTROL_ROLES.has(roleOf(outer)) || isSeen(inner));
  return a === (keepsInner ? outer : inner);
}

/**
 * @param {HTMLSelectElement} native
 * @returns {Element | null} the widget that a page shows in the place of a select that no pointer can reach
 */
export function standInOf(native) {
  const { width, height } = boxOf(native);
  const pressable = width >= SMALLEST && height >= SMALLEST && getComputedStyle(native).pointerEvents !== "none";
  if (isSeen(native) || (pressable && isShown(native) && attr(native, "aria-hidden") !== "true")) return null;
  const opener = "[role=combobox], [aria-haspopup], [aria-expanded]";
  const wrappers = [...lineage(parentOf(native))].slice(0, 2).filter((outer) => !matches(outer, SECTIONS));
  const around = wrappers.find((outer) => matches(outer, opener) && isVisible(outer));
  if (around) return around;
  const beside = [native.nextElementSibling, native.previousElementSibling].filter(
    (part) => part && isVisible(part) && !matches(part, "label, select"),
  );
  const declared = beside.flatMap((part) => select(opener, part).found).find(isVisible);
  return (
    declared ?? [wrappers[0], ...beside].find((part) => part && isSeen(part) && isControl(part)) ?? beside[0] ?? null
  );
}

/**
 * Finds the control that a part stands for: the one around it, the only one in it, or the only one beside its words.
 * @param {Element} part
 * @param {(el: Element) => boolean} fits
 * @returns {Element | null}
 */
export function controlFor(part, fits) {
  if (fits(part)) return part;
  /** @param {Element} root */
  const within = (root) => {
    const all = select("*", root).found.filter(fits);
    const outermost = all.filter((el) => !all.some((other) => other !== el && holds(other, el)));
    const shown = outermost.filter(isVisible);
    return shown.length ? shown : outermost;
  };
  const owner = closest(part, (el) => (el instanceof HTMLLabelElement && el.control) || CONTROL_ROLES.has(roleOf(el)));
  const named = owner instanceof HTMLLabelElement ? owner.control : owner;
  if (named && fits(named)) return named;
  if (outnumbers(part, 3000)) return null;
  const inside = within(part);
  if (inside.length || (named && named === owner)) return inside.length === 1 ? inside[0] : null;
  const words = squeeze(textOf(part));
  for (const group of [...lineage(parentOf(part))].slice(0, 4)) {
    if (group === document.body || outnumbers(group, 3000)) break;
    const [only, rival] = within(group);
    if (!only) continue;
    const first = squeeze(textOf(group, { skip: (el) => el === only }).split(/[\n\t]/)[0]);
    return !rival && (first === words || holds(faceOf(only), part)) ? only : null;
  }
  return null;
}

/**
 * @param {Element} input
 * @returns {Element | undefined} the combobox that it is drawn on, and so searches, without being inside it
 */
export function comboboxUnder(input) {
  if (!matches(input, "input:not([role])")) return undefined;
  const own = boxOf(input);
  const [x, y] = [own.x + own.width / 2, own.y + own.height / 2];
  return [...lineage(input)]
    .slice(0, 5)
    .flatMap((outer) => outer.previousElementSibling ?? [])
    .find((el) => {
      if (!matches(el, "[role=combobox]:not(input, select)")) return false;
      const box = boxOf(el);
      return x > box.left && x < box.right && y > box.top && y < box.bottom;
    });
}

/**
 * @param {Element} input
 * @returns {Element | null} the hidden field that keeps the value of a widget whose input this is, and grows with its text
 */
export function retiredFor(input) {
  if (!(input instanceof HTMLInputElement) || input.name || !input.style.width) return null;
  const beside = [...lineage(parentOf(input))].slice(0, 3).flatMap((outer) => outer.previousElementSibling ?? []);
  return beside.find((el) => matches(el, "select, input:not([type]), input[type=text]") && !isSeen(el)) ?? null;
}
