// What becomes of an item once its content is known: no wrapper lines, and no text twice.

import { closeRow, joinGrid } from "./cells.js";
import { isCaption, isIdleStrip, isPlaceholder, suggestionsOf, swatchStates } from "./cues.js";
import { attr, boxOf, holds, matches, rectsOf, setOf, tagOf } from "./dom.js";
import { guessName } from "./guess.js";
import { stampOf } from "./refs.js";
import { CELL_ROLES, CHECKED_ROLES, FIELD_ROLES, LANDMARK_ROLES, NAMED_ROLES } from "./roles.js";
import { isDisabled, MAX_VALUE } from "./states.js";
import { cut, folded, hasWord, quote, squeeze } from "./strings.js";
import { JOINED, newItem, TICKING } from "./walk.js";
import { drawnPartOf } from "./widget.js";

/** @import { Item } from "./walk.js" */

export const MAX_NAME = 200;
/** Roles that stay without any content. */
const LEAF_ROLES = setOf("img frame canvas video audio progressbar meter");
/** Roles that keep their line inside a control. */
const LINE_ROLES = setOf("frame row canvas video audio");
/** Roles that take a lone text as their name. */
const TEXT_ROLES = setOf("listitem heading status alert tooltip cell gridcell columnheader rowheader");

/** @param {Item} item */
export const isText = (item) => item.role === "text";

/**
 * @param {Item} item
 * @returns {boolean}
 */
const isPlain = (item) => !item.control && !LINE_ROLES.has(item.role) && item.kids.every(isPlain);

/**
 * @param {Item[]} items
 * @returns {Item[]} items and all below them, in order
 */
export function flatten(items, all = /** @type {Item[]} */ ([])) {
  for (const item of items) {
    all.push(item);
    flatten(item.kids, all);
  }
  return all;
}

/** @param {Item[]} items */
const wordsOf = (items) =>
  squeeze(
    flatten(items)
      .filter(({ role, name }, i, all) => role !== "img" || all[i + 1]?.name !== name)
      .map((item) => item.name)
      .join(" "),
  );

/**
 * Adds item to out, or its content if item would only wrap that.
 * @param {Item} item
 * @param {Item[]} out
 * @param {string} sign see signOfLife
 * @param {boolean} scrolls
 * @param {boolean} keep
 */
export function closeItem(item, out, sign, scrolls, keep) {
  if (item.control) closeControl(item, sign);
  else if (sign && sign !== "draggable" && !item.role && wrapsItsNamesake(item)) item.name = "";
  else if (sign && !item.role && !item.name && wrapsOneField(item))
    item.kids = item.kids.filter((kid) => !isDrawnOnly(kid));
  else if (sign === "listening" && !item.role && isPlainList(item)) item.kids = item.kids.map(asClickable);
  else if (sign === "draggable" && !item.role && !item.name && wrapsOneOption(item)) markDraggable(item.kids[0]);
  else if (sign && isLively(item, sign)) closeLively(item, sign);
  else if (item.role === "row") closeRow(item);
  else closeStructure(item);
  if (item.role === "grid" || item.role === "treegrid") joinGrid(item);
  if (scrolls) item.states += " scrolls";
  if (keep || scrolls || !isWrapper(item)) {
    item.role ||= "group";
    out.push(item);
    return;
  }
  if (item.kids.length) item.kids[0].flags |= item.flags & JOINED;
  for (const kid of item.kids) out.push(kid);
}

/**
 * Whether an item is a wordless part of a widget, such as a switch's track.
 * @param {Item} item
 */
const isDrawnOnly = ({ role, name, guess, kids }) =>
  role === "clickable" && !name && !kids.length && !/clear|close|remove|delete/.test(guess);

/**
 * Whether an element that listens is only the frame of a select or a toggle, whose own line then stands for it.
 * @param {Item} item
 */
function wrapsOneField({ el, kids }) {
  const [field, another] = kids.filter((kid) => kid.control && !isDrawnOnly(kid));
  if (!field || another || kids.length > 4) return false;
  const drawn = field.role === "combobox" || CHECKED_ROLES.has(field.role) ? drawnPartOf(field.el) : null;
  if (!drawn || !sameBox(el, drawn) || boxOf(el).width > boxOf(drawn).width + 100) return false;
  return kids.every((kid) => kid === field || holds(drawn, kid.el));
}

