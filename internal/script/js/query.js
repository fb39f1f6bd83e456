// CSS selectors, through shadow roots.

import {
  boxOf,
  descendants,
  eachElement,
  isFadedOut,
  isFrame,
  isShown,
  isVisible,
  matches,
  parentNodeOf,
} from "./dom.js";
import { editorTexts } from "./editors.js";
import { FIELDS } from "./field.js";
import { attributesOf } from "./html.js";
import { idOf } from "./refs.js";
import { cut, folded, quote, Refusal } from "./strings.js";
import { hasArea, readText, textOf } from "./text.js";
import { hasShadows } from "./ticks.js";

/**
 * Splits a selector at the given characters, but not inside brackets or strings. The separators are kept.
 * @param {string} selector
 * @param {string} separators
 */
function splitSelector(selector, separators) {
  const parts = [""];
  let depth = 0;
  for (const [token] of selector.matchAll(/\\[\da-f]{1,6} ?|\\.|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|./gis)) {
    if (token === "(" || token === "[") depth++;
    if (token === ")" || token === "]") depth--;
    if (depth === 0 && token.length === 1 && separators.includes(token)) parts.push(token, "");
    else parts[parts.length - 1] += token;
  }
  return parts;
}

/**
 * @param {string} selector
 * @returns {(el: Element) => boolean} a test whose descendant and child combinators cross shadow boundaries
 */
function crossingTest(selector) {
  const chains = splitSelector(selector, ",")
    .filter((part) => part !== ",")
    .map((part) => splitSelector(part.trim(), " >+~\n\t"))
    .map((parts) => parts.filter((part) => part.trim()))
    .filter((chain) => !chain.includes("+") && !chain.includes("~"));
  /** @param {Element} el */
  const above = (el) => {
    const parent = parentNodeOf(el);
    return parent instanceof ShadowRoot ? parent.host : parent instanceof Element ? parent : null;
  };
  /** @type {(el: Element, chain: string[], last: number) => boolean} */
  const fits = (el, chain, last) => {
    if (!matches(el, chain[last])) return false;
    if (last === 0) return true;
    const direct = chain[last - 1] === ">";
    for (let outer = above(el); outer; outer = direct ? null : above(outer)) {
      if (fits(outer, chain, last - (direct ? 2 : 1))) return true;
    }
    return false;
  };
  return (el) => chains.some((chain) => fits(el, chain, chain.length - 1));
}

/** @param {string} selector */
function isSelector(selector) {
  try {
    new DocumentFragment().querySelector(selector);
    return true;
  } catch {
    return false;
  }
}

/**
 * @param {string} selector
 * @param {Element | null} root
 * @returns {{found: Element[], frames: number[]}} the matches, and the visible frames that may hold more
 */
export function select(selector, root = document.documentElement) {
  if (!isSelector(selector)) throw new Refusal("bad_request", `${quote(cut(selector, 200))} is not a CSS selector`);
  const crosses = crossingTest(selector);
  /** @type {Element[]} */
  const found = [];
  /** @type {number[]} */
  const frames = [];
  const inTree = new Set(root && descendants(root, selector));
  if (root && matches(root, selector)) inTree.add(root);
  /** @param {Element} el */
  const inShadow = (el) => Node.prototype.getRootNode.call(el) !== document && (matches(el, selector) || crosses(el));
  eachElement(root, (el, tag) => {
    if (inTree.has(el) || (hasShadows && inShadow(el))) found.push(el);
    if (isFrame(el, tag) && hasArea(el) && isShown(el)) frames.push(idOf(el));
  });
  return { found, frames };
}

/** @typedef {{x: number, y: number, width: number, height: number}} Box */

/**
 * @param {DOMRect} rect
 * @returns {Box}
 */
export function plainBox({ x, y, width, height }) {
  return { x: Math.round(x), y: Math.round(y), width: Math.round(width), height: Math.round(height) };
}

/**
 * @param {string} selector
 * @param {number} limit how many matches to describe
 * @param {boolean} whole whether long texts and attributes stay uncut
 */
export function query(selector, limit, whole) {
  const [longestText, longestAttribute] = whole ? [Infinity, Infinity] : [1000, 500];
  const { found, frames } = select(selector);
  const items = found.slice(0, limit).map((el) => {
    const visible = isVisible(el);
    const attributes = Object.entries(attributesOf(el)).map(([name, value]) => [name, cut(value, longestAttribute)]);
    return {
      ref: idOf(el),
      text: cut(visible ? readText(el) : "", longestText),
      attributes: Object.fromEntries(attributes),
      box: plainBox(boxOf(el)),
      hidden: !visible,
    };
  });
  return { items, count: found.length, frames };
}

/**
 * Whether something is visible now.
 * @param {{sel?: string, text?: string, either?: string}} wanted either is a selector or a text
 */
export function shows({ sel, text, either }) {
  // A word such as "Loading" is a valid selector too, and one that never matches.
  if (either && isSelector(either)) sel = either;
  if (either && !(sel && isPlainlyCSS(either))) text = either;
  const { found, frames } = select(sel || ":not(*)");
  // What a caller has typed must not pass for the page's answer to it.
  const skip = (/** @type {Element} */ el) =>
    matches(el, "textarea, input:read-write") || (getComputedStyle(el).opacity === "0" && isFadedOut(el));
  // A transparent field is worked through what is drawn beneath it.
  const seen = (/** @type {Element} */ el) => isVisible(el) && (matches(el, FIELDS) || !isFadedOut(el));
  const shown =
    found.some(seen) ||
    (text && folded(textOf(document.documentElement, { wholes: editorTexts(null), skip })).includes(folded(text)));
  return { shown: Boolean(shown), frames };
}

/** @param {string} selector */
function isPlainlyCSS(selector) {
  if (/^[.#[]|\w[.#[]\w/.test(selector)) return true;
  return /^[a-z][a-z\d]*$/.test(selector) && !(document.createElement(selector) instanceof HTMLUnknownElement);
}
