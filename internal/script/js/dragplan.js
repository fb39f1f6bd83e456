// Where a drag must end. It goes by what the page picks up and how the rows make way, and so knows no library.

import { hitAt } from "./aim.js";
import { attr, boxOf, contentOf, holds, isInline, lineage, matches, parentOf } from "./dom.js";
import { ALIKE, boxedChildren, likeness, traitsOf } from "./likeness.js";
import { scrollPointIntoView } from "./point.js";
import { CONTROL_ROLES, isRow, roleOf } from "./roles.js";
import { isScrollBox, paneBox, windowPane } from "./scroll.js";
import { spanOf } from "./step.js";
import { hasWord, squeeze } from "./strings.js";

/** @import { Point } from "./aim.js" */
/** @import { Course } from "./step.js" */

/**
 * @typedef {object} Seen an element as it was before the press
 * @property {Element} el
 * @property {DOMRect} box in its parent's content, so that scrolling does not change it
 * @property {string[]} traits
 * @property {string} look
 * @property {string} words
 * @property {Element | null} parent
 */

/**
 * @typedef {object} Slot a place between the rows of a list
 * @property {Element} list
 * @property {Seen[]} rows in the order shown, without the one that is dragged
 * @property {number} index how many of them come before it
 * @property {Seen} goal
 * @property {boolean} after whether it comes after the goal
 * @property {number} from the index of the dragged row's own slot, or -1 if that is in another list
 * @property {Course | null} course the way that the rows run, or null if they wrap
 */

/**
 * @typedef {object} Drag
 * @property {Seen[]} sources the source and its ancestors, up to the first that holds the goal
 * @property {Seen[]} goals likewise
 * @property {Map<Element, Seen>} seen those, and their siblings
 * @property {string} place
 * @property {Seen} item what is carried
 * @property {boolean} lifted whether the page showed that it had picked the item up
 * @property {Point} grip where the item is held, from its top left
 * @property {Slot | null} slot where it is to go, if the goal is a row
 * @property {Element | null} zone the list that it is to join, if the goal is a column or its title
 */

/** What pages change of a thing that they pick up. */
const LIFT_PROPERTIES = ["opacity", "transform", "translate", "position", "visibility", "display", "left", "top"];
/** How many siblings on each side are measured. */
const MAX_NEIGHBOURS = 1000;

/** @param {Element} el */
function lookOf(el) {
  const style = getComputedStyle(el);
  return `${el.isConnected} ${attr(el, "draggable")} ${LIFT_PROPERTIES.map((name) => style.getPropertyValue(name))}`;
}

/**
 * @param {Element | null} el
 * @returns {Point} where its content begins, in the viewport
 */
function contentOrigin(el) {
  if (!el) return { x: 0, y: 0 };
  const { x, y } = boxOf(el);
  return el === windowPane() ? { x, y } : { x: x - el.scrollLeft, y: y - el.scrollTop };
}

/**
 * @param {Element} el
 * @param {Element | null} parent
 */
export function boxIn(el, parent) {
  const [box, origin] = [boxOf(el), contentOrigin(parent)];
  return new DOMRect(box.x - origin.x, box.y - origin.y, box.width, box.height);
}

/** @param {Element} el */
export const rowWords = (el) => squeeze(contentOf(el).slice(0, 2000));

/**
 * @param {Element} el
 * @returns {Seen}
 */
export function see(el) {
  const parent = parentOf(el);
  return { el, parent, box: boxIn(el, parent), traits: traitsOf(el), look: lookOf(el), words: rowWords(el) };
}

/**
 * Measures the page before the press changes it.
 * @param {Element} source
 * @param {Element | null} goal
 * @param {string} place
 * @returns {Drag}
 */
export function surveyDrag(source, goal, place) {
  /** @type {Map<Element, Seen>} */
  const seen = new Map();
  /** @type {(el: Element | null, other: Element | null) => Seen[]} */
  const branch = (el, other) =>
    [...lineage(el)]
      .filter((outer) => outer === el || !(holds(outer, other) || matches(outer, "html, body")))
      .map((outer) => {
        const siblings = boxedChildren(parentOf(outer));
        const i = siblings.indexOf(outer);
        for (const near of [outer, ...siblings.slice(Math.max(0, i - MAX_NEIGHBOURS), i + MAX_NEIGHBOURS)]) {
          if (!seen.has(near)) seen.set(near, see(near));
        }
        return /** @type {Seen} */ (seen.get(outer));
      });
  const [sources, goals] = [branch(source, goal), branch(goal && innermost(goal), source)];
  return { sources, goals, seen, place, item: sources[0], lifted: false, grip: { x: 0, y: 0 }, slot: null, zone: null };
}

