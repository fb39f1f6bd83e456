// Whether a page's outline may have changed. Go adds the browser's counts of style and layout passes.

import { passedAlerts } from "./activity.js";
import { boxOf } from "./dom.js";
import { drawings } from "./drawing.js";
import { listenerChanges } from "./listeners.js";
import { hasShadows, mayBeTicking, mutationCount, observedRoots } from "./ticks.js";

/** A smaller page is walked in about the time that asking takes. */
const LEAST_KEPT_PAGE = 3000;

let stateEvents = 0;
// These tell of a state that need not change the DOM, a style or the layout.
for (const type of [
  "focusin",
  "focusout",
  "scroll",
  "invalid",
  "load",
  "play",
  "pause",
  "timeupdate",
  "volumechange",
]) {
  document.addEventListener(type, () => stateEvents++, { capture: true, passive: true });
}

/** What ticks is marked only in an action's outlines, and would soon outdate any. */
export const isWorthKeeping = () =>
  !mayBeTicking() && (hasShadows || document.getElementsByTagName("*").length > LEAST_KEPT_PAGE);

export function pageVersion() {
  const root = document.documentElement;
  if (root) boxOf(root); // so that the browser counts what is pending
  let fields = 0;
  for (const tree of observedRoots()) {
    for (const field of tree.querySelectorAll("input, textarea, select"))
      fields = hashOn(fields, fieldProperties(field));
  }
  const counts = [mutationCount(), listenerChanges, stateEvents, fields, passedAlerts().length, drawings().length];
  return `${counts} ${scrollX} ${scrollY} ${hashOn(0, location.href)}`;
}

/**
 * A script sets these with no mutation and no event.
 * @param {Element} el
 */
function fieldProperties(el) {
  const { value, checked, indeterminate, validationMessage, selectedOptions } = /** @type {any} */ (el);
  const chosen = Array.from(selectedOptions ?? [], (/** @type {HTMLOptionElement} */ option) => option.index);
  return `${value} ${checked} ${indeterminate} ${validationMessage} ${chosen};`;
}

/**
 * FNV-1a, so that no field's value leaves the page.
 * @param {number} sum
 * @param {string} text
 */
function hashOn(sum, text) {
  for (let i = 0; i < text.length; i++) sum = Math.imul(sum ^ text.charCodeAt(i), 16777619);
  return sum;
}
