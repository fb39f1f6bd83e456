// Fields: what kind one is, focusing it, and setting and reading what keys cannot.

import { surfacesOf } from "./aim.js";
import { attr, boxOf, closest, focusedElement, holds, isPinhole, isShown, matches, setOf } from "./dom.js";
import { isEditorInput } from "./editors.js";
import { HEARS_DROP, hears } from "./listeners.js";
import { describe } from "./outline.js";
import { select } from "./query.js";
import { elementOf, idOf } from "./refs.js";
import { fieldNow, rememberField } from "./replacement.js";
import { CHECKED_ROLES, CONTROL_ROLES, INPUT_ROLES, isControl, isEditingHost, roleOf } from "./roles.js";
import { isSecret } from "./secrets.js";
import { segmentsAround } from "./segments.js";
import { checkedOf, isDisabled, isReadOnly, THUMB_VALUE } from "./states.js";
import { Refusal } from "./strings.js";
import { nextFrame } from "./timers.js";
import { enteredText } from "./typing.js";

const SET_AT_ONCE = setOf("date time datetime-local month week color range");
const FORMATS = new Map([
  ["date", "2031-03-09"],
  ["time", "18:45"],
  ["datetime-local", "2031-03-09T18:45"],
  ["month", "2031-03"],
  ["week", "2031-W10"],
  ["color", "#3366cc"],
  ["number", "12.5"],
]);
export const FIELDS = `input:not([type=hidden]), textarea, select, [contenteditable]:not([contenteditable=false]), [role=textbox],
  [role=searchbox], [role=combobox], [role=slider], [role=spinbutton], [role=checkbox], [role=switch], [role=radio]`;

/**
 * @param {Element} el
 * @returns {string} see Kind in field.go
 */
export function kindOf(el) {
  const role = roleOf(el);
  if (el instanceof HTMLSelectElement) return "select";
  if (CHECKED_ROLES.has(role) || matches(el, "[aria-pressed], [aria-checked]"))
    return /radio/.test(role) ? "radio" : "checkbox";
  if (el instanceof HTMLInputElement) {
    if (el.type === "file") return "file";
    if (matches(el, THUMB_VALUE)) return "slider";
    return SET_AT_ONCE.has(el.type) ? "picker" : INPUT_ROLES.get(el.type) === "button" ? "" : "line";
  }
  if (isEditorInput(el)) return "code";
  if (el instanceof HTMLTextAreaElement) return "text";
  if (el instanceof HTMLElement && el.isContentEditable) return "rich";
  if (role === "slider" || role === "spinbutton") return "slider";
  return role === "combobox" || role === "listbox" ? "combobox" : "";
}

/**
 * Whether a textarea only takes keys for an editor that draws the text itself.
 * @param {Element} el
 */
export function isProxy(el) {
  const { width, height } = boxOf(el);
  return (
    isShown(el) &&
    (width < 5 ||
      height < 5 ||
      getComputedStyle(el).opacity === "0" ||
      isPinhole(el.parentElement) ||
      getComputedStyle(el).zIndex.startsWith("-"))
  );
}

/**
 * Finds the field that a target stands for: itself, its label's control, its editor, or the only one in it.
 * @param {number} id
 */
export function fieldOf(id) {
  let el = elementOf(id);
  if (el instanceof HTMLElement && el.isContentEditable) el = closest(el, isEditingHost) ?? el;
  else if (!kindOf(el)) {
    const label = closest(el, (outer) => outer instanceof HTMLLabelElement || CONTROL_ROLES.has(roleOf(outer)));
    const inner = select(FIELDS, el).found.filter(
      (field) => field !== el && (surfacesOf(field).length || isShown(field) || kindOf(field) === "file"),
    );
    const usable = inner.length > 1 ? inner.filter((field) => attr(field, "aria-hidden") !== "true") : inner;
    el =
      (label instanceof HTMLLabelElement ? label.control : label && kindOf(label) ? label : null) ??
      (usable.length === 1 ? usable[0] : el);
  }
  const role = roleOf(el);
  rememberField(el);
  return {
    id: idOf(el),
    kind: kindOf(el),
    description: describe(el),
    secret: isSecret(el),
    combobox: role === "combobox" && !matches(el, "[list], select"),
    boxes: segmentsAround(el).includes(el),
    multiple: matches(el, "[multiple], [aria-multiselectable=true]"),
    readOnly: isReadOnly(el),
    disabled: isDisabled(el),
    pressable: isControl(el),
    dropZone: closest(el, (outer) => hears(outer) & HEARS_DROP) !== null,
  };
}

/**
 * Refuses a value that the field cannot hold, before anything is changed.
 * @param {number} id
 * @param {string} text
 * @returns {string} the value as the field would hold it
 */
export function vetValue(id, text) {
  const el = elementOf(id);
  /** @param {string} why */
  const refusal = (why) => new Refusal("bad_value", `${describe(el)} ${why}; nothing was changed`);
  if (kindOf(el) === "slider") {
    const [min, max] = ["aria-valuemin", "aria-valuemax"].map((name) => Number.parseFloat(attr(el, name) ?? ""));
    const number = text.trim() ? Number(text) : Number.NaN;
    if (Number.isFinite(number) && !(number < min) && !(number > max)) return `${number}`;
    throw refusal(`takes a number${Number.isNaN(min + max) ? "" : ` from ${min} to ${max}`}`);
  }
  if (!(el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement)) return text;
  const spills =
    el instanceof HTMLInputElement && (el.type === "number" || (el.maxLength === 1 && segmentsAround(el).length > 0));
  if (el.maxLength >= 0 && text.length > el.maxLength && !spills) {
    throw refusal(`holds at most ${el.maxLength} characters`);
  }
  if (el instanceof HTMLTextAreaElement || !(SET_AT_ONCE.has(el.type) || el.type === "number")) return text;
  const trial = document.createElement("input");
  trial.type = el.type;
  for (const name of ["min", "max", "step"]) if (el.hasAttribute(name)) trial.setAttribute(name, attr(el, name) ?? "");
  trial.value = text.trim();
  if (el.type === "range") {
    if (text.trim() && trial.valueAsNumber === Number(text)) return trial.value;
    throw refusal(`takes a number from ${el.min || 0} to ${el.max || 100} in steps of ${el.step || 1}`);
  }
  if (el.type === "color" ? !/^#[\da-f]{6}$/i.test(text.trim()) : text && !trial.value) {
    throw refusal(`takes a real ${el.type} written like ${FORMATS.get(el.type)}`);
  }
  if (el.type !== "number" && (trial.validity.rangeUnderflow || trial.validity.rangeOverflow)) {
    throw refusal(`takes a ${el.type} from ${el.min || "any"} to ${el.max || "any"}`);
  }
  return trial.value;
}

/** @param {Element} el */
export function announceChange(el) {
  el.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  el.dispatchEvent(new Event("change", { bubbles: true }));
}

/**
 * Sets a field that a person sets with a picker. This world's setter goes past any that a framework put on the element.
 * @param {number} id
 * @param {string} value
 */
export function setValue(id, value) {
  const el = /** @type {HTMLInputElement} */ (elementOf(id));
  el.value = value;
  announceChange(el);
}

/**
 * @param {number} id
 * @param {boolean} afterFrame
 */
export async function fieldState(id, afterFrame) {
  if (afterFrame) await nextFrame();
  const el = fieldNow(id);
  const { value } = enteredText(el);
  return {
    value,
    focused: holds(el, focusedElement()),
    checked: checkedOf(el),
    expanded: attr(el, "aria-expanded") === "true",
  };
}