/**
 * A list of one row has that row's name.
 * @param {Element} el
 * @returns {Element}
 */
export function innermost(el) {
  const [only, ...others] = boxedChildren(el);
  const wraps = only && !others.length && !isCell(el) && hasWord(rowWords(el)) && rowWords(only) === rowWords(el);
  return wraps && !isRow(el) && !isInline(getComputedStyle(only).display) ? innermost(only) : el;
}

/** @type {(a: Seen, b: Seen) => boolean} */
const ofOneKind = (a, b) => likeness(a.traits, b.traits) >= ALIKE;

/**
 * @param {Drag} drag
 * @param {Seen} row
 */
const peersOf = ({ seen }, row) =>
  [...seen.values()].filter((other) => other.parent === row.parent && (other === row || ofOneKind(other, row)));

/**
 * The row that an element, such as a handle or a title, is part of.
 * @param {Drag} drag
 * @param {Seen[]} branch
 */
function rowIn(drag, branch) {
  const worded = branch.filter(({ el, words }) => hasWord(words) && !isCell(el));
  const [a, b] = [drag.sources.at(-1), drag.goals.at(-1)];
  /** A page that moves a copy still marks the original. */
  const marked = (/** @type {Seen} */ row) => `${traitsOf(row.el)}` !== `${row.traits}`;
  /** A row that is alone in its list is still like those of the other. */
  const listed = (/** @type {Seen} */ row) =>
    [row, ...drag.sources, ...drag.goals].some((other) => ofOneKind(other, row) && peersOf(drag, other).length > 1);
  const stacked = a && b && ofOneKind(a, b) && Math.abs(a.box.x - b.box.x) < 2 && a.box.height < 160;
  return (
    worded.find(({ el }) => isRow(el) || matches(el, "[draggable=true], [role=option], [role=tab]")) ??
    (stacked ? branch.at(-1) : (worded.find(marked) ?? worded.find(listed))) ??
    branch[0]
  );
}

/**
 * Decides, once the pointer has begun to move, what is being carried and where it is to go.
 * @param {Drag} drag
 * @param {Element | null} native the target of dragstart, if there was one
 * @param {Point} press where the source was pressed, from its top left
 */
export function planDrag(drag, native, press) {
  const { sources, goals, place } = drag;
  const lifted = sources.findLast(({ el, look }) => lookOf(el) !== look) ?? sources.find(({ el }) => el === native);
  // What the browser drags may be only the row's handle, or a link in its line.
  const isPart = (/** @type {Seen} */ { el, words }) =>
    el === native && (!hasWord(words) || (matches(el, "a") && getComputedStyle(el).display === "inline"));
  const whole = lifted && !isPart(lifted) ? lifted : null;
  const item = whole ?? (isEntryForCell(drag) ? sources[0] : rowIn(drag, sources));
  drag.item = item;
  drag.lifted = lifted !== undefined && lookOf(lifted.el) !== lifted.look;
  drag.grip = sources
    .slice(0, sources.indexOf(item))
    .reduce((grip, { box }) => ({ x: grip.x + box.x, y: grip.y + box.y }), press);
  if (!goals.length) return;

  if (isEntryForCell(drag) && !isRow(item.el) && (!place || place === "into")) return;

  /** @type {(a: number, b: number) => number} */
  const ratio = (a, b) => Math.max(a / b, b / a);
  /** @param {Seen} row */
  const misfit = ({ box }) => ratio(box.width, item.box.width) * ratio(box.height, item.box.height);
  const kin = goals.filter((row) => ofOneKind(row, item) && (row.parent === item.parent || misfit(row) < 4));
  const [row] = kin.sort(
    (a, b) => Math.round(misfit(a)) - Math.round(misfit(b)) || goals.indexOf(b) - goals.indexOf(a),
  );
  if (place === "before" || place === "after") drag.slot = slotBy(drag, row ?? rowIn(drag, goals));
  else if (!row) drag.zone = zoneOf(drag);
  // A port or a knob in a row is a goal of its own.
  else if (!place && (lifted || hasWord(goals[0].words)) && isListed(drag, row)) drag.slot = slotBy(drag, row);
}

