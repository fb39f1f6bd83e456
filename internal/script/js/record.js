// A row as a record: its cells, keyed by their columns' headers.

import {
  attr,
  boxOf,
  closest,
  contentOf,
  descendants,
  eachShownChild,
  isInline,
  isShown,
  matches,
  tagOf,
} from "./dom.js";
import { areAlike, boxedChildren } from "./likeness.js";
import { select } from "./query.js";
import { roleOf } from "./roles.js";
import { isHeaderRow, tableBeside, tableOf } from "./rows.js";
import { squeeze } from "./strings.js";
import { readText, textOf } from "./text.js";

/** @typedef {[string, string | string[] | null][]} Entries */
/** @typedef {{name: string, left: number, right: number, index: string | null}} Column */

const CELLS = "td, th, [role$=cell], [role=columnheader], [role=rowheader]";

/**
 * @param {Element} row
 * @returns {Element[]} its own cells that show
 */
function cellsOf(row) {
  /** @type {Element[]} */
  const cells = [];
  /** @param {Element} el */
  const visit = (el) =>
    eachShownChild(el, tagOf(el), (node) => {
      if (!(node instanceof Element) || getComputedStyle(node).display === "none") return;
      if (matches(node, CELLS)) cells.push(node);
      else if (roleOf(node) !== "row") visit(node);
    });
  visit(row);
  return cells;
}

/**
 * Headers are matched to cells by where they are, which holds for spans, pinned columns and headers in a table apart.
 * @param {Element} first the first row of data
 * @returns {Column[]}
 */
export function columnsOf(first) {
  const table = tableOf(first);
  if (!table) return [];
  /** @param {Element} scope */
  const headsIn = (scope) =>
    select("th, [role=columnheader]", scope).found.filter((el) => {
      const row = closest(el, (outer) => roleOf(outer) === "row");
      const precedes =
        !(first.compareDocumentPosition(el) & Node.DOCUMENT_POSITION_FOLLOWING) || !matches(el, "tbody *, tfoot *");
      return (!row || isHeaderRow(row)) && tableOf(el) === scope && precedes && getComputedStyle(el).display !== "none";
    });
  const own = headsIn(table);
  const found = own.length ? own : headsIn(tableBeside(table, -1) ?? table);
  const heads = withoutCopies(found).map((el) => ({ el, box: boxOf(el) }));
  /** @type {(upper: DOMRect, lower: DOMRect) => boolean} */
  const isOver = (upper, lower) =>
    upper.top < lower.top - 1 && upper.left <= lower.left + 2 && upper.right >= lower.right - 2 && lower.width > 2;
  const leaves = heads.filter(({ box }) => !heads.some((other) => isOver(box, other.box)));
  /** @type {Set<string>} */
  const taken = new Set();
  return leaves
    .sort((a, b) => (getComputedStyle(table).direction === "rtl" ? -1 : 1) * (a.box.left - b.box.left))
    .map(({ el, box }, i) => {
      // One that spans every column is the table's title.
      const groups = heads.filter(
        (head) => isOver(head.box, box) && !leaves.every((leaf) => isOver(head.box, leaf.box)),
      );
      const said = [...new Set([...groups.map((head) => head.el), el].map(headerText))].filter(Boolean).join(" ");
      return {
        name: unique(said || `column ${i + 1}`, taken),
        left: box.left,
        right: box.right,
        index: attr(el, "aria-colindex"),
      };
    });
}

/**
 * Some grids pin a cell by drawing it a second time.
 * @param {Element[]} cells
 */
function withoutCopies(cells) {
  const groups = Map.groupBy(cells, (el) =>
    attr(el, "aria-colindex") ? `${attr(el, "aria-colindex")} ${contentOf(el)}` : el,
  );
  return [...groups.values()].map((copies) => copies.find(isShown) ?? copies[0]);
}

/** @param {Element} el */
function headerText(el) {
  const text = textOf(el, {
    skip: (inner) => matches(inner, "input, select, [aria-hidden=true], [role=columnheader]") && inner !== el,
  });
  return squeeze(text.replace(/[←-⇿▲-◄⬆⬇\uE000-\uF8FF]/g, "")) || (attr(el, "aria-label") ?? "");
}

/**
 * @param {string} name
 * @param {Set<string>} taken
 */
function unique(name, taken) {
  let free = name;
  for (let n = 2; taken.has(free); n++) free = `${name} ${n}`;
  taken.add(free);
  return free;
}

/**
 * @param {Element[]} parts a row, or its parts where columns are pinned
 * @param {Column[]} columns
 * @returns {Entries}
 */
