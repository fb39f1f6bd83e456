// Visible text, in the order shown.

import {
  ELEMENT,
  eachShownChild,
  firstChildOf,
  hidesContent,
  isFrame,
  isInline,
  isShown,
  nextSiblingOf,
  OPAQUE_TAGS,
  setOf,
  TEXT,
  tagOf,
  typeOf,
  UNSHOWN_TAGS,
} from "./dom.js";
import { drawnText } from "./names.js";
import { idOf, rootOf } from "./refs.js";
import { shownValue } from "./states.js";
import { squeeze } from "./strings.js";

const PARAGRAPH_TAGS = setOf("p h1 h2 h3 h4 h5 h6 pre blockquote table");

/**
 * Marks where Go puts a frame's content. Page text holds no control characters by then.
 * @param {Element} el
 */
export const frameMark = (el) => `\x02${idOf(el)}\x03`;

/**
 * @param {Element | null} root
 * @param {object} [options]
 * @param {(el: Element) => boolean} [options.skip]
 * @param {boolean} [options.frames] whether frames leave a mark
 * @param {boolean} [options.editor] whether root is an editor, where a paragraph is a line and fields lend nothing
 * @param {(node: Text) => void} [options.onText]
 */
export function textOf(root, { skip, frames, editor, onText } = {}) {
  let text = "";
  let gap = ""; // the break that is owed before more text
  /** @type {CSSStyleDeclaration | null} */
  let parentStyle = null;

  /** @param {string} wanted */
  const owe = (wanted) => {
    if (" \t\n\n".indexOf(wanted) + wanted.length > " \t\n\n".indexOf(gap) + gap.length) gap = wanted;
  };
  /** @param {string} piece */
  const write = (piece) => {
    if (!piece) return;
    text += text && !(gap === " " && text.endsWith("\n")) ? gap + piece : piece;
    gap = "";
  };

  /** @param {Text} node */
  function visitText(node) {
    const { data } = node;
    if (parentStyle?.visibility !== "visible") return;
    if (/[\n\t]| {2}|^ | $/.test(data) && parentStyle.whiteSpaceCollapse !== "collapse") write(printable(data));
    else {
      if (/^\s/.test(data)) owe(" ");
      write(squeeze(data));
      if (/\s$/.test(data)) owe(" ");
    }
    if (onText && data.trim()) onText(node);
  }

  /** @param {Node} node */
  function visit(node) {
    const type = typeOf(node);
    if (type === TEXT) return visitText(/** @type {Text} */ (node));
    if (type !== ELEMENT) return;
    const el = /** @type {Element} */ (node);
    const tag = tagOf(el);
    if (UNSHOWN_TAGS.has(tag) || skip?.(el)) return;
    const style = getComputedStyle(el);
    const display = style.display;
    if (display === "none" || (!isInline(display) && hidesContent(el, style))) return;
    if (tag === "br") {
      // A block's last <br> only holds its line open.
      if (nextSiblingOf(el) || !el.previousSibling) text += gap.startsWith("\n") && text ? gap : "";
      gap = "\n";
      return;
    }
    let edge = isInline(display) ? "" : display.startsWith("inline") ? " " : "\n";
    if (display === "table-cell") edge = "\t";
    else if (edge && !editor && PARAGRAPH_TAGS.has(tag)) edge = "\n\n";
    owe(edge);
    if (OPAQUE_TAGS.has(tag) && !editor && style.visibility === "visible") write(opaqueText(el, tag, frames));
    const outer = parentStyle;
    parentStyle = style;
    if (/flex|grid/.test(display)) for (const child of childrenAsLaidOut(el, tag, style)) visit(child);
    else eachShownChild(el, tag, visit);
    if (frames && !firstChildOf(el) && style.visibility === "visible") write(squeeze(drawnText(el, tag)));
    parentStyle = outer;
    owe(edge);
  }

  if (root) visit(root);
  return text;
}

/** @param {CSSStyleDeclaration} style */
export const isReversed = (style) => style.display.endsWith("flex") && style.flexDirection.endsWith("reverse");

/**
 * @param {Element} el a flex or grid container
 * @param {string} tag
 * @param {CSSStyleDeclaration} style
 */
function childrenAsLaidOut(el, tag, style) {
  /** @type {{node: Node, order: number}[]} */
  const children = [];
  eachShownChild(el, tag, (node) => {
    children.push({ node, order: node instanceof Element ? Number(getComputedStyle(node).order) : 0 });
  });
  const nodes = children.sort((a, b) => a.order - b.order).map(({ node }) => node);
  return isReversed(style) ? nodes.reverse() : nodes;
}

/** @param {string} text */
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what this removes
export const printable = (text) => text.replace(/[\x00-\x08\x0b-\x1f\x7f]/g, "");

/**
 * @param {Element} el
 * @param {string} tag
 * @param {boolean} [frames]
 */
function opaqueText(el, tag, frames) {
  if (isFrame(el, tag)) return frames && hasArea(el) ? frameMark(el) : "";
  if (el instanceof HTMLInputElement && /^(checkbox|radio|range|color|image)$/.test(el.type)) return "";
  return tag === "input" || tag === "textarea" || tag === "select" ? printable(shownValue(el)) : "";
}

/** @param {Element} el */
export const hasArea = (el) => el.clientWidth > 1 && el.clientHeight > 1;

/** @param {number} id */
export function visibleText(id) {
  const root = rootOf(id);
  return id && root && !isShown(root) ? "" : textOf(root, { frames: true });
}
