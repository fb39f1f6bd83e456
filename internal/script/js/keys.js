// Guarding a field while it is typed into: espai's keys go nowhere else, and nobody else's go in.

import { focusedElement } from "./dom.js";
import { startWatch, swallow } from "./gesture.js";
import { describe } from "./outline.js";
import { replacementOf } from "./replacement.js";
import { isNextSegment } from "./segments.js";
import { noteInput } from "./ticks.js";
import { later } from "./timers.js";

const MODIFIER_KEY = /^(Shift|Control|Alt|Meta)$/;
const GUARDED_EVENTS = ["keydown", "keypress", "beforeinput", "input", "keyup", "compositionstart"];
/** A guard that hears nothing from espai for this long ends, so that a host that has died keeps no key from the user. */
const GUARD_IDLE_MS = 5000;
/** The same, once typing has been given up and only the keys that are on their way are left to stop. */
const DRAIN_MS = 1000;

/**
 * @typedef {object} Guard
 * @property {Element[]} typedInto the field, or the boxes of a code so far; empty in a frame that is to get no key
 * @property {Element | null} focused the element that is to get the next key
 * @property {WeakSet<Element> | null} blocks the page's editable elements at the start, if the field is one
 * @property {string[]} expected the names of espai's keys that have yet to come; "" is text that comes with no key
 * @property {number} arrived how many of them the field has got
 * @property {number} foreign how many keys of someone else's were kept out
 * @property {"" | "own" | "foreign"} down whose key is being handled
 * @property {boolean} received
 * @property {string} problem why the rest of espai's keys are stopped
 * @property {boolean} ended the text is in, and only foreign keys are still stopped
 * @property {boolean} draining
 * @property {AbortController} listening
 */

/** @type {Guard | null} */
let guard = null;
let guardTimer = 0;

/** The value and the caret that the last key gave an input, and whether the page has changed them. */
let keyed = { value: "", caret: /** @type {number | null} */ (null), rewritten: false };

export function wasRewritten() {
  const field = focusedElement();
  keyed.rewritten ||=
    field instanceof HTMLInputElement && (field.value !== keyed.value || field.selectionStart !== keyed.caret);
  return keyed.rewritten;
}

/** Watches one key arrive, wherever the focus is. */
export function watchKey() {
  if (guard?.draining) dropGuard();
  startWatch(["keydown", "keypress", "beforeinput"], (/** @type {KeyboardEvent} */ event, verdict, decide) => {
    verdict.received = true;
    if (!MODIFIER_KEY.test(event.key)) decide();
  });
}

/**
 * Begins to guard a field that has the focus. An event does not say who sent it, so Go announces its keys: see expectKeys.
 * @param {Element | null} field
 */
export function guardKeys(field) {
  dropGuard();
  keyed = { value: "", caret: null, rewritten: false };
  const focused = field && (focusedElement() ?? field);
  guard = {
    typedInto: field && focused ? [field] : [],
    focused,
    blocks: field?.hasAttribute("contenteditable") ? new WeakSet(document.querySelectorAll("[contenteditable]")) : null,
    expected: [],
    arrived: 0,
    foreign: 0,
    down: "",
    received: false,
    problem: "",
    ended: false,
    draining: false,
    listening: new AbortController(),
  };
  prolongGuard(guard);
}

/** Stops the keys that would land in this document if the page moved the focus here from another frame. */
export const guardStrayKeys = () => guardKeys(null);

function dropGuard() {
  guard?.listening.abort();
  guard = null;
}

/** @param {Guard} g */
function prolongGuard(g) {
  if (g.listening.signal.aborted) g.listening = new AbortController();
  const { signal } = g.listening;
  for (const type of GUARDED_EVENTS) addEventListener(type, hearKey, { capture: true, signal });
  addEventListener("input", wasRewritten, { signal }); // after the page's own listeners
  clearTimeout(guardTimer);
  // The second timer lets in first the keys that a long task of the page's has held up.
  const lapse = () => {
    guardTimer = later(() => g.listening.abort(), 100);
  };
  guardTimer = later(lapse, g.draining ? DRAIN_MS : GUARD_IDLE_MS);
}