export function recordOf(parts, columns) {
  const cells = parts.length > 1 ? withoutCopies(parts.flatMap(cellsOf)) : cellsOf(parts[0]);
  if (!cells.length) return [["text", readText(parts[0])], ...linkEntry("link", parts[0])];
  const placed = columns.map(() => /** @type {Element[]} */ ([]));
  // Headers that are there only for screen readers are in no telling place.
  const inOrder = parts.length === 1 && matches(parts[0], "tr") && cells.length === columns.length;
  /** @type {Element[]} */
  const extra = [];
  for (const [i, cell] of cells.entries()) (placed[inOrder ? i : columnAt(cell, columns)] ?? extra).push(cell);
  if (cells.length < columns.length)
    for (const cell of spanningInto(parts[0])) placed[columnAt(cell, columns)]?.push(cell);
  const taken = new Set(columns.map(({ name }) => name));
  /** @type {(name: string, held: Element[]) => Entries} */
  const entries = (name, held) => {
    const values = held.flatMap(valuesOf).filter(Boolean);
    const links = held.length ? linkEntry(`${name} link`, ...held).filter(([key]) => !taken.has(key)) : [];
    return [[name, values.length > 1 ? values : (values[0] ?? "")], ...links];
  };
  return [
    ...columns.flatMap(({ name }, i) => entries(name, placed[i])),
    ...extra.flatMap((cell) => entries(unique(`column ${cells.indexOf(cell) + 1}`, taken), [cell])),
  ];
}

/**
 * @param {Element} cell
 * @param {Column[]} columns
 */
function columnAt(cell, columns) {
  const [index, { left, width }] = [attr(cell, "aria-colindex"), boxOf(cell)];
  const numbered = index ? columns.findIndex((column) => column.index === index) : -1;
  const x = left + Math.min(width / 2, 12);
  /** @param {Column} column */
  const holdsCell = (column) => column.left <= x && x < column.right;
  // A pinned column lies over others.
  const exact = columns.findIndex((column) => holdsCell(column) && Math.abs(column.left - left) < 2);
  return [numbered, exact].find((i) => i >= 0) ?? columns.findIndex(holdsCell);
}

/**
 * @param {Element} row
 * @returns {Element[]} the cells of earlier rows that reach down into it
 */
function spanningInto(row) {
  const cells = [];
  for (let above = row.previousElementSibling, n = 1; above && n < 200; above = above.previousElementSibling, n++) {
    cells.push(...[...descendants(above, ":scope > [rowspan]")].filter((cell) => Number(attr(cell, "rowspan")) > n));
  }
  return cells;
}

/**
 * @param {string} key
 * @param {Element[]} holders
 * @returns {Entries}
 */
function linkEntry(key, ...holders) {
  const links = holders.flatMap((el) => (matches(el, "a[href]") ? [el] : [...descendants(el, "a[href]")]));
  const leads = links.filter((link) => !/^\s*(#?$|javascript:)/i.test(attr(link, "href") ?? "") && isShown(link));
  const urls = [...new Set(leads.flatMap((link) => URL.parse(attr(link, "href") ?? "", document.baseURI)?.href ?? []))];
  return urls.length ? [[key, urls.length > 1 ? urls : urls[0]]] : [];
}

/**
 * @param {Element} cell
 * @returns {string[]} its text, or its several values if it is made of tags, links or list items
 */
function valuesOf(cell) {
  const text = readText(cell).trim();
  if (!cell.firstElementChild) return [text];
  if (!text)
    return [...descendants(cell, "input, [role], [aria-label], [title], img")]
      .filter(isShown)
      .map(signOf)
      .filter(Boolean)
      .slice(0, 1);
  const parts = boxedChildren(cell).filter((el) => readText(el).trim());
  const texts = parts.map((el) => readText(el).trim());
  /** @param {string} said */
  const bare = (said) => said.replace(/[\s,;|·•]/g, "");
  if (!parts.length || bare(texts.join("")) !== bare(text)) return [text];
  if (parts.length === 1) return texts[0] === text ? valuesOf(parts[0]) : [text];
  /** @param {Element} el */
  const standsApart = (el) => {
    const { display, backgroundColor, paddingLeft } = getComputedStyle(el);
    return matches(el, "a") || !isInline(display) || backgroundColor !== "rgba(0, 0, 0, 0)" || paddingLeft !== "0px";
  };
  const listed = /[,;|]/.test(texts.reduce((rest, part) => rest.replace(part, ""), text));
  const chips = parts.every((el) => tagOf(el) === tagOf(parts[0]) && (listed || standsApart(el) || attr(el, "class")));
  // A price is often built of several spans with nothing between them.
  return chips &&
    (listed || parts.every(standsApart) || (texts.join(" ") === text && parts.every((el) => areAlike(el, parts[0]))))
    ? texts
    : [text];
}

/**
 * @param {Element} el
 * @returns {string} what a tick or a picture says
 */
function signOf(el) {
  if (matches(el, "[type=checkbox], [type=radio]")) return String(matches(el, ":checked"));
  return attr(el, "aria-checked") ?? attr(el, "alt") ?? attr(el, "aria-label") ?? attr(el, "title") ?? "";
}
