// Accessible names, by the accname rules as Chromium applies them.

import {
  attr,
  contentOf,
  descendants,
  ELEMENT,
  eachShownChild,
  holds,
  isInline,
  isShown,
  referenced,
  setOf,
  TEXT,
  tagOf,
  typeOf,
  UNSHOWN_TAGS,
} from "./dom.js";
import { generatedText } from "./generated.js";
import { ariaAttr } from "./internals.js";
import { Look, lookIn } from "./looks.js";
import { withMarks, writeMarks } from "./marks.js";
import { FIELD_ROLES, INPUT_ROLES, implicitRole } from "./roles.js";
import { isSecret } from "./secrets.js";
import { fieldValue } from "./states.js";
import { folded, squeeze, withoutGlyphs } from "./strings.js";
import { textOf } from "./text.js";

const CONTENT_NAMED_ROLES = setOf(`button link checkbox radio switch option menuitem menuitemcheckbox menuitemradio tab
  treeitem heading tooltip`);
/** Containers that lend nothing to the name of what is around them. */
const UNNAMING_ROLES = setOf("group menu menubar tree treegrid grid listbox dialog alertdialog tablist toolbar frame");
const BUTTON_DEFAULTS = new Map([
  ["submit", "Submit"],
  ["reset", "Reset"],
  ["file", "Choose File"],
]);
export const CAPTIONS = new Map([
  ["fieldset", ":scope > legend"],
  ["table", ":scope > caption"],
  ["svg", ":scope > title"],
]);

/**
 * @typedef {object} Naming
 * @property {Element} subject the element being named, which lends nothing to its own label
 * @property {boolean} [hidden] whether hidden content counts, as it does under a hidden label
 * @property {boolean} [referenced] whether aria-labelledby has been followed, which happens only once
 * @property {boolean} [marked] whether struck, raised and lowered text is marked
 * @property {Element[]} [used] the labels of the subject's parts so far, whose text the name already has
 */

/**
 * @param {Element} el
 * @param {string} role
 * @param {boolean} [hidden] whether el is not rendered now
 * @param {Look} [look] el's, in a walk
 */
export function nameOf(el, role, tag = tagOf(el), hidden = false, look = undefined) {
  /** @type {Naming} */
  const naming = { subject: el, hidden, marked: look !== undefined };
  let name = asName(givenName(el, tag, naming));
  if (!name && CONTENT_NAMED_ROLES.has(role)) name = withoutIconEcho(el, asName(contentName(el, tag, naming, look)));
  if (name) return name;
  name = attr(el, "title") ?? "";
  if (!name && FIELD_ROLES.has(role)) name = attr(el, "placeholder") ?? attr(el, "aria-placeholder") ?? "";
  return squeeze(name);
}

/** Words at the start of a name, and the same words again. */
export const DOUBLED = /^(.{2,60}?) \1(?= |$)/i;

/** @param {Element} el */
export const iconsIn = (el) => [...descendants(el, "img, svg, [role=img]")];

/**
 * An icon often says the same as the words beside it, which a person reads once.
 * @param {Element} el
 * @param {string} name
 */
function withoutIconEcho(el, name) {
  const words = el.firstElementChild && DOUBLED.exec(name)?.[1];
  if (!words) return name;
  const echoes = iconsIn(el).some((icon) => folded(givenName(icon, tagOf(icon), { subject: el })) === folded(words));
  return echoes ? name.slice(words.length + 1) : name;
}

/** @param {string} text */
const asName = (text) => text && writeMarks(squeeze(withoutGlyphs(text))).replace(/^\p{Cf}+$/u, "");

/**
 * The name that the author gave, as opposed to one from content.
 * @param {Element} el
 * @param {string} tag
 * @param {Naming} naming
 * @returns {string}
 */
function givenName(el, tag, naming) {
  if (!naming.referenced && attr(el, "aria-labelledby") !== null) {
    const labels = el.ariaLabelledByElements ?? referenced(el, "aria-labelledby");
    const name = labels.map((label) => labelText(label, { ...naming, referenced: true })).join(" ");
    if (name.trim()) {
      if (el !== naming.subject) naming.used = [...(naming.used ?? []), ...labels];
      return name;
    }
  }
  const label = attr(el, "aria-label");
  return label?.trim()
    ? label
    : (el === naming.subject && tag.includes("-") && ariaAttr(el, "aria-label")) || nativeName(el, tag, naming);
}

/**
 * @param {Element} label
 * @param {Naming} naming
 */
export function labelText(label, naming) {
  const hidden = !isShown(label) || attr(label, "aria-hidden") === "true";
  const tag = tagOf(label);
  const inner = { ...naming, hidden };
  const value = label === naming.subject ? null : embeddedValue(label, tag);
  return value ?? (givenName(label, tag, inner) || contentName(label, tag, inner) || (attr(label, "title") ?? ""));
}

