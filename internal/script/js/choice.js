// Choosing in a widget that opens a list: finding an option, and judging by what the widget then shows.

import { hitAt, surfacesOf } from "./aim.js";
import { attr, boxOf, closest, focusedElement, holds, isShown, lineage, matches, outnumbers, parentOf } from "./dom.js";
import { drawnText } from "./generated.js";
import { someLabels } from "./options.js";
import { describe } from "./outline.js";
import {
  branchState,
  elementAround,
  floats,
  inRow,
  isStandingList,
  labelBox,
  listedRows,
  listPane,
  newScene,
  partsOf,
  seenTexts,
  TICK_BOX,
  twistyOf,
} from "./popup.js";
import { select } from "./query.js";
import { elementOf, idOf } from "./refs.js";
import { rememberField, replacementOf } from "./replacement.js";
import { CHECKED_ROLES, isControl, roleOf } from "./roles.js";
import { checkedOf, isDisabled, isReadOnly, shownValue } from "./states.js";
import { drawn, isLoading } from "./step.js";
import { bare, folded, hasWord, phrasePattern, squeeze } from "./strings.js";
import { textOf } from "./text.js";
import { frameWhen, nextFrame } from "./timers.js";
import { needsWheel } from "./wheel.js";
import { controlFor, faceOf, isClippedAway, isSeen, labellersOf, retiredFor, standInOf, wrappersOf } from "./widget.js";

/** @import { Row, Scene } from "./popup.js" */

const OPENER = "select, [role=combobox], [aria-haspopup]:not([aria-haspopup=false]), input[aria-autocomplete]";
/** A type that the browser does not know is text. */
const TEXT_INPUT =
  "input:read-write:not([type=password], [type=number], [type=url], [type*=date], [type=time], [type=month], [type=week])";
const CONFIRMS = /^(ok|okay|done|apply|confirm|select|choose|übernehmen|valider|aceptar|确定|確定|确认|확인)$/;
/** How long one call may go on scrolling. */
const SCAN_MS = 500;

/**
 * @typedef {object} Choice one action's work on one control
 * @property {Scene} scene
 * @property {HTMLSelectElement | null} native the select that the widget stands in for
 * @property {Map<string, string[]>} read the labels that have been read, each with its parts
 * @property {Element | null} scanned the pane that has been scrolled to its start
 * @property {Row | null} branch the row that the next option lies below
 * @property {{row: Row, marks: Marks, shown: string[], around: string[]} | null} aimed as it was before the press
 * @property {boolean} expanded whether the control has ever said that it is
 * @property {Element | null} search the box that was typed into
 */

/** @typedef {{checked: boolean, selected: boolean, drawn: number}} Marks */

/** @type {Choice} */
let choice;

/** @param {Element} el */
const opensList = (el) => matches(el, OPENER) || isStandingList(el);

/**
 * Whether a press on el, which does not say that it opens a list, can be tried: it neither sends a form nor leaves the page.
 * @param {Element} el
 */
function mayOpenList(el) {
  if (matches(el, "[aria-expanded]")) return true;
  if (CHECKED_ROLES.has(roleOf(el)) || matches(el, "textarea, a[href]:not([href^='#'], [href^='javascript:' i])"))
    return false;
  if (el instanceof HTMLInputElement) return el.readOnly || matches(el, TEXT_INPUT);
  return el instanceof HTMLButtonElement ? el.type === "button" || !el.form : isControl(el);
}

/**
 * Notes the page as it is before a list opens.
 * @param {number} id any part of the widget
 */
export function beginChoice(id) {
  const part = elementOf(id);
  const found =
    controlFor(part, opensList) ??
    controlFor(part, (el) => matches(el, "input") && mayOpenList(el) && isInSight(el)) ??
    (matches(part, "input") && retiredFor(part) instanceof HTMLSelectElement ? retiredFor(part) : null) ??
    [...lineage(part)].slice(0, 4).find((el) => isControl(el) || matches(el, "input, textarea")) ??
    controlFor(part, (el) => isControl(el) && !roleOf(el) && hasWord(textOf(el)));
  if (!found || !(opensList(found) || mayOpenList(found))) return null;
  const native = found instanceof HTMLSelectElement ? found : null;
  const control = native ? standInOf(native) : found;
  if (!control) return { id: idOf(found), native: true };
  return beginAt(opensList(control) || !native ? control : headOf(control), native);
}

/** @param {Element} el */
const isInSight = (el) => isSeen(el) && !closest(el, isClippedAway);

