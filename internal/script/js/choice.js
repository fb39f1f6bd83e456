// Choosing in a widget that opens a list: which widget that is, and what one action knows of it.

import { attr, closest, focusedElement, holds, lineage, matches } from "./dom.js";
import { nameOf } from "./names.js";
import { describe } from "./outline.js";
import { elementAround, floats, isStandingList, newScene } from "./popup.js";
import { select } from "./query.js";
import { elementOf, idOf } from "./refs.js";
import { rememberField, replacementOf } from "./replacement.js";
import { CHECKED_ROLES, isControl, OPENS_POPUP, roleOf } from "./roles.js";
import { hasWord } from "./strings.js";
import { textOf } from "./text.js";
import {
  comboboxUnder,
  controlFor,
  faceOf,
  isClippedAway,
  isSeen,
  retiredFor,
  standInOf,
  wrappersOf,
} from "./widget.js";

/** @import { Row, Scene } from "./popup.js" */

const OPENER = `select, [role=combobox], ${OPENS_POPUP}, input[aria-autocomplete]`;
/** A type that the browser does not know is text. */
export const TEXT_INPUT =
  "input:read-write:not([type=password], [type=number], [type=url], [type*=date], [type=time], [type=month], [type=week])";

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

/** @typedef {{checked: boolean, selected: boolean, drawn: number, look: string | null}} Marks */

/** @type {Choice} */
export let choice;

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
    comboboxUnder(part) ??
    controlFor(part, (el) => matches(el, "input") && mayOpenList(el) && isInSight(el)) ??
    (matches(part, "input") && retiredFor(part) instanceof HTMLSelectElement ? retiredFor(part) : null) ??
    [...lineage(part)]
      .slice(0, 4)
      .find((el) => !matches(el, ":disabled") && (isControl(el) || matches(el, "input, textarea"))) ??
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

/**
 * Whether an input without a role says that it has suggestions of its own. Those of a search box may lead to another page.
 * @param {Element} el
 */
function hintsAtSuggestions(el) {
  if (!matches(el, "[autocomplete=off]") || !/auto-?complete|type-?ahead|suggest/i.test(attr(el, "class") ?? ""))
    return false;
  const said = ["id", "name", "class"]
    .map((name) => attr(el, name))
    .concat(attr(el, "placeholder"), nameOf(el, "textbox"));
  const form = el instanceof HTMLInputElement ? el.form : null;
  const alone = form && select("input:read-write, select, textarea", form).found.length === 1;
  return !alone && !said.some((words) => /search|query|find|jump|go ?to|^[qs]$/i.test(words ?? ""));
}

/** @param {number} id an input */
export function beginSuggesting(id) {
  const el = elementOf(id);
  const suggests =
    opensList(el) ||
    matches(el, "[role=combobox] *") ||
    comboboxUnder(el) ||
    hintsAtSuggestions(el) ||
    retiredFor(el) instanceof HTMLSelectElement;
  return suggests && matches(el, `${TEXT_INPUT}:not([list], [type=search], search *, [role=search] *)`)
    ? beginChoice(id)
    : null;
}

/** Forgets what is no longer to be seen, so that a list that was open at first counts as new when it opens again. */
export function forgetClosedList() {
  Object.assign(choice, { scene: newScene(choice.scene.control), expanded: false });
}

/** @returns {boolean} whether a list that was to be seen at first has closed */
export function hasLostList() {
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
export function sceneNow() {
  const { scene } = choice;
  if (!scene.control.isConnected || !scene.face.isConnected) {
    const control = replacementOf(scene.control);
    if (control) Object.assign(scene, { control, face: faceOf(control) });
  }
  return scene;
}

/** @returns {string | null} what the widget says of its list */
export function expandedState() {
  const { control, face } = sceneNow();
  const owner = [control, ...select("[role=combobox][aria-expanded]", face).found].find((el) =>
    matches(el, "[aria-expanded]"),
  );
  const state = owner ? attr(owner, "aria-expanded") : null;
  choice.expanded ||= state === "true";
  return state;
}
