// Lists without keys, which give a row's elements to another item. Only what the rows say can tell of that.

import {
  attr,
  contentOf,
  ELEMENT,
  firstChildOf,
  focusedElement,
  holds,
  matches,
  nextSiblingOf,
  parentNodeOf,
  setOf,
  TEXT,
  tagOf,
  typeOf,
} from "./dom.js";
import { hasWord } from "./strings.js";
import { isClock } from "./ticks.js";

/**
 * @typedef {object} RowState
 * @property {string} content all of its text
 * @property {RowText[]} texts its first texts
 * @property {boolean} declared whether its markup says that it is a row, or it only looks like its neighbour
 * @property {number} turn changes each time that it is given to another item
 */

/** @typedef {{text: string, holder: Element, minor: boolean}} RowText minor: a count, an initial or a button's label */

/** @type {WeakMap<Element, RowState>} */
const rowStates = new WeakMap();
/** @type {WeakMap<Node, Element[]>} the rows of each list when it was last reviewed */
const listRows = new WeakMap();

const ROW_TAGS = setOf("tr li article");
const ROW_ROLES = setOf("row listitem article treeitem option");
const BOX_TAGS = setOf("div section label a button");
/** What holds a value, or nothing that shows, and so does not say which item a row is. */
const VALUE_TAGS = setOf("select textarea script style svg");
const MINOR_TEXT = /^\W*(\d{1,3}([\s:%]|\W*$)|[A-Z]{1,2}$)/;
const MAX_ROW_TEXTS = 5;
/** A box with more text than this is a part of the layout. */
const MAX_BOX_TEXT = 1000;

/**
 * @param {Element} el
 * @param {boolean} candidate whether el may be a row that has not been seen yet
 * @returns {string} a mark that changes when el is given to another item, and is empty until then
 */
export function reuseMark(el, candidate) {
  let state = rowStates.get(el);
  if (state ? state.content !== contentOf(el) : candidate && isListRow(el)) {
    reviewList(/** @type {Node} */ (parentNodeOf(el) ?? el));
    state = rowStates.get(el);
  }
  return state?.turn ? `r${state.turn} ` : "";
}

/** @param {Element} el */
const isDeclaredRow = (el) => ROW_TAGS.has(tagOf(el)) || ROW_ROLES.has(attr(el, "role") ?? "");

/** @param {Element} el */
function isListRow(el) {
  if (!isDeclaredRow(el)) {
    const tag = tagOf(el);
    if (!BOX_TAGS.has(tag) && !tag.includes("-")) return false;
    if (!isTwin(el, el.nextElementSibling) && !isTwin(el, el.previousElementSibling)) return false;
    if (/^\D+$/.test(attr(el, "id") ?? "") || contentOf(el).length > MAX_BOX_TEXT) return false;
  }
  return !(/** @type {HTMLElement} */ (el).isContentEditable);
}

/** @param {Element} el */
function firstClass(el) {
  const classes = attr(el, "class") ?? "";
  const end = classes.indexOf(" ");
  return end < 0 ? classes : classes.slice(0, end);
}

/**
 * @param {Element} el
 * @param {Element | null} other
 */
function isTwin(el, other) {
  if (other === null || tagOf(other) !== tagOf(el)) return false;
  const first = firstClass(el);
  return firstClass(other) === first && (first !== "" || other.childElementCount === el.childElementCount);
}

/**
 * @param {Node} parent
 * @param {boolean} inButton
 * @param {RowText[]} texts
 */
function firstTexts(parent, inButton = false, texts = []) {
  for (let node = firstChildOf(parent); node && texts.length < MAX_ROW_TEXTS; node = nextSiblingOf(node)) {
    const type = typeOf(node);
    if (type === TEXT) {
      const text = /** @type {Text} */ (node).data.trim();
      const holder = /** @type {Element} */ (parent);
      if (text && hasWord(text)) texts.push({ text, holder, minor: inButton || MINOR_TEXT.test(text) });
    } else if (type === ELEMENT) {
      const el = /** @type {Element} */ (node);
      const [tag, role] = [tagOf(el), attr(el, "role")];
      if (VALUE_TAGS.has(tag) || role === "combobox" || attr(el, "contenteditable") !== null) continue;
      firstTexts(el, inButton || tag === "button" || role === "button", texts);
    }
  }
  return texts;
}

