// Whether a page's outline may have changed. Go adds the browser's counts of style and layout passes.

import { passedAlerts } from "./activity.js";
import { boxOf } from "./dom.js";
import { drawings } from "./drawing.js";
import { listenerChanges } from "./listeners.js";
import { outline } from "./outline.js";
import { hasShadows, mayBeTicking, mutationCount, observedRoots } from "./ticks.js";

let stateEvents = 0;
/** These tell of a state that need not change the DOM, a style or the layout. */
const STATE_EVENTS = "focusin focusout scroll invalid load play pause timeupdate volumechange".split(" ");
const countStateEvent = () => stateEvents++;

/** Has the browser make, and so count, any pass of style or layout that is pending. */
export function layOut() {
  if (document.documentElement) boxOf(document.documentElement);
}

/**
 * What ticks is marked only in an action's outlines, and would soon outdate any.
 * @param {number} elements the size that a page must exceed
 */
export function isWorthKeeping(elements) {
  layOut();
  return !mayBeTicking() && (hasShadows || document.getElementsByTagName("*").length > elements);
}

/**
 * @param {string} known the version of the outline that Go has, if it has one
 * @param {Parameters<typeof outline>[0]} options
 * @returns {string} the version on a line of its own and then the outline, or nothing if that is the known one
 */
export function outlineUnless(known, options) {
  const version = pageVersion();
  return version && version === known ? "" : `${version}\n${outline(options)}`;
}

/** @returns {string} a text that stays the same for as long as the DOM and the fields do; empty while something ticks */
function pageVersion() {
  if (mayBeTicking()) return "";
  // Not sooner, since every survey of the page's listeners lists these too. Adding one again does nothing.
  for (const type of STATE_EVENTS) document.addEventListener(type, countStateEvent, { capture: true, passive: true });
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
