// What a walk has made of each element's attributes, kept until the page's observer reports a change.

/** @import { Look } from "./looks.js" */

/**
 * @typedef {object} Markup
 * @property {Markup | null} outer that of the element's parent in the flat tree
 * @property {number} hints see walk.js
 * @property {Look | null} look the shared look that they last led to
 * @property {Look | null} outerLook the look that it was found in
 */

/**
 * An entry holds only below the parent's entry that it was made under. No observer hears of what happens to a branch
 * while it is out of the document, so forgetting its top when it returns must forget all of it.
 * @type {WeakMap<Node, Markup>}
 */
export let markups = new WeakMap();

/** @param {MutationRecord} record */
export function forgetMarkup({ type, target, addedNodes }) {
  if (type === "attributes") markups.delete(target);
  else for (const node of addedNodes) markups.delete(node);
}

export function forgetAllMarkup() {
  markups = new WeakMap();
}
