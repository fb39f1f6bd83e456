// Values and states, as they follow a name on an outline line.

import { attr, descendants, matches, setOf } from "./dom.js";
import { askEditor, isEditorInput } from "./editors.js";
import { ariaAttr } from "./internals.js";
import { CHECKED_ROLES, CONTROL_ROLES, FIELD_ROLES } from "./roles.js";
import { isMasked, MASK } from "./secrets.js";
import { cut, quote } from "./strings.js";
import { textOf } from "./text.js";

export const MAX_VALUE = 300;
const MAX_LINK = 60;
const PLAIN_INPUTS = setOf("text search checkbox radio range number button submit reset image");

/**
 * @param {Element} el
 * @returns {string} what a field holds, secret or not
 */
export function fieldValue(el) {
  // What an editor's input holds is some text near the caret, or nothing.
  if (isEditorInput(el)) return askEditor(el, "read") ?? "";
  if (el instanceof HTMLSelectElement) return [...el.selectedOptions].map((option) => option.label).join(", ");
  if (el instanceof HTMLInputElement && el.files) return [...el.files].map((file) => file.name).join(", ");
  if (el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement) return el.value;
  if (el instanceof HTMLProgressElement || el instanceof HTMLMeterElement) return attr(el, "value") ?? "";
  return ariaAttr(el, "aria-valuenow") ?? textOf(el, { editor: true });
}

/** @param {Element} el */
export function shownValue(el, value = fieldValue(el)) {
  return value && isMasked(el) ? MASK : value;
}

/** @typedef {"true" | "false" | "mixed"} Checked */

/** @type {WeakMap<Element, {aria: Checked, native: Checked, live?: "aria" | "native"}>} inputs that have both states */
const twoStates = new WeakMap();

/**
 * @param {Element} el
 * @returns {Checked}
 */
export function checkedOf(el) {
  const said = ariaAttr(el, "aria-checked") ?? ariaAttr(el, "aria-pressed");
  const aria = said === "true" || said === "mixed" ? said : "false";
  if (!(el instanceof HTMLInputElement && /checkbox|radio/.test(el.type))) return aria;
  const native = el.indeterminate ? "mixed" : /** @type {Checked} */ (`${el.checked}`);
  if (said === null) return native;
  // Some pages cancel the native toggle, and others never update ARIA. The one that has been seen to change counts.
  const first = twoStates.get(el) ?? { aria, native };
  twoStates.set(el, first);
  if (aria !== first.aria) first.live = "aria";
  else if (native !== first.native) first.live ??= "native";
  return first.live === "aria" || (!first.live && native === "false") ? aria : native;
}

/** @param {Element} el */
export const isDisabled = (el) => matches(el, ":disabled, [aria-disabled=true], [aria-disabled=true] *");

/** A range input that only reports the value of the thumb around it, which takes the keys and the pointer. */
export const THUMB_VALUE = "[tabindex='0'] > input[type=range][readonly][tabindex='-1']:not([aria-readonly=true])";

/** @param {Element} el */
export const isReadOnly = (el) =>
  matches(el, "input[readonly], textarea[readonly], [aria-readonly=true]") && !matches(el, THUMB_VALUE);

/**
 * A link's target: relative where it can be, without the scheme where that is the page's, and cut when long.
 * @param {Element} el
 */
export function linkTarget(el) {
  const written = attr(el, "href") ?? attr(el, "xlink:href");
  if (!written || written === "#") return "";
  // Parsing a URL costs more than all the rest of a link's line, and most are written in their final form.
  const plain = PLAIN_URL.test(written) && (written[0] === "h" || !page.rebased);
  let href = plain ? written : resolved(written);
  if (page.origin && href[0] !== "/" && href[0] !== "#") {
    if (href.startsWith(page.url) && href[page.url.length] === "#") href = href.slice(page.url.length);
    else if (href.startsWith(page.origin) && href[page.origin.length] === "/") href = href.slice(page.origin.length);
    else if (href.startsWith(`${page.protocol}//`)) href = href.slice(page.protocol.length);
  }
  if (href.length <= MAX_LINK) return href && ` ${href}`;
  // Half a parameter says nothing.
  return ` ${cut(href, MAX_LINK).replace(/(\?(?:.*&)?)[^&]*$/, "$1…")}`;
}

