// The columns of a table: what spans them, and what a cell shows in place of text.

import { swatchColor } from "./cues.js";
import { attr, boxOf, descendants, isShown, matches, outnumbers, tagOf } from "./dom.js";
import { iconName } from "./guess.js";
import { flatten, isText, MAX_NAME } from "./items.js";
import { memoForCall } from "./memo.js";
import { nameOf } from "./names.js";
import { CELL_ROLES } from "./roles.js";
import { CLIPPED, sightNow } from "./sight.js";
import { cut, quote, squeeze } from "./strings.js";
import { readText, textOf } from "./text.js";
import { newItem, TICKING } from "./walk.js";

/** @import { Item } from "./walk.js" */

const MAX_SPAN = 100;
/** A cell with more text than this holds a part of the page's layout. */
const MAX_CELL = 400;

/**
 * @param {Element} el
 * @param {string} tag
 */
export const isTableCell = (el, tag) => tag === "td" || tag === "th" || CELL_ROLES.has(attr(el, "role") ?? "");

/**
 * @param {Element} cell
 * @param {"col" | "row"} way
 */
function cellSpan(cell, way) {
  const span = Number.parseInt(attr(cell, `${way}span`) ?? attr(cell, `aria-${way}span`) ?? "1", 10);
  if (way === "row") return span === 0 ? Infinity : Math.max(span || 1, 1);
  return span > 1 ? Math.min(span, MAX_SPAN) : 1;
}

/** For each cell of a group of rows, the texts of the columns before and after it that a cell above has taken. */
const spannedIn = memoForCall((/** @type {Element} */ group) => {
  /** @type {Map<Element, {before: string[], after: string[]}>} */
  const spanned = new Map();
  if (!matches(group, ":has(> * > [rowspan], > * > [aria-rowspan])")) return spanned;
  /** @type {{until: number, text: string}[]} */
  const columns = [];
  /** @param {Element} el */
  const shownIn = (el) =>
    [...descendants(el, ":scope > *")].filter((inner) => getComputedStyle(inner).display !== "none");
  for (const [index, row] of shownIn(group).entries()) {
    let column = 0;
    const taken = () => {
      const texts = [];
      while (columns[column]?.until > index) texts.push(columns[column++].text);
      return texts;
    };
    const cells = shownIn(row).filter((cell) => isTableCell(cell, tagOf(cell)));
    for (const cell of cells) {
      const before = taken();
      const until = index + cellSpan(cell, "row");
      const text = until > index + 1 ? cut(squeeze(readText(cell)), 40) : "";
      for (let i = 0, span = cellSpan(cell, "col"); i < span; i++) columns[column++] = { until, text: i ? "" : text };
      spanned.set(cell, { before, after: cell === cells.at(-1) ? taken() : [] });
    }
  }
  return spanned;
});

/**
 * What keeps a cell under its heading: a cell that spans rows is repeated in each, and one that spans columns is
 * followed by empty ones.
 * @param {Element} cell
 * @returns {{before: string[], after: string[]}}
 */
export function columnsAround(cell) {
  const group = cell.parentElement?.parentElement;
  const { before = [], after = [] } = (group instanceof Element && spannedIn(group).get(cell)) || {};
  const span = cellSpan(cell, "col");
  return { before, after: span > 1 ? [...Array(span - 1).fill(""), ...after] : after };
}

/**
 * What a cell without text shows: a picture's name, or a guess at an icon or a dot, in brackets.
 * @param {Element} cell
 */
export function cellPicture(cell) {
  if (!cell.firstElementChild || outnumbers(cell, 12) || matches(cell, ":has(input, button, select, a)")) return "";
  for (const el of descendants(cell, "svg, img, :is(i, span, div):empty")) {
    if (!isShown(el) || sightNow().ofBox(el) >= CLIPPED) continue;
    const name = nameOf(el, "img") || squeeze(textOf(cell));
    const drawn = matches(el, "svg, img:not([alt])") || getComputedStyle(el, "::before").content !== "none";
    const said = name || (drawn ? iconName(cell) || "icon" : swatchColor(el));
    if (said) return `(${cut(said, 40)})`;
  }
  return "";
}

/**
 * @param {string[]} cells
 * @returns {string} a row as text: one line, unless its cells lay out a page
 */
export function rowLine(cells) {
  if (!cells.some((cell) => cell.trim())) return "";
  /** @param {string} cell */
  const isLayout = (cell) =>
    cell.includes("\x02") || (cell.includes("\n") && (cell.length > MAX_CELL || /\t|\n /.test(cell)));
  if (cells.length === 1 || cells.some(isLayout)) return cells.filter((cell) => cell.trim()).join("\n");
  return cells.map((cell) => cell.replace(/\n+|\t/g, " ")).join("\t");
}

/**
 * Puts a row's cells on its own line, up to the first that needs one to itself. Later runs of plain cells share one too.
 * @param {Item} row
 */
