// What fill and type need to know of a target, beyond the field that it stands for.

import { hitAt, stateObstacle } from "./aim.js";
import { ownMonths } from "./calendar.js";
import {
  attr,
  boxOf,
  closest,
  focusedElement,
  holds,
  isInDialog,
  isShown,
  isVisible,
  lineage,
  matches,
  parentOf,
  referenced,
} from "./dom.js";
import { editorBox, editorInputAt, editorSort, editorText, isEditorInput } from "./editors.js";
import { FIELDS, fieldOf, kindOf } from "./field.js";
import { HEARS_PRESS, hears } from "./listeners.js";
import { labelsOf } from "./names.js";
import { select } from "./query.js";
import { elementOf, elementsById, idOf } from "./refs.js";
import { CONTROL_ROLES, OPENS_POPUP, roleOf } from "./roles.js";
import { describeSegment, isDrawnSegment, segmentsAround, segmentsIn } from "./segments.js";
import { fieldValue } from "./states.js";
import { squeeze } from "./strings.js";
import { textOf } from "./text.js";
import { isThumb, thumbFor } from "./thumb.js";
import { comboboxUnder, controlFor, isSeen, retiredFor } from "./widget.js";

const SUGGESTS = "[role=combobox], [role=searchbox], [type=search], [list], [aria-autocomplete], [aria-haspopup]";
const EDIT_WORDS = /(?<![a-z]|no[nt]?-)edit|sheet/i;
const TAG_CLASS = /(^|[^a-z])(tags?|chips?|pills?|token-?(field|izer))([^a-z]|$)/i;
const TAG_INPUT_CLASS = /(tag|chip)s?-?input|input-?(tag|chip)/i;
const TAG_PROMPT = /(press|hit) (enter|return)|add (an? |new )*(tag|keyword|label)/i;

/**
 * @param {number} id
 * @returns {object} see Field in field.go, and Entry in entry.go
 */
export function entryOf(id) {
  const target = elementOf(id);
  let field = fieldOf(id);
  // A button in an editor or a cell is not a way into it, and nor is an editor's own search field.
  const plain = !field.kind && !closest(target, (outer) => matches(outer, "a[href], button, [role=button]"));
  const replaced = field.kind === "text" && !isShown(elementOf(field.id));
  const input = plain || replaced ? editorInputAt(elementOf(field.id)) : undefined;
  const labelled =
    input ?? (field.kind ? fieldInPlaceOf(elementOf(field.id)) : (labelledBy(target) ?? fieldBeside(target)));
  const unseen = field.kind === "line" && !isSeen(elementOf(field.id));
  const thumb = !labelled && (plain || unseen) ? thumbFor(target) : undefined;
  const meant = labelled ?? thumb;
  if (meant) field = fieldOf(idOf(meant));
  const undeclared = Boolean(thumb) && !field.kind;
  if (undeclared) field.kind = "slider";
  const el = elementOf(field.id);
  const around = segmentsAround(el);
  const row = around.length || (field.kind && !matches(el, ":has([role=spinbutton])")) ? around : segmentsIn(el);
  const drawn = isDrawnSegment(el);
  const cell =
    !plain || field.kind || row.length ? null : closest(target, (outer) => matches(outer, "td, [role=gridcell]"));
  if (cell) field = { ...fieldOf(idOf(cell)), id: idOf(cell) };
  const searches = Boolean(comboboxUnder(el));
  const editor = isEditorInput(el);
  if (editor) editorText(el); // finds out whether it needs the bridge
  const [min, max] = ["aria-valuemin", "aria-valuemax"].map((name) => Number.parseFloat(attr(el, name) ?? ""));
  const surface = stateObstacle(el, "keys") ? null : editor ? editorBox(el) : thumbOf(el);
  return {
    ...field,
    kind: cell ? "cell" : drawn ? "line" : row.length && !row.includes(el) ? "segments" : field.kind,
    boxes: row.includes(el),
    combobox: field.combobox || searches || retiredFor(el) instanceof HTMLSelectElement,
    entry: {
      sort: editor ? editorSort(el) : "",
      surface: surface ? idOf(surface) : 0,
      segments: (row.includes(el) ? row.slice(row.indexOf(el)) : row).map(describeSegment),
      overwrites: drawn,
      placeholder: attr(el, "placeholder") ?? "",
      caption: el instanceof HTMLButtonElement && (el.type === "button" || !el.form) ? squeeze(textOf(el)) : "",
      suggests: searches || matches(el, SUGGESTS),
      autofills: !matches(el, "[autocomplete=off]"),
      opens: matches(el, OPENS_POPUP) || (field.readOnly && invitesPress(el)) || isDateFace(el),
      tags: field.kind === "line" && !matches(el, "[type=password]") && takesTags(el, field.combobox),
      slides: undeclared || attr(el, "role") === "slider",
      undeclared,
      inDialog: isInDialog(el),
      calendar: !field.kind && !cell && !row.length && ownMonths(el).length > 0,
      min: Number.isNaN(min) ? 0 : min,
      max: Number.isNaN(max) ? 100 : max,
    },
  };
}

