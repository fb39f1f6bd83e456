// How the text in an editor is set. The outline does not show that, but an action's changes do.

import { contentOf } from "./dom.js";
import { idOf } from "./refs.js";
import { cut, quote } from "./strings.js";

/** @import { Item } from "./walk.js" */

/** The formats of a longer text are not compared. */
const MAX_FORMATTED = 200_000;

/**
 * @param {Item[]} items
 * @returns {string} for each editor a record "-1 ID 0 RUNS". RUNS is JSON: lists of a text and then its styles
 */
export function formatRecords(items) {
  let records = "";
  for (const { el, role, stamp } of items) {
    if (role !== "textbox" || !(el instanceof HTMLElement && el.isContentEditable)) continue;
    if (contentOf(el).length > MAX_FORMATTED) continue;
    records += `\n-1 ${idOf(el, stamp)} 0 ${JSON.stringify(formattedRuns(el))}`;
  }
  return records;
}

/** @param {Element} editor */
function formattedRuns(editor) {
  const plain = getComputedStyle(editor);
  /** @type {string[][]} */
  const runs = [];
  /**
   * @param {Element} el
   * @param {string[]} drawn the styles that an ancestor draws over its content, though that does not inherit them
   */
  const visit = (el, drawn) => {
    const style = getComputedStyle(el);
    const own = el === editor ? [] : [...new Set([...drawn, ...drawnStyles(style)])];
    const styles = [...inheritedStyles(style, plain), ...own];
    for (const node of el.childNodes) {
      if (node instanceof Element) {
        if (node.checkVisibility({ visibilityProperty: true, opacityProperty: true })) visit(node, own);
      } else if (node instanceof Text) {
        // An editor adds and swaps such characters as it formats.
        const text = node.data.replace(/[\u200b\ufeff]/g, "").replace(/\s/g, " ");
        runs.push([text.toWellFormed(), ...styles]);
      }
    }
  };
  visit(editor, []);
  return runs;
}

/**
 * @param {CSSStyleDeclaration} style
 * @param {CSSStyleDeclaration} plain the editor's own
 */
function inheritedStyles(style, plain) {
  const styles = [];
  if (Number(style.fontWeight) >= 600) styles.push("bold");
  if (style.fontStyle !== "normal") styles.push("italic");
  if (style.color !== plain.color) styles.push(`color=${style.color}`);
  if (style.fontSize !== plain.fontSize) styles.push(`size=${style.fontSize}`);
  if (style.fontFamily !== plain.fontFamily)
    styles.push(`font=${quote(cut(style.fontFamily.split(",")[0].replaceAll('"', ""), 40))}`);
  if (style.textAlign !== plain.textAlign) styles.push(`align=${style.textAlign}`);
  return styles;
}

/** @param {CSSStyleDeclaration} style */
function drawnStyles(style) {
  const styles = [];
  if (style.textDecorationLine.includes("underline")) styles.push("underlined");
  if (style.textDecorationLine.includes("line-through")) styles.push("struck");
  if (style.verticalAlign === "super") styles.push("raised");
  if (style.verticalAlign === "sub") styles.push("lowered");
  if (style.display === "inline") {
    if (style.backgroundColor !== "rgba(0, 0, 0, 0)") styles.push(`highlight=${style.backgroundColor}`);
  } else {
    const indent = Number.parseFloat(style.marginInlineStart) + Number.parseFloat(style.paddingInlineStart);
    if (indent > 0) styles.push(`indent=${Math.round(indent)}px`);
  }
  return styles;
}