/**
 * Reads a list's rows again, and gives a new turn to those that now stand for other items.
 * @param {Node} list
 */
function reviewList(list) {
  const before = (listRows.get(list) ?? []).flatMap((el) => rowStates.get(el) ?? []);
  /** @type {Element[]} */
  const members = [];
  /** @type {{el: Element, old: RowState, now: RowState}[]} */
  const changed = [];
  for (let node = firstChildOf(list); node; node = nextSiblingOf(node)) {
    const el = /** @type {Element} */ (node);
    const old = rowStates.get(el);
    if (typeOf(node) !== ELEMENT || !(old || isListRow(el))) continue;
    members.push(el);
    const content = contentOf(el);
    if (old?.content === content) continue;
    const now = { content, texts: firstTexts(el), declared: isDeclaredRow(el), turn: old?.turn ?? 0 };
    rowStates.set(el, now);
    if (old) changed.push({ el, old, now });
  }
  listRows.set(list, members);
  if (!changed.length) return;

  const current = new Set(members.map((el) => rowStates.get(el)));
  const displaced = new Set(before.filter((state) => !current.has(state)).map((state) => state.content));
  const earlier = new Set(before);
  const added = new Set([...current].map((state) => (state && !earlier.has(state) ? state.content : "")));
  const shifted = changed.some(
    ({ old, now }) => (now.content && displaced.has(now.content)) || (old.content && added.has(old.content)),
  );
  const counts = countTexts(before);
  const renamed = changed.filter(({ old, now }) => hasLostName(old, now, counts));
  // Once the list as a whole has moved on, no row that has changed can be trusted.
  const movedOn =
    shifted ||
    renamed.length > 1 ||
    renamed.some(({ old }) => members.length < before.length || (old.declared && changed.length > 1));
  for (const { el, old, now } of movedOn ? changed : renamed) {
    const name = old.declared && rowName(old, counts);
    if (movedOn || (name && !isBeingEdited(el) && !isRecounted(name, now, before))) now.turn++;
  }
}

/** @param {string} text */
const withoutCounts = (text) => text.replace(/\s*\(\d+\)|\s+\d+$/, "");

/**
 * Whether a name has only changed its count, as "Inbox (3)" does. Among "Order 3" and "Order 4" the number is the name.
 * @param {RowText} name
 * @param {RowState} now
 * @param {RowState[]} before
 */
function isRecounted(name, now, before) {
  const words = withoutCounts(name.text);
  const says = (/** @type {RowState} */ row) => row.texts.some(({ text }) => withoutCounts(text) === words);
  return says(now) && before.length > 1 && before.filter(says).length === 1;
}

/**
 * @param {RowState[]} states
 * @returns {Map<string, number>} how many rows have each text
 */
function countTexts(states) {
  const counts = new Map();
  for (const { texts } of states) {
    for (const text of new Set(texts.map((part) => part.text))) counts.set(text, (counts.get(text) ?? 0) + 1);
  }
  return counts;
}

/**
 * @param {RowState} state
 * @param {Map<string, number>} counts
 * @returns {RowText | undefined} the first text that tells the row from the others
 */
const rowName = ({ texts }, counts) => texts.find(({ text, minor }) => !minor && (counts.get(text) ?? 1) === 1);

/**
 * Whether a row no longer shows its name or, if it has none, one of its first texts. A clock's ticking is no loss.
 * @param {RowState} old
 * @param {RowState} now
 * @param {Map<string, number>} counts
 */
function hasLostName(old, now, counts) {
  const name = rowName(old, counts);
  /** @param {string} text */
  const words = (text) => text.replace(/\d+/g, "");
  return (name ? [name] : old.texts).some(
    ({ text, holder }) =>
      !now.texts.some((part) => part.text === text || (words(part.text) === words(text) && isClock(holder))),
  );
}

/**
 * A row may repeat what is being typed into it.
 * @param {Element} row
 */
function isBeingEdited(row) {
  const focused = focusedElement();
  const typable = "textarea, input:not([type=checkbox], [type=radio], [type=button], [type=submit])";
  return focused !== null && matches(focused, typable) && holds(row, focused);
}
