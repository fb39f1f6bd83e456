// Fields that the page redraws while they are being set. A ref never moves, but the value must be read from the new one.

import { attr, lineage, parentOf, tagOf } from "./dom.js";
import { rowText } from "./guess.js";
import { nameOf } from "./names.js";
import { select } from "./query.js";
import { elementOf, elementsById } from "./refs.js";
import { roleOf } from "./roles.js";

/** @type {WeakMap<Element, {looks: string, around: Element[]}>} */
const knownFields = new WeakMap();

/** @param {Element} el */
function looksOf(el) {
  const keys = ["type", "name", "id"].map((name) => attr(el, name));
  return JSON.stringify([tagOf(el), keys, nameOf(el, roleOf(el)), rowText(el)]);
}

/** @param {Element} el */
export function rememberField(el) {
  knownFields.set(el, { looks: looksOf(el), around: [...lineage(parentOf(el))] });
}

/**
 * @param {Element} el
 * @returns {Element | null} el or, once it has left, the one field that has taken its place
 */
export function replacementOf(el) {
  const known = knownFields.get(el);
  if (el.isConnected || !known) return el.isConnected ? el : null;
  const root = known.around.find((outer) => outer.isConnected) ?? null;
  const alike = select(CSS.escape(tagOf(el)), root).found.filter((other) => looksOf(other) === known.looks);
  if (alike.length !== 1) return null;
  rememberField(alike[0]);
  return alike[0];
}

/** @param {number} id */
export function fieldNow(id) {
  const el = elementsById.get(id)?.deref();
  return (el && !el.isConnected && replacementOf(el)) || elementOf(id);
}
