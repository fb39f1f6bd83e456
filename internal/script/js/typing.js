// Entering text: focusing a field, placing the caret, reading it back, and telling the page that the value is final.

import { stateObstacle } from "./aim.js";
import { closest, contentOf, focusedElement, holds, isFrame, lineage, matches } from "./dom.js";
import { askEditor, editorText, isEditorInput, isWindowed, selectInEditor } from "./editors.js";
import { kindOf } from "./field.js";
import { swallow, WATCH_LIMIT_MS } from "./gesture.js";
import { endTyping, guardKeys, watchKey } from "./keys.js";
import { labelsOf } from "./names.js";
import { describe } from "./outline.js";
import { elementOf, elementsById, idOf } from "./refs.js";
import { replacementOf } from "./replacement.js";
import { isEditingHost } from "./roles.js";
import { isDrawnSegment, segmentValue } from "./segments.js";
import { fieldValue } from "./states.js";
import { folded, Refusal } from "./strings.js";
import { textOf } from "./text.js";
import { afterInput, later, nextFrame, pageTimers } from "./timers.js";

/** How long a page's timers get to finish what they do about a focus or a key. A person's next key takes longer. */
const REACTION_MS = { input: 15, editor: 80, key: 60 };

/** @type {WeakMap<Element, {around: Element, text: string, hosts: WeakSet<Element>}>} the page as a field was focused */
const surroundings = new WeakMap();
/** @type {WeakSet<Element>} the fields that this script has focused, and the page has not */
const focusedHere = new WeakSet();
let timersAtKey = 0;

/** @param {number} ms */
const pause = (ms) => new Promise((resolve) => later(() => resolve(null), ms));

const editingHosts = () => [...document.querySelectorAll("[contenteditable]")].filter(isEditingHost);

/**
 * @param {Element} el
 * @returns {{value: string, partial: boolean}} partial: the value is only what is drawn of a longer text
 */
export function enteredText(el) {
  if (isEditorInput(el)) return editorText(el);
  if (isDrawnSegment(el)) return { value: segmentValue(el), partial: false };
  return { value: fieldValue(el), partial: isWindowed(el) };
}

/**
 * Focuses an element, and lets the page finish what it does about that, such as selecting or moving the caret.
 * @param {Element} el
 */
export async function takeFocus(el) {
  if (focusedElement() === el && document.hasFocus()) return;
  const timers = pageTimers();
  if (focusedElement() !== el) focusedHere.add(el);
  (el instanceof SVGElement ? SVGElement : HTMLElement).prototype.focus.call(el, { preventScroll: true });
  if (kindOf(el) && fieldValue(el)) await nextFrame();
  if (timers === pageTimers() || !kindOf(el)) return;
  await pause(el instanceof HTMLInputElement ? REACTION_MS.input : REACTION_MS.editor);
}

/**
 * Focuses an element, places the caret, and watches for keys.
 * @param {number} id 0 for whatever has the focus
 * @param {"end" | "all" | "keep"} caret
 * @param {boolean} follow whether one key follows, which may take the focus anywhere, as Tab does
 * @returns {Promise<object>} see Typing in typing.go, or the frame that has the focus
 */
export async function focusField(id, caret, follow) {
  const el = /** @type {HTMLElement} */ (id ? elementOf(id) : focusedElement());
  if (!id && el && isFrame(el)) return { frame: idOf(el) };
  if (id) {
    const name = describe(el);
    const focusable = closest(el, (outer) => matches(outer, "[tabindex], a[href], button") || kindOf(outer)) ?? el;
    if (el === document.body && !el.isContentEditable) /** @type {HTMLElement | null} */ (focusedElement())?.blur();
    else await takeFocus(focusable);
    checkFocus(focusable, name, caret !== "keep");
  }
  if (follow) {
    watchKey();
    return {};
  }
  const read = kindOf(el) ? enteredText(el) : { value: "", partial: false };
  const placed = caret === "keep" || placeCaret(el, caret, read);
  const around = [...lineage(el)].slice(0, 7).findLast((outer) => outer !== document.documentElement) ?? el;
  surroundings.set(el, {
    around,
    text: contentOf(around),
    hosts: new WeakSet(el.isContentEditable ? editingHosts() : []),
  });
  guardKeys(el);
  timersAtKey = pageTimers();
  return { ...read, placed, blanks: firstBlank(el) >= 0 };
}

/**
 * @param {Element} el
 * @param {string} name
 * @param {boolean} editing
 */