/** @param {Element} el a read-only field */
const invitesPress = (el) =>
  getComputedStyle(el).cursor === "pointer" || matches(el, "[role=combobox], :is([role=button], [role=combobox]) *");

/**
 * Whether el is the box that a page shows in the place of a date input, which it has hidden.
 * @param {Element} el
 */
function isDateFace(el) {
  if (kindOf(el) || !matches(el, "[tabindex]:not(a, button, [role])")) return false;
  return [...(parentOf(el)?.children ?? [])].some((other) => matches(other, "input[type=date]") && !isShown(other));
}

/**
 * @param {Element} label
 * @returns {Element | undefined} the field or the group of segments that it names
 */
function labelledBy(label) {
  const id = attr(label, "id");
  const named = id ? select(`[aria-labelledby~="${CSS.escape(id)}"]`, parentOf(label)).found : [];
  return [...named, ...referenced(label, "for")].find((el) => kindOf(el) || segmentsIn(el).length);
}

/**
 * @param {Element} words
 * @returns {Element | undefined} the only field that they stand by, as a label that is tied to nothing does
 */
function fieldBeside(words) {
  const cell = closest(words, (outer) => matches(outer, "td, [role=gridcell]"));
  if (closest(words, (outer) => CONTROL_ROLES.has(roleOf(outer))) || (cell && cellInvitesEdit(idOf(cell)))) return;
  const takesText = (/** @type {Element} */ el) => !/^(|checkbox|radio|file)$/.test(kindOf(el)) || isDateFace(el);
  const field = controlFor(words, (el) => takesText(el) && isVisible(el));
  return field ? (fieldInPlaceOf(field) ?? field) : undefined;
}

/**
 * @param {Element} el
 * @returns {Element | undefined} the input of a picker's frame, or of a widget that has put el away and keeps only its value there
 */
function fieldInPlaceOf(el) {
  if (kindOf(el) === "combobox" && matches(el, "[aria-haspopup=dialog], [aria-haspopup=grid]")) {
    const inputs = select("input:read-write", el).found.filter(isSeen);
    return inputs.length === 1 ? inputs[0] : undefined;
  }
  if (!/^(line|text)$/.test(kindOf(el)) || isEditorInput(el)) return undefined;
  if (isShown(el) && !(matches(el, "[tabindex='-1']") && !isSeen(el))) return undefined;
  const beside = [el.nextElementSibling, el.previousElementSibling].filter(
    (box) => box && !matches(box, "input, textarea"),
  );
  const fields = beside.flatMap((box) => select(FIELDS, box).found).filter(isVisible);
  const [only] = fields;
  // One with a name or a label of its own is another field of the form.
  const own =
    fields.length !== 1 || matches(only, "[name]") || labelsOf(only).some((label) => !labelsOf(el).includes(label));
  return own || !/^(line|text|rich|slider)$/.test(kindOf(only)) ? undefined : only;
}

/**
 * @param {Element} el
 * @returns {Element | null} the thumb in a slider, or the one that is drawn for a range input which is clipped away
 */
