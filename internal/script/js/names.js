// Accessible names, by the accname rules as Chromium applies them.

import {
  attr,
  contentOf,
  descendants,
  ELEMENT,
  eachShownChild,
  isInline,
  isShown,
  OPAQUE_TAGS,
  referenced,
  setOf,
  TEXT,
  tagOf,
  typeOf,
  UNSHOWN_TAGS,
} from "./dom.js";
import { FIELD_ROLES, INPUT_ROLES, implicitRole } from "./roles.js";
import { isSecret } from "./secrets.js";
import { fieldValue } from "./states.js";
import { hasWord, squeeze } from "./strings.js";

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
 * @property {boolean} [generated] whether ::before and ::after count
 */

/**
 * @param {Element} el
 * @param {string} role
 * @param {boolean} [hidden] whether el is not rendered now
 */
export function nameOf(el, role, tag = tagOf(el), hidden = false) {
  /** @type {Naming} */
  const naming = { subject: el, hidden, generated: role !== "link" && role !== "heading" };
  let name = squeeze(givenName(el, tag, naming));
  if (!name && CONTENT_NAMED_ROLES.has(role)) {
    name = squeeze(contentName(el, tag, naming));
    // Reading generated content is slow, and seldom adds to a link that has text.
    if (!name && !naming.generated) name = squeeze(contentName(el, tag, { ...naming, generated: true }));
  }
  if (name) return name;
  name = attr(el, "title") ?? "";
  if (!name && FIELD_ROLES.has(role)) name = attr(el, "placeholder") ?? attr(el, "aria-placeholder") ?? "";
  return squeeze(name);
}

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
    if (name.trim()) return name;
  }
  const label = attr(el, "aria-label");
  return label?.trim() ? label : nativeName(el, tag, naming);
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
function embeddedValue(el, tag) {
  if (tag !== "input" && tag !== "select" && tag !== "textarea") return null;
  if (!FIELD_ROLES.has(implicitRole(el, tag))) return null;
  return isSecret(el) ? "" : fieldValue(el);
}

/**
 * @param {Element} el
 * @param {string} tag
 * @param {Naming} naming
 */
function contentName(el, tag, naming) {
  let name = naming.generated ? generatedText(el, "::before") : "";
  eachShownChild(el, tag, (node) => {
    const type = typeOf(node);
    if (type === TEXT) name += /** @type {Text} */ (node).data;
    else if (type === ELEMENT && node !== naming.subject) name += childName(/** @type {Element} */ (node), naming);
  });
  return naming.generated ? name + generatedText(el, "::after") : name;
}

/**
 * @param {Element} el
 * @param {Naming} naming
 * @returns {string}
 */
function childName(el, naming) {
  const tag = tagOf(el);
  if (UNSHOWN_TAGS.has(tag)) return "";
  const style = getComputedStyle(el);
  const display = style.display;
  if (!naming.hidden && (display === "none" || style.visibility !== "visible" || attr(el, "aria-hidden") === "true")) {
    return "";
  }
  if (tag === "br") return " ";
  const role = attr(el, "role");
  if (role && UNNAMING_ROLES.has(role) && !naming.referenced) return "";
  if (tag === "ul" && attr(naming.subject, "role") === "treeitem") return "";
  const given = embeddedValue(el, tag) ?? givenName(el, tag, naming);
  if (given) return ` ${given} `;
  const name = contentName(el, tag, naming);
  if (!name && (tag === "svg" || (tag === "img" && attr(el, "alt") === null))) return ` ${attr(el, "title") ?? ""} `;
  return isInline(display) ? name : ` ${name} `;
}

/**
 * @param {Element} el
 * @param {"::before" | "::after"} pseudo
 */
function generatedText(el, pseudo) {
  const style = getComputedStyle(el, pseudo);
  const content = style.content;
  if (!content.includes('"') || style.display === "none") return "";
  // What follows a slash is the content's alternative text.
  /** @type {string[]} */
  const tokens = content.match(/url\("(?:[^"\\]|\\.)*"\)|"(?:[^"\\]|\\.)*"|\//g) ?? [];
  const text = tokens
    .slice(tokens.lastIndexOf("/") + 1)
    .filter((token) => token.startsWith('"'))
    .map((token) => token.slice(1, -1).replace(/\\[\da-f]{1,6} ?|\\(.)/g, (_, escaped) => escaped ?? " "))
    .join("");
  return isInline(style.display) && !tokens.includes("/") ? text : ` ${text} `;
}

/**
 * The words that a style sheet puts into an element which has nothing of its own. An icon font's glyph is none.
 * @param {Element} el
 * @param {string} tag
 */
export function drawnText(el, tag) {
  if (OPAQUE_TAGS.has(tag) || !(el instanceof HTMLElement)) return "";
  const text = generatedText(el, "::before") + generatedText(el, "::after");
  return hasWord(text) ? text : "";
}
