// Editors and terminals that take keys in one place and draw their text, or a part of it, in another.

import { ADAPTERS } from "./adapters.js";
import { attr, boxOf, closest, descendants, editContextOf, holds, isShown, matches, parentOf } from "./dom.js";
import { isProxy } from "./field.js";
import { stampOf } from "./refs.js";
import { MAX_VALUE } from "./states.js";
import { quote } from "./strings.js";
import { printable, textOf } from "./text.js";
import { newItem } from "./walk.js";

/** @import { Item } from "./walk.js" */

const EDITOR_INPUTS = ADAPTERS.map(({ input }) => input).join();
const EDITOR_ROOTS = ADAPTERS.map(({ root }) => root).join();
/** The most lines that an outline has of a document, from its start, and of a terminal, from its end. */
const OUTLINE_LINES = { editor: 2000, terminal: 100 };

/** The type of the events that bridge.js answers. */
export const bridgeChannel = crypto.getRandomValues(new Uint32Array(4)).join("");
/** @type {WeakSet<Element>} */
const askedRoots = new WeakSet();
/** @type {Set<Element>} */
const silentRoots = new Set();

/** Whether a widget that the bridge has yet to look at has failed to answer. Each counts once. */
export function needsBridge() {
  const needed = silentRoots.size > 0;
  for (const root of silentRoots) askedRoots.add(root);
  silentRoots.clear();
  return needed;
}

/** @param {Element} input */
function adapted(input) {
  const adapter = matches(input, EDITOR_INPUTS) && ADAPTERS.find((one) => matches(input, one.input));
  const root = adapter && input.closest(adapter.root);
  return adapter && root ? { adapter, root } : null;
}

/**
 * Calls a function of a widget's adapter. Events cross the worlds at once, so this need not wait.
 * @param {Element} input
 * @param {"read" | "selected" | "select" | "replace"} method
 * @param {unknown[]} args
 * @returns {string | null} null if nothing answers
 */
export function askEditor(input, method, ...args) {
  const { root, adapter } = adapted(input) ?? {};
  if (!root || !adapter?.[method]) return null;
  let reply = /** @type {unknown} */ (null);
  /** @param {Event} event */
  const hear = (event) => {
    reply = /** @type {CustomEvent} */ (event).detail;
  };
  root.addEventListener(`${bridgeChannel}!`, hear);
  root.dispatchEvent(new CustomEvent(bridgeChannel, { detail: JSON.stringify([method, ...args]) }));
  root.removeEventListener(`${bridgeChannel}!`, hear);
  if (typeof reply === "string") return printable(reply);
  if (!askedRoots.has(root)) silentRoots.add(root);
  return null;
}

/**
 * Selects in an editor's document.
 * @param {Element} input
 * @param {string} text the document
 * @param {number[]} offsets where the selection starts and ends
 */
export function selectInEditor(input, text, ...offsets) {
  const places = offsets.map((offset) => {
    const lines = text.slice(0, offset).split("\n");
    return { line: lines.length - 1, column: lines[lines.length - 1].length };
  });
  return askEditor(input, "select", ...places) !== null;
}

/**
 * Whether el takes the keys of an editor or a terminal, and so does not hold its text.
 * @param {Element} el
 */
export const isEditorInput = (el) =>
  editContextOf(el) !== null || adapted(el) !== null || (el instanceof HTMLTextAreaElement && isProxy(el));

/**
 * @param {Element} el any part of a widget, or the hidden textarea that it stands in for
 * @returns {Element | undefined} what takes the widget's keys
 */
export function editorInputAt(el) {
  const standIn = el instanceof HTMLTextAreaElement && !isShown(el) ? el.nextElementSibling : null;
  const root = closest(standIn ?? el, (outer) => matches(outer, EDITOR_ROOTS));
  return root ? descendants(root, EDITOR_INPUTS)[0] : undefined;
}

/**
 * @param {Element} input
 * @returns {Element} what a person sees as the editor
 */
export const editorBox = (input) =>
  adapted(input)?.root ??
  closest(parentOf(input), (outer) => boxOf(outer).width >= 40 && boxOf(outer).height >= 12) ??
  input;

/**
 * To a terminal every key is a command, so one that may be a terminal gets none that the caller did not ask for.
 * @param {Element} input
 * @returns {"editor" | "terminal" | ""} empty if nothing tells
 */
