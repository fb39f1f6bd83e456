// Selecting a phrase in a field, an editor or prose, and reading what is selected.

import { closest, focusedElement, parentOf } from "./dom.js";
import { askEditor, editorText, isEditorInput, isWindowed, selectInEditor } from "./editors.js";
import { entryOf } from "./entry.js";
import { describe } from "./outline.js";
import { elementOf, rootOf } from "./refs.js";
import { isEditingHost } from "./roles.js";
import { isSecret } from "./secrets.js";
import { cut, escapePattern, quote, Refusal, squeeze } from "./strings.js";
import { textOf } from "./text.js";
import { nextFrame } from "./timers.js";
import { takeFocus } from "./typing.js";

const MAX_SELECTION = 1000;

/** @returns {string} the selected text, but never a secret field's */
export function selectedText() {
  const el = focusedElement();
  if (el && isSecret(el)) return "";
  const own = el && isEditorInput(el) ? askEditor(el, "selected") : null;
  return cut(own ?? getSelection()?.toString() ?? "", MAX_SELECTION);
}

/**
 * @param {Element} el
 * @param {string} text what it holds
 * @param {string} phrase
 * @param {number} nth negative if there must be only one
 * @param {boolean} partial
 * @returns {[number, number]} where the phrase starts and ends
 */
function findStretch(el, text, phrase, nth, partial) {
  const exact = escapePattern(phrase.replace(/\r\n?/g, "\n"));
  let found = [...text.matchAll(new RegExp(exact, "g"))];
  // An outline shows prose with its spacing evened out.
  if (!found.length) found = [...text.matchAll(new RegExp(exact.replace(/\s+/g, "\\s+"), "g"))];
  const [holder, said] = [el === document.documentElement ? "the page" : describe(el), quote(cut(phrase, 60))];
  if (nth < 0 && found.length > 1) {
    throw new Refusal("ambiguous", `${holder} has ${said} ${found.length} times: give more of the text, or "nth"`);
  }
  const match = found[Math.max(nth, 0)];
  if (match) return [match.index, match.index + match[0].length];
  const where = partial ? " in the part of its text that it has drawn" : "";
  const has = found.length ? `has ${said} only ${found.length} times` : `does not have ${said}`;
  throw new Refusal("bad_value", `${holder} ${has}${where}; nothing was changed`);
}

/**
 * @param {Element} el
 * @returns {{text: string, placeOf: (offset: number, end: boolean) => [Text, number]}} its text nodes, joined
 */
function joinedText(el) {
  /** @type {{node: Text, at: number}[]} */
  const nodes = [];
  let text = "";
  /** @param {Text} node */
  const onText = (node) => {
    const last = nodes.at(-1)?.node;
    if (last) {
      const between = new Range();
      between.setStartAfter(last);
      between.setEndBefore(node);
      const broken = blockOf(last) !== blockOf(node) || between.cloneContents().querySelector("br");
      text += broken ? "\n" : /\s/.test(between.toString()) ? " " : "";
    }
    nodes.push({ node, at: text.length });
    text += node.data.replaceAll("\u00a0", " ");
  };
  textOf(el, { onText });
  return {
    text,
    placeOf(offset, end) {
      const { node, at } = nodes.findLast((one) => (end ? one.at < offset : one.at <= offset)) ?? nodes[0];
      return [node, Math.min(offset - at, node.length)];
    },
  };
}

/** @param {Text} node */
const blockOf = (node) => closest(parentOf(node), (el) => !/^(inline|contents)/.test(getComputedStyle(el).display));

/**
 * @param {number} id
 * @param {string} phrase
 * @param {number} nth negative if there must be only one
 * @param {boolean} dry whether only to look
 * @returns {Promise<{before: string, after: string, selected: string}>} the text on each side, and what is selected
 */
export async function selectPhrase(id, phrase, nth, dry) {
  const el = /** @type {HTMLElement} */ (rootOf(id));
  if (isSecret(el)) throw new Refusal("bad_value", `${describe(el)} holds a secret, which can only be replaced whole`);
  const editor = isEditorInput(el) ? editorText(el) : null;
  if (editor?.partial) {
    throw new Refusal("bad_value", `${describe(el)} does not give its text: select with a click and keys`);
  }
  const field = el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement ? el : null;
  const find = () => {
    const { text, placeOf } = editor || field ? { text: editor?.value ?? field?.value ?? "" } : joinedText(el);
    const [from, to] = findStretch(el, text, phrase, nth, isWindowed(el));
    return { text, from, to, placeOf };
  };
  let found = find();
  if (!dry) {
    const host = found.placeOf ? closest(parentOf(found.placeOf(found.from, false)[0]), isEditingHost) : el;
    if (host) await takeFocus(host);
    found = find(); // an editor may redraw at the focus
    const { text, from, to, placeOf } = found;
    if (placeOf) {
      parentOf(placeOf(from, false)[0])?.scrollIntoView({ block: "nearest", behavior: "instant" });
      getSelection()?.setBaseAndExtent(...placeOf(from, false), ...placeOf(to, true));
    } else if (editor) selectInEditor(el, text, from, to);
    else if (field?.selectionStart !== null) field?.setSelectionRange(from, to);
    await nextFrame(); // editors learn of the selection from an event
  }
  return { before: found.text.slice(0, found.from), after: found.text.slice(found.to), selected: selectedText() };
}

/**
 * @param {number} id
 * @param {string} phrase
 * @returns {number} what to look for the phrase in
 */
export function textHolder(id, phrase) {
  const field = /** @type {{id: number, kind: string}} */ (entryOf(id));
  const own = field.kind !== "code" && squeeze(joinedText(elementOf(id)).text).includes(squeeze(phrase));
  return !own && /^(line|text|rich|code)$/.test(field.kind) ? field.id : id;
}
