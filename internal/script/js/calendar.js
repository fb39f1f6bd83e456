// Finding a day in a calendar as a person does: by its run of numbers, the month above it, and the arrows beside that.

import {
  attr,
  boxOf,
  closest,
  contentOf,
  descendants,
  focusedElement,
  holds,
  isVisible,
  lineage,
  matches,
  parentOf,
} from "./dom.js";
import { select } from "./query.js";
import { elementOf, idOf } from "./refs.js";
import { textOf } from "./text.js";

const LEADS_FORWARD = /next|forward|right|[›>→»]/i;
const LEADS_BACK = /prev|back(?!ground)|left|[‹<←«]/i;
const LEAPS_A_YEAR = /year|super|double|d-arrow|[«»]|<<|>>/i;

/** @type {WeakSet<Element>} the first days of the months that showed before the field was touched */
let standingMonths = new WeakSet();

/** @returns {Element[][]} the days of each month that shows */
function shownMonths() {
  /** @type {Element[][]} */
  const runs = [[]];
  /** @param {Text} node */
  const onText = (node) => {
    const day = Number(/^\s*(\d\d?)日?\s*$/.exec(node.data)?.[1]);
    const [el, run] = [day && parentOf(node), runs[runs.length - 1]];
    if (!el) return;
    if (day === run.length + 1) run.push(el);
    else if (day === 1 && (run.length < 15 || run.length >= 28)) runs.push([el]);
    // What was taken for this day was the number of its week.
    else if (day === run.length && boxOf(el).top < boxOf(run[day - 1]).bottom - 2) run[day - 1] = el;
  };
  textOf(document.documentElement, { onText });
  const inWeeks = (/** @type {Element[]} */ run) => Math.abs(boxOf(run[10]).x - boxOf(run[17]).x) < 8;
  return runs.filter((run) => run.length >= 28 && run.length <= 31 && inWeeks(run));
}

/**
 * Notes the calendars that are not a field's, before it is focused or pressed.
 * @param {number} id
 */
export function noteCalendars(id) {
  standingMonths = new WeakSet(holds(elementOf(id), focusedElement()) ? [] : shownMonths().map(([first]) => first));
}

/**
 * @param {Element} el
 * @returns {Element[]} the first days of the months that el holds, or is a part of
 */
export function ownMonths(el) {
  const all = shownMonths();
  return all
    .filter((days) => boxOf(days[10]).x !== boxOf(days[11]).x) // not the numbers of a table's rows
    .filter((days) => holds(el, days[0]) || holds(monthOf(days, all).panel, el))
    .map(([first]) => first);
}

/**
 * Notes the calendars other than the one that is being filled.
 * @param {number} id any part of it
 */
export function noteOtherCalendars(id) {
  const own = ownMonths(elementOf(id));
  standingMonths = new WeakSet(shownMonths().flatMap(([first]) => (own.includes(first) ? [] : first)));
}

/**
 * @param {Element} day
 * @returns {Element[]} its number, and the button and the cell around that
 */
const dayCell = (day) => [...lineage(day)].filter((el) => contentOf(el).length < 40).slice(0, 3);

/**
 * A class such as "disabled:opacity-50" only says how a state would look.
 * @param {Element} el
 */
const plainClasses = (el) => attr(el, "class")?.replace(/\S*:\S*/g, "") ?? "";

/** @param {Element} day */
const isChosenDay = (day) =>
  dayCell(day).some(
    (el) =>
      contentOf(el) === contentOf(day) &&
      (matches(el, "[aria-selected=true], [aria-pressed=true], [aria-checked=true]") ||
        /(?<![a-z]|not?-)(selected|active)(\s|$)/i.test(plainClasses(el))),
  );

/**
 * @param {string} text
 * @returns {number} the first month that it names with a year, counted from year 0, or NaN
 */
function monthIn(text) {
  const numeric = /(\d{4})\s*[-/.年년]\s*(\d\d?)(?!\d)/.exec(text);
  if (numeric) return Number(numeric[1]) * 12 + Number(numeric[2]) - 1;
  const year = /(?<!\d)[12]\d{3}(?!\d)/.exec(text)?.[0];
  const counted = /(?<!\d)(\d\d?)\s*[月월]/.exec(text)?.[1];
  if (year && counted) return Number(year) * 12 + Number(counted) - 1;
  const words = year ? (text.toLowerCase().match(/[\p{L}\p{M}]+/gu) ?? []) : [];
  const month = words.map((word) => monthsByName().get(word)).find((one) => one !== undefined);
  return Number(year) * 12 + Number(month);
}

/** @type {Map<string, number>} */
const monthNames = new Map();

/** A widget need not speak the language that its page declares, so the common ones count too. */
function monthsByName() {
  if (monthNames.size) return monthNames;
  const declared = /^[a-z]{2,3}\b/.exec(document.documentElement.lang)?.[0] ?? "en";
  for (const locale of [..."ru uk pl tr sv nl pt it es fr de en".split(" "), navigator.language, declared]) {
    for (const length of /** @type {const} */ (["long", "short"])) {
      const format = new Intl.DateTimeFormat(locale, { month: length });
      for (let month = 0; month < 12; month++) {
        monthNames.set(
          format
            .format(new Date(2000, month, 15))
            .replace(".", "")
            .toLowerCase(),
          month,
        );
      }
    }
  }
  return monthNames;
}

