// Values that are entered in a row of small fields: the parts of a date, or the boxes of a code.

import { attr, boxOf, contentOf, isVisible, lineage, matches, parentOf } from "./dom.js";
import { FIELDS } from "./field.js";
import { nameOf } from "./names.js";
import { select } from "./query.js";
import { elementOf, idOf } from "./refs.js";

/** @type {[string, RegExp][]} */
const UNIT_WORDS = [
  ["meridiem", /meridiem|day.?period|am.?pm/i],
  ["year", /year|\b(yy|yyyy|jjjj|aaaa)\b/i],
  ["month", /month/i],
  ["day", /day\b|\b(dd|tt|jj)\b/i],
  ["hour", /hour|\bhh\b/i],
  ["minute", /minute/i],
  ["second", /second/i],
];

/** @param {Element} el */
const isMeridiemSelect = (el) =>
  el instanceof HTMLSelectElement && el.length <= 3 && [...el.options].some(({ label }) => /^pm$/i.test(label));

/** @param {Element} el */
function isSegment(el) {
  if (isMeridiemSelect(el)) return true;
  if (!(el instanceof HTMLInputElement)) return attr(el, "role") === "spinbutton";
  if (!/^(text|tel|number|password)$/.test(el.type)) return false;
  return (el.maxLength > 0 && el.maxLength <= 6) || boxOf(el).width < 80;
}

/** @param {Element} outer */
const fieldsIn = (outer) =>
  select(FIELDS, outer).found.filter(
    (el) => isVisible(el) && !matches(el, "[aria-hidden=true], :has([role=spinbutton])"),
  );

/**
 * @param {Element} outer
 * @returns {Element[]} its fields, if they are all segments in a row
 */
export function segmentsIn(outer, fields = fieldsIn(outer)) {
  const inRow = (/** @type {Element} */ el) => boxOf(el).top < boxOf(fields[0]).bottom;
  // One input beside an AM/PM select takes the whole time.
  const typed = fields.filter((el) => !isMeridiemSelect(el));
  return typed.length > 1 && fields.every((el) => isSegment(el) && inRow(el)) ? fields : [];
}

/**
 * @param {Element} el a segment, or the unseen input that holds the value of some
 * @returns {Element[]} the row that it belongs to, if any
 */
export function segmentsAround(el) {
  if (!isSegment(el) && !matches(el, "input[aria-hidden=true]")) return [];
  for (const outer of [...lineage(parentOf(el))].slice(0, 4)) {
    const fields = fieldsIn(outer);
    if (fields.length > 1) return segmentsIn(outer, fields);
  }
  return [];
}

/**
 * Whether el is a segment that is drawn, and so takes each key over what it shows.
 * @param {Element} el
 */
export const isDrawnSegment = (el) => !matches(el, "input, select") && segmentsAround(el).length > 0;

/**
 * @param {Element} el
 * @returns {string} empty while it shows a placeholder
 */
export function segmentValue(el) {
  if (el instanceof HTMLInputElement) return el.value;
  if (el instanceof HTMLSelectElement) return el.selectedOptions[0]?.label ?? "";
  if (matches(el, "[data-placeholder=true]")) return "";
  return /\d+|\b[ap]\.?m\b/i.exec(contentOf(el))?.[0] ?? attr(el, "aria-valuenow") ?? "";
}

/**
 * @param {Element} el
 * @returns {string} which part of a date or a time it holds, if that can be told
 */
function unitOf(el) {
  if (isMeridiemSelect(el)) return "meridiem";
  const said = [...el.attributes].filter(({ name }) => /^(data-.*(type|segment|part)|name|placeholder)/.test(name));
  const words = `${said.map(({ value }) => value).join(" ")} ${attr(el, "aria-label") ?? nameOf(el, "textbox")}`;
  // A segment's label may end with that of the whole field, as in "day, First month".
  const found = UNIT_WORDS.map(([unit, pattern]) => ({ unit, at: words.search(pattern) })).filter(({ at }) => at >= 0);
  if (found.length) return found.sort((a, b) => a.at - b.at)[0].unit;
  const max = Number(attr(el, "aria-valuemax") ?? attr(el, "max"));
  if (max === 12 || /\bmm\b/i.test(words)) return "month";
  return max >= 28 && max <= 31 ? "day" : max >= 2100 ? "year" : max === 23 ? "hour" : max === 59 ? "minute" : "";
}

/** @param {Element} el */
export const describeSegment = (el) => ({
  id: idOf(el),
  unit: unitOf(el),
  size: el instanceof HTMLInputElement ? Math.max(el.maxLength, 0) : 0,
  value: segmentValue(el),
});

/** @param {number[]} ids */
export const segmentValues = (ids) => ids.map((id) => segmentValue(elementOf(id)));

/**
 * Whether the page has handed the focus on from a segment that has its value to a later one.
 * @param {Element} from
 * @param {Element} to
 */
export function isNextSegment(from, to) {
  const row = segmentsAround(from);
  return row.indexOf(to) > row.indexOf(from) && segmentValue(from) !== "";
}