/** @param {Element} el */
export const isCell = (el) => /^(grid)?cell$/.test(roleOf(el));

/**
 * A calendar's entry goes to a cell, and leaves its row where it is.
 * @param {Drag} drag
 */
const isEntryForCell = ({ sources: [source], goals: [goal] }) =>
  goal && isCell(goal.el) && !isCell(source.el) && hasWord(source.words);

/**
 * Whether a row is in a list, and not one of the shapes on a board.
 * @param {Drag} drag
 * @param {Seen} row
 */
function isListed(drag, row) {
  if (row.el instanceof SVGElement) return false;
  if (getComputedStyle(row.el).position !== "absolute") return true;
  const boxes = peersOf(drag, row).map(({ box }) => box);
  const course = courseOfBoxes(boxes);
  if (!course || boxes.length < 2) return false;
  const spans = boxes.map((box) => spanOf(box, course)).sort((a, b) => a.start - b.start);
  return spans.every(({ start }, i) => !i || start - spans[i - 1].end < 24);
}

/**
 * @param {DOMRect[]} boxes
 * @returns {Course | null} the way that they run, if they make one column or one line
 */
function courseOfBoxes(boxes, rtl = false) {
  const [first] = boxes;
  if (boxes.every((box) => box.left < first.right - 1 && box.right > first.left + 1)) return { side: "top", sign: 1 };
  const level = boxes.every((box) => box.top < first.bottom - 1 && box.bottom > first.top + 1);
  return level ? { side: "left", sign: rtl ? -1 : 1 } : null;
}

/** @param {Element} el */
const runsLeft = (el) => getComputedStyle(el).direction === "rtl";

/**
 * @param {Seen[]} rows
 * @returns {Seen[]} them in reading order
 */
export function asShown(rows) {
  const sign = rows.length && runsLeft(rows[0].el) ? -1 : 1;
  return rows.toSorted(({ box: a }, { box: b }) =>
    a.top < b.bottom - 1 && b.top < a.bottom - 1 && Math.abs(a.x - b.x) > 1 ? sign * (a.x - b.x) : a.y - b.y,
  );
}

/**
 * @param {Drag} drag
 * @param {Seen} goal
 * @returns {Slot | null}
 */
function slotBy(drag, goal) {
  if (!goal.parent || goal === drag.item) return null;
  const all = asShown([...new Set([...peersOf(drag, goal), ...(drag.item.parent === goal.parent ? [drag.item] : [])])]);
  const from = all.indexOf(drag.item);
  const after = drag.place ? drag.place === "after" : from >= 0 && from < all.indexOf(goal);
  const rows = all.filter((row) => row !== drag.item);
  const course = courseOfBoxes(
    all.map(({ box }) => box),
    runsLeft(goal.el),
  );
  return { list: goal.parent, rows, index: rows.indexOf(goal) + Number(after), goal, after, from, course };
}

/**
 * A column is named by its title, but takes cards only in its list: the part that is built like the card's own list.
 * @param {Drag} drag
 */
function zoneOf({ sources, goals, item }) {
  const [goal] = goals;
  const [own, column] = [/** @type {Seen} */ (sources.at(-1)), /** @type {Seen} */ (goals.at(-1))];
  const path = sources.slice(sources.indexOf(item) + 1, -1).reverse();
  if (own === item || !ofOneKind(own, column) || CONTROL_ROLES.has(roleOf(goal.el))) return null;
  let zone = column.el;
  for (const step of path) {
    /** @param {Element} el */
    const fit = (el) => likeness(traitsOf(el), step.traits);
    const children = [...zone.children].filter((el) => fit(el) >= ALIKE && (el !== goal.el || !hasWord(goal.words)));
    const [best] = children.reverse().sort((a, b) => fit(b) - fit(a));
    if (!best) return null;
    zone = best;
  }
  return holds(goal.el, zone) || !goals.some(({ el }) => el !== column.el && holds(zone, el) && path.length)
    ? zone
    : null;
}

