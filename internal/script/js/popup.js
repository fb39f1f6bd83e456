// The list that a control has opened, known by having appeared, and its rows. Roles only make that surer.

import {
  attr,
  boxOf,
  closest,
  contentOf,
  holds,
  isFixedOutside,
  isInline,
  isShown,
  isVisible,
  lineage,
  matches,
  parentOf,
  rangeOf,
  referenced,
  tagOf,
} from "./dom.js";
import { nameOf } from "./names.js";
import { select } from "./query.js";
import { isControl, OPENS_POPUP, roleOf } from "./roles.js";
import { hasWord, squeeze } from "./strings.js";
import { textOf } from "./text.js";
import { faceOf, isClippedAway, isSeen } from "./widget.js";

const ROW = "[role=option], [role^=menuitem], [role=treeitem], [role=radio], [role=checkbox]";
const LIST = "[role=listbox], [role=menu], [role=tree], [role=radiogroup]";
/** A list that does not float is this near to its control, in pixels. */
const NEAR = 48;

/**
 * @typedef {object} Row
 * @property {Element} el
 * @property {Text[]} texts
 * @property {string} label
 */

/**
 * @typedef {object} Scene what was to be seen before a control was pressed, and which lists have shown since
 * @property {Element} control
 * @property {Element} face see faceOf
 * @property {number} height the face's, before a list inside it could stretch it
 * @property {Set<Text>} standing
 * @property {Set<Element>} anchored the ancestors of the standing texts and of the control
 * @property {Set<Element>} lists
 * @property {string} address
 * @property {boolean} picked whether an option has been pressed, after which new text in the face is a choice
 */

/** @param {Text} node */
export const elementAround = (node) => /** @type {Element} */ (parentOf(node));

/**
 * @param {Element | null} root
 * @param {(node: Text) => boolean} [known] those that need no look
 * @returns {Text[]} the texts that a person can make out, if need be by scrolling
 */
export function seenTexts(root, known) {
  /** @type {Text[]} */
  const texts = [];
  /** @type {Map<Element, boolean>} */
  const answers = new Map();
  /** @type {(el: Element | null) => boolean} */
  const isConcealed = (el) => {
    if (!el) return false;
    if (!answers.has(el)) answers.set(el, isConcealed(parentOf(el)) || isClippedAway(el) || isFixedOutside(el));
    return Boolean(answers.get(el));
  };
  textOf(root, {
    onText(node) {
      const holder = known?.(node) ? null : elementAround(node);
      if (holder && isSeen(holder) && !isConcealed(holder)) texts.push(node);
    },
  });
  return texts;
}

/**
 * @param {Element} control
 * @returns {Scene}
 */
export function newScene(control) {
  const face = faceOf(control);
  const standing = new Set(seenTexts(document.documentElement));
  const anchored = new Set(lineage(control));
  for (const node of standing) {
    for (let el = parentOf(node); el && !anchored.has(el); el = parentOf(el)) anchored.add(el);
  }
  return {
    control,
    face,
    height: boxOf(face).height,
    standing,
    anchored,
    lists: new Set(),
    address: location.href,
    picked: false,
  };
}

/**
 * Whether el shows its options all the time, and has nothing to open.
 * @param {Element} el
 */
export const isStandingList = (el) => matches(el, `:is(${LIST}):not([aria-haspopup], [aria-expanded])`);

/**
 * @param {Scene} scene
 * @returns {Element[]} the lists that the control names as its own
 */
function declaredLists({ control, face }) {
  if (isStandingList(control)) return [control];
  const owners = select("[aria-controls], [aria-owns]", face).found.concat(control);
  const lists = owners.flatMap((owner) => [...referenced(owner, "aria-controls"), ...referenced(owner, "aria-owns")]);
  return lists.flatMap((list) => {
    if (holds(list, control) || !list.checkVisibility({ visibilityProperty: true })) return [];
    if (isVisible(list))
      return closest(list, (el) => el === face) || matches(list, LIST) || floats(list, control) ? list : [];
    // A list that is only for screen readers lies beside the rows that are drawn.
    const drawn = closest(list, (el) => holds(el, control) || boxOf(el).height > 0);
    return drawn && !holds(drawn, control) && floats(drawn, control) ? drawn : [];
  });
}

