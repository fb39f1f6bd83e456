// Watching keys arrive, and what the page makes of them.

import { focusedElement } from "./dom.js";
import { typedInto } from "./field.js";
import { startWatch, swallow } from "./gesture.js";
import { heirOf } from "./heirs.js";
import { describe } from "./outline.js";

/** The value that the last key gave an input, and whether the page has changed one. */
let keyed = { value: "", rewritten: false };

export function wasRewritten() {
  const field = focusedElement();
  keyed.rewritten ||= field instanceof HTMLInputElement && field.value !== keyed.value;
  return keyed.rewritten;
}

/**
 * Watches keys go to the focused element, and stops those that would go elsewhere.
 * @param {boolean} follow whether the focus may go anywhere, as it does after Tab
 */
export function watchKeys(follow) {
  let field = focusedElement();
  let count = 0;
  keyed = { value: "", rewritten: false };
  const signal = startWatch(
    ["keydown", "keypress", "beforeinput", "input", "keyup"],
    (/** @type {KeyboardEvent} */ event, verdict, decide) => {
      const now = focusedElement();
      if (event.type === "input" && now instanceof HTMLInputElement) keyed.value = now.value;
      if (event.type === "keyup" || event.type === "input") return;
      if (!verdict.problem && now !== field && !follow) {
        if (field && now && now === heirOf(field)) typedInto.splice(-1, 1, now);
        else if (field && now && isSiblingField(field, now)) typedInto.push(now);
        else
          verdict.problem = `the page moved the focus to ${now && now !== document.body ? describe(now) : "nothing"} after ${count} keys`;
        field = now;
      }
      if (verdict.problem) return swallow(event);
      verdict.received = true;
      if (event.type === "keydown" && event.key !== "Shift") count++;
      if (follow && !/^(Shift|Control|Alt|Meta)$/.test(event.key)) decide();
    },
  );
  addEventListener("input", wasRewritten, { signal }); // after the page's own listeners
}

/**
 * Whether two inputs are boxes of one code, between which the page moves the focus as they fill.
 * @param {Element} a
 * @param {Element} b
 */
function isSiblingField(a, b) {
  if (!(a instanceof HTMLInputElement && b instanceof HTMLInputElement) || a.type !== b.type || !a.value) return false;
  const cousins =
    a.parentElement?.parentElement === b.parentElement?.parentElement && a.maxLength > 0 && b.maxLength > 0;
  const short = a.value.length <= 6 && (a.maxLength < 0 ? a.value.length === 1 : a.value.length >= a.maxLength);
  return short && (a.parentElement === b.parentElement || cousins);
}