/**
 * Whether an element passes its name on to the one control in it, as a component does to its inner button.
 * @param {Item} item
 */
const wrapsItsNamesake = ({ el, name, kids }) =>
  name !== "" && kids.length === 1 && kids[0].control && kids[0].name === name && sameBox(el, kids[0].el);

/**
 * Whether an element is only the frame of a button or an option, which can then be dragged itself.
 * @param {Item} item
 */
const wrapsOneOption = ({ el, kids }) =>
  kids.length === 1 && /^(button|option|tab)$/.test(kids[0].role) && kids[0].name !== "" && sameBox(el, kids[0].el);

/** @param {Item} item */
function markDraggable(item) {
  if (!item.states.includes(" draggable")) item.states += " draggable";
  item.kids = item.kids.filter((kid) => kid.role !== "draggable" || kid.name || kid.kids.length);
}

/**
 * Whether a box holds only entries of one kind, each a line of text. It then listens on their behalf.
 * @param {Item} item
 */
function isPlainList({ el, name, kids }) {
  if (name || kids.length < 3 || kids.length !== el.childElementCount) return false;
  /** @param {Item} kid */
  const kind = (kid) => `${tagOf(kid.el)} ${attr(kid.el, "class")?.split(" ")[0]}`;
  if (tagOf(kids[0].el) === "p" || matches(el, ":read-write")) return false;
  return kids.every(
    (kid, i) =>
      isText(kid) && !kid.states && kid.name.length <= 80 && kid.el === el.children[i] && kind(kid) === kind(kids[0]),
  );
}

/** @type {(text: Item) => Item} */
const asClickable = (text) => ({ ...text, role: "clickable", control: true, stamp: stampOf(text.el) });

/** @param {Item} item */
function isWrapper({ role, name, states, control, kids }) {
  if (control) return false;
  if (!role) return true;
  if (name || role === "row") return !name && !kids.length && !states;
  if (!kids.length) return role === "img" || (!LEAF_ROLES.has(role) && !CELL_ROLES.has(role));
  return NAMED_ROLES.has(role) ? !states : role === "listitem" && kids.length === 1 && !states;
}

/**
 * @param {Item} item
 * @param {string} sign
 */
function closeControl(item, sign) {
  const { el, role } = item;
  let { kids } = item;
  if (sign === "draggable" && !FIELD_ROLES.has(role)) item.states += " draggable";
  if (role !== "link" && el instanceof HTMLSelectElement) {
    const options = [...el.options].filter((option) => !option.hidden);
    const labels = options.map((option) => quote(squeeze(option.label)) + (isDisabled(option) ? "(disabled)" : ""));
    for (let i = 0; i < labels.length; i += 40) {
      kids.push({ ...newItem(el, "options", "", "", 0), states: ` ${labels.slice(i, i + 40).join(" ")}` });
    }
  } else if (FIELD_ROLES.has(role)) {
    if (role === "combobox" && !item.name) takeCaption(item);
    if (kids.length === 1 && isText(kids[0]) && kids[0].name.length <= MAX_VALUE && !item.states.includes(" value=")) {
      item.states = ` ${isPlaceholder(kids[0].el, el) ? "placeholder" : "value"}=${quote(kids[0].name)}${item.states}`;
      item.kids = [];
    }
    const suggestions = role === "combobox" ? suggestionsOf(el) : "";
    if (suggestions) item.kids.push({ ...newItem(el, "options", "", "", 0), states: suggestions });
  } else if (takeTick(item).length) {
    if (CHECKED_ROLES.has(role)) kids = item.kids = kids.filter((kid) => kid.role !== role && !isDrawnOnly(kid));
    else if (role === "button" && item.name && kids.length === 1 && isDrawnOnly(kids[0])) kids = item.kids = []; // its icon
    if (!item.name && kids.every(isPlain)) item.name = wordsOf(kids);
    for (const kid of kids) item.flags |= kid.flags & TICKING;
    const echoed = kids.length === 1 && kids[0].name === item.name && !kids[0].control && !kids[0].kids.length;
    // A long name that is made of several parts reads better as those parts.
    if (item.name.length <= MAX_NAME || (kids.length === 1 && item.name.length <= 2000))
      item.kids = echoed ? [] : beyondName(kids, folded(item.name));
  }
  item.name = cut(item.name, item.kids.length ? MAX_NAME : 2000);
  addGuess(item);
}