/**
 * @param {Element} widget
 * @returns {Element} the part that stays in its place, where a widget holds its own list
 */
function headOf(widget) {
  const parts = [...widget.children].filter((el) => isInSight(el) && !floats(el, widget));
  return parts.length === 1 && widget.childElementCount > 1 ? parts[0] : widget;
}

/**
 * Notes the page as it is before a grid's cell is opened, whose editor may be a list.
 * @param {number} id
 */
export const beginCellChoice = (id) => beginAt(elementOf(id), null);

/**
 * @param {Element} control
 * @param {HTMLSelectElement | null} native
 */
function beginAt(control, native) {
  rememberField(control);
  const scene = newScene(control);
  const retired =
    native ??
    select("select", wrappersOf(control)[0] ?? control).found.find(
      (el) => standInOf(/** @type {HTMLSelectElement} */ (el)) === control,
    );
  choice = {
    scene,
    native: /** @type {HTMLSelectElement | null} */ (retired ?? null),
    read: new Map(),
    scanned: null,
    branch: null,
    aimed: null,
    expanded: false,
    search: null,
  };
  return {
    id: idOf(control),
    description: describe(control),
    standing: isStandingList(control),
  };
}

/** @param {number} id an input */
export function beginSuggesting(id) {
  const el = elementOf(id);
  const suggests = opensList(el) || matches(el, "[role=combobox] *") || retiredFor(el) instanceof HTMLSelectElement;
  return suggests && matches(el, `${TEXT_INPUT}:not([list], [type=search], search *, [role=search] *)`)
    ? beginChoice(id)
    : null;
}

/** Forgets what is no longer to be seen, so that a list that was open at first counts as new when it opens again. */
export function forgetClosedList() {
  Object.assign(choice, { scene: newScene(choice.scene.control), expanded: false });
}

/** @returns {boolean} whether a list that was to be seen at first has closed */
function hasLostList() {
  const { control, face, standing, picked } = choice.scene;
  if (picked || expandedState() === "true") return false;
  return [...standing].some((node) => {
    if (!node.isConnected) return choice.expanded;
    return !isSeen(elementAround(node)) && !holds(face, elementAround(node)) && floats(elementAround(node), control);
  });
}

export function blurChoice() {
  const focused = focusedElement();
  if (focused instanceof HTMLElement) focused.blur();
}

/** Follows a widget that the page has drawn anew. */
function sceneNow() {
  const { scene } = choice;
  if (!scene.control.isConnected || !scene.face.isConnected) {
    const control = replacementOf(scene.control);
    if (control) Object.assign(scene, { control, face: faceOf(control) });
  }
  return scene;
}

/** @returns {string | null} what the widget says of its list */
function expandedState() {
  const { control, face } = sceneNow();
  const owner = [control, ...select("[role=combobox][aria-expanded]", face).found].find((el) =>
    matches(el, "[aria-expanded]"),
  );
  const state = owner ? attr(owner, "aria-expanded") : null;
  choice.expanded ||= state === "true";
  return state;
}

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
function currentRows() {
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
function marksOf(row) {
  const parts = inRow(row, "*").slice(0, 40);
  const pictures = parts.filter((el) => matches(el, "svg, img, i") && isSeen(el)).length;
  const generated = parts.filter((el) =>
    ["::before", "::after"].some((pseudo) => /^"[^"]/.test(getComputedStyle(el, pseudo).content)),
  ).length;
  return {
    checked: parts.some((el) => checkedOf(el) === "true" || el.classList.contains("checked")),
    selected: attr(row.el, "aria-selected") === "true",
    drawn: pictures + generated,
  };
}

/**
 * Many lists also call the row under the pointer selected, so that counts only where they cannot mean it so.
 * @param {Row} row
 */
const meansChosen = (row) =>
  isStandingList(choice.scene.control) || closest(row.el, (el) => attr(el, "aria-multiselectable") === "true") !== null;

/**
 * @param {Row} row
 * @param {boolean} expand
 * @returns {Element} the part of a row to press
 */
