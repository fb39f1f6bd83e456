// Guessed names, for controls to which the page gave none.

import { attr, descendants, lineage, matches, outnumbers, parentOf, setOf, tagOf } from "./dom.js";
import { CHECKED_ROLES, FIELD_ROLES, isRow } from "./roles.js";
import { cut, hasWord, squeeze } from "./strings.js";
import { textOf } from "./text.js";

/** Words in ids and classes that say how a thing looks, not what it does. */
const LOOKS =
  setOf(`btn button buttons icon icons ico svg img image glyphicon glyph fa fas far fab fal fi bi mdi ti ri ph
  lucide feather octicon codicon material mat mui muibuttonbase muiiconbutton ant anticon el ui js css sc ng is has small
  medium large sm md lg xl xs xxl size primary secondary tertiary default outline outlined solid regular filled round
  rounded circle ghost flat light dark active disabled focus hover wrapper wrap container inner outer root base item link
  control input field form text bg flex inline block grid absolute relative fixed center items justify cursor pointer
  border shadow transition px py mx my mt mb ml mr pt pb pl pr gap png jpg jpeg gif webp static assets symbol sprite
  white black gray grey none full fill stroke current the and widget component clickable action col pristine dirty touched
  untouched valid invalid`);

/** A class of two letters that are no word. */
const MINIFIED = /^(?!go|in|no|ok|on|up)[a-z]{2}$/;

/**
 * @param {string | null} token an id, a class or a file's name
 * @returns {string} the words in it that may say what a control does
 */
function tellingWords(token) {
  if (!token || /[:[]|^(css|sc|jss|r)-/.test(token)) return "";
  const words = token.replace(/([a-z])([A-Z])/g, "$1 $2").split(/[^A-Za-z\d]+/);
  return words
    .map((word) => word.toLowerCase())
    .filter((word) => /^[a-z]{2,14}$/.test(word) && /[aeiouy]/.test(word) && !LOOKS.has(word))
    .slice(-3)
    .join(" ");
}

/** @param {Element} el */
export function classWords(el) {
  const classes = (attr(el, "class") ?? "").split(/\s+/).filter((token) => !MINIFIED.test(token));
  const words = classes.flatMap((token) => tellingWords(token).split(" "));
  return [...new Set(words)].filter(Boolean).slice(0, 4).join(" ");
}

/** @param {string | null} url */
function fileWords(url) {
  return !url || /^(data|blob):/.test(url) ? "" : tellingWords(url.replace(/\?[^#]*/, "").replace(/.*[/#]/, ""));
}

/** @param {Element} el */
export function hintedName(el) {
  for (const name of ["data-tooltip", "data-title", "data-original-title", "data-tip", "title"]) {
    const hint = squeeze(attr(el, name) ?? "");
    if (hint) return hint;
  }
  for (const name of ["data-icon", "data-action", "data-testid", "id", "name"]) {
    const words = tellingWords(attr(el, name));
    if (words) return words;
  }
  return "";
}

/** @param {Element} el */
export function iconName(el) {
  for (const icon of [el, ...descendants(el, "svg, use, img, i, span")].slice(0, 8)) {
    const file = tagOf(icon) === "use" ? (attr(icon, "href") ?? attr(icon, "xlink:href")) : attr(icon, "src");
    const name = fileWords(file) || (icon === el ? "" : hintedName(icon) || classWords(icon));
    if (name) return name;
  }
  return "";
}

/**
 * The first text in the smallest group around el that has any, unless that group is much of the page.
 * @param {Element} el
 */
export function rowText(el) {
  let levels = 0;
  for (const group of lineage(parentOf(el))) {
    if (group === document.body || ++levels > (matches(el, "input, textarea") ? 8 : 4) || outnumbers(group, 60)) break;
    if (descendants(group, "input:not([type=hidden]), select, textarea").length > 1 && !isRow(group)) break;
    const [text] = textOf(group, { skip: (inner) => inner === el || tagOf(inner) === "button" }).split(/[\n\t]/);
    if (hasWord(text)) return squeeze(text);
  }
  const whole = el.closest("label") ?? el;
  const beside = matches(el, "[type=checkbox], [type=radio]") ? whole.nextSibling : whole.previousSibling;
  return beside instanceof Text ? squeeze(beside.data) : "";
}

/** What a row of a form has besides its words. */
const ROW_CONTROLS = "input, select, textarea, button, a:not([href]), a[href='#'], a[href^='javascript:' i]";

/**
 * The heading of a field's column, if its row has only controls, and so no text to go by.
 * @param {Element} field
 */
function columnTitle(field) {
  const cell = field.closest("td");
  const row = cell?.parentElement;
  if (!cell || !(row instanceof HTMLTableRowElement)) return "";
  const headings = row.closest("table")?.rows[0]?.cells;
  const heading = headings?.length === row.cells.length ? headings[cell.cellIndex] : null;
  if (!heading || tagOf(heading) !== "th" || outnumbers(row, 300)) return "";
  return hasWord(textOf(row, { skip: (el) => matches(el, ROW_CONTROLS) })) ? "" : squeeze(textOf(heading));
}

/**
 * The text of a label that is tied to nothing and comes before a field, with at most a link for help between them.
 * @param {Element} field
 */
function looseLabel(field) {
  const before = field.previousElementSibling;
  const label = before && tagOf(before) === "a" ? before.previousElementSibling : before;
  return label instanceof HTMLLabelElement && !label.control ? squeeze(textOf(label)) : "";
}

/**
 * @param {Element} el
 * @param {string} role
 */
export function guessName(el, role) {
  const own = () => hintedName(el) || iconName(el) || classWords(el);
  const field = FIELD_ROLES.has(role) || CHECKED_ROLES.has(role);
  // A shape's neighbours in the tree may be drawn anywhere.
  const alone = role === "link" || (el instanceof SVGElement && el.ownerSVGElement !== null);
  const title = FIELD_ROLES.has(role) ? looseLabel(el) || columnTitle(el) : "";
  return cut(field ? title || rowText(el) || own() : own() || (alone ? "" : rowText(el)), 60);
}