/**
 * @param {Drag} drag
 * @param {boolean} arrived whether the pointer has been to the goal, so that the rows have made way
 * @returns {Point | null} where to take the pointer, or null for the goal's own middle
 */
export function dropPoint(drag, arrived) {
  const anchor = drag.slot?.list ?? drag.zone;
  if (!anchor?.isConnected) return null;
  const inner = drag.slot ? slotPoint(drag, drag.slot, arrived) : zonePoint(drag, anchor);
  const place = () => {
    const { x, y } = contentOrigin(anchor);
    return { x: Math.round(x + inner.x), y: Math.round(y + inner.y) };
  };
  // Near a pane's edge, lists scroll by themselves.
  const panes = [...lineage(anchor)].filter((el) => isScrollBox(el)).concat(windowPane());
  const { x, y } = place();
  const exposed = panes.map(paneBox).some((view) => {
    const margin = arrived ? 0 : Math.min(view.height / 4, 120);
    return x < view.left || x >= view.right || y < view.top + margin || y >= view.bottom - margin;
  });
  if (exposed || !hitAt({ x, y })) scrollPointIntoView(boxedChildren(anchor)[0] ?? anchor, place);
  return place();
}

/**
 * Under the last card, if there is room.
 * @param {Drag} drag
 * @param {Element} zone
 */
function zonePoint({ item }, zone) {
  const cards = boxedChildren(zone).filter(
    (el) => el !== item.el && rowWords(el) !== item.words && hasWord(rowWords(el)),
  );
  const bottom = Math.max(0, ...cards.map((el) => boxIn(el, zone).bottom));
  const [{ width, height }, end] = [boxOf(zone), zone.scrollHeight];
  return { x: width / 2, y: Math.min(bottom + item.box.height / 2, Math.max(end, height) - Math.min(6, height / 2)) };
}

/**
 * Lists give up a place once the pointer, or what it holds, has passed the middle of the row before it.
 * @param {Drag} drag
 * @param {Slot} slot
 * @param {boolean} arrived
 * @returns {Point} in the list's content
 */
function slotPoint(drag, slot, arrived) {
  const { rows, index, from, list } = slot;
  const open = arrived ? openSlot(drag, slot) : -1;
  const astray = open >= 0 && open !== index;
  const onward = astray ? open < index : from < 0 || from === index ? slot.after : from < index;
  const row = rows[onward ? index - 1 : index];
  const box = astray ? boxIn(row.el, list) : row.box;
  // The middle of a folder takes things in, and only its edges put them beside it.
  const part = astray || drag.place ? 0.82 : 0.62;
  const { side, sign } = slot.course ?? { side: "left", sign: runsLeft(list) ? -1 : 1 };
  const along = onward === sign > 0 ? part : 1 - part;
  /** Holding the item's line keeps it from indenting, or from nearing another list. */
  const across = (/** @type {number} */ grip, /** @type {number} */ size) =>
    from < 0 ? size / 2 : Math.min(Math.max(grip, 2), size - 2);
  return side === "top"
    ? { x: box.x + across(drag.grip.x, box.width), y: box.y + box.height * along }
    : { x: box.x + box.width * along, y: box.y + across(drag.grip.y, box.height) };
}

/**
 * @param {Drag} drag
 * @param {Slot} slot
 * @returns {number} the index of the gap that the rows have opened, or -1 if they show none
 */
export function openSlot({ item }, { rows, list, course, from }) {
  if (!course || rows.some(({ el }) => !el.isConnected)) return -1;
  const [before, now] = [rows.map(({ box }) => box), rows.map(({ el }) => boxIn(el, list))].map((boxes) =>
    boxes.map((box) => spanOf(box, course)),
  );
  if (now.every(({ start }, i) => Math.abs(start - before[i].start) < 4)) return -1;
  const own = spanOf(item.box, course);
  const top = from === 0 ? own.start : before[0].start;
  const gaps = now.map(({ start }, i) => start - (i ? now[i - 1].end : top));
  const usual = gaps.length > 2 ? gaps.toSorted((a, b) => a - b)[1] : 0;
  const widest = Math.max(...gaps);
  return widest - usual > (own.end - own.start) * 0.6 ? gaps.indexOf(widest) : from < 0 ? -1 : rows.length;
}
