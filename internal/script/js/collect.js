// Reading rows while their list scrolls.

import { attr, boxOf, closest, contentOf, descendants, holds, inViewport, isShown, matches, parentOf } from "./dom.js";
import { kindOf } from "./field.js";
import { attributesOf } from "./html.js";
import { select } from "./query.js";
import { columnsOf, recordOf } from "./record.js";
import { idOf, rootOf } from "./refs.js";
import { roleOf } from "./roles.js";
import { anchored, matchingRows, rowsIn, tableOf } from "./rows.js";
import { cutsOffRows, isScrollBox, paneBox, scrollsDown, windowPane } from "./scroll.js";
import { shownValue } from "./states.js";
import { courseOf, isLoading, progressOf, rewind, spanOf, stepOn } from "./step.js";
import { cut } from "./strings.js";
import { readText } from "./text.js";
import { needsWheel } from "./wheel.js";

/** @import { Entries } from "./record.js" */
/** @import { Anchor } from "./rows.js" */

/**
 * @typedef {object} RowQuery
 * @property {string} [sel]
 * @property {string} [role] with neither, the rows are those of the root
 * @property {Record<string, string>} [fields]
 * @property {boolean} [records] whether rows are keyed by their headers, and fields have all their matches
 * @property {Anchor} [anchor] the root, where no id names it any more
 * @property {boolean} [first] whether this is the first read of a page
 * @property {boolean} [rewind] whether to go to the start of the list first
 */

/** The most rows in one reply, and how many of them the reply before had too. */
const [MAX_READ, REREAD] = [500, 50];

/** @type {{rows: Element[], next: number, ends: string, extent: number} | null} a long list, and how much is read */
let backlog = null;

/**
 * @param {Element} row
 * @param {string} field "CSS", "CSS@attribute", "@attribute", or "" for the row's text; "[]" after it asks for a list
 * @param {boolean} all whether several matches make a list anyway
 * @returns {{value: string | string[] | null, el?: Element}}
 */
function readField(row, field, all) {
  const [, selector, name, list] = /** @type {RegExpExecArray} */ (/^(.*?)(?:@([\w:-]+))?(\[\])?$/s.exec(field));
  const found = selector.trim() ? select(selector, row).found : [row];
  const inner = found.filter((el) => el !== row);
  const shown = inner.filter(isShown);
  /** @param {Element} el */
  const read = (el) => {
    if (!name) return isShown(el) ? readText(el) : "";
    if (name === "value" && kindOf(el)) return shownValue(el);
    const value = attributesOf(el)[name] ?? null;
    return value !== null && /^(href|src)$/.test(name) ? (URL.parse(value, document.baseURI)?.href ?? value) : value;
  };
  const el = shown[0] ?? inner[0] ?? found[0];
  if (list || (all && shown.length > 1))
    return { el, value: (inner.length ? shown : found).flatMap((el) => read(el) ?? []) };
  return { el, value: el ? read(el) : null };
}

/**
 * @param {Element} row
 * @param {RowQuery} wanted
 * @returns {string[]} the fields' names, in the order of what they match in the row
 */
function fieldOrder(row, { fields = {} }) {
  const all = [row, ...descendants(row, "*")];
  /** @param {string} name */
  const place = (name) => all.indexOf(readField(row, fields[name], false).el ?? document.documentElement) >>> 0;
  const ofAttribute = (/** @type {string} */ name) => Number(fields[name].includes("@"));
  return Object.keys(fields)
    .sort()
    .sort((a, b) => place(a) - place(b) || ofAttribute(a) - ofAttribute(b));
}

/** @type {string[]} */
let fieldNames = [];

/**
 * @param {number} id
 * @param {RowQuery} wanted
 */
function wantedRows(id, wanted) {
  const root = wanted.anchor ? anchored(wanted.anchor) : rootOf(id);
  if (!root) return { rows: [], frames: select(":not(*)").frames };
  return wanted.sel || wanted.role ? matchingRows(wanted, root) : { rows: rowsIn(root), frames: [] };
}

/** @param {Element} row */
const isPlaced = (row) => [row, parentOf(row) ?? row].some((el) => getComputedStyle(el).position === "absolute");

/** @param {Element[]} rows */
function paneOfRows(rows) {
  const last = rows[rows.length - 1];
  const [first, final] = [boxOf(rows[0]), boxOf(last)];
  const abreast = first.left !== final.left && first.top < final.bottom && final.top < first.bottom;
  /** A framework's root may listen for the wheel in a list's stead. */
  const clips = (/** @type {Element} */ el) =>
    isPlaced(last) && el !== document.body && needsWheel(el, "top") && holds(el, rows[0]) && cutsOffRows(el);
  return (
    closest(parentOf(last), (el) => isScrollBox(el) && (abreast || scrollsDown(el))) ??
    closest(parentOf(last), clips) ??
    windowPane()
  );
}

/**
 * Tells one page of rows from the next, and from itself with more rows.
 * @param {number} id
 * @param {string} json as for collectStep
 */