/**
 * @param {Element} el
 * @param {string} tag
 * @param {Naming} naming
 * @returns {string}
 */
function nativeName(el, tag, naming) {
  if (tag === "img" || tag === "area") return attr(el, "alt") ?? "";
  if (tag === "details" && implicitRole(el, tag)) return "Details";
  const caption = CAPTIONS.get(tag);
  if (caption) {
    const [first] = descendants(el, caption);
    return !first ? "" : tag === "svg" ? contentOf(first) : contentName(first, tagOf(first), naming);
  }
  const labels = el === naming.subject ? labelsOf(el, tag) : [];
  const name = labels.map((label) => labelText(label, naming)).join(" ");
  if (name.trim() || !(el instanceof HTMLInputElement) || INPUT_ROLES.get(el.type) !== "button") return name;
  if (el.type === "image") return el.alt || el.value || el.title || "Submit";
  return (el.type === "file" ? null : attr(el, "value")) ?? BUTTON_DEFAULTS.get(el.type) ?? "";
}

export const LABELLED_TAGS = setOf("input textarea select button output progress meter");
/** @type {Map<Node, Map<Element | null, HTMLLabelElement[]>>} */
export const labelIndexes = new Map();

/**
 * Each read of el.labels searches the whole tree, so one call to the page script does that once.
 * @param {Element} el
 * @returns {HTMLLabelElement[]}
 */
export function labelsOf(el, tag = tagOf(el)) {
  if (!LABELLED_TAGS.has(tag)) return [];
  const root = /** @type {Document | ShadowRoot} */ (el.getRootNode());
  let index = labelIndexes.get(root);
  if (!index) {
    index = Map.groupBy(root.querySelectorAll("label"), (label) => label.control);
    labelIndexes.set(root, index);
  }
  return index.get(el) ?? [];
}

/**
 * What a field inside a label lends to that label.
 * @param {Element} el
 * @param {string} tag
 */
function embeddedValue(el, tag, explicit = attr(el, "role")) {
  const native = tag === "input" || tag === "select" || tag === "textarea";
  const role = native ? implicitRole(el, tag) : explicit;
  if (!role || !FIELD_ROLES.has(role)) return null;
  if (isSecret(el)) return "";
  if (role === "listbox" && !native) {
    return [...descendants(el, "[aria-selected=true]")].map((option) => textOf(option)).join(" ");
  }
  return attr(el, "aria-valuetext") ?? fieldValue(el);
}

/**
 * @param {Element} el
 * @param {string} tag
 * @param {Naming} naming
 */
function contentName(el, tag, naming, look = new Look(), visible = true) {
  const generates = visible && look.generates(el, tag);
  let name = generates ? generatedText(el, "::before", true) : "";
  eachShownChild(el, tag, (node) => {
    const type = typeOf(node);
    if (type === TEXT && visible)
      name += withMarks(/** @type {Text} */ (node).data, naming.marked ? look.marksOf(el) : 0);
    else if (type === ELEMENT && node !== naming.subject)
      name += childName(/** @type {Element} */ (node), naming, look);
  });
  return generates ? name + generatedText(el, "::after", true) : name;
}

/**
 * @param {Element} el
 * @param {Naming} naming
 * @param {Look} outer the look of el's parent
 * @returns {string}
 */
function childName(el, naming, outer) {
  const tag = tagOf(el);
  if (UNSHOWN_TAGS.has(tag)) return "";
  if (!naming.referenced && naming.used?.includes(el)) return " ";
  const style = getComputedStyle(el);
  const display = style.display;
  if (!naming.hidden && (display === "none" || attr(el, "aria-hidden") === "true")) return "";
  const look = lookIn(outer, el, tag, style, display);
  if (!naming.hidden && style.visibility !== "visible") return contentName(el, tag, naming, look, false);
  if (tag === "br") return " ";
  const role = attr(el, "role");
  const value = embeddedValue(el, tag, role);
  // A list of choices is part of a label's sentence, but not of the name of the control that it drops from.
  if (value && (role !== "listbox" || !holds(naming.subject, el))) return ` ${value} `;
  if (role && UNNAMING_ROLES.has(role) && !naming.referenced) return "";
  if (tag === "ul" && attr(naming.subject, "role") === "treeitem") return "";
  // A slot only stands for what is put in it.
  const given = value ?? (tag === "slot" ? "" : givenName(el, tag, naming));
  if (given) return ` ${given} `;
  const name = contentName(el, tag, naming, look);
  if (!name && (tag === "svg" || (tag === "img" && attr(el, "alt") === null))) return ` ${attr(el, "title") ?? ""} `;
  return isInline(display) ? name : ` ${name} `;
}
