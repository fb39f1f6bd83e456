// Judging a choice by what the widget shows.

import { hitAt } from "./aim.js";
import { choice, expandedState, sceneNow } from "./choice.js";
import { currentRows, marksOf, meansChosen } from "./choicefind.js";
import { attr, boxOf, focusedElement, holds, isInDialog, isShown, lineage, matches, outnumbers } from "./dom.js";
import { drawnText } from "./generated.js";
import { elementAround, floats, isStandingList, listedRows, partsOf, seenTexts } from "./popup.js";
import { select } from "./query.js";
import { idOf } from "./refs.js";
import { isDisabled, isReadOnly, shownValue } from "./states.js";
import { bare, folded, hasWord, phrasePattern, squeeze } from "./strings.js";
import { textOf } from "./text.js";
import { nextFrame } from "./timers.js";
import { isSeen, labellersOf, wrappersOf } from "./widget.js";

const CONFIRMS = /^(ok|okay|done|apply|confirm|select|choose|übernehmen|valider|aceptar|确定|確定|确认|확인)$/;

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
export function shownParts() {
  const { control, face } = sceneNow();
  if (isStandingList(control)) {
    const chosen = listedRows(choice.scene).filter((row) => marksOf(row).checked || marksOf(row).selected);
    return chosen.map(({ label }) => label);
  }
  // A slot may bring the control into its face.
  const fields = [
    ...new Set([face, control].flatMap((root) => select("input:not([type=checkbox], [type=radio])", root).found)),
  ];
  const inputs = fields.filter((el) => isSeen(el) && ![...choice.scene.lists].some((list) => holds(list, el)));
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
export function partsAround() {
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
  // A list of commands stands below its search box, and only highlights the row that was pressed.
  const stands = !floats(row.el, control) && row.texts.some((node) => choice.scene.standing.has(node));
  if (open && stands && marked.selected && !confirmButton()) return "unread";
  if (open)
    return (marked.selected !== marks.selected || marked.look !== marks.look) && confirmButton() ? "marked" : "refused";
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
  return {
    open,
    shown: shown.join(", "),
    shows: labels.map((label) => isAmong(shown, label)),
    counts: shown.some((part) => /^\d+$|\+ ?\d|\d+ \p{L}|…|\.\.\./u.test(part) && !choice.read.has(part)),
    confirm: confirm ? idOf(confirm) : 0,
    // A list that has not taken the focus may leave Escape to the dialog around it.
    escapes: !isInDialog(control) || covered || [...lists].some((list) => holds(list, focusedElement())),
  };
}