function thumbOf(el) {
  if (attr(el, "role") === "slider")
    return select("[style]", el).found.find((part) => part !== el && isThumb(part)) ?? null;
  if (!matches(el, "input[type=range]")) return null;
  const unseen = [...lineage(el)].slice(0, 2).some((box) => {
    const { clip, clipPath, pointerEvents } = getComputedStyle(box);
    return clip !== "auto" || clipPath !== "none" || pointerEvents === "none" || boxOf(box).width < 2;
  });
  return unseen ? closest(parentOf(el), (outer) => boxOf(outer).width > 2 && boxOf(outer).height > 1) : null;
}

/**
 * @param {Element} el
 * @param {boolean} hasOptions such a field shows its choices as tags too, and there Enter would take some option
 */
function takesTags(el, hasOptions) {
  const classes = [...lineage(el)].slice(0, 3).map((outer) => attr(outer, "class") ?? "");
  if (TAG_INPUT_CLASS.test(classes.join(" ")) || retiredFor(el) instanceof HTMLInputElement) return true;
  if (hasOptions) return false;
  return TAG_PROMPT.test(`${attr(el, "placeholder")} ${attr(el, "aria-label")}`) || TAG_CLASS.test(classes.join(" "));
}

/**
 * @param {number} id a slider, which may be the thumb or the whole
 * @returns {number} what its thumb moves along
 */
export function sliderTrack(id) {
  const whole = elementOf(id);
  const el = (attr(whole, "role") === "slider" && thumbOf(whole)) || whole;
  const side = Math.max(Math.min(boxOf(el).width, boxOf(el).height), 12);
  // The part that is filled ends at the thumb.
  const isFill = (/** @type {Element} */ box) => /(width|height): (?!100%)[\d.]+%/.test(attr(box, "style") ?? "");
  const track = closest(el, (outer) => Math.max(boxOf(outer).width, boxOf(outer).height) > 3 * side && !isFill(outer));
  return idOf(track ?? el);
}

/** @returns {number} the field that has the focus, as the editor of a grid's cell does once it is open, or 0 */
export function cellEditor() {
  const el = focusedElement();
  if (!el || !/^(line|text|rich|picker|select|combobox)$/.test(kindOf(el))) return 0;
  const [p, q] = [boxOf(el), cellBox];
  // It lies on the cell, or in a popup next to it.
  const near = p.left < q.right && p.right > q.left && p.top < q.bottom + q.height && p.bottom > q.top - q.height;
  return near ? idOf(el) : 0;
}

/**
 * Whether anything suggests that a cell can be edited. In a plain table a double click is the row's, and may do anything.
 * @param {number} id
 */
export function cellInvitesEdit(id) {
  const cell = elementOf(id);
  const table = closest(cell, (outer) => matches(outer, "table, [role$=grid]")) ?? cell;
  const own = [cell, ...cell.children];
  /** @param {Element} el */
  const saysSo = (el) =>
    [...el.attributes].some(({ name, value }) => EDIT_WORDS.test(`${name} ${name === "class" ? value : ""}`));
  return (
    matches(cell, "[role=gridcell], [role$=grid] *, [tabindex], [data-x][data-y], [data-row][data-col]") ||
    own.some((el) => hears(el) & HEARS_PRESS && !matches(el, "a, button")) ||
    own.some((el) => /^(cell|text)$/.test(getComputedStyle(el).cursor)) ||
    [...own, table].some(saysSo)
  );
}

/** Where the cell that is being edited was. A grid may redraw it. */
let cellBox = new DOMRect();

/**
 * @param {number} id
 * @returns {{text?: string}} what a cell shows, unless it has gone
 */
export function cellText(id) {
  const known = elementsById.get(id)?.deref();
  const hit = () => hitAt({ x: cellBox.x + cellBox.width / 2, y: cellBox.y + cellBox.height / 2 });
  const cell = known?.isConnected ? known : closest(hit(), (outer) => matches(outer, "td, [role=gridcell]"));
  if (!cell) return {};
  cellBox = boxOf(cell);
  const editing = focusedElement();
  return { text: editing && holds(cell, editing) && kindOf(editing) ? fieldValue(editing) : squeeze(textOf(cell)) };
}