export function editorSort(input) {
  const known = adapted(input);
  if (known) return known.adapter.terminal ? "terminal" : "editor";
  const said = `${attr(input, "aria-label")} ${attr(input, "aria-roledescription")}`;
  if (/\b(terminal|console|shell|tty)\b/i.test(said)) return "terminal";
  if (editContextOf(input) || /\beditor\b/i.test(said) || matches(input, "[aria-multiline=true]")) return "editor";
  const box = editorBox(input);
  return descendants(box, "canvas").length && !textOf(box, { editor: true }) ? "terminal" : "";
}

/**
 * @param {Element} input
 * @returns {{value: string, partial: boolean}} the whole text or, failing that, what is drawn of it
 */
export function editorText(input) {
  const whole = askEditor(input, "read");
  if (whole !== null) return { value: whole, partial: false };
  return { value: textOf(editorBox(input), { editor: true }).replaceAll("\u00a0", " "), partial: true };
}

/**
 * Whether an editable element keeps more than a view's worth of room for lines that it has not drawn.
 * @param {Element} el
 */
export function isWindowed(el) {
  const { firstElementChild: first, lastElementChild: last } = el;
  if (!(el instanceof HTMLElement && el.isContentEditable && first && last)) return false;
  if (first !== el.firstChild && el.firstChild?.textContent?.trim()) return false;
  if (last !== el.lastChild && el.lastChild?.textContent?.trim()) return false;
  const pane = closest(el, (outer) => /auto|scroll/.test(getComputedStyle(outer).overflowY));
  const blank = el.scrollHeight - (boxOf(last).bottom - boxOf(first).top);
  return blank > 1.5 * Math.min(pane?.clientHeight || innerHeight, innerHeight) + 100;
}

/**
 * @param {Element | null} asked the element whose text is wanted, which may be an editor's input
 * @returns {Map<Element, string>} the whole text of each editor and terminal that gives it, by its root
 */
export function editorTexts(asked) {
  const texts = new Map();
  for (const input of document.querySelectorAll(EDITOR_INPUTS)) {
    const text = askEditor(input, "read");
    if (text !== null) texts.set(input === asked ? input : editorBox(input), text);
  }
  return texts;
}

/**
 * Gives each editor's item its document, a line each, in place of the lines that it draws.
 * @param {Item[]} items
 * @returns {Item[]}
 */
export function withDocuments(items) {
  /** @type {{root: Element, drawn: string}[]} */
  const widgets = [];
  /** @param {Item} item */
  const visit = (item) => {
    const known = item.role === "textbox" || item.role === "combobox" ? adapted(item.el) : null;
    const text = known && askEditor(item.el, "read");
    if (known && text !== null) {
      widgets.push({ root: known.root, drawn: known.adapter.drawn });
      giveDocument(item, text, known.root, known.adapter.terminal ? "terminal" : "editor");
    } else {
      if (known || (item.role === "textbox" && isWindowed(item.el))) item.states += " partial";
      item.kids.forEach(visit);
    }
  };
  items.forEach(visit);
  /** @type {(list: Item[]) => Item[]} */
  const withoutDrawn = (list) =>
    list.flatMap((item) => {
      const widget = widgets.find(({ root }) => holds(root, item.el));
      if (widget && matches(item.el, EDITOR_INPUTS)) return item;
      item.kids = withoutDrawn(item.kids);
      if (!widget) return item;
      const mere = item.el.closest(widget.drawn) || descendants(item.el, widget.drawn).length;
      return mere ? item.kids : item;
    });
  return widgets.length ? withoutDrawn(items) : items;
}

/**
 * @param {Item} item
 * @param {string} text
 * @param {Element} root
 * @param {"editor" | "terminal"} sort
 */
function giveDocument(item, text, root, sort) {
  item.states = item.states.replace(/ value="([^"\\]|\\.)*"/, "");
  item.kids = [];
  if (/^\d+$/.test(item.guess)) item.guess = ""; // a line's number
  if (sort === "editor" && text.length <= MAX_VALUE) {
    if (text) item.states = ` value=${quote(text)}${item.states}`;
    return;
  }
  const lines = text ? text.split("\n") : [];
  const from = sort === "terminal" ? Math.max(0, lines.length - OUTLINE_LINES.terminal) : 0;
  const kids = lines.slice(from, from + OUTLINE_LINES[sort]).map((line) => newItem(root, "text", line, "", 0));
  const states = kids.length < lines.length ? ` lines=${from + 1}-${from + kids.length}/${lines.length}` : "";
  item.kids = [{ ...newItem(root, sort === "terminal" ? "log" : "document", "", stampOf(root), 0), states, kids }];
}
