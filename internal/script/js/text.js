// Visible text, in the order shown.

import { cellPicture, columnsAround, isTableCell, rowLine } from "./cells.js";
import {
  attr,
  ELEMENT,
  eachShownChild,
  hidesContent,
  isFrame,
  isInline,
  isShown,
  nextSiblingOf,
  OPAQUE_TAGS,
  setOf,
  styleOf,
  TEXT,
  tagOf,
  typeOf,
  UNSHOWN_TAGS,
} from "./dom.js";
import { editorTexts } from "./editors.js";
import { drawnText } from "./generated.js";
import { Look, lookIn } from "./looks.js";
import { withMarks, writeMarks } from "./marks.js";
import { idOf, rootOf } from "./refs.js";
import { CLIPPED, sightNow } from "./sight.js";
import { shownValue } from "./states.js";
import { leadingIndent, squeeze, withoutInvisible } from "./strings.js";

/** @import { Pseudo } from "./generated.js" */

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
 * @param {Map<Element, string>} [options.wholes] the text of editors that draw only a part of it
 * @param {(node: Text) => void} [options.onText]
 * @param {boolean} [options.reading] see readText
 * @param {boolean} [options.covers] whether a reading leaves out the words that something lies over
 */
export function textOf(root, { skip, frames, editor, wholes, onText, reading, covers } = {}) {
  let text = "";
  let gap = ""; // the break that is owed before more text
  // What the element being walked hands down.
  let parent = /** @type {Element} */ (root);
  /** @type {CSSStyleDeclaration | null} */
  let parentStyle = null;
  let look = new Look();
  /** @type {string[] | null} the cells of the row so far */
  let cells = null;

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
  /**
   * @param {string} data
   * @param {number} marks
   */
  const writeWords = (data, marks) => {
    const indent = reading && (!text || gap[0] === "\n") ? leadingIndent(data) : "";
    if (indent) write(indent);
    else if (/^\s/.test(data)) owe(" ");
    write(withMarks(squeeze(data), marks));
    if (/\s$/.test(data) && data.length !== indent.length) owe(" ");
  };

  /** @param {Text} node */
  function visitText(node) {
    let { data } = node;
    if (parentStyle?.visibility !== "visible") return;
    let marks = 0;
    if (reading && data.trim()) {
      if (look.verdictOn(node, parent) >= CLIPPED) return owe(/^\s|\s$/.test(data) ? " " : "");
      if (covers) data = sightNow().uncovered(node, parent);
      marks = look.marksOf(parent);
    }
    if (/[\n\t]| {2}|^ | $/.test(data) && parentStyle.whiteSpaceCollapse !== "collapse") {
      write(withMarks(printable(data), marks));
    } else writeWords(data, marks);
    if (onText && data.trim()) onText(node);
  }

  /** @param {Pseudo} pseudo */
  function visitGenerated(pseudo) {
    const drawn = drawnText(parent, pseudo);
    if (drawn === " " || (drawn && sightNow().ofBox(parent) < CLIPPED)) writeWords(drawn, look.marksOf(parent));
  }

  /** @param {Node} node */
  function visit(node) {
    const type = typeOf(node);
    if (type === TEXT) return visitText(/** @type {Text} */ (node));
    if (type !== ELEMENT) return;
    const el = /** @type {Element} */ (node);
    const tag = tagOf(el);
    if (UNSHOWN_TAGS.has(tag) || skip?.(el)) return;
    const style = styleOf(el);
    const display = style.display;
    if (display === "none") return;
    const cell = cells && (display === "table-cell" || isTableCell(el, tag));
    if (!cell && !isInline(display) && hidesContent(el, style)) return;
    if (tag === "br") {
      // A block's last <br> only holds its line open.
      if (nextSiblingOf(el) || !el.previousSibling) text += gap.startsWith("\n") && text ? gap : "";
      gap = "\n";
      return;
    }
    const [outer, outerStyle, outerLook] = [parent, parentStyle, look];
    parent = el;
    parentStyle = style;
    if (reading) look = lookIn(look, el, tag, style, display);
    if (cell) visitCell(el, tag, style, display);
    else if (reading && (display === "table-row" || tag === "tr" || attr(el, "role") === "row")) {
      visitRow(el, tag, style, display);
    } else {
      let edge = isInline(display) ? "" : display.startsWith("inline") && !look.shift ? " " : look.shift ? "" : "\n";
      if (display === "table-cell") edge = "\t";
      else if (edge && !editor && PARAGRAPH_TAGS.has(tag)) edge = "\n\n";
      owe(edge);
      if (wholes?.has(el)) {
        write(wholes.get(el) ?? "");
        return owe(edge);
      }
      visitContent(el, tag, style, display);
      owe(edge);
    }
    parent = outer;
    parentStyle = outerStyle;
    look = outerLook;
  }

  /** @typedef {(el: Element, tag: string, style: CSSStyleDeclaration, display: string) => void} Visit */

  /** @type {Visit} */
  function visitContent(el, tag, style, display) {
    if (OPAQUE_TAGS.has(tag)) {
      const shown = !editor && style.visibility === "visible" ? opaqueText(el, tag, frames) : "";
      if (shown && !(reading && sightNow().ofBox(el) >= CLIPPED)) write(shown);
      return;
    }
    const generates = reading && look.generates(el, tag);
    if (generates) visitGenerated("::before");
    if (/flex|grid/.test(display)) for (const child of childrenAsLaidOut(el, tag, style)) visit(child);
    else eachShownChild(el, tag, visit);
    if (generates) visitGenerated("::after");
  }

  /**
   * @param {string[] | null} row where the cells in the content go
   * @param {Parameters<Visit>} box
   * @returns {string} the box's text, which is not written
   */
  function textApart(row, ...box) {
    const [outerText, outerGap, outerCells] = [text, gap, cells];
    text = gap = "";
    cells = row;
    visitContent(...box);
    const inner = text;
    [text, gap, cells] = [outerText, outerGap, outerCells];
    return inner;
  }

  /** @type {Visit} */
  function visitCell(el, tag, style, display) {
    const { before, after } = columnsAround(el);
    if (text.trim()) cells?.push(text); // what the row says between its cells
    text = "";
    const own = hidesContent(el, style) ? "" : textApart(null, el, tag, style, display);
    cells?.push(...before, own.trim() ? own : cellPicture(el), ...after);
  }

  /** @type {Visit} */
  function visitRow(el, tag, style, display) {
    /** @type {string[]} */
    const row = [];
    const rest = textApart(row, el, tag, style, display);
    owe("\n");
    write(rowLine(rest ? [...row, rest] : row));
    owe("\n");
  }

  if (root) visit(root);
  // Pages also use no-break spaces to hold an empty line open.
  return reading ? writeMarks(text).replace(/^ +$\n?/gm, "") : text;
}

