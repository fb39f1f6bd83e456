// One drag from its press to its outcome: where the thing went, or that it stayed.

import { attr, boxOf, closest, descendants, holds, isVisible, lineage, matches, outnumbers, parentOf } from "./dom.js";
import {
  asShown,
  boxIn,
  dropPoint,
  innermost,
  isCell,
  openSlot,
  planDrag,
  rowWords,
  see,
  surveyDrag,
} from "./dragplan.js";
import { pressed, WATCH_LIMIT_MS } from "./gesture.js";
import { ALIKE, areAlike, boxedChildren, likeness, traitsOf } from "./likeness.js";
import { HEARS_PRESS, hears } from "./listeners.js";
import { nameOf } from "./names.js";
import { describe } from "./outline.js";
import { select } from "./query.js";
import { elementOf, idOf } from "./refs.js";
import { isRow, roleOf } from "./roles.js";
import { cut, hasWord, quote, squeeze } from "./strings.js";
import { textOf } from "./text.js";
import { frameWhen, nextFrame } from "./timers.js";

/** @import { Point } from "./aim.js" */
/** @import { Drag, Seen } from "./dragplan.js" */

/** They announce a drag whether or not it does anything. */
const ANNOUNCERS = "[aria-live], [role=status], [role=log], [role=alert]";

/**
 * @type {{drag: Drag, titles: string[], shown: string, twins: Set<Element>, inner: [Element, DOMRect][], press: Point,
 *   native: Element | null, aim: Point | null, listening: AbortController} | null}
 */
let carrying = null;

/** What the page shows, in so far as a drop could change it. */
function shownState() {
  const text = textOf(document.documentElement, { skip: (el) => matches(el, ANNOUNCERS) });
  return `${document.querySelectorAll("svg *").length} ${text}`;
}

/** @param {Element} el */
const invitesDrag = (el) =>
  /grab|move|all-scroll/.test(getComputedStyle(el).cursor) ||
  matches(el, "[draggable=true], [aria-roledescription=sortable i], [aria-roledescription=draggable i]");

/**
 * @param {number} id something that is to be dragged to another
 * @returns {number} what a person would take it by: its row's handle, if it has one
 */
export function gripOf(id) {
  const named = elementOf(id);
  if (closest(named, invitesDrag)) return id;
  const el = innermost(named);
  for (const row of [...lineage(el)].slice(0, 4)) {
    if (outnumbers(row, 300) || invitesDrag(row)) break;
    const parts = [...descendants(row, "*")].filter((part) => isVisible(part) && invitesDrag(part));
    const handles = parts.filter((part) => !parts.includes(/** @type {Element} */ (parentOf(part))));
    const listed = isRow(row) || boxedChildren(parentOf(row)).some((other) => other !== row && areAlike(other, row));
    if (handles.length === 1 && listed && !hasWord(rowWords(handles[0]))) return idOf(handles[0]);
    if (handles.length || isRow(row)) break;
  }
  return idOf(el);
}

/**
 * @param {number} id the source
 * @param {number} goalId or 0
 * @param {string} place
 */
export function beginDrag(id, goalId, place) {
  carrying?.listening.abort();
  const source = elementOf(id);
  const drag = surveyDrag(source, goalId ? elementOf(goalId) : null, place);
  const twins = new Set(drag.sources.slice(0, 4).flatMap(twinsOf));
  const parts = [...descendants(source, "*")].slice(0, 50);
  const state = {
    drag,
    twins,
    titles: drag.sources.map(({ el, words }) => (hasWord(words) && !outnumbers(el, 200) ? titleOf(el) : describe(el))),
    shown: shownState(),
    inner: parts.map((el) => /** @type {[Element, DOMRect]} */ ([el, boxIn(el, source)])),
    press: { x: 0, y: 0 },
    native: /** @type {Element | null} */ (null),
    aim: null,
    listening: new AbortController(),
  };
  const options = {
    capture: true,
    signal: AbortSignal.any([state.listening.signal, AbortSignal.timeout(WATCH_LIMIT_MS)]),
  };
  const { x, y } = boxOf(source);
  addEventListener("pointerdown", (e) => Object.assign(state, { press: { x: e.x - x, y: e.y - y } }), options);
  addEventListener("dragstart", (e) => Object.assign(state, { native: pressed(e) }), options);
  carrying = state;
}

