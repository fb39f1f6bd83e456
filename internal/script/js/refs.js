// Ids for elements. They count from 1 in each document; Go maps them to the tab's refs.

import { attr, attributeNamesOf, contentOf, documentOf, lineage, tagOf } from "./dom.js";
import { reuseMark } from "./reuse.js";
import { Refusal } from "./strings.js";

/** @type {Map<number, WeakRef<Element>>} */
export const elementsById = new Map();
/** @type {WeakMap<Element, {id: number, stamp: string}>} */
export const idsByElement = new WeakMap();
export let nextId = 1;
let pruneAt = 1000;

const ROW_INDEX = /^(aria-rowindex|aria-posinset|row-index|data-([a-z]+-)*(row|item)?(index|idx)|data-row)$/;
const ROW_KEY = /^(row-id|data-(?!test|qa-|cy-|react)([a-z]+-)*(row|item)?(id|key|uid|uuid))$/;

/** @type {WeakMap<Element, {key: string, index: string, text: string, turn: number}>} */
const rows = new WeakMap();
let nextTurn = 1;

/** @param {string} name */
export const marksRow = (name) => ROW_KEY.test(name) || ROW_INDEX.test(name);

/**
 * Virtual lists recycle a row's elements for other items. This gives the row a new mark each time that happens.
 * @param {Element} el
 * @param {boolean} candidate see reuseMark
 */
export function rowMark(el, candidate) {
  let key = "";
  let index = "";
  for (const name of attributeNamesOf(el)) {
    if (ROW_KEY.test(name)) key += `${attr(el, name)} `;
    else if (ROW_INDEX.test(name)) index += `${attr(el, name)} `;
  }
  if (!key && !index) return reuseMark(el, candidate);
  const text = index && contentOf(el);
  let row = rows.get(el);
  // An index also shifts when an earlier row leaves, so it counts only with a change of text.
  if (row && (row.key !== key || (row.index !== index && (row.text !== text || !text)))) {
    row = { key, index, text, turn: nextTurn++ };
  }
  row ??= { key, index, text, turn: 0 };
  if (row.index === index) row.text = text;
  rows.set(el, row);
  // A list that is sorted or filtered keeps its indexes, and changes their items.
  return (row.turn ? `${row.turn} ` : "") + (key ? "" : reuseMark(el, candidate));
}

/** @param {Element} el */
export function stampOf(el) {
  let stamp = "";
  for (const ancestor of lineage(el)) stamp = rowMark(ancestor, tagOf(ancestor) !== "a") + stamp;
  return stamp;
}

/**
 * @param {Element} el
 * @param {string} stamp the marks of the rows around el, outermost first
 */
export function idOf(el, stamp = stampOf(el)) {
  const known = idsByElement.get(el);
  if (known?.stamp === stamp) return known.id;
  if (known) elementsById.delete(known.id);
  if (elementsById.size > pruneAt) pruneIds();
  idsByElement.set(el, { id: nextId, stamp });
  elementsById.set(nextId, new WeakRef(el));
  return nextId++;
}

/** @returns {number} how many ids are still held */
export function pruneIds() {
  for (const [id, ref] of elementsById) if (!ref.deref()) elementsById.delete(id);
  pruneAt = 1000 + 2 * elementsById.size;
  return elementsById.size;
}

/**
 * Writes an id into a message. Page text holds no control characters by then, so it cannot forge one.
 * @param {number} id
 */
export const refText = (id) => `[\x01${id}]`;

/** @param {number} id */
export function elementOf(id) {
  const el = elementsById.get(id)?.deref();
  if (!el?.isConnected || documentOf(el) !== document) {
    throw new Refusal("gone", `${refText(id)} is no longer in the page`);
  }
  if (idsByElement.get(el)?.stamp !== stampOf(el)) {
    throw new Refusal("gone", `the row of ${refText(id)} now stands for another item`);
  }
  return el;
}

/**
 * @param {number} id an element's, or 0 for the whole document
 * @returns {Element | null}
 */
export const rootOf = (id) => (id ? elementOf(id) : document.documentElement);
