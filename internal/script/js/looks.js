// What style does to an element's text. Finding that out costs more than all the rest of a walk, so on a large page
// elements share a look if a style sheet has next to nothing to tell them, or their ancestors, apart by.

import {
  attr,
  attributeNamesOf,
  descendants,
  focusedElement,
  OPAQUE_TAGS,
  outnumbers,
  parentOf,
  styleOf,
} from "./dom.js";
import { hasGenerated } from "./generated.js";
import { isStruck, STRUCK, shiftOf } from "./marks.js";
import { memoForCall } from "./memo.js";
import { PLAIN, sightNow } from "./sight.js";
import { hasShadows } from "./ticks.js";

/** @import { Markup } from "./markup.js" */

/** Pages with fewer elements share nothing. */
const LARGE_PAGE = 250;
const MAX_LOOKS = 30_000;
/** A text of this length could be an instruction, and is never passed on its neighbour's word alone. */
const LONG_TEXT = 40;
const STYLED_ATTRIBUTE =
  /^(hidden|open|disabled|role|color|bgcolor|aria-(hidden|checked|selected|expanded|current|pressed))$/;

export class Look {
  /** @type {Map<string, Look> | null} the looks of its children, if it is shared */
  kids = null;
  /** Off the baseline, by its own style or an ancestor's. */
  shift = 0;
  // These are read when first asked for.
  marks = -1;
  generated = -1;
  /** @type {boolean | undefined} */
  code;
  /** @type {string | undefined} see choiceOf */
  choice;
  /** The inkOf a text that was found plain to see. */
  ink = "";

  /** @param {Element} el */
  marksOf(el) {
    if (this.marks < 0) this.marks = this.shift | (isStruck(styleOf(el)) ? STRUCK : 0);
    return this.marks;
  }

  /**
   * @param {Element} el
   * @param {string} tag
   */
  generates(el, tag) {
    if (this.generated < 0) {
      const may = !OPAQUE_TAGS.has(tag) && el instanceof HTMLElement;
      this.generated = Number(may && (hasGenerated(el, "::before") || hasGenerated(el, "::after")));
    }
    return this.generated > 0;
  }

  /**
   * Whether el's spaces and line breaks are those of code.
   * @param {Element} el
   */
  isCode(el) {
    if (this.code === undefined) {
      const style = styleOf(el);
      this.code = /^(preserve|break-spaces)$/.test(style.whiteSpaceCollapse) && /mono/i.test(style.fontFamily);
    }
    return this.code;
  }

  /**
   * @param {Text} node
   * @param {Element} el its parent
   * @returns {number} see sight.js
   */
  verdictOn(node, el, length = node.length) {
    if (this.ink && (length < LONG_TEXT || this.ink === inkOf(el))) return PLAIN;
    const verdict = sightNow().ofText(node, el);
    if (verdict === PLAIN && this.kids) this.ink ||= inkOf(el);
    return verdict;
  }
}

/** A paragraph's links cut its text into many nodes. */
const inkOf = memoForCall((/** @type {Element} */ el) => {
  const style = styleOf(el);
  return style.color + style.fontSize + style.opacity;
});

/** The looks last from walk to walk, until the style sheets or the window change. */
const lookCache = { root: new Look(), count: 0, sheets: /** @type {unknown[]} */ ([]) };
/** @type {Map<Element, string>} elements in a state that no attribute shows; "" for one that shares nothing */
let lookStates = new Map();

/**
 * @param {Element} root where a walk begins
 * @returns {Look} that of root's parent
 */
export function firstLook(root) {
  if (root !== document.documentElement || !(hasShadows || outnumbers(root, LARGE_PAGE))) return new Look();
  const sheets = [innerWidth, innerHeight, ...document.styleSheets, ...document.adoptedStyleSheets];
  const same = sheets.length === lookCache.sheets.length && sheets.every((sheet, i) => sheet === lookCache.sheets[i]);
  if (!same || lookCache.count > MAX_LOOKS) Object.assign(lookCache, { root: new Look(), count: 0, sheets });
  lookCache.root.kids ??= new Map();
  lookStates = new Map();
  /** @type {(el: Element | null | undefined, state: string) => void} */
  const note = (el, state) => {
    for (let levels = 0; el && levels < 4 && !outnumbers(el, 50); levels++, el = parentOf(el)) {
      lookStates.set(el, (lookStates.get(el) ?? "").replace(state, "") + state);
    }
  };
  for (const el of document.querySelectorAll("input:checked")) note(el, ":checked");
  note(focusedElement(), ":focus");
  let hovered = null;
  for (let el = /** @type {Element | undefined} */ (root); el; el = descendants(el, ":scope > :hover")[0]) hovered = el;
  note(hovered, ":hover");
  for (const { effect } of document.getAnimations()) {
    if (effect instanceof KeyframeEffect && effect.target && !outnumbers(effect.target, 200))
      lookStates.set(effect.target, "");
  }
  return lookCache.root;
}

/**
 * @param {Element} el
 * @param {string} tag
 */
function lookKey(el, tag) {
  let key = tag;
  for (const name of attributeNamesOf(el)) {
    if (name === "href" || name === "title") continue;
    if (name === "class" || name === "style") key += ` ${attr(el, name)}`;
    else if (name === "id") key += `#${attr(el, name)?.replace(/[\d_].*/, "")}`;
    else if (STYLED_ATTRIBUTE.test(name)) key += `[${name}=${attr(el, name)}`;
    else if (name.startsWith("data-")) key += `[${name}=${/^[a-z-]{1,16}$|^[01]$/.exec(attr(el, name) ?? "")}`;
  }
  return key;
}

/**
 * @param {Look} outer the look of el's parent
 * @param {Element} el
 * @param {string} tag
 * @param {CSSStyleDeclaration} style
 * @param {string} display
 * @param {Markup} [markup] el's, which remembers the answer
 */
export function lookIn(outer, el, tag, style, display, markup) {
  const state = outer.kids ? lookStates.get(el) : "";
  if (state === undefined && markup?.look && markup.outerLook === outer) return markup.look;
  const key = state === "" ? "" : lookKey(el, tag) + (state ?? "");
  let look = key ? outer.kids?.get(key) : undefined;
  if (!look) {
    look = new Look();
    if (display.startsWith("inline") || display === "contents") look.shift = shiftOf(el, tag, style) || outer.shift;
    if (key) {
      look.kids = new Map();
      outer.kids?.set(key, look);
      lookCache.count++;
    }
  }
  if (markup && state === undefined) {
    markup.look = look;
    markup.outerLook = outer;
  }
  return look;
}