/**
 * @param {Seen} seen
 * @returns {Element[]} the elements that are built like it, and say the same
 */
function twinsOf({ traits, words }) {
  if (!words) return [];
  const same = select(CSS.escape(traits[0]), document.documentElement).found.filter((el) => rowWords(el) === words);
  return same.filter((el) => likeness(traitsOf(el), traits) >= ALIKE && isVisible(el));
}

/** Waits for the rows to slide into place. Some lists look at the pointer only on a timer. */
async function rowsAtRest() {
  await frameWhen(() => false, 70);
  const sliding = () =>
    document
      .getAnimations()
      .some(({ playState, effect }) => playState === "running" && Number(effect?.getComputedTiming().endTime) < 600);
  await frameWhen(() => !sliding(), 600);
}

/**
 * @param {boolean} arrived whether the pointer has been to the last point that this gave
 * @returns {Promise<Point | null>} where to take the pointer, or null for the goal's own middle
 */
export async function steerDrag(arrived) {
  if (!carrying) return null;
  const { drag } = carrying;
  if (!arrived) {
    await nextFrame();
    planDrag(drag, carrying.native, carrying.press);
  } else {
    await rowsAtRest();
    if (drag.slot && openSlot(drag, drag.slot) === drag.slot.index) return carrying.aim;
  }
  carrying.aim = dropPoint(drag, arrived);
  return carrying.aim;
}

/**
 * @param {Seen} seen
 * @param {Set<Element>} known its twins from before the drag
 * @returns {Element | null} the element that shows it now, which a page may have drawn anew or reused
 */
function presentOf(seen, known) {
  const there = seen.el.isConnected && isVisible(seen.el);
  if (there && rowWords(seen.el) === seen.words) return seen.el;
  const twins = twinsOf(seen).filter((el) => !known.has(el));
  /** @param {Element} el */
  const misfit = (el) => Math.abs(boxOf(el).height - seen.box.height);
  return twins.sort((a, b) => misfit(a) - misfit(b))[0] ?? (there ? seen.el : null);
}

/** @param {Element} el */
const titleOf = (el) => quote(cut(squeeze(textOf(el)) || nameOf(el, roleOf(el)), 40));

/**
 * @param {Element} el
 * @param {Element[]} rows
 * @param {boolean} elsewhere whether to name its list
 */
function whereIs(el, rows, elsewhere) {
  const i = rows.indexOf(el);
  const beside = [rows[i - 1] && `after ${titleOf(rows[i - 1])}`, rows[i + 1] && `before ${titleOf(rows[i + 1])}`];
  const said = beside.filter(Boolean).join(" and ");
  if (said && !elsewhere) return said;
  const list = parentOf(el) ?? el;
  const titled = closest(list, (outer) => attr(outer, "aria-label") || rowWords(outer) !== rowWords(list)) ?? list;
  const lines = textOf(titled, { skip: (inner) => inner === el }).split("\n", 3);
  // A column's count of cards may come before its title.
  const title = attr(titled, "aria-label") ?? (/^\d{1,3}$/.test(lines[0]) && lines[1] ? lines[1] : lines[0]);
  return [`in ${title ? quote(cut(title, 40)) : describe(list)}`, said].filter(Boolean).join(", ");
}

/**
 * @typedef {object} DragOutcome
 * @property {string} said where the thing is
 * @property {boolean} [astray] it moved, but not to where it was sent
 * @property {boolean} [stayed] nothing shows that the drag did anything
 * @property {boolean} [refused] and something shows that it did not
 * @property {boolean} [native] it was an HTML5 drag
 */