function partToPress(row, expand) {
  /** @param {Element} el */
  const takesPointer = (el) => {
    const { x, y, width, height } = boxOf(el);
    return holds(el, hitAt({ x: x + width / 2, y: y + height / 2 }));
  };
  const boxes = inRow(row, TICK_BOX).filter((el) => el !== row.el);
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
    (branchState(row) || rows.some(branchState) || matches(row.el, "[role=treeitem]"));
  // A tree without roles shows itself by an arrow, when the next value can be nowhere else.
  const whole = () => !listPane(rows, choice.scene) && !searchBox();
  const branches = () => branchState(row) || (twistyOf(row) && (matches(row.el, "[role=treeitem]") || whole()));
  const path = Boolean(next && (following ? below : branches()));
  const open = path && (Boolean(following) || branchState(row) === "true");
  const disabled =
    isDisabled(row.el) || matches(row.el, "[disabled], .disabled, [data-disabled]:not([data-disabled=false])");
  return {
    id: idOf(partToPress(row, path)),
    label: row.label,
    path,
    done: path ? open : marks.checked || (marks.selected && meansChosen(row)),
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

/**
 * @param {Element} root
 * @returns {string[]} the pieces of text in root, without labels and lists
 */
function partsIn(root) {
  const { control, lists } = choice.scene;
  const others = [...labellersOf(control), ...lists];
  const texts = seenTexts(root).filter((node) => !others.some((other) => holds(other, elementAround(node))));
  return partsOf(texts, false).filter(hasWord);
}

/** @returns {string[]} the choices that the widget shows. Text in its input is none while that is being searched with. */
function shownParts() {
  const { control, face } = sceneNow();
  if (isStandingList(control)) {
    const chosen = listedRows(choice.scene).filter((row) => marksOf(row).checked || marksOf(row).selected);
    return chosen.map(({ label }) => label);
  }
  const inputs = select("input:not([type=checkbox], [type=radio])", face).found.filter(
    (el) => isSeen(el) && ![...choice.scene.lists].some((list) => holds(list, el)),
  );
  const settled = inputs.filter(
    (el) => isReadOnly(el) || !(expandedState() === "true" || (el === choice.search && isListOpen())),
  );
  return [...partsIn(face), squeeze(drawnText(control, "::before")), ...settled.map((el) => shownValue(el))].filter(
    Boolean,
  );
}

/**
 * @param {string} label
 * @returns {number} the cross on the chip that shows this choice, or 0
 */
export function choiceRemover(label) {
  const { face, lists } = sceneNow();
  const text = seenTexts(face).find(
    (node) => isAmong([node.data], label) && ![...lists].some((list) => holds(list, elementAround(node))),
  );
  /** @param {Element} el */
  const removes = (el) =>
    /remove|delete|close|clear|cancel|dismiss|^[×✕x]$/im.test(
      [...["aria-label", "title", "class"].map((name) => attr(el, name) ?? ""), textOf(el).trim()].join("\n"),
    );
  for (const chip of text ? [...lineage(elementAround(text))].slice(0, 3) : []) {
    if (chip === face || partsIn(chip).some((part) => !isAmong([part], label) && part !== "x")) break;
    const cross = select("*", chip).found.find(
      (el) => !holds(el, elementAround(/** @type {Text} */ (text))) && isSeen(el) && removes(el),
    );
    if (cross) return idOf(cross);
  }
  return 0;
}

/** @returns {string[]} what stands beside the widget, where some show their choices, and what it tells a screen reader */
function partsAround() {
  const { control, face } = sceneNow();
  const outer = wrappersOf(face).slice(0, 2).at(-1);
  const told = ["aria-label", "aria-valuetext", "title"].map((name) => attr(control, name) ?? "");
  return [...(outer && !outnumbers(outer, 3000) ? partsIn(outer) : []), ...told];
}

/**
 * @param {string[]} parts
 * @param {string} label
 * @returns {boolean} whether label is one of the parts, or an entry in a list or a path that one of them spells out
 */
function isAmong(parts, label) {
  const wanted = bare(label) || folded(label);
  const pieces = parts.flatMap((part) => [part, ...part.split(/\s*[,;]\s+|\s+[/>›]\s+/)]);
  return pieces.some((piece) => (bare(piece.replace(/^×|×$/g, "")) || folded(piece)) === wanted);
}

/** @param {string} label */
const isHeldNatively = (label) =>
  [...(choice.native?.selectedOptions ?? [])].some((option) => folded(option.label) === folded(label));

/** @returns {boolean} whether a list that the control has opened still shows */
function isListOpen() {
  const { control, lists } = sceneNow();
  const state = expandedState();
  if (isStandingList(control) || (state === "false" && choice.expanded)) return false;
  const showing = [...lists].filter((list) => list.isConnected && isShown(list));
  return state === "true" || showing.some((list) => seenTexts(list).some((node) => !choice.scene.standing.has(node)));
}

/**
 * What came of pressing the option that was found last.
 * @returns {Promise<string>} see Outcome in choice.go
 */
export async function choiceOutcome() {
  choice.scene.picked = true;
  await nextFrame();
  const { control } = sceneNow();
  if (!choice.aimed || !control.isConnected) return "left";
  const { row, marks, shown, around } = choice.aimed;
  const [now, open] = [shownParts(), isListOpen() || isStandingList(control)];
  const rows = open ? currentRows() : [];
  const same = rows.find(({ el }) => el === row.el) ?? rows.find(({ label }) => label === row.label);
  const marked = same ? marksOf(same) : marks;
  const added = now.filter((part) => !shown.includes(part));
  const labels = [
    row.label,
    ...partsOf(
      row.texts.filter((node) => node.isConnected),
      true,
    ).slice(0, 1),
    ...(choice.read.get(row.label) ?? []).slice(0, 1),
  ];
  /** @param {string} part */
  const says = (part) => labels.some((label) => phrasePattern(label).test(part)) && !isOtherOption(part, row.label);
  if (labels.some((label) => isAmong(now, label)) || added.some(says)) return "shown";
  if (
    isAmong(shown, row.label) ||
    (marks.checked && !marked.checked) ||
    (marks.selected && !marked.selected && marked.drawn <= marks.drawn && open)
  )
    return "undone";
  if (marked.checked || (marked.selected && meansChosen(row))) return "marked";
  if (partsAround().some((part) => !around.includes(part) && says(part))) return "shown";
  if (open && rows.some(({ label }) => !choice.read.has(label)) && same && !added.length) return "branched";
  if (added.some((part) => isOtherOption(part, row.label))) return "refused";
  if (added.length || isHeldNatively(row.label) || marked.drawn > marks.drawn) return "changed";
  if (marked.drawn < marks.drawn) return "undone";
  if (open) return marked.selected && !marks.selected && confirmButton() ? "marked" : "refused";
  // A menu's button and a box that jumps to a result never show a choice, but the page answers.
  const kept = now.some((part) => isOtherOption(part, row.label));
  const showsValue = matches(control, "[role=combobox], [aria-haspopup=listbox]");
  return kept || (showsValue && !hasNews()) ? "refused" : "unread";
}

/**
 * @param {string} text
 * @param {string} label
 */
const isOtherOption = (text, label) => text !== label && choice.read.has(text);

/** @returns {boolean} whether any text outside the widget has come or gone */
function hasNews() {
  const { standing, face } = choice.scene;
  const outside = (/** @type {Text} */ node) => !node.isConnected || !holds(face, elementAround(node));
  const now = new Set(seenTexts(document.documentElement));
  return [...now.symmetricDifference(standing)].some(outside) || location.href !== choice.scene.address;
}

/** @returns {Element | undefined} the button of a list that takes a choice only when that is pressed */
function confirmButton() {
  const { control, lists } = choice.scene;
  const popups = [...lists].map((list) => floats(list, control) ?? list);
  const buttons = popups.flatMap((popup) => select("button, [role=button]", popup).found);
  return buttons.find(
    (el) =>
      isSeen(el) &&
      !isDisabled(el) &&
      !matches(el, "[role=option], [role=radio], [role=checkbox]") &&
      CONFIRMS.test(bare(textOf(el))),
  );
}

/**
 * How the widget stands.
 * @param {string[]} labels those to look for in what it shows
 */
export function choiceState(labels) {
  const { control, lists } = sceneNow();
  if (!control.isConnected) return { left: true };
  const [shown, open] = [shownParts(), isListOpen()];
  const confirm = open ? confirmButton() : undefined;
  const { x, y, width, height } = boxOf(choice.scene.face);
  const covered = !holds(choice.scene.face, hitAt({ x: x + width / 2, y: y + height / 2 }));
  const inDialog = closest(control, (el) => matches(el, "dialog, [role$=dialog]")) !== null;
  return {
    open,
    shown: shown.join(", "),
    shows: labels.map((label) => isAmong(shown, label)),
    counts: shown.some((part) => /\+ ?\d|\d+ \p{L}|…|\.\.\./u.test(part) && !choice.read.has(part)),
    confirm: confirm ? idOf(confirm) : 0,
    // A list that has not taken the focus may leave Escape to the dialog around it.
    escapes: !inDialog || covered || [...lists].some((list) => holds(list, focusedElement())),
  };
}