function checkFocus(el, name, editing) {
  const now = focusedElement();
  const state = editing && el.isConnected ? stateObstacle(el, "keys") : "";
  if (state) throw new Refusal("not_applied", `${name} ${state} once it has the focus; no key was sent`);
  if (holds(el, now)) return;
  const instead = now && now !== document.body ? `, which is on ${describe(now)}` : "";
  throw new Refusal("not_applied", `${name} did not take the focus${instead}; no key was sent`);
}

/**
 * @param {Element} el
 * @returns {number} where the first blank of a mask is, as in "(12_) ___" or "dd/mm/yyyy", or -1
 */
function firstBlank(el) {
  if (!(el instanceof HTMLInputElement) || el.selectionStart === null) return -1;
  if (/^[\ddmy]{2,4}(\W[\ddmy]{2,4})+$/i.test(el.value)) return el.value.search(/[dmy]/i);
  const blank = el.value.search(/_[^\p{L}\p{N}]*$/u);
  // Among letters an underscore is text, unless the page has put the caret on it.
  return /\p{L}/u.test(el.value) && el.selectionStart !== blank ? -1 : blank;
}

/**
 * @param {HTMLElement} el
 * @param {"end" | "all"} caret
 * @param {{value: string, partial: boolean}} read
 * @returns {boolean} false if only a key can put the caret there
 */
function placeCaret(el, caret, { value, partial }) {
  if (partial) return false;
  if (isEditorInput(el)) return selectInEditor(el, value, caret === "all" ? 0 : value.length, value.length);
  const selection = getSelection();
  if (el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement) {
    const blank = caret === "end" ? firstBlank(el) : -1;
    if (blank >= 0) el.setSelectionRange(blank, blank);
    else el.select();
    if (blank >= 0) return true;
  } else if (el.isContentEditable) selection?.selectAllChildren(el);
  else return true;
  // Email and number fields have no selection API of their own, but this reaches them.
  if (caret === "end" && !isDrawnSegment(el)) selection?.modify("move", "forward", "documentboundary");
  return true;
}

/** Waits until a field that works on each key is ready for the next: a timer may yet move its caret or the focus. */
export async function keepPace() {
  const place = () => {
    const el = /** @type {HTMLInputElement | null} */ (focusedElement());
    return [el, el?.selectionStart, el?.value];
  };
  const [was, timed] = [place(), timersAtKey !== pageTimers()];
  let waiting = timed;
  if (timed) pause(REACTION_MS.key).then(() => (waiting = false));
  do await nextFrame();
  while (waiting && place().every((part, i) => part === was[i]));
  timersAtKey = pageTimers();
}

/**
 * Ends text that came without keys as an on-screen keyboard does. Many pages read a field only when a key comes up.
 * @param {number} id
 */
export function announceKeyUp(id) {
  const init = { key: "Unidentified", bubbles: true, cancelable: true, composed: true };
  elementsById.get(id)?.deref()?.dispatchEvent(new KeyboardEvent("keyup", init));
}

/**
 * Reads back what was typed, once the page has had a frame in which to undo it.
 * @param {number} id
 */
export async function readTyped(id) {
  await nextFrame();
  const { typedInto, ...verdict } = endTyping();
  const first = elementsById.get(id)?.deref();
  const blocks = first ? blocksFrom(first) : [];
  if (blocks.length) return { ...verdict, value: blocks.map(fieldValue).join("\n"), spread: true };
  const reads = (typedInto.length ? typedInto : [elementOf(id)]).map((el) => enteredText(el));
  const gone = typedInto.some((el) => !el.isConnected);
  return {
    ...verdict,
    value: reads.map(({ value }) => value).join(""),
    partial: reads[0].partial,
    spread: reads.length > 1,
    gone,
  };
}

/**
 * @param {Element} el
 * @returns {Element[]} the blocks that an editor has made of the text for one, if it has made any
 */
function blocksFrom(el) {
  const hosts = surroundings.get(el)?.hosts;
  const blocks = hosts?.has(el) ? editingHosts().filter((host) => host === el || !hosts.has(host)) : [];
  return blocks.some((host) => host !== el) ? blocks : [];
}

/**
 * Offers text to an editor as a paste, which it takes without indenting or closing brackets. The clipboard is not used.
 * @param {number} id
 * @param {string} text
 * @returns {Promise<boolean>} whether the editor took it
 */
