// Finding an option in the list that a widget has opened, and the part of it to press.

import { hitAt, surfacesOf } from "./aim.js";
import { choice, expandedState, hasLostList, sceneNow, TEXT_INPUT } from "./choice.js";
import { partsAround, shownParts } from "./chosen.js";
import { attr, boxOf, closest, focusedElement, holds, isShown, matches, parentOf } from "./dom.js";
import { someLabels } from "./options.js";
import {
  branchState,
  elementAround,
  floats,
  inRow,
  isStandingList,
  labelBox,
  listedRows,
  listPane,
  partsOf,
  TICK_BOX,
  twistyOf,
} from "./popup.js";
import { select } from "./query.js";
import { elementOf, idOf } from "./refs.js";
import { isControl } from "./roles.js";
import { checkedOf, isDisabled } from "./states.js";
import { drawn, isLoading } from "./step.js";
import { bare, folded, hasWord, squeeze } from "./strings.js";
import { frameWhen } from "./timers.js";
import { needsWheel } from "./wheel.js";
import { isSeen } from "./widget.js";

/** @import { Marks } from "./choice.js" */
/** @import { Row } from "./popup.js" */

/** How long one call may go on scrolling. */
const SCAN_MS = 500;

/** @returns {Element | undefined} the box in which a person would type to narrow the list */
function searchBox() {
  const { control, face, lists } = sceneNow();
  const focused = focusedElement();
  // An input that wants no keyboard only holds the focus, and keys there choose at once.
  const boxes = [...lists, face]
    .flatMap((root) => select(`${TEXT_INPUT}:not([inputmode=none])`, root).found)
    .filter(isShown);
  const inPopup =
    focused && matches(focused, TEXT_INPUT) && !choice.scene.anchored.has(focused) && floats(focused, control);
  return inPopup
    ? focused
    : (boxes.find((box) => box === focused) ?? boxes.find((box) => attr(box, "aria-hidden") !== "true"));
}

/**
 * @param {Row[]} rows
 * @param {string} wanted
 * @returns {Row | undefined} by its whole label, best in its own letter case, or else by its value
 */
function exactRow(rows, wanted) {
  const label =
    (choice.native && [...choice.native.options].find((option) => option.value === wanted)?.label) || wanted;
  /** @type {((row: Row) => boolean)[]} */
  const tests = [
    (row) => row.label === squeeze(label),
    (row) => folded(row.label) === folded(label),
    (row) => bare(row.label) === (bare(label) || null),
    ({ el }) => folded(attr(el, "aria-label") ?? attr(el, "title") ?? "") === (folded(label) || null),
    ({ el }) => (attr(el, "data-value") ?? attr(el, "value")) === wanted,
  ];
  for (const test of tests) {
    const found = rows.filter(test);
    // A heading may say the same as an option.
    if (found.length) return found.find(({ el }) => isControl(el)) ?? found.at(matches(found[0].el, "[role]") ? 0 : -1);
  }
  return undefined;
}

/**
 * @param {string} wanted
 * @returns {string | undefined} the one label read that is this with a code, a count or a description beside it
 */
function labelWithPart(wanted) {
  /** @param {string} part */
  const fits = (part) => bare(part.replace(/\s*\([^()]*\)$|^\p{RI}+/gu, "")) === (bare(wanted) || null);
  const labels = [...choice.read].filter(([, parts]) => parts.some(fits));
  const leading = labels.filter(([, parts]) => fits(parts.find(hasWord) ?? ""));
  return [leading, labels].find((some) => some.length === 1)?.[0][0];
}

/** @param {Row} row */
const rowIndent = (row) => {
  const { left, right } = labelBox(row);
  return getComputedStyle(row.el).direction === "ltr" ? left : -right;
};

/** @returns {Row[]} the list's rows or, on a path, those below the last step */
export function currentRows() {
  const rows = listedRows(sceneNow());
  const { branch } = choice;
  const at = branch ? rows.findIndex(({ el }) => el === branch.el) : -1;
  if (at < 0) return rows;
  const nested = rows.filter(({ el }, i) => i > at && holds(rows[at].el, el));
  if (nested.length) return nested;
  const [indent, box] = [rowIndent(rows[at]), boxOf(rows[at].el)];
  const beside = rows.filter(({ el }) => boxOf(el).left >= box.right - 8 || boxOf(el).right <= box.left + 8);
  const later = rows.slice(at + 1);
  const end = later.findIndex((row) => rowIndent(row) <= indent + 2);
  return [...new Set([...later.slice(0, end < 0 ? undefined : end), ...beside.filter((row) => later.includes(row))])];
}