/**
 * The text as a person reads it, for a caller: only what can be seen, with what style adds to it and means by it, and
 * a tab between a row's cells. To match or compare text, use textOf.
 * @param {Element | null} root
 */
export const readText = (root) => textOf(root, { reading: true });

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
    children.push({ node, order: node instanceof Element ? Number(styleOf(node).order) : 0 });
  });
  const nodes = children.sort((a, b) => a.order - b.order).map(({ node }) => node);
  return isReversed(style) ? nodes.reverse() : nodes;
}

/** @param {string} text */
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what this removes
export const printable = (text) => withoutInvisible(text).replace(/[\x00-\x08\x0b-\x1f\x7f]/g, "");

/**
 * @param {Element} el
 * @param {string} tag
 * @param {boolean} [frames]
 */
function opaqueText(el, tag, frames) {
  if (isFrame(el, tag)) return frames && hasArea(el) ? frameMark(el) : "";
  if (tag === "canvas") return frames ? canvasNote(el) : "";
  if (el instanceof HTMLInputElement && /^(checkbox|radio|range|color|image)$/.test(el.type)) return "";
  return tag === "input" || tag === "textarea" || tag === "select" ? printable(shownValue(el)) : "";
}

/** @param {Element} canvas */
export const canvasNote = (canvas) =>
  canvas.clientWidth >= 100 && canvas.clientHeight >= 50 ? "(canvas: a screenshot shows it)" : "";

/** @param {Element} el */
export const hasArea = (el) => el.clientWidth > 1 && el.clientHeight > 1;

/** @param {number} id */
export function visibleText(id) {
  const root = rootOf(id);
  return id && root && !isShown(root)
    ? ""
    : textOf(root, { wholes: editorTexts(root), frames: true, reading: true, covers: true });
}