export async function paste(id, text) {
  await nextFrame(); // editors learn of the selection from an event
  const el = elementOf(id);
  checkFocus(el, describe(el), true);
  if (askEditor(el, "replace", text) !== null) return true;
  const before = enteredText(el).value;
  // Of one that shows no text it could not be told whether it has taken the paste, and it might get the text twice.
  if (!text || (isEditorInput(el) && !before)) return false;
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  // Without a list of links, empty here, an editor may ask for the real clipboard, and wait for the user to allow that.
  if (isEditorInput(el)) clipboardData.setData("text/uri-list", "#");
  const unhandled = el.dispatchEvent(
    new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true, composed: true }),
  );
  const changed = () => !el.isConnected || focusedElement() !== el || enteredText(el).value !== before;
  if (unhandled) await nextFrame();
  return !unhandled || changed();
}

/**
 * Whether the page shows text that a field has let go of: as a tag, a row of a list, or a console's echo.
 * @param {number} id
 * @param {string} text commas part it
 */
export function hasEchoed(id, text) {
  const el = elementsById.get(id)?.deref();
  const before = el && surroundings.get(el);
  if (!el || !before || matches(el, "[aria-invalid=true]")) return false;
  const [was, now] = [folded(before.text), folded(contentOf(before.around))];
  const skip = (/** @type {Element} */ inner) => inner === el || matches(inner, "[role=alert], [role=option]");
  const lines = textOf(before.around, { skip }).split("\n").map(folded);
  const parts = text.split(/[,;]/).map(folded).filter(Boolean);
  const kept = el.isConnected ? folded(fieldValue(el)) : "";
  if (!folded(text).endsWith(kept)) return false;
  if (parts.length > 1 && parts.at(-1) === kept) parts.pop();
  const shown = (/** @type {string} */ part) =>
    now.split(part).length > was.split(part).length && lines.some((line) => line.includes(part));
  return parts.length > 0 && parts.every(shown);
}

let submitBlock = new AbortController();

/** Keeps an Enter that only confirms a field's value from sending its form, until commitField. */
export function blockSubmit() {
  submitBlock.abort();
  submitBlock = new AbortController();
  const options = { capture: true, signal: AbortSignal.any([submitBlock.signal, AbortSignal.timeout(WATCH_LIMIT_MS)]) };
  const root = focusedElement()?.getRootNode() ?? document;
  root.addEventListener("submit", swallow, options);
  // The browser sends a form by a click on its first button.
  /** @param {any} event */
  const stopClick = (event) => event.isTrusted && !event.detail && event.target.form && swallow(event);
  root.addEventListener("click", stopClick, options);
}

/**
 * Tells the page that a field's value is final, by leaving the field as a person does.
 * @param {number} id
 * @param {"stay" | "return" | "leave"} focus stay only sends the change event; return comes back, for a key to follow
 * @returns {Promise<{value: string, gone?: boolean}>} what it shows while it does not have the focus
 */
export async function commitField(id, focus) {
  submitBlock.abort();
  const first = elementsById.get(id)?.deref();
  const el = /** @type {HTMLElement | null | undefined} */ (first && replacementOf(first));
  if (!el) return { value: "", gone: true };
  const [focused, timers] = [focusedElement() === el, pageTimers()];
  // A field that the page has opened and focused, as for a new name, may close and drop its text when it is left.
  const stays = focus === "stay" || (focus === "return" && !focusedHere.has(el) && !labelsOf(el).length);
  if (focused && stays) announceEarly(el);
  else if (focused) el.blur();
  await afterInput();
  if (timers !== pageTimers() || focus === "leave") await nextFrame();
  const now = /** @type {HTMLElement | null} */ (replacementOf(el));
  if (!now) return { value: "", gone: true };
  const { value } = enteredText(now);
  if (focused && focus === "return" && focusedElement() === document.body) {
    now.focus({ preventScroll: true });
    focusedHere.add(now);
  }
  return { value };
}

/**
 * Sends a field's change event now, in place of the one that the browser sends when the field is left.
 * @param {Element} el
 */
function announceEarly(el) {
  el.dispatchEvent(new Event("change", { bubbles: true }));
  const pending = new AbortController();
  const options = { capture: true, signal: pending.signal };
  /** @param {Event} event */
  const hear = (event) => {
    if (event.target !== el) return;
    if (event.type === "change" && event.isTrusted) event.stopImmediatePropagation();
    pending.abort();
  };
  for (const type of ["change", "input", "focusout"]) el.getRootNode().addEventListener(type, hear, options);
}

export const allowSubmit = () => submitBlock.abort();