/**
 * Scrolls on past the rows that are drawn. The first step goes back to the start.
 * @param {Row[]} rows
 * @returns {boolean} whether it moved
 */
function scrollOn(rows) {
  const pane = listPane(rows, choice.scene);
  if (!pane) return false;
  const before = pane.scrollTop;
  const rewinds = choice.scanned !== pane && before > 0 && !choice.branch;
  const last = boxOf(rows[rows.length - 1].el).top - boxOf(pane).top;
  choice.scanned = pane;
  pane.scrollTo({ top: rewinds ? 0 : before + Math.max(last, pane.clientHeight / 2), behavior: "instant" });
  return Math.abs(pane.scrollTop - before) >= 1;
}

/**
 * @param {Row[]} rows
 * @returns {object | null} see Wheel in wheel.go. A list that is full to its edge and does not scroll may obey the wheel
 */
function wheelTurn(rows) {
  const { control } = choice.scene;
  const scroller = listPane(rows, choice.scene);
  if (rows.length < 3 || (scroller && !needsWheel(scroller, "top"))) return null;
  const last = rows[rows.length - 1].el;
  const pane = closest(parentOf(last), (el) => holds(el, rows[0].el) && needsWheel(el, "top"));
  if (!pane || (pane !== control && holds(pane, control))) return null;
  const { height } = boxOf(pane);
  return rows.length * boxOf(last).height >= height - 2 ? { id: idOf(pane), distance: height * 0.8 } : null;
}

/** @returns {boolean} whether a virtual list has drawn the rows for where it has been scrolled to */
function fillsPane() {
  const rows = listedRows(choice.scene);
  if (!choice.scanned?.isConnected || !rows.length) return rows.length > 0;
  const [view, first, last] = [choice.scanned, rows[0].el, rows[rows.length - 1].el].map(boxOf);
  return first.top < view.top + 2 * first.height && last.bottom > view.bottom - 2 * last.height;
}

/**
 * @param {Row} row
 * @returns {Marks} the signs that a row is chosen
 */
export function marksOf(row) {
  const parts = inRow(row, "*").slice(0, 40);
  const pictures = parts.filter((el) => matches(el, "svg, img, i") && isSeen(el)).length;
  const generated = parts.filter((el) =>
    ["::before", "::after"].some((pseudo) => /^"[^"]/.test(getComputedStyle(el, pseudo).content)),
  ).length;
  return {
    checked: parts.some((el) => checkedOf(el) === "true" || el.classList.contains("checked")),
    selected: attr(row.el, "aria-selected") === "true",
    drawn: pictures + generated,
    look: attr(row.el, "class"),
  };
}

/**
 * Many lists also call the row under the pointer selected, so that counts only where they cannot mean it so.
 * @param {Row} row
 */
export const meansChosen = (row) =>
  isStandingList(choice.scene.control) || closest(row.el, (el) => attr(el, "aria-multiselectable") === "true") !== null;

/**
 * @param {Row} row
 * @param {boolean} expand
 * @param {boolean} [boxed] whether its tick box comes before its words
 * @returns {Element} the part of a row to press
 */
function partToPress(row, expand, boxed = true) {
  /** @param {Element} el */
  const takesPointer = (el) => {
    const { x, y, width, height } = boxOf(el);
    return holds(el, hitAt({ x: x + width / 2, y: y + height / 2 }));
  };
  const boxes = inRow(row, TICK_BOX).filter((el) => boxed && el !== row.el);
  const preferred = expand ? [twistyOf(row)] : boxes.flatMap(surfacesOf);
  const [longest] = row.texts.toSorted((a, b) => b.length - a.length);
  const words = !longest || matches(row.el, "[role]") ? [] : [elementAround(longest)];
  return [...preferred, ...words].find((el) => el && takesPointer(el)) ?? row.el;
}

/**
 * Scrolls a row's list, and no more: a list may close when the page scrolls.
 * @param {Row} row
 */
