// What fill and type need to know of a target, beyond the field that it stands for.

import { hitAt, stateObstacle } from "./aim.js";
import { attr, boxOf, closest, focusedElement, holds, isShown, lineage, matches, parentOf } from "./dom.js";
import { editorBox, editorInputAt, editorSort, editorText, isEditorInput } from "./editors.js";
import { fieldOf, kindOf } from "./field.js";
import { select } from "./query.js";
import { elementOf, elementsById, idOf } from "./refs.js";
import { describeSegment, isDrawnSegment, segmentsAround, segmentsIn } from "./segments.js";
import { fieldValue } from "./states.js";
import { squeeze } from "./strings.js";
import { textOf } from "./text.js";

const SUGGESTS = "[role=combobox], [role=searchbox], [type=search], [list], [aria-autocomplete], [aria-haspopup]";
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
  const meant = input ?? (field.kind ? undefined : labelledBy(target));
  if (meant) field = fieldOf(idOf(meant));
  const el = elementOf(field.id);
  const around = segmentsAround(el);
  const row = around.length || (field.kind && !matches(el, ":has([role=spinbutton])")) ? around : segmentsIn(el);
  const drawn = isDrawnSegment(el);
  const cell =
    !plain || field.kind || row.length ? null : closest(target, (outer) => matches(outer, "td, [role=gridcell]"));
  if (cell) field = { ...fieldOf(idOf(cell)), id: idOf(cell) };
  const editor = isEditorInput(el);
  if (editor) editorText(el); // finds out whether it needs the bridge
  const [min, max] = ["aria-valuemin", "aria-valuemax"].map((name) => Number.parseFloat(attr(el, name) ?? ""));
  const surface = stateObstacle(el, "keys") ? null : editor ? editorBox(el) : thumbOf(el);
  return {
    ...field,
    kind: cell ? "cell" : drawn ? "line" : row.length && !row.includes(el) ? "segments" : field.kind,
    boxes: row.includes(el),
    entry: {
      sort: editor ? editorSort(el) : "",
      surface: surface ? idOf(surface) : 0,
      segments: (row.includes(el) ? row.slice(row.indexOf(el)) : row).map(describeSegment),
      overwrites: drawn,
      placeholder: attr(el, "placeholder") ?? "",
      suggests: matches(el, SUGGESTS),
      autofills: !matches(el, "[autocomplete=off]"),
      opens: matches(el, "[aria-haspopup]:not([aria-haspopup=false])"),
      tags: field.kind === "line" && !field.secret && takesTags(el, field.combobox),
      slides: attr(el, "role") === "slider",
      min: Number.isNaN(min) ? 0 : min,
      max: Number.isNaN(max) ? 100 : max,
    },
  };
}

/**
 * @param {Element} label
 * @returns {Element | undefined} the field or the group of segments that it names
 */
function labelledBy(label) {
  const id = attr(label, "id");
  const named = id ? select(`[aria-labelledby~="${CSS.escape(id)}"]`, parentOf(label)).found : [];
  return named.find((el) => kindOf(el) || segmentsIn(el).length);
}

/**
 * @param {Element} el
 * @returns {Element | null} the thumb that is drawn for a range input which is clipped away
 */
function thumbOf(el) {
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
  if (TAG_INPUT_CLASS.test(classes.join(" "))) return true;
  if (hasOptions) return false;
  return TAG_PROMPT.test(`${attr(el, "placeholder")} ${attr(el, "aria-label")}`) || TAG_CLASS.test(classes.join(" "));
}

/**
 * @param {number} id a slider, which may be the thumb or the whole
 * @returns {number} what its thumb moves along
 */
export function sliderTrack(id) {
  const el = elementOf(id);
  const side = Math.max(Math.min(boxOf(el).width, boxOf(el).height), 12);
  const track = closest(el, (outer) => Math.max(boxOf(outer).width, boxOf(outer).height) > 3 * side);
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