/**
 * Names a dropdown by the text on it, if that is no choice.
 * @param {Item} item
 */
function takeCaption(item) {
  const [text, list] = item.kids;
  if (!text || !isText(text) || (list && list.role !== "listbox") || isPlaceholder(text.el, item.el)) return;
  if (!isCaption(text.name, item.el)) return;
  item.name = text.name;
  item.kids.shift();
}

/**
 * Turns a tick that is drawn in a control into its state.
 * @param {Item} item
 * @returns {Item[]} the rest of its content
 */
function takeTick(item) {
  const { kids, role } = item;
  const at = item.name.includes("✓") ? -1 : kids.findIndex((kid) => isText(kid) && /^✓( |$)| ✓$/.test(kid.name));
  if (at < 0) return kids;
  kids[at].name = kids[at].name.replace(/^✓ ?| ✓$/, "");
  if (!kids[at].name) kids.splice(at, 1);
  // Alone it is the control's icon, and a checkbox has a state of its own.
  if ((kids.length || role !== "button") && !CHECKED_ROLES.has(role)) item.states += " ticked";
  return kids;
}

/**
 * @param {Item[]} kids
 * @param {string} name folded
 * @returns {Item[]} those of a control's contents that its name does not already give
 */
function beyondName(kids, name) {
  return kids.flatMap((kid) => {
    const given = name.includes(folded(kid.name));
    if (kid.role === "clickable" && folded(kid.name) === name) return kid.kids;
    if (kid.control || !given || kid.role === "menu" || LINE_ROLES.has(kid.role)) return [kid];
    return beyondName(kid.kids, name);
  });
}

/** @param {Item} item */
export function addGuess(item) {
  if (hasWord(item.name)) return;
  if (!item.name && !item.kids.length && !FIELD_ROLES.has(item.role)) item.states += swatchStates(item.el);
  if (!item.kids.length || item.role === "combobox") item.guess = guessName(item.el, item.role);
}

/**
 * Whether a sign of life is the element's own, and not that of a container which listens on behalf of its content.
 * @param {Item} item
 * @param {string} sign
 */
function isLively({ el, role, name, kids }, sign) {
  if (LANDMARK_ROLES.has(role) || role === "frame") return false;
  if (sign === "draggable" || sign === "dropzone") return true;
  if (kids.length === 1 && kids[0].control && !name && (sign !== "clickable" || sameBox(el, kids[0].el) || role)) {
    return false;
  }
  if (sign === "clickable") return true;
  if (!kids.length && !name && !rectsOf(el).length) return false; // such as the ends of a focus trap
  if (!kids.length && !name && !role && isIdleStrip(el)) return false;
  if (kids.length > 12 || (sign === "hoverable" && role)) return false;
  const inside = flatten(kids);
  const controls = inside.filter((kid) => kid.control).length;
  if (sign === "hoverable") return !controls && inside.length <= 2 && kids.every(isPlain);
  if (role === "row" || role === "listitem" || role === "article") return true;
  if (role && !NAMED_ROLES.has(role) && !TEXT_ROLES.has(role) && !LEAF_ROLES.has(role)) return false;
  const isRoot = /^_*(root|app|next|nuxt|main)$/.test(attr(el, "id") ?? "");
  return !isRoot && controls < 3 && inside.length <= 12 && !inside.some((kid) => LANDMARK_ROLES.has(kid.role));
}

/**
 * @param {Element} outer
 * @param {Element} inner
 */
function sameBox(outer, inner) {
  const a = boxOf(outer);
  const b = boxOf(inner);
  return a.height < 2 * b.height + 8 || a.width * a.height < 2 * b.width * b.height;
}