/**
 * @param {Element[]} days
 * @param {Element[][]} all the months that show
 * @returns {{month: number, panel: Element}} panel holds the days and their heading
 */
function monthOf(days, all) {
  const grid = /** @type {Element} */ (closest(days[0], (el) => holds(el, days[27])));
  const cell = [...lineage(days[14])].slice(0, 3);
  const labelled = cell
    .flatMap((el) => ["aria-label", "title", "data-date", "datetime"].map((name) => attr(el, name)))
    .map((label) => (label ? monthIn(label) : Number.NaN))
    .find(Number.isFinite);
  for (const panel of [...lineage(grid)].slice(0, 8)) {
    const month = monthIn(textOf(panel)) + all.filter(([first]) => holds(panel, first)).indexOf(days);
    if (Number.isFinite(month)) return { month: labelled ?? month, panel };
  }
  return { month: labelled ?? Number.NaN, panel: grid };
}

/**
 * @param {Element} panel
 * @param {number} distance in months
 * @returns {Element | undefined} the arrow that leads nearer
 */
function arrowIn(panel, distance) {
  /** @param {Element} el */
  const hints = (el) =>
    `${[...el.attributes].map(({ name, value }) => (name === "style" ? "" : value))} ${contentOf(el)}`;
  const [toward, away] = distance > 0 ? [LEADS_FORWARD, LEADS_BACK] : [LEADS_BACK, LEADS_FORWARD];
  for (const outer of [...lineage(panel)].slice(0, 4)) {
    const small = select("button, a, [role=button], th, div, span, i, svg", outer).found.filter(
      (el) => !/\d/.test(contentOf(el)) && boxOf(el).width < 100 && isVisible(el),
    );
    const outermost = small.filter((el) => matches(el, "button, a") || !el.parentElement?.closest("button, a"));
    const pointing = outermost.filter((el) => toward.test(hints(el)) && !away.test(hints(el)));
    const buttons = pointing.filter((el) => matches(el, "button, a, [role=button]"));
    const arrows = buttons.length ? buttons : pointing;
    const leap = arrows.find((el) => LEAPS_A_YEAR.test(hints(el)));
    const step = arrows.find((el) => !LEAPS_A_YEAR.test(hints(el)));
    if (leap || step) return Math.abs(distance) >= 12 ? (leap ?? step) : step;
    const icons = small.filter((el) => matches(el, "button") && !contentOf(el).trim());
    if (icons.length >= 2) return icons.at(distance > 0 ? -1 : -2);
  }
  return undefined;
}

/**
 * Says what to do next to choose a day in the calendar that a field has opened.
 * @param {number} year
 * @param {number} month from 1
 * @param {number} day
 * @returns {{step: "" | "lost" | "disabled" | "day" | "arrow" | "year", id?: number, distance?: number,
 *   chosen?: boolean, marks?: boolean}} see CalendarStep
 */
export function calendarStep(year, month, day) {
  const all = shownMonths().filter(([first]) => !standingMonths.has(first));
  if (!all.length) return { step: "" };
  const wanted = year * 12 + month - 1;
  const months = all.map((days) => ({ days, ...monthOf(days, all) }));
  const [nearest] = months.sort((a, b) => Math.abs(wanted - a.month) - Math.abs(wanted - b.month));
  const distance = wanted - nearest.month;
  if (Number.isNaN(distance)) return { step: "lost" };
  if (distance === 0) {
    const cell = dayCell(nearest.days[day - 1]);
    const pressable = cell.find((el) => getComputedStyle(el).pointerEvents !== "none");
    const off = (/** @type {Element} */ el) =>
      matches(el, ":disabled, [aria-disabled=true]") || /disabled(\s|$)/.test(plainClasses(el));
    if (!pressable || cell.some(off)) return { step: "disabled" };
    const chosen = nearest.days.map(isChosenDay);
    return { step: "day", id: idOf(pressable), chosen: chosen[day - 1], marks: chosen.includes(true) };
  }
  const shownYear = Math.floor(nearest.month / 12);
  const yearField = select("input, select", nearest.panel).found.find(
    (el) =>
      isVisible(el) &&
      matches(el, ":enabled:not([readonly])") &&
      textOf(el).trim() === `${shownYear}` &&
      (el instanceof HTMLInputElement || descendants(el, `option[value="${year}"]`).length > 0),
  );
  if (yearField && Math.abs(distance) > 12) return { step: "year", id: idOf(yearField), distance };
  const arrow = arrowIn(nearest.panel, distance);
  return arrow ? { step: "arrow", id: idOf(arrow), distance } : { step: "lost", distance };
}

/**
 * @param {number} id the field
 * @returns {number} the button that confirms the choice in its calendar, or 0
 */
export function calendarButton(id) {
  const [days] = shownMonths().filter(([first]) => !standingMonths.has(first));
  // What holds the field too is its form, whose buttons do more.
  const popup = [...lineage(days?.[0] ?? null)].findLast((el) => !holds(el, elementOf(id)));
  const button = select("button, [role=button]", popup ?? null).found.find(
    (el) => popup && /^(ok|apply|done|select|set)$/i.test(contentOf(el).trim()) && isVisible(el),
  );
  return button ? idOf(button) : 0;
}