export function peekRows(id, json) {
  const { rows, frames } = wantedRows(id, JSON.parse(json));
  if (!rows.length || closest(rows[0], (el) => attr(el, "aria-busy") === "true")) return { frames };
  /** @param {Element[]} some */
  const said = (some) => some.map((row) => cut(readText(row), 500)).join("\n");
  const size = paneOfRows(rows).scrollHeight;
  return {
    first: said(rows.slice(0, 1)),
    ends: said([...rows.slice(1, 10), ...rows.slice(-10)]),
    count: rows.length,
    size,
  };
}

/**
 * Reads the rows that are there, in the order shown, then scrolls on.
 * @param {number} id the element to look in, or 0
 * @param {string} json as text, since an argument that is an object would lose a field named __proto__
 */
export async function collectStep(id, json) {
  /** @type {RowQuery} */
  const wanted = JSON.parse(json);
  for (const field of Object.values(wanted.fields ?? {})) if (document.head) readField(document.head, field, false); // vets the selectors
  if (wanted.first) backlog = null;
  const draining = backlog?.rows[backlog.next]?.isConnected;
  const { rows, frames } = backlog && draining ? { rows: backlog.rows, frames: [] } : wantedRows(id, wanted);
  if (!rows.length) return { rows: [], frames };
  const pane = paneOfRows(rows);
  const course = courseOf(pane);
  if (wanted.rewind) return { rewound: true, ...(await rewind(pane)) };
  if (wanted.first) fieldNames = fieldOrder(rows[0], wanted);

  const startOf = (/** @type {Element} */ row) => spanOf(boxOf(row), course).start;
  // Recycled rows are in no order in the document.
  if (!draining && rows.slice(0, MAX_READ).some(isPlaced)) rows.sort((a, b) => startOf(a) - startOf(b));
  /** @param {number} count */
  const endsOf = (count) => [rows[0], rows[count - 1]].map((row) => row && contentOf(row)).join("\n");
  const skipped =
    backlog && rows.length > MAX_READ && backlog.ends === endsOf(backlog.next) ? Math.max(0, backlog.next - REREAD) : 0;
  const next = Math.min(rows.length, skipped + MAX_READ);
  // The size is taken now: a batch that arrives while the page draws must count for the read that has its rows.
  const extent = backlog && draining ? backlog.extent : pane.scrollHeight + pane.scrollWidth;
  backlog = { rows: next < rows.length ? rows : [], next, ends: endsOf(next), extent };

  const origin = spanOf(paneBox(pane), course).start - progressOf(pane, course);
  const { read, note } = readRows(rows.slice(skipped, next), rows, wanted, (row) => Math.round(startOf(row) - origin));
  if (next < rows.length) return { rows: read, note, skipped, extent, size: extent, moved: true };

  // A feed loads more only while its end is in view, which for a pane may take a scroll of the window too.
  if (pane !== windowPane() && !inViewport(boxOf(pane))) pane.scrollIntoView({ block: "nearest", behavior: "instant" });
  const step = await stepOn(pane, rows.map(boxOf));
  const loading =
    !step.moved && rows.length <= 10 * MAX_READ && isLoading(pane === windowPane() ? document.documentElement : pane);
  return { ...step, rows: read, note, skipped, extent, size: pane.scrollHeight + pane.scrollWidth, loading };
}

/**
 * @param {Element[]} rows
 * @param {Element[]} all those, and the others of the list
 * @param {RowQuery} wanted
 * @param {(row: Element) => number} offsetOf
 */
function readRows(rows, all, wanted, offsetOf) {
  const { fields = {}, records = false } = wanted;
  const keyed = records && !fieldNames.length;
  const columns = keyed && roleOf(all[0]) === "row" ? columnsOf(all[0]) : [];
  /** @param {Element} row */
  const rowIndexOf = (row) => attr(row, "aria-rowindex") ?? attr(row, "aria-posinset") ?? "";
  // Pinned columns split a row into parts that have one index.
  const groups = Map.groupBy(rows, (row) =>
    keyed && attr(row, "aria-rowindex") ? `${rowIndexOf(row)} ${offsetOf(row)}` : row,
  );
  const read = [...groups.values()].flatMap((parts) => {
    const [row] = parts;
    const text = keyed ? "" : readText(row); // a record has all that its row says
    /** @type {Entries} */
    let entries = fieldNames.map((name) => [name, readField(row, fields[name], records).value]);
    if (!entries.length) entries = keyed ? recordOf(parts, columns) : [["text", text]];
    const blank = keyed && entries.every(([, value]) => !value) && (boxOf(row).height < 4 || !matches(row, "tr"));
    const notice = all.length === 1 && columns.length > 1 && matches(row, ":has(> td[colspan]:only-child)");
    if (blank || notice) return [];
    // An object would put keys that are numbers first.
    const item = `{${entries.map((entry) => entry.map((part) => JSON.stringify(part)).join(":"))}}`;
    return { id: idOf(row), place: rowIndexOf(row), offset: offsetOf(row), text, item };
  });
  const total = Number(attr(tableOf(all[0]) ?? all[0], "aria-colcount"));
  const note =
    columns.length && total > columns.length
      ? `the grid draws only ${columns.length} of its ${total} columns: scroll it sideways for the others`
      : "";
  return { read, note };
}