/**
 * @param {Element} el
 * @param {Element} control
 * @returns {Element | null} the box that lifts el out of the flow that the control is in
 */
export function floats(el, control) {
  const shared = new Set(lineage(control));
  const own = [...lineage(el)].filter((outer) => !shared.has(outer));
  return own.findLast((outer) => /absolute|fixed/.test(getComputedStyle(outer).position)) ?? null;
}

/**
 * Whether a text that has appeared belongs to a list, and is not the widget's own or some other news on the page.
 * @param {Scene} scene
 * @param {Element} holder
 */
function belongsToList({ control, face, height, picked }, holder) {
  const [box, own] = [boxOf(closest(holder, (el) => boxOf(el).height) ?? holder), boxOf(face)];
  const lifted = floats(holder, control);
  if (closest(holder, (el) => matches(el, "[role=tooltip], [role=alert]"))) return false;
  if (holds(face, holder)) {
    const middle = box.top + box.height / 2 - own.top;
    const inFace = middle > -16 && middle < (lifted || picked ? own.height : height);
    return !inFace || (!picked && lifted !== null && closest(holder, (el) => matches(el, ROW)) !== null);
  }
  if (lifted || (!picked && closest(holder, (el) => matches(el, ROW)))) return true;
  const whole = boxOf(closest(holder, (el) => holds(parentOf(el) ?? el, control)) ?? holder);
  return !picked && whole.top >= own.top + height / 2 && whole.top < own.bottom + NEAR;
}

/**
 * @param {Scene} scene
 * @returns {Row[]} the rows that the control's list shows now
 */
export function listedRows(scene) {
  const { lists, standing, anchored } = scene;
  for (const list of declaredLists(scene)) lists.add(list);
  const texts = new Set(
    [...lists].filter((list) => list.isConnected && isShown(list)).flatMap((list) => seenTexts(list)),
  );
  for (const node of seenTexts(document.documentElement, (one) => standing.has(one) || texts.has(one))) {
    const holder = elementAround(node);
    if (anchored.has(holder)) continue;
    if (!closest(holder, (el) => lists.has(el))) {
      if (!belongsToList(scene, holder)) continue;
      lists.add(closest(holder, (el) => anchored.has(parentOf(el) ?? el)) ?? holder);
    }
    texts.add(node);
  }
  const groups = Map.groupBy(texts, (node) => rowAround(scene, elementAround(node)));
  const rows = [...groups].map(([el, own]) => ({ el, texts: own, label: partsOf(own, false).join(" ") }));
  rows.push(...wordlessRows(scene, rows));
  // Where options say that they are, all else is a heading or a hint.
  const declared = rows.filter(({ el }) => matches(el, ROW));
  return (declared.length ? declared : rows).filter(({ label }) => label);
}

/**
 * @param {Scene} scene
 * @param {Row[]} worded
 * @returns {Row[]} the options that hold no text, such as colours, icons, and words that a style sheet draws
 */
function wordlessRows({ lists }, worded) {
  const options = [...lists].flatMap(
    (list) => select(worded.length ? ROW : `${ROW}, [role=button], button`, list).found,
  );
  return [...new Set(options)]
    .filter(
      (el) => !hasWord(contentOf(el)) && isSeen(el) && !worded.some((row) => holds(row.el, el) || holds(el, row.el)),
    )
    .filter((el) => !worded.length || !matches(el, TICK_BOX))
    .map((el) => ({ el, texts: [], label: squeeze(nameOf(el, roleOf(el))) }));
}

/** @param {Row} row */
export const labelBox = ({ el, texts }) => (texts.length ? rangeOf(texts[0]).getBoundingClientRect() : boxOf(el));

/**
 * @param {Scene} scene
 * @param {Element} holder
 * @returns {Element} the row that a text is in: by its role, or else all that stands on its line
 */
function rowAround({ lists }, holder) {
  const line = boxOf(holder).height ? holder : (closest(holder, (el) => boxOf(el).height) ?? holder);
  let row = line;
  let grows = true;
  for (const el of lineage(holder)) {
    if (matches(el, ROW)) return el;
    if (matches(el, LIST) || lists.has(el)) break;
    // Padding may make a row far taller than its text.
    if (matches(el, "li, a, button, label") && contentOf(el).trim() === contentOf(row).trim()) row = el;
    if (!grows || !holds(el, line)) continue;
    const [box, own] = [boxOf(el), boxOf(line)];
    grows = el === line || (box.height < 1.9 * own.height + 12 && !hasTwin(row));
    if (grows) row = el;
    grows &&= !matches(el, "li, a, button, label, tr");
  }
  return row;
}

