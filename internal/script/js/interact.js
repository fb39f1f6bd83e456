// The page's half of the rarer actions: focus, taps, forms, input with no target, and highlights.

import { isOwn, surfacesOf } from "./aim.js";
import { attr, closest, focusedElement, holds, isShown, isVisible, matches } from "./dom.js";
import { fieldOf, kindOf } from "./field.js";
import { pressed, startWatch, WATCH_LIMIT_MS, watchPress } from "./gesture.js";
import { describe } from "./outline.js";
import { select } from "./query.js";
import { elementOf, idOf } from "./refs.js";
import { isControl } from "./roles.js";
import { isSecret } from "./secrets.js";
import { isDisabled } from "./states.js";
import { cut, quote, Refusal } from "./strings.js";
import { later, nextFrame } from "./timers.js";

const RING = { outline: "3px solid rgb(255, 0, 255)", boxShadow: "rgb(255, 0, 255) 0px 0px 0px 2px inset" };

export function focusedId() {
  const el = focusedElement() ?? document.documentElement;
  if (!el) throw new Refusal("no_match", "the page has no elements");
  return idOf(el);
}

/**
 * @param {number} id
 * @param {boolean} focused
 */
export async function setFocus(id, focused) {
  const target = elementOf(id);
  if (target === document.body || target === document.documentElement) {
    if (focused) throw new Refusal("bad_value", "the page itself takes no focus; blur takes it from what has it");
    return;
  }
  const field = elementOf(fieldOf(id).id);
  const el = closest(field, (outer) => matches(outer, "[tabindex], a[href], button") || kindOf(outer)) ?? field;
  const name = describe(el);
  const { focus } = el instanceof HTMLElement ? HTMLElement.prototype : /** @type {SVGElement} */ (el);
  if (focused) focus.call(el, { preventScroll: true });
  else if (holds(el, focusedElement())) /** @type {HTMLElement} */ (focusedElement()).blur();
  await nextFrame();
  const now = focusedElement();
  if (holds(el, now) === focused) return;
  if (!focused) throw new Refusal("not_applied", `the page gave the focus back to ${name}`);
  const instead = now && now !== document.body ? `, which is on ${describe(now)}` : "";
  throw new Refusal("not_applied", `${name} did not take the focus${instead}`);
}

/**
 * @param {number} id
 * @param {number} ms
 */
export async function highlight(id, ms) {
  const [el = elementOf(id)] = surfacesOf(elementOf(id));
  const ring = Element.prototype.animate.call(el, [RING, RING], ms);
  const { outlineColor, boxShadow, display } = getComputedStyle(el);
  if (display === "contents" || !(RING.outline.endsWith(outlineColor) || boxShadow === RING.boxShadow)) {
    ring.cancel();
    throw new Refusal("not_applied", `the page's styles let no ring show on ${describe(el)}; try a part of it`);
  }
  await nextFrame();
}

/**
 * A finger has no arrival that could be checked, so after a scroll the browser gets time to learn where things are.
 * @param {number} id
 * @param {boolean} scrolled
 */
export async function watchTap(id, scrolled) {
  for (let frames = scrolled ? 2 : 0; frames > 0; frames--) await nextFrame();
  const target = elementOf(id);
  watchPress(target, (hit) => isOwn(target, hit, true), 1);
}

/** @param {Element} el */
export const ownerForm = (el) =>
  el instanceof HTMLFormElement ? el : "form" in el && el.form instanceof HTMLFormElement ? el.form : null;

/**
 * @param {number} id a form, a part of one, or something that holds only one
 * @returns {{form: HTMLFormElement, parts: HTMLInputElement[], button?: HTMLInputElement}}
 */
function formOf(id) {
  const el = elementOf(id);
  const owned = closest(el, ownerForm);
  const forms = owned ? [ownerForm(owned)] : select("form", el).found.filter(isShown);
  const [form] = forms;
  if (forms.length !== 1 || !(form instanceof HTMLFormElement)) {
    const why = forms.length
      ? `holds ${forms.length} forms: name one, or a field in it`
      : "is in no form: click its button";
    throw new Refusal("bad_value", `${cut(describe(el), 100)} ${why}; nothing was done`);
  }
  const root = /** @type {Document | ShadowRoot} */ (Node.prototype.getRootNode.call(form));
  const all = /** @type {NodeListOf<HTMLInputElement>} */ (root.querySelectorAll("button, input, select, textarea"));
  const parts = [...all].filter((part) => part.form === form);
  const buttons = parts.filter(({ type }) => type === "submit" || type === "image");
  return { form, parts, button: buttons.find((button) => holds(button, el)) ?? buttons[0] };
}

/**
 * @param {number} id
 * @returns {number} the id of the button to press, or 0 if none shows
 */
export function vetForm(id) {
  const { form, parts, button } = formOf(id);
  const checked = attr(form, "novalidate") === null && !button?.formNoValidate;
  const invalid = checked && parts.find((part) => part.willValidate && !part.validity.valid);
  if (invalid) {
    const why =
      isSecret(invalid) && invalid.validity.customError ? "" : `: ${quote(cut(invalid.validationMessage, 200))}`;
    throw new Refusal("bad_value", `${describe(invalid)} is not valid${why}; nothing was sent`);
  }
  if (button && isDisabled(button)) throw new Refusal("not_actionable", `${describe(button)} is disabled`);
  if (button && isVisible(button)) return idOf(button);
  if (!parts.some(isVisible) && !isVisible(form)) throw new Refusal("not_actionable", "the form is hidden");
  return 0;
}

/** @param {number} id */
export function submitForm(id) {
  const { form, button } = formOf(id);
  HTMLFormElement.prototype.requestSubmit.call(form, button);
}

/**
 * @param {number} id
 * @returns {Promise<boolean>} whether the form is submitted by the time that the next click has been handled
 */
export function awaitSubmit(id) {
  const root = Node.prototype.getRootNode.call(formOf(id).form);
  const options = { capture: true, signal: AbortSignal.timeout(WATCH_LIMIT_MS) };
  return new Promise((resolve) => {
    root.addEventListener("submit", () => resolve(true), options);
    addEventListener("click", () => later(() => resolve(false), 0), options);
    later(() => resolve(false), WATCH_LIMIT_MS);
  });
}

/** @param {{x: number, y: number}} point */
export function checkPoint({ x, y }) {
  if (x >= 0 && y >= 0 && x < innerWidth && y < innerHeight) return;
  throw new Refusal("bad_value", `${x},${y} is outside the viewport of ${innerWidth}×${innerHeight}; nothing was done`);
}

/**
 * Watches for input that is meant for no element in particular, and stops none.
 * @param {string[]} types
 * @returns {number[]} the frames that may get it instead
 */
export function watchInput(types) {
  startWatch(types, (event, verdict, decide) => {
    if (verdict.received) return;
    verdict.received = true;
    const hit = event instanceof MouseEvent ? pressed(event) : event instanceof KeyboardEvent ? focusedElement() : null;
    const el = closest(hit, isControl) ?? hit;
    if (el && el !== document.body && el !== document.documentElement) verdict.note = describe(el);
    decide();
  });
  return select(":not(*)").frames;
}