export function closeRow(row) {
  /** @type {(Item | string)[]} a string is a plain cell, as it is written */
  const cells = [];
  /** @type {Map<number, Item>} */
  const sources = new Map();
  // In a row that can be pressed, cells that only listen as it does need no ref each.
  const alike = row.control && row.kids.filter(isListeningCell).length > 1;
  for (const cell of row.kids) {
    if (alike && isListeningCell(cell))
      Object.assign(cell, { control: false, states: cell.states.replace(" clickable", "") });
    const around = CELL_ROLES.has(cell.role) ? columnsAround(cell.el) : null;
    if (around) cells.push(...around.before.map(quote));
    sources.set(cells.length, cell);
    cells.push(plainCell(cell) ?? cell);
    if (around) cells.push(...around.after.map(quote));
  }
  while (cells.at(-1) === '""' && !sources.has(cells.length - 1)) cells.pop();
  const lone = row.kids.length === 1;
  row.kids = [];
  for (let from = 0, to = 0; from < cells.length; from = to) {
    const first = cells[to++];
    if (typeof first !== "string") {
      if (from > 1 && cells[from - 1] === '""') first.states += columnApart(first.el);
      const bare = CELL_ROLES.has(first.role) && !first.control && !first.states && !first.name;
      row.kids.push(...(bare && (first.kids.length === 1 || lone) ? first.kids : [first]));
      continue;
    }
    while (typeof cells[to] === "string") to++;
    const run = cells.slice(from, to);
    if (to === cells.length && run.every((cell) => cell === '""')) break;
    let ticking = 0;
    for (let i = from; i < to; i++) ticking |= (sources.get(i)?.flags ?? 0) & TICKING;
    const states = ` ${run.join(" ")}`;
    if (from === 0) Object.assign(row, { states: states + row.states, flags: row.flags | ticking });
    else {
      const { el = row.el, name = "" } = sources.get(from) ?? {};
      const line = name && states === ` ${quote(name)}` ? newItem(el, "text", name, "", ticking) : null;
      row.kids.push(line ?? { ...newItem(el, "cells", "", "", ticking), states });
    }
  }
}

/**
 * @param {Item} cell
 * @returns {string | null} the cell as its row's line has it, unless it needs a line and a ref of its own
 */
function plainCell(cell) {
  if (isText(cell)) return cell.states ? null : quote(cell.name);
  if (cell.control || !CELL_ROLES.has(cell.role) || /sort=|scrolls/.test(cell.states) || !cell.kids.every(isText))
    return null;
  const seen = cell.kids.filter((kid) => !kid.states);
  const words = seen.map((kid) => kid.name).join(" ");
  if (seen.length > 1 && words.length > MAX_CELL) return null;
  for (const kid of seen) cell.flags |= kid.flags & TICKING;
  // A cell that the page has named, such as a day of a calendar, is a place to press or drop on.
  if (cell.role === "gridcell" && words && cell.name !== words && cell.name.includes(words)) {
    cell.kids = [];
    return null;
  }
  const text = !words || cell.name.includes(words) ? cell.name : squeeze(`${cell.name} ${words}`);
  if (text.length > 2000) return null;
  const spoken = text ? "" : cell.kids.map((kid) => kid.name).join(" ");
  const states = (cell.states + (spoken ? " unseen" : "")).trim();
  return quote(text || cut(spoken, MAX_NAME) || cellPicture(cell.el)) + (states && `(${states})`);
}

/** @param {Item} cell */
const isListeningCell = ({ el, role, control, name, kids }) =>
  control &&
  CELL_ROLES.has(role) &&
  !role.endsWith("header") &&
  name !== "" &&
  !kids.length &&
  !matches(el, "a, button") &&
  getComputedStyle(el).cursor !== "pointer";

/**
 * @param {Element} cell
 * @returns {string} a state that names cell's column, if its grid draws the headings in another table
 */
function columnApart(cell) {
  const table = Element.prototype.closest.call(cell, "table");
  const grid = table?.parentElement?.closest("[role=grid]");
  if (!table || !grid || table.querySelector("th")) return "";
  const { left, width } = boxOf(cell);
  const heading = [...descendants(grid, "[role=columnheader]")].find((el) => {
    const box = boxOf(el);
    return box.left <= left + width / 2 && left + width / 2 < box.right;
  });
  return heading ? ` column=${quote(cut(squeeze(readText(heading)), 60))}` : "";
}

/**
 * Puts together what a grid draws apart so that it stays in view: its headings, and the first cells of each row.
 * @param {Item} grid
 */
export function joinGrid(grid) {
  /** @type {Map<string | null, Item>} */
  const rows = new Map();
  /** @type {Set<Item>} */
  const joined = new Set();
  for (const row of flatten(grid.kids)) {
    const index = row.role === "row" ? attr(row.el, "aria-rowindex") : null;
    if (index === null) continue;
    const other = rows.get(index);
    if (!other) {
      rows.set(index, row);
      continue;
    }
    if (Math.abs(boxOf(row.el).top - boxOf(other.el).top) > 4) continue; // such as a row of a grid within
    const edge = (/** @type {Item} */ { el }) => boxOf(el.lastElementChild ?? el).right;
    const [start, rest] = edge(row) < edge(other) ? [row, other] : [other, row];
    const cells = /^( "(?:[^"\\]|\\.)*")+(?= |$)/.exec(start.states)?.[0];
    if (!cells || start.kids.length) continue;
    // A pinned copy may repeat cells that the row has.
    if (!rest.states.startsWith(cells)) rest.states = cells + rest.states;
    joined.add(start);
    rows.set(index, rest);
  }
  /** @type {(items: Item[]) => Item[]} */
  const prune = (items) =>
    items.filter((item) => {
      const held = item.kids.length;
      item.kids = prune(item.kids);
      return !joined.has(item) && !(held && !item.kids.length && !item.name && item.role !== "row");
    });
  if (joined.size) grid.kids = prune(grid.kids);
  const headings = grid.kids.findIndex((kid) => flatten([kid]).some((row) => row === rows.get("1")));
  if (headings > 0 && grid.kids.slice(0, headings).some((kid) => flatten([kid]).some(({ role }) => role === "row"))) {
    grid.kids.unshift(...grid.kids.splice(headings, 1));
  }
}