async function showRow(row) {
  const pane = listPane([row], choice.scene);
  if (!pane) return false;
  const [text, view] = [labelBox(row), boxOf(pane)];
  if (text.top >= view.top && text.bottom <= view.bottom) return false;
  pane.scrollBy({ top: text.top + text.height / 2 - view.top - view.height / 2, behavior: "instant" });
  await drawn();
  return true;
}

/**
 * Looks for an option in the list as it is.
 * @param {string} wanted
 * @param {{scan?: boolean, loose?: boolean, next?: string}} options scan scrolls through the list. loose takes a row of
 *   which wanted is a part. next is the value that follows, which may lie below this one
 */
export async function findOption(wanted, { scan, loose, next }) {
  let [rows, more] = [currentRows(), false];
  let row;
  for (const deadline = performance.now() + SCAN_MS; ; rows = currentRows()) {
    for (const { label, texts } of rows)
      if (!choice.read.has(label)) choice.read.set(label, partsOf(texts, !choice.search));
    row = exactRow(rows, wanted);
    if (row || !scan) break;
    more = performance.now() > deadline;
    if (more || !scrollOn(rows)) break;
    await drawn();
    await frameWhen(fillsPane, SCAN_MS);
  }
  const fuller = !row && !more && loose ? labelWithPart(wanted) : "";
  if (fuller) choice.scanned = null;
  if (row && (await showRow(row))) {
    rows = currentRows();
    row = exactRow(rows, row.label);
  }
  const box = searchBox();
  const labels = [...choice.read.keys()];
  const state = {
    count: rows.length,
    more,
    closed: !rows.length && hasLostList(),
    fuller,
    expanded: expandedState() === "true",
    search: box ? idOf(box) : 0,
    known: someLabels(labels, wanted),
    branches: rows.some((one) => branchState(one) === "false"),
    wheel: scan && !row && !more ? wheelTurn(rows) : null,
    loading: [...choice.scene.lists].some(isLoading),
  };
  return row ? { ...state, ...aimAt(row, rows, next) } : state;
}

/**
 * @param {Row} row
 * @param {Row[]} rows
 * @param {string} [next]
 */
function aimAt(row, rows, next) {
  const marks = marksOf(row);
  choice.aimed = { row, marks, shown: shownParts(), around: partsAround() };
  const following = next
    ? exactRow(
        rows.filter((other) => other !== row),
        next,
      )
    : undefined;
  const below =
    following &&
    rowIndent(following) > rowIndent(row) + 2 &&
    (branchState(row) || rows.some(branchState) || matches(row.el, "[role=treeitem]") || twistyOf(row));
  // A tree without roles shows itself by an arrow, when the next value can be nowhere else.
  const whole = () => !listPane(rows, choice.scene) && !searchBox();
  const branches = () => branchState(row) || (twistyOf(row) && (matches(row.el, "[role=treeitem]") || whole()));
  const path = Boolean(next && (following ? below : branches()));
  const open = path && (Boolean(following) || branchState(row) === "true");
  // A press settles the doubt: one that undoes a choice is seen, and repeated.
  const mayBeHighlight = () =>
    !isStandingList(choice.scene.control) && rows.filter(({ el }) => attr(el, "aria-selected") === "true").length === 1;
  const disabled =
    isDisabled(row.el) || matches(row.el, "[disabled], .disabled, [data-disabled]:not([data-disabled=false])");
  return {
    id: idOf(partToPress(row, path)),
    words: idOf(partToPress(row, path, false)),
    label: row.label,
    path,
    done: path ? open : marks.checked || (marks.selected && meansChosen(row) && !mayBeHighlight()),
    disabled: disabled && !path,
    leaves: closest(row.el, (el) => matches(el, "a[href]:not([href^='#'])")) !== null,
  };
}

/** @param {boolean} down whether the next option lies below the one that was found last, or anywhere */
export function followBranch(down) {
  Object.assign(choice, { branch: down ? choice.aimed?.row : null, scanned: null, read: new Map() });
}

/** @param {number} id the box that is being typed into, or 0 when its text has been taken back */
export function noteSearch(id) {
  Object.assign(choice, { search: id ? elementOf(id) : null, scanned: null });
}