const PLAIN_URL = /^(#|\/(?!\/)|https?:\/\/[a-z\d.-]+\/)[\w\-./#?=&%:,;()+~!*@]*$/;

/** @param {string} href */
function resolved(href) {
  const url = URL.parse(href, document.baseURI);
  if (!url || url.protocol === "javascript:") return "";
  if (url.username || url.password) url.username = url.password = "";
  return url.href.replaceAll(" ", "%20");
}

/** The address that links are relative to. That is the tab's, so a frame's links are written in full. */
const page = { url: "", origin: "", protocol: "", rebased: false };

export function readAddress() {
  const main = window === window.top;
  page.url = main ? location.href.replace(/#.*/, "") : "";
  page.origin = main ? location.origin : "";
  page.protocol = main ? location.protocol : "";
  page.rebased = !main || document.baseURI !== location.href;
}

/**
 * @param {Element} el
 * @param {string} role
 */
function valueStates(el, role) {
  let states = "";
  const input = el instanceof HTMLInputElement ? el : null;
  if (input && !PLAIN_INPUTS.has(input.type)) states += ` type=${input.type}`;
  if (CHECKED_ROLES.has(role)) {
    const checked = checkedOf(el);
    return states + (checked === "true" ? " checked" : ` checked=${checked}`);
  }
  const ranged = role === "slider" || role === "spinbutton" || role === "progressbar" || role === "meter";
  const holdsValue = input ? FIELD_ROLES.has(role) || input.files : matches(el, "select, textarea, progress, meter");
  if (holdsValue || ranged) {
    const value = attr(el, "aria-valuetext") ?? shownValue(el);
    if (value) states += ` value=${quote(cut(value, MAX_VALUE))}`;
  }
  if (ranged) {
    const slider = input?.type === "range";
    const min = ariaAttr(el, "aria-valuemin") ?? attr(el, "min") ?? (slider ? "0" : "");
    const max = ariaAttr(el, "aria-valuemax") ?? attr(el, "max") ?? (slider ? "100" : "");
    if (min || max) states += ` range=${min && Number(min)}..${max && Number(max)}`;
  }
  if (matches(el, ":user-invalid, [aria-invalid]:not([aria-invalid=false], [aria-invalid=''])")) states += " invalid";
  if (FIELD_ROLES.has(role) && isReadOnly(el)) states += " readonly";
  return states;
}

/** @param {Element} el */
export function ariaStates(el) {
  let states = "";
  for (const name of ["pressed", "expanded"]) {
    const state = ariaAttr(el, `aria-${name}`);
    if (state === "true") states += ` ${name}`;
    else if (state === "false" || state === "mixed") states += ` ${name}=${state}`;
  }
  if (ariaAttr(el, "aria-selected") === "true") states += " selected";
  if ((attr(el, "aria-current") || "false") !== "false") states += " current";
  const sort = attr(el, "aria-sort");
  if (sort === "ascending" || sort === "descending") states += ` sort=${sort}`;
  return states;
}

/**
 * How much of a virtual list is in the page.
 * @param {Element} el
 * @param {string} role
 */
function rowWindow(el, role) {
  const table = role === "grid" || role === "treegrid" || role === "table";
  if (!table && role !== "list" && role !== "listbox" && role !== "feed") return "";
  if (table && attr(el, "aria-rowcount") === null) return "";
  const index = table ? "aria-rowindex" : "aria-posinset";
  const members = [...descendants(el, table ? "[aria-rowindex]:has(td, [role$=cell])" : "[aria-posinset]")];
  if (!members.length) return "";
  const indexes = members.map((member) => Number(attr(member, index))).sort((a, b) => a - b);
  const total = Number(table ? attr(el, "aria-rowcount") : attr(members[0], "aria-setsize"));
  if (total >= 0 && total <= members.length + (table ? 1 : 0)) return "";
  return ` rows=${indexes[0]}-${indexes.at(-1)}/${total > 0 ? total : "?"}`;
}

/**
 * @param {Element} el
 * @param {string} role
 * @param {string} tag
 * @param {boolean} aria whether el has any aria- attribute
 */
export function statesOf(el, role, tag, aria) {
  const states = aria ? ariaStates(el) : "";
  if (role === "link") return linkTarget(el) + states + (aria && isDisabled(el) ? " disabled" : "");
  if (role === "heading") return ` level=${headingLevel(el, tag)}${states}`;
  if (tag === "summary" && !states) return matches(el, "[open] > *") ? " expanded" : " expanded=false";
  if (!CONTROL_ROLES.has(role) && role !== "progressbar" && role !== "meter") return states + rowWindow(el, role);
  return valueStates(el, role) + states + rowWindow(el, role) + (isDisabled(el) ? " disabled" : "");
}

/**
 * @param {Element} el
 * @param {string} tag
 */
function headingLevel(el, tag) {
  const level = Number.parseInt(attr(el, "aria-level") ?? tag.slice(1), 10);
  return level >= 1 && level <= 9 ? level : 2;
}
