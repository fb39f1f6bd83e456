// Telling the rows of a list, with or without roles, by how alike they are built.

import { attr, attributeNamesOf, boxOf, eachChild, tagOf } from "./dom.js";

/**
 * @param {Element} el
 * @returns {string[]} its tag, and then its role, its attributes' names and its classes
 */
export function traitsOf(el) {
  const classes = attr(el, "class")?.match(/\S+/g) ?? [];
  const [tag, role] = [tagOf(el), attr(el, "role")];
  const names = attributeNamesOf(el).filter((name) => !/^(id|class|style|draggable)$/.test(name));
  // A tag that means something counts twice.
  const kind = role ? [`=${role}`] : /^(div|span)$/.test(tag) ? [] : [`=${tag}`];
  return [tag, ...kind, ...names, ...classes.map((name) => `.${name}`)];
}

/**
 * @param {string[]} a
 * @param {string[]} b
 * @returns {number} the share of their traits that two elements have in common, or 0 if their tags differ
 */
export function likeness(a, b) {
  if (a[0] !== b[0]) return 0;
  const [p, q] = [new Set(a), new Set(b)];
  return p.intersection(q).size / p.union(q).size;
}

/** The likeness from which two elements are of one kind. */
export const ALIKE = 0.5;

/**
 * @param {Element} a
 * @param {Element} b
 */
export const areAlike = (a, b) => likeness(traitsOf(a), traitsOf(b)) >= ALIKE;

/**
 * @param {Element | null} el
 * @returns {Element[]} its children that take up room
 */
export function boxedChildren(el) {
  /** @type {Element[]} */
  const children = [];
  if (el) {
    eachChild(el, tagOf(el), (node) => {
      if (!(node instanceof Element)) return;
      const { width, height } = boxOf(node);
      if (width > 1 && height > 1) children.push(node);
      else if (getComputedStyle(node).display === "contents") children.push(...boxedChildren(node));
    });
  }
  return children;
}