/** @param {Event} event */
function hearKey(event) {
  const g = guard;
  if (!g || !event.isTrusted) return;
  const { type, key, data } = /** @type {KeyboardEvent & InputEvent} */ (event);
  if (type === "input" || type === "keyup") {
    const now = focusedElement();
    if (type === "input" && now instanceof HTMLInputElement)
      [keyed.value, keyed.caret] = [now.value, now.selectionStart];
    g.down = "";
    return noteInput(event);
  }
  if (!g.focused) return swallow(event);
  if (MODIFIER_KEY.test(key)) return;
  if (type === "compositionstart") {
    g.problem ||= "someone began to enter text with an input method"; // which no script can stop
    return;
  }
  let counts = false;
  if (type === "keydown") {
    // A foreign key that equals the next of espai's takes its place, which leaves the same text.
    const next = g.expected.findIndex((name) => name !== "");
    counts = g.expected[next] === key;
    g.down = counts ? "own" : "foreign";
    if (counts) g.expected.splice(0, next + 1);
  } else if (type === "beforeinput" && !g.down && (g.expected[0] === "" || g.expected[0] === data)) {
    counts = true; // inserted text, or a key that an earlier listener of the page's kept to itself
    g.expected.shift();
  }
  if (g.down === "foreign") {
    if (g.draining || focusedElement() !== g.focused) return;
    g.foreign++;
    g.down = "";
    return swallow(event);
  }
  if (counts) prolongGuard(g);
  if (!g.ended && !g.problem && !followFocus(g)) g.problem = focusProblem(g);
  if (g.problem && !g.ended) {
    if (type === "keydown") g.down = "";
    return swallow(event);
  }
  noteInput(event);
  g.received = true;
  if (counts) g.arrived++;
}

/**
 * @param {Guard} g
 * @returns {boolean} whether the focus is still in the field, its replacement, or the next box of its code
 */
function followFocus(g) {
  const now = focusedElement();
  if (!g.focused || !now) return false;
  if (now === g.focused) return true;
  if (now === replacementOf(g.focused) || isBlockInPlaceOf(g, now)) g.typedInto.splice(-1, 1, now);
  else if (isNextSegment(g.focused, now)) g.typedInto.push(now);
  else return false;
  g.focused = now;
  return true;
}

/**
 * Whether an editor has put a new block in the place of the one being typed into, as for "## ".
 * @param {Guard} g
 * @param {Element} block
 */
const isBlockInPlaceOf = (g, block) =>
  !g.focused?.isConnected && g.blocks !== null && block.hasAttribute("contenteditable") && !g.blocks.has(block);

function describeFocus() {
  const now = focusedElement();
  return now && now !== document.body ? describe(now) : "nothing";
}

/** @param {Guard} g */
const focusProblem = (g) => `the page moved the focus to ${describeFocus()} after ${g.arrived} keys`;

/**
 * Accounts for announced keys that were sent and never came, as happens when another frame takes the focus.
 * @param {Guard} g
 */
function noteLostKeys(g) {
  if (g.expected.some((name) => name !== "")) {
    if (focusedElement() !== g.focused) g.problem ||= focusProblem(g);
    else if (g.foreign) g.problem ||= `the field got only ${g.arrived} keys`;
  }
  g.expected = [];
}

/**
 * Announces the keys that Go is about to send. All earlier ones have been handled by now.
 * @param {string[]} names
 * @returns {{arrived: number, problem: string}} how the earlier ones fared
 */
export function expectKeys(names) {
  if (!guard || guard.draining) return { arrived: 0, problem: "" };
  if (!guard.ended) noteLostKeys(guard);
  guard.expected = names;
  prolongGuard(guard);
  return { arrived: guard.arrived, problem: guard.ended ? "" : guard.problem };
}

/** Ends the typing. Foreign keys stay out of the field until the action ends. */
export function endTyping() {
  if (!guard) return { typedInto: [], received: false };
  noteLostKeys(guard);
  if (guard.blocks && !guard.problem) followFocus(guard);
  guard.ended = true;
  const { received, problem, foreign, focused } = guard;
  const focusOn = focused && focusedElement() === replacementOf(focused) ? "" : describeFocus();
  return {
    typedInto: guard.typedInto.map((field) => replacementOf(field) ?? field),
    received,
    problem,
    foreign,
    focusOn,
  };
}

/** @returns {number} how many keys have arrived. Those that are still on their way never will. */
export function stopKeys() {
  if (!guard) return 0;
  guard.problem ||= "typing was given up";
  guard.draining = true;
  prolongGuard(guard);
  return guard.arrived;
}

/** Gives the keyboard back, as soon as none of espai's keys can be on its way. */
export function releaseKeys() {
  if (guard?.expected.length && !guard.ended) stopKeys();
  else dropGuard();
}
