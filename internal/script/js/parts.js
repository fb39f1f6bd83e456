// The page as a list of roles and names, for those who must find an element again on another day.

import {
  attr,
  closest,
  descendants,
  holds,
  isShown,
  matches,
  openModal,
  parentNodeOf,
  referenced,
  setOf,
  tagOf,
} from "./dom.js";
import { FIELDS, kindOf } from "./field.js";
import { ownerForm } from "./interact.js";
import { flatten } from "./items.js";
import { nameOf } from "./names.js";
import { select } from "./query.js";
import { elementOf, idOf } from "./refs.js";
import { CONTROL_ROLES, isControl, isRow, roleOf } from "./roles.js";
import { isSecret } from "./secrets.js";
import { isDisabled, isReadOnly } from "./states.js";
import { cut, squeeze } from "./strings.js";
import { hasArea, textOf } from "./text.js";
import { walk } from "./walk.js";

/** @import { Item } from "./walk.js" */

const MAX_PARTS = 5000;
const MAX_OPTIONS = 300;
/** What the list has besides controls, unless it is of one role. */
const TELLING_ROLES = setOf("heading status alert");

/** @param {Element} el */
const formAround = (el) => {
  const owned = closest(el, ownerForm);
  return owned && ownerForm(owned);
};

/**
 * @param {Element} el
 * @param {HTMLFormElement | null} form
 * @returns {string} the address that pressing el, or submitting from it, goes to
 */
function destinationOf(el, form) {
  const link = closest(el, (outer) => matches(outer, "a[href], area[href]"));
  const address = link ? attr(link, "href") : form && (attr(el, "formaction") ?? attr(form, "action"));
  return address ? (URL.parse(address, document.baseURI)?.href ?? "") : "";
}

/**
 * @param {Element} el
 * @returns {string[]} the names of the fields in the shut section that el opens
 */
function shutFields(el) {
  let sections = attr(el, "aria-expanded") === "false" ? referenced(el, "aria-controls") : [];
  if (matches(el, "details:not([open]) > summary")) sections = [/** @type {Element} */ (parentNodeOf(el))];
  const fields = sections.flatMap((section) => [...descendants(section, FIELDS)]);
  return fields.slice(0, 50).map((field) => nameOf(field, roleOf(field), tagOf(field), true));
}

/** @param {Pick<Item, "el" | "role" | "name" | "guess" | "control">} item */
function partOf({ el, role, name, guess, control }) {
  const form = formAround(el);
  const kind = kindOf(el);
  const pressed = closest(el, (outer) => CONTROL_ROLES.has(roleOf(outer)));
  const radios = kind === "radio" ? closest(el, (outer) => matches(outer, "fieldset, [role=radiogroup]")) : null;
  const options = el instanceof HTMLSelectElement ? [...el.options].filter((o) => !o.hidden && !isDisabled(o)) : [];
  return {
    ref: idOf(el),
    role,
    name: name || guess,
    guessed: !name,
    text: kind || role === "form" ? "" : cut(squeeze(textOf(el)), 300),
    pressed: pressed && !kind ? cut(`${nameOf(pressed, roleOf(pressed))} ${squeeze(textOf(pressed))}`, 2000) : "",
    control,
    kind,
    type: el instanceof HTMLInputElement ? el.type : "",
    key: cut(attr(el, "name") ?? attr(el, "id") ?? "", 100),
    group: radios ? nameOf(radios, roleOf(radios)) : "",
    secret: isSecret(el),
    required: matches(el, "[required], [aria-required=true]"),
    disabled: isDisabled(el) || (kind !== "" && isReadOnly(el)),
    inRow: closest(el, isRow) !== null,
    options: options.length > MAX_OPTIONS ? [] : options.map((option) => squeeze(option.label)),
    form: form ? idOf(form) : 0,
    formName: form ? cut(nameOf(form, "form"), 100) : "",
    submits: Boolean(form) && matches(el, "button, input") && /^(submit|image)$/.test(Reflect.get(el, "type")),
    leads: cut(destinationOf(el, form), 500),
    opens: shutFields(el),
  };
}

/**
 * @param {Element} el
 * @param {string} role
 */
const plainItem = (el, role) => ({ el, role, name: nameOf(el, role), guess: "", control: false });

/** @param {Element} el */
const plainRole = (el) => roleOf(el) || (tagOf(el) === "p" ? "paragraph" : "");

/** @param {string} role only this one, if it is not empty */
export function listParts(role) {
  const items = flatten(walk(document.documentElement));
  const frames = items.filter((item) => item.role === "frame" && hasArea(item.el)).map((item) => idOf(item.el));
  /** @type {Parameters<typeof partOf>[0][]} */
  let found = items.filter((item) => (role ? item.role === role : item.control || TELLING_ROLES.has(item.role)));
  if (role && !CONTROL_ROLES.has(role)) {
    // An outline leaves out wrappers and plain cells, and names some elements by their text.
    const listed = new Map(found.map((item) => [item.el, item]));
    found = select("*")
      .found.filter((el) => listed.has(el) || (plainRole(el) === role && isShown(el)))
      .map((el) => listed.get(el) ?? plainItem(el, role));
  }
  const modal = openModal();
  const parts = found.slice(0, MAX_PARTS).map((item) => ({
    ...partOf(item),
    inert: Boolean(modal && !holds(modal, item.el)) || matches(item.el, "[inert], [inert] *"),
  }));
  return { url: location.href, origin: self.origin, parts, frames, cut: found.length > MAX_PARTS };
}

/** @param {number} id */
export function describePart(id) {
  const target = elementOf(id);
  const around = closest(target, (outer) => outer !== document.body && isControl(outer)) ?? target;
  const el = (around instanceof HTMLLabelElement && around.control) || around;
  const item = isControl(el) ? walk(el, { keep: el }).find((listed) => listed.el === el) : undefined;
  return { ...partOf(item ?? plainItem(el, plainRole(el))), origin: self.origin };
}

/** The visible text, without what has been typed. */
export function prose() {
  /** @param {Element} el */
  const skip = (el) => (tagOf(el) === "input" || tagOf(el) === "textarea") && kindOf(el) !== "";
  return { origin: self.origin, text: textOf(document.documentElement, { skip }), frames: select(":not(*)").frames };
}