/**
 * Whether el is one of several of a kind, as rows and tiles are.
 * @param {Element} el
 */
const hasTwin = (el) =>
  !isInline(getComputedStyle(el).display) &&
  [el.previousElementSibling, el.nextElementSibling].some(
    (other) =>
      other && tagOf(other) === tagOf(el) && other.classList[0] === el.classList[0] && hasWord(contentOf(other)),
  );

/**
 * @param {Text[]} texts
 * @param {boolean} byStyle whether a change of colour or size parts them too, which it does not where matches are marked
 * @returns {string[]} the pieces that a person reads apart, such as a country and its code
 */
export function partsOf(texts, byStyle) {
  /** @type {string[]} */
  const parts = [];
  /** @type {{rect?: DOMRect, style: string}} */
  let last = { style: "" };
  for (const node of texts) {
    if (texts.length === 1) return [squeeze(node.data)];
    const rects = [...rangeOf(node).getClientRects()];
    const { color, fontSize, fontFamily, opacity } = getComputedStyle(elementAround(node));
    if (/^[^,]*(icon|symbol)/i.test(fontFamily)) continue; // a ligature's word is drawn as a picture
    const [a, b, style] = [last.rect, rects[0], color + fontSize + opacity];
    const gap =
      a && b && b.top < a.bottom - 2 && a.top < b.bottom - 2 ? Math.max(b.left - a.right, a.left - b.right) : 99;
    const spaced = gap > 1 && gap < 0.35 * Number.parseFloat(fontSize);
    if ((gap > 1 && !spaced) || (byStyle && style !== last.style)) parts.push(node.data);
    else parts[parts.length - 1] += (spaced ? " " : "") + node.data;
    last = { rect: rects.at(-1), style };
  }
  return parts.map(squeeze).filter(Boolean);
}

/**
 * @param {Row[]} rows
 * @param {Scene} scene
 * @returns {Element | null} the box that scrolls them, also one that hides its overflow and draws its own bar
 */
export function listPane(rows, { control }) {
  const stop = isStandingList(control) ? parentOf(control) : control;
  const pane = closest(rows.at(-1)?.el ?? null, (el) => {
    return (
      holds(el, stop) || (el.scrollHeight > el.clientHeight + 8 && !/visible|clip/.test(getComputedStyle(el).overflowY))
    );
  });
  return pane && !holds(pane, stop) ? pane : null;
}

/**
 * @param {Row} row
 * @param {string} selector
 * @returns {Element[]} the matches in a row, but not in the rows below it in a tree
 */
export const inRow = ({ el }, selector) =>
  select(selector, el).found.filter(
    (part) =>
      part === el ||
      !closest(
        part,
        (outer) => outer !== el && holds(el, outer) && matches(outer, "[role=treeitem], [role=group], [role=menu]"),
      ),
  );

/**
 * @param {Row} row
 * @returns {string} "true" or "false" if a row has rows below it, by whether they show; otherwise ""
 */
export function branchState(row) {
  const [owner] = inRow(row, `[aria-expanded], ${OPENS_POPUP}`);
  return owner ? (attr(owner, "aria-expanded") ?? "false") : "";
}

/**
 * @param {Row} row
 * @returns {Element | undefined} the arrow before a row's text that opens its branch
 */
export function twistyOf(row) {
  const start = labelBox(row);
  const leftToRight = getComputedStyle(row.el).direction === "ltr";
  const outside = branchState(row) ? (row.el.previousElementSibling ?? []) : [];
  // The arrow comes first on its line, before any picture of the row's own.
  return [outside, inRow(row, "*")].flat().find((el) => {
    const box = boxOf(el);
    const before = leftToRight ? box.right <= start.left + 1 : box.left >= start.right - 1;
    if (!before || box.width > 48 || !isSeen(el) || select(TICK_BOX, el).found.length) return false;
    return matches(el, "button, svg, i, [role=button], [aria-expanded]") || isControl(el);
  });
}

export const TICK_BOX = "[type=checkbox], [type=radio], [role=checkbox], [role=radio]";
