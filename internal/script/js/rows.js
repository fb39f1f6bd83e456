// Which elements are the rows of a list, and which list is the same one on the next page.

import {
  attr,
  boxOf,
  closest,
  contentOf,
  descendants,
  holds,
  isVisible,
  lineage,
  matches,
  parentOf,
  setOf,
} from "./dom.js";
import { ALIKE, areAlike, boxedChildren, likeness, traitsOf } from "./likeness.js";
import { select } from "./query.js";
import { elementOf } from "./refs.js";
import { roleOf } from "./roles.js";
import { squeeze } from "./strings.js";
import { textOf } from "./text.js";

/** @typedef {{traits: string[], heads: string, index: number, framed: boolean}} Anchor */

const TABLE_ROLES = setOf("table grid treegrid");
const ITEM_ROLES = ["treeitem", "listitem", "option", "article"];

/** @param {Element} el */
const isTable = (el) => TABLE_ROLES.has(roleOf(el));

/** @param {Element} el */
export const isHeaderRow = (el) => matches(el, "thead > tr, :has(th, [role=columnheader]):not(:has(td, [role$=cell]))");

/**
 * @param {{sel?: string, role?: string}} wanted
 * @param {Element | null} root
 * @returns {{rows: Element[], frames: number[]}} the visible ones
 */
export function matchingRows({ sel, role }, root) {
  const { found, frames } = select(sel || "*", root);
  const rows = found.filter(
    (el) => (!role || roleOf(el) === role) && (sel || (el !== root && !(role === "row" && isHeaderRow(el)))),
  );
  return { rows: rows.filter(isVisible), frames };
}

/**
 * @param {Element} root a table, a grid, a list, or something around one
 * @returns {Element[]} its rows
 */
export function rowsIn(root) {
  /** @type {(role: string, all: Element[]) => Element[]} */
  const outermost = (role, all) => {
    const own = new Set(all);
    /** @param {Element} el */
    const isNested = (el) => closest(parentOf(el), (outer) => outer === root || own.has(outer)) !== root;
    return all.filter((el) => el !== root && (role === "treeitem" || !isNested(el)) && isVisible(el));
  };
  /** @param {Element} scope */
  const dataRows = (scope) =>
    select("tr, [role=row]", scope).found.filter((el) => !isHeaderRow(el) && !matches(el, "tfoot > tr"));
  if (isTable(root)) {
    const rows = outermost("row", dataRows(root));
    // A header that stays in view is often a table of its own.
    const body = rows.length || !matches(root, "table") ? null : tableBeside(root, 1);
    return body ? dataRows(body).filter(isVisible) : rows;
  }
  const groups = [
    outermost("row", dataRows(root)),
    ...ITEM_ROLES.map((role) => outermost(role, matchingRows({ role }, root).rows)),
  ];
  /** @param {Element[]} rows */
  const weight = (rows) => rows.reduce((sum, row) => sum + contentOf(row).trim().length, 0);
  const [byRole] = groups.sort((a, b) => weight(b) - weight(a));
  const alike = alikeRows(root);
  // Tags in a list of cards are list items too.
  return weight(alike) > 2 * weight(byRole) ? alike : byRole;
}

/**
 * @param {Element} root
 * @returns {Element[]} the first siblings of one kind in it that hold most of its text
 */
function alikeRows(root) {
  // A toolbar's closed menus may hold more text than the list below it.
  const lengths = new Map(boxedChildren(root).map((el) => [el, textOf(el).replace(/\s+/g, "").length]));
  const length = (/** @type {Element} */ el) => lengths.get(el) ?? 0;
  const children = [...lengths.keys()].filter(length);
  const whole = children.reduce((sum, el) => sum + length(el), 0);
  if (!children.length) return [];
  const longest = children.reduce((a, b) => (length(b) > length(a) ? b : a));
  const kin = children.filter((el) => areAlike(el, longest));
  const inner = kin.length < 2 || length(longest) > 0.8 * whole ? alikeRows(longest) : [];
  return inner.length > kin.length ? inner : kin;
}

/**
 * @param {Element} table
 * @param {1 | -1} way whether to look below it or above
 * @returns {Element | null} the table that continues it
 */
export function tableBeside(table, way) {
  const box = boxOf(table);
  for (const outer of [...lineage(parentOf(table))].slice(0, 5)) {
    const tables = [...descendants(outer, "table")];
    const other = tables[tables.indexOf(/** @type {HTMLTableElement} */ (table)) + way];
    if (!other || holds(other, table) || holds(table, other)) continue;
    const head = way > 0 ? table : other;
    const fits = Math.abs(boxOf(other).left - box.left) < 4 && Math.abs(boxOf(other).width - box.width) < 24;
    return fits && !matches(head, ":has(tbody td)") ? other : null;
  }
  return null;
}

/** @param {Element} row */
export const tableOf = (row) => closest(row, isTable);

/** @param {Element} el */
const headsOf = (el) =>
  [...descendants(el, "th, [role=columnheader]")]
    .slice(0, 3)
    .map((head) => squeeze(contentOf(head)))
    .join();

/** @param {string[]} traits */
const likeElements = (traits) =>
  select(CSS.escape(traits[0]), document.documentElement).found.filter(
    (el) => likeness(traitsOf(el), traits) >= ALIKE && isVisible(el),
  );

/**
 * @param {number} id
 * @returns {Anchor} enough to know the element again, once the page has been drawn or loaded anew
 */
export function anchorOf(id) {
  const el = elementOf(id);
  const traits = anchorTraits(el);
  return { traits, heads: headsOf(el), index: closestMatches(traits, headsOf(el)).indexOf(el), framed: window !== top };
}

/** @param {Element} el */
const anchorTraits = (el) => [
  ...traitsOf(el),
  ...["id", "aria-label"].flatMap((name) => attr(el, name)?.concat("#") ?? []),
];

/**
 * @param {string[]} traits
 * @param {string} heads
 */
function closestMatches(traits, heads) {
  const found = likeElements(traits.filter((trait) => !trait.endsWith("#"))).filter((el) => headsOf(el) === heads);
  const fits = found.map((el) => likeness(anchorTraits(el), traits));
  const best = fits.reduce((a, b) => Math.max(a, b), 0);
  return found.filter((_, i) => fits[i] === best);
}

/**
 * @param {Anchor} anchor
 * @returns {Element | null}
 */
export function anchored({ traits, heads, index, framed }) {
  const found = framed === (window !== top) ? closestMatches(traits, heads) : [];
  return found[found.length === 1 ? 0 : index] ?? null;
}
