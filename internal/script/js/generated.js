// Text that a style sheet puts before or after an element's own.

import { parseColor } from "./colors.js";
import { attr, closest, eachShownChild, isInline, matches, tagOf } from "./dom.js";
import { memoForCall } from "./memo.js";
import { hasWord, withoutGlyphs } from "./strings.js";

/** @typedef {"::before" | "::after"} Pseudo */

const CONTENT_TOKEN = /counters?\((?:"[^"]*"|[^)])*\)|[\w-]+\((?:"(?:[^"\\]|\\.)*"|[^)])*\)|"(?:[^"\\]|\\.)*"|\//g;
const ICON_FONT = /icon|awesome|glyph|symbols|dings/i;

/**
 * @param {Element} el
 * @param {Pseudo} pseudo
 */
export const hasGenerated = (el, pseudo) => /"[^"]|counter/.test(getComputedStyle(el, pseudo).content);

/**
 * @param {Element} el
 * @param {Pseudo} pseudo
 * @param {boolean} [spoken] whether this is for a name, which an empty alternative text keeps the content out of
 */
export function generatedText(el, pseudo, spoken = false) {
  const style = getComputedStyle(el, pseudo);
  const content = style.content;
  if (!/"[^"]|counter/.test(content) || style.display === "none" || style.visibility !== "visible") return "";
  if (style.opacity === "0" || style.fontSize === "0px" || /^matrix\(0, 0,/.test(style.transform)) return "";
  if (!spoken && (style.width === "1px" || (parseColor(style.color)[3] === 0 && style.backgroundClip !== "text")))
    return "";
  /** @type {string[]} */
  const tokens = content.match(CONTENT_TOKEN) ?? [];
  /** @param {string[]} part */
  const read = (part) => withoutGlyphs(part.map((token) => tokenText(token, el, pseudo)).join(""));
  // What follows a slash is the content's alternative text.
  const slash = tokens.indexOf("/");
  const alternative = slash < 0 ? "" : read(tokens.slice(slash + 1));
  if (alternative || (slash >= 0 && spoken)) return ` ${alternative} `;
  const text = read(slash < 0 ? tokens : tokens.slice(0, slash));
  if (!text || ICON_FONT.test(style.fontFamily.split(",")[0])) return "";
  const apart = !spoken && Number.parseFloat(pseudo === "::before" ? style.marginRight : style.marginLeft) > 1;
  return isInline(style.display) && !apart ? text : ` ${text} `;
}

/**
 * @param {string} token
 * @param {Element} el
 * @param {Pseudo} pseudo
 */
function tokenText(token, el, pseudo) {
  if (token[0] === '"') return token.slice(1, -1).replace(/\\[\da-f]{1,6} ?|\\(.)/g, (_, escaped) => escaped ?? " ");
  const [, name, separator, kind] = /^counters?\(([^,)]+)(?:, "(.*)")?(?:, ([\w-]+))?\)/.exec(token) ?? [];
  // Line numbers are no part of the code.
  if (!name || matches(el, "pre *, code *")) return "";
  const values = countersOf(name).get(el)?.[pseudo] ?? [0];
  return (separator === undefined ? values.slice(-1) : values).map((value) => counterText(value, kind)).join(separator);
}

/**
 * @param {number} value
 * @param {string} [kind]
 */
function counterText(value, kind = "") {
  if (/alpha|latin/.test(kind) && value >= 1 && value <= 26) {
    return String.fromCharCode(value + (kind.startsWith("upper") ? 64 : 96));
  }
  return String(value).padStart(kind === "decimal-leading-zero" ? 2 : 1, "0");
}

/** No API gives a counter's value, so this counts as the browser does: once for each counter that is met. */
const countersOf = memoForCall((/** @type {string} */ name) => {
  /** @type {Map<Element, Partial<Record<Pseudo, number[]>>>} */
  const found = new Map();
  /** @type {{value: number, scope: Element | null}[]} */
  const open = [];
  /**
   * @param {CSSStyleDeclaration} style
   * @param {Element | null} scope the parent, to whose end a new counter lasts
   */
  function count({ counterReset, counterIncrement, counterSet }, scope, isItem = false) {
    const [reset, step = isItem ? 1 : undefined, set] = [counterReset, counterIncrement, counterSet].map((list) => {
      const words = list.split(" ");
      return words.includes(name) ? Number(words[words.indexOf(name) + 1]) : undefined;
    });
    if (reset !== undefined && open.at(-1)?.scope === scope) open.pop();
    if (reset !== undefined || (!open.length && (step ?? set) !== undefined)) open.push({ value: reset ?? 0, scope });
    const counter = open.at(-1);
    if (counter) counter.value = set ?? counter.value + (step ?? 0);
  }
  /**
   * @param {Element} el
   * @param {Pseudo} pseudo
   */
  function countPseudo(el, pseudo) {
    const style = getComputedStyle(el, pseudo);
    if (style.content === "none") return;
    count(style, el);
    if (open.length) found.set(el, { ...found.get(el), [pseudo]: open.map(({ value }) => value) });
  }
  /**
   * @param {Node} el
   * @param {Element | null} parent
   */
  function visit(el, parent) {
    if (!(el instanceof Element)) return;
    const style = getComputedStyle(el);
    if (style.display === "none") return;
    count(style, parent, name === "list-item" && style.display === "list-item");
    if (name === "list-item" && matches(el, "ol, ul"))
      open.push({ value: Number(attr(el, "start") ?? 1) - 1, scope: el });
    countPseudo(el, "::before");
    eachShownChild(el, tagOf(el), (child) => visit(child, el));
    countPseudo(el, "::after");
    while (open.at(-1)?.scope === el) open.pop();
  }
  visit(document.documentElement, null);
  return found;
});

/**
 * What generated content adds to a text. Bullets, arrows and separators only keep its words apart.
 * @param {Element} el
 * @param {Pseudo} pseudo
 */
export function drawnText(el, pseudo) {
  // In an editor it is a placeholder.
  if (!(el instanceof HTMLElement) || closest(el, (outer) => matches(outer, ":read-write"))) return "";
  const text = generatedText(el, pseudo);
  return !text || hasWord(text) || /[\p{Sc}%*+−✓-✘★☆☐-☒✅❌⚠]|^[,:()] ?$/u.test(text) ? text : " ";
}
