// Roles, by ARIA and its mapping for HTML.

import { attr, isFrame, matches, parentOf, setOf, tagOf } from "./dom.js";
import { declaredRole } from "./internals.js";
import { HEARS_PRESS, hears } from "./listeners.js";

export const OPENS_POPUP = "[aria-haspopup]:not([aria-haspopup=false])";

export const CONTROL_ROLES = setOf(`button link checkbox radio switch textbox searchbox combobox listbox option menuitem
  menuitemcheckbox menuitemradio tab treeitem slider spinbutton`);
export const FIELD_ROLES = setOf("textbox searchbox combobox listbox slider spinbutton");
export const CHECKED_ROLES = setOf("checkbox radio switch menuitemcheckbox menuitemradio");
export const CELL_ROLES = setOf("cell gridcell columnheader rowheader");
export const LANDMARK_ROLES = setOf("main navigation banner contentinfo complementary search");
/** Roles that get a line only when they have a name. */
export const NAMED_ROLES = setOf("region group list figure img application document");
const STRUCTURE_ROLES =
  setOf(`form dialog alertdialog alert status log tooltip article feed table grid treegrid row tree
  menu menubar tablist tabpanel toolbar radiogroup heading listitem progressbar meter`);
/** Roles that are valid, and so replace the element's own, but say nothing that an agent needs. */
const SILENT_ROLES =
  setOf(`generic none presentation paragraph rowgroup separator note caption code emphasis strong term
  definition time timer marquee math blockquote scrollbar`);

/** @type {Map<string, string>} */
const EXPLICIT_ROLES = new Map([
  ...[CONTROL_ROLES, CELL_ROLES, LANDMARK_ROLES, NAMED_ROLES, STRUCTURE_ROLES]
    .flatMap((roles) => [...roles])
    .map((role) => /** @type {const} */ ([role, role])),
  ...[...SILENT_ROLES].map((role) => /** @type {const} */ ([role, ""])),
  ...["doc-backlink", "doc-biblioref", "doc-glossref", "doc-noteref"].map(
    (role) => /** @type {const} */ ([role, "link"]),
  ),
  ["image", "img"],
]);

const TAG_ROLES = new Map(
  Object.entries({
    button: "button",
    textarea: "textbox",
    option: "option",
    main: "main",
    nav: "navigation",
    aside: "complementary",
    search: "search",
    form: "form",
    dialog: "dialog",
    article: "article",
    section: "region",
    figure: "figure",
    ul: "list",
    ol: "list",
    li: "listitem",
    table: "table",
    tr: "row",
    td: "cell",
    th: "columnheader",
    h1: "heading",
    h2: "heading",
    h3: "heading",
    h4: "heading",
    h5: "heading",
    h6: "heading",
    img: "img",
    svg: "img",
    output: "status",
    progress: "progressbar",
    meter: "meter",
    iframe: "frame",
    frame: "frame",
    canvas: "canvas",
    video: "video",
    audio: "audio",
  }),
);

export const INPUT_ROLES = new Map(
  Object.entries({
    button: "button",
    submit: "button",
    reset: "button",
    image: "button",
    file: "button",
    checkbox: "checkbox",
    radio: "radio",
    range: "slider",
    number: "spinbutton",
    search: "searchbox",
  }),
);

/**
 * @param {Element} el
 * @param {string} tag
 * @returns {string}
 */
export function implicitRole(el, tag) {
  switch (tag) {
    case "div":
    case "span":
      return "";
    case "a":
    case "area":
      return (attr(el, "href") ?? attr(el, "xlink:href")) === null ? "" : "link";
    case "input": {
      const { type, list } = /** @type {HTMLInputElement} */ (el);
      return list && type !== "range" ? "combobox" : (INPUT_ROLES.get(type) ?? "textbox");
    }
    case "select": {
      const { multiple, size } = /** @type {HTMLSelectElement} */ (el);
      return multiple || size > 1 ? "listbox" : "combobox";
    }
    case "details": // with no summary, the browser draws one of its own
      return matches(el, "[open], :has(> summary)") ? "" : "button";
    case "embed":
    case "object":
      return isFrame(el, tag) ? "frame" : "";
    case "fieldset": // some only draw a field's border
      return attr(el, "aria-hidden") === "true" ? "" : "group";
    case "summary":
      return matches(el, "details > summary:first-of-type") ? "button" : "";
    case "header":
    case "footer":
      if (matches(el, ":is(article, aside, main, nav, section) *")) return "";
      return tag === "header" ? "banner" : "contentinfo";
    default:
      return TAG_ROLES.get(tag) ?? "";
  }
}

/**
 * @param {Element} el
 * @returns {string} the role, or "" for an element that only holds others
 */
export function roleOf(el, tag = tagOf(el), explicit = attr(el, "role"), editable = attr(el, "contenteditable")) {
  const implicit = (editable !== null || tag === "body") && isEditingHost(el) ? "textbox" : implicitRole(el, tag);
  if (explicit === null && !implicit && tag.includes("-")) explicit = declaredRole(el, tag);
  if (!explicit || implicit === "frame") return implicit;
  for (const token of explicit.toLowerCase().split(/\s+/)) {
    const role = EXPLICIT_ROLES.get(token);
    // A control keeps its role when the page says that it has none.
    if (role !== undefined) return !role && CONTROL_ROLES.has(implicit) ? implicit : role;
  }
  return implicit;
}

/** @param {Element} el */
export function isEditingHost(el) {
  if (!(el instanceof HTMLElement && el.isContentEditable)) return false;
  return el === document.body || (el !== document.documentElement && !el.parentElement?.isContentEditable);
}

/** @param {Element} el */
function hasOwnPointer(el) {
  const parent = parentOf(el);
  return getComputedStyle(el).cursor === "pointer" && (!parent || getComputedStyle(parent).cursor !== "pointer");
}

/**
 * Whether a press on el goes to el, by its role or by a sign of life.
 * @param {Element} el
 */
export function isControl(el) {
  const tag = tagOf(el);
  if (CONTROL_ROLES.has(roleOf(el, tag)) || isFrame(el, tag)) return true;
  return el instanceof HTMLLabelElement && el.control ? true : (hears(el) & HEARS_PRESS) !== 0 || hasOwnPointer(el);
}

/** @param {Element} el */
export const isRow = (el) =>
  matches(el, "tr, li, article, [role=row], [role=listitem], [role=article], [role=treeitem]");