/** @returns {DragOutcome} */
export function dragOutcome() {
  if (!carrying) return { said: "" };
  const { drag, twins, native } = carrying;
  const { item, slot, zone, place } = drag;
  const name = carrying.titles[drag.sources.indexOf(item)];
  const el = presentOf(item, twins);
  if (!el) return { said: `${name} is no longer shown` };

  const now = see(el);
  const peers = boxedChildren(now.parent).filter(
    (other) => other === el || areAlike(other, el) || drag.seen.has(other),
  );
  const rows = asShown(peers.map(see)).map((row) => row.el);
  const elsewhere =
    now.parent !== item.parent &&
    (item.parent?.isConnected || (slot ? slot.from < 0 : zone !== null || el !== item.el));
  const [dx, dy] = [now.box.x - item.box.x, now.box.y - item.box.y].map(Math.round);
  const shifted = Math.abs(dx) > 1 || Math.abs(dy) > 1;
  const changed = shownState() !== carrying.shown;
  const cell = !slot && drag.goals[0] && isCell(drag.goals[0].el) && closest(el, isCell);
  const where = cell ? `in ${describe(cell)}` : whereIs(el, rows, Boolean(elsewhere));

  if (elsewhere || (slot && slot.from >= 0 && shifted && (changed || !drag.lifted || rows.indexOf(el) !== slot.from))) {
    const astray = isAstray(drag, el, rows);
    // The whole list may have shifted, as it does under a selection's toolbar.
    const same = astray && !elsewhere && rows.indexOf(el) === slot?.from;
    return { said: `${name} ${same ? "is still" : "moved, and is now"} ${where}`, astray };
  }
  if (slot && slot.from === slot.index) return { said: `${name} was ${where} already` };
  if (shifted) return { said: `${name} moved by ${dx},${dy}` };
  const source = drag.sources[0];
  const [dw, dh] = [now.box.width - item.box.width, now.box.height - item.box.height].map(Math.round);
  if (dw || dh) return { said: `${name} changed its size by ${dw},${dh}` };
  for (const [part, before] of [[source.el, source.box], ...carrying.inner].filter(
    ([part]) => part instanceof Element,
  )) {
    const [inner, from] = [/** @type {Element} */ (part), /** @type {DOMRect} */ (before)];
    const box = boxIn(inner, inner === source.el ? source.parent : source.el);
    const [x, y] = [box.x - from.x, box.y - from.y].map(Math.round);
    if (inner.isConnected && (x || y))
      return { said: `${inner === source.el ? describe(inner) : "its content"} moved by ${x},${y}` };
  }
  if (changed) {
    // Rows that say the same cannot be told apart.
    const alike = rows.some((row) => row !== el && rowWords(row) === item.words);
    if (!alike && slot && slot.from >= 0 && /before|after/.test(place))
      return { said: `${name} is still ${where}`, astray: isAstray(drag, el, rows) };
    return { said: `the drag changed the page: see changes${alike ? "" : `. ${name} itself is where it was`}` };
  }
  if (matches(source.el, "canvas, :has(canvas)") || matches(drag.goals[0]?.el ?? source.el, "canvas, :has(canvas)")) {
    return { said: "what the drag did on a canvas cannot be read: take a screenshot" };
  }
  // A drag that nothing takes up selects text.
  const ignored = !getSelection()?.isCollapsed && !closest(source.el, (outer) => hears(outer) & HEARS_PRESS);
  const sorts = slot !== null && (drag.lifted || isRow(item.el));
  const refused = Boolean(place && place !== "into") || sorts || (!native && (drag.lifted || ignored));
  return { said: `${name} stayed where it was`, stayed: true, refused, native: native !== null };
}

/**
 * @param {Drag} drag
 * @param {Element} el the item, which has moved
 * @param {Element[]} rows its list now
 */
function isAstray({ slot, zone, place, goals, item }, el, rows) {
  if (zone) return zone.isConnected && !holds(goals[goals.length - 1].el, el);
  if (!slot && goals.length && isCell(goals[0].el)) {
    const [cell, box] = [boxOf(presentOf(goals[0], new Set()) ?? el), boxOf(el)];
    return box.left >= cell.right || box.right <= cell.left || box.top >= cell.bottom || box.bottom <= cell.top;
  }
  const goal = slot && presentOf(slot.goal, new Set());
  if (!slot || !goal) return false;
  const [i, g] = [rows.indexOf(el), rows.indexOf(goal)];
  if (place) return g < 0 || i - g !== (slot.after ? 1 : -1);
  // Without a place, a folder may take it in, a sorted list put it anywhere, and two rows trade places.
  if (g < 0) return !holds(parentOf(goal) ?? goal, el) || (parentOf(el) === item.parent && slot.from < 0);
  return slot.from >= 0 && i !== slot.index && i - g !== (slot.after ? 1 : -1);
}