/**
 * A list that listens on behalf of its rows leaves each its own line, and so its own ref.
 * @param {Item} item
 * @param {string} sign
 */
const listensForRows = ({ kids }, sign) =>
  sign !== "draggable" && kids.filter(({ role }) => role === "listitem" || role === "row").length > 1;

/**
 * @param {Item} item
 * @param {string} sign
 */
function closeLively(item, sign) {
  const word = sign === "listening" ? "clickable" : sign;
  item.control = true;
  if (item.role === "row") closeRow(item);
  else if (item.kids.every(isPlain) && item.kids.length <= 3 && !item.name && !listensForRows(item, sign)) {
    const name = wordsOf(item.kids);
    if (name.length <= MAX_NAME) {
      for (const kid of item.kids) item.flags |= kid.flags & TICKING;
      item.name = name;
      item.kids = [];
    }
  } else closeStructure(item);
  if (!item.role || (!item.name && NAMED_ROLES.has(item.role))) item.role = word;
  else if (word === "clickable" && matches(item.el, "[contenteditable]:read-write")) item.states += " editable";
  else if (item.role !== "gridcell" || word !== "clickable") item.states += ` ${word}`;
  if (item.role !== "row" && !CELL_ROLES.has(item.role)) addGuess(item);
}

/** @param {Item} item */
function closeStructure(item) {
  const { role, name } = item;
  if (role === "img" && item.kids.every(isPlain) && tagOf(item.el) !== "svg" && name) item.kids = [];
  if (!item.kids.length) return;
  const kids = withoutEchoes(item.kids, name);
  item.kids = kids;
  if (name || !TEXT_ROLES.has(role)) return;
  const texts = kids.filter((kid) => isText(kid) && !kid.states);
  const spoken = role === "heading" && !texts.length && kids.every(isText);
  if (spoken) item.states += " unseen";
  if (spoken || (role === "heading" && texts.length === kids.length)) {
    item.name = wordsOf(kids);
    item.flags |= kids[0].flags & TICKING;
    item.kids = [];
  } else if (texts.length === 1 && texts[0].name.length <= 2000 && (kids.length === 1 || role === "listitem")) {
    // Text in the midst of a sentence stays where it is.
    if (texts[0] !== kids[0] && texts[0].flags & JOINED && kids[0].role === "link") return;
    item.name = texts[0].name;
    item.flags |= texts[0].flags & TICKING;
    item.kids = kids.filter((kid) => kid !== texts[0]);
  }
}

/**
 * Drops text that only repeats the name beside or above it, or separates two links, and the drawn box of a toggle.
 * @param {Item[]} items
 * @param {string} name the parent's
 */
export function withoutEchoes(items, name) {
  return items.filter((item, i) => {
    if (i && isDrawnOnly(item) && isBoxOf(item, items[i - 1])) return false;
    if (!isText(item) && !(item.role === "clickable" && tagOf(item.el) === "label" && !item.kids.length)) return true;
    if (item.name === name) return false;
    const before = items[i - 1];
    const after = items[i + 1];
    if (item.name.length <= 3 && (before?.control || after?.control) && /^[\s,.;:|·•/()[\]]+$/.test(item.name))
      return false;
    return !((before?.control && labels(item, before)) || (after?.control && labels(item, after)));
  });
}

/**
 * Whether an item is drawn in the very place of the checkbox or radio button before it.
 * @param {Item} item
 * @param {Item} toggle
 */
function isBoxOf({ el }, toggle) {
  if (!CHECKED_ROLES.has(toggle.role) || toggle.el.nextElementSibling !== el) return false;
  const [a, b] = [boxOf(el), boxOf(toggle.el)];
  return [a.x - b.x, a.y - b.y, a.width - b.width, a.height - b.height].every((gap) => Math.abs(gap) <= 4);
}

/**
 * @param {Item} text
 * @param {Item} control
 */
const labels = (text, control) =>
  text.name === control.name && (FIELD_ROLES.has(control.role) || CHECKED_ROLES.has(control.role));
