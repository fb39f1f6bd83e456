// Items as lines. Go reads each as "DEPTH ID FLAGS BODY"; the first line, the page's own, is only a body.

import { passedAlerts } from "./activity.js";
import { boxOf, closest, inViewport, isShown, isVisible, tagOf } from "./dom.js";
import { drawingLines } from "./drawing.js";
import { withDocuments } from "./editors.js";
import { formatRecords } from "./formats.js";
import { classWords, guessName, hintedName } from "./guess.js";
import { isText, MAX_NAME } from "./items.js";
import { nameOf } from "./names.js";
import { select } from "./query.js";
import { elementOf, idOf, refText } from "./refs.js";
import { FIELD_ROLES, roleOf } from "./roles.js";
import { cut, hasWord, quote, squeeze } from "./strings.js";
import { textOf } from "./text.js";
import { IN_VIEW, JOINED, newItem, ON_HOVER, walk } from "./walk.js";

/** @import { Item } from "./walk.js" */

const MAX_TEXT = 2000;

/** @param {Item} item */
export function lineBody({ role, name, guess, states }) {
  return role + (name ? ` ${quote(name)}` : "") + (guess ? ` ~${quote(guess)}` : "") + states;
}

/**
 * @param {{keep?: number, view?: number, ticks?: boolean, formats?: boolean}} options keep is an element that must have a
 *   line; view is the size past which lines are marked as in view, which costs a measurement each; formats adds what
 *   only a comparison shows
 */
export function outline({ keep, view, ticks, formats }) {
  const items = withDocuments(walk(document.documentElement, { keep: keep ? elementOf(keep) : undefined, ticks }));
  /** @type {{item: Item, depth: number, body: string, pane?: Element}[]} */
  const lines = [];
  let size = 0;
  /**
   * @param {Item} item
   * @param {number} depth
   * @param {Element} [pane] the nearest that scrolls
   */
  const add = (item, depth, pane) => {
    if (isText(item) && item.name.length > MAX_TEXT) {
      // A budget can then page through a text of any length.
      for (const [i, name] of (item.name.match(/.{1,1999}(?:\s|$)|.{1,1999}/gsu) ?? []).entries()) {
        lines.push({
          item: i ? { ...item, flags: item.flags | JOINED } : item,
          depth,
          pane,
          body: `text ${quote(name)}${item.states}`,
        });
      }
      size += item.name.length;
      return;
    }
    const body = lineBody(item);
    size += body.length + 2 * depth + 8;
    lines.push({ item, depth, body, pane });
    for (const kid of item.kids) add(kid, depth + 1, item.states.includes(" scrolls") ? item.el : pane);
  };
  for (const item of items) add(item, 0);

  const measure = view !== undefined && size > view;
  let text = pageLine();
  for (const { item, depth, body, pane } of lines) {
    const id = isText(item) || item.role === "options" || item.role === "cells" ? 0 : idOf(item.el, item.stamp);
    text += `\n${depth} ${id} ${item.flags | (measure && isInView(item, pane) ? IN_VIEW : 0)} ${body}`;
  }
  for (const said of ticks ? passedAlerts() : []) text += `\n0 0 0 alert ${quote(cut(said, MAX_NAME))} gone`;
  if (!formats) return text;
  const listed = lines.map(({ item }) => item);
  for (const body of ticks ? drawingLines(listed) : []) text += `\n0 0 0 ${body}`;
  return text + formatRecords(listed);
}

export const pageLine = () =>
  `page ${quote(cut(squeeze(document.title), MAX_NAME))} ${cut(location.href.replaceAll(" ", "%20"), 300)}`;

/**
 * @param {Item} item
 * @param {Element} [pane]
 */
function isInView({ el, flags }, pane) {
  const box = boxOf(el);
  if (pane && box.height && inViewport(box) && getComputedStyle(el).position !== "fixed") {
    const { top, right, bottom, left } = boxOf(pane);
    if (box.bottom <= top || box.top >= bottom || box.right < left || box.left >= right) return false;
  }
  if (box.width || box.height) return inViewport(box);
  const parent = closest(el, (ancestor) => boxOf(ancestor).height);
  return parent !== null && (flags & ON_HOVER || boxOf(parent).height < innerHeight) && inViewport(boxOf(parent));
}

/**
 * An element as a message names it.
 * @param {Element} el
 */
export function describe(el) {
  const tag = tagOf(el);
  const role = roleOf(el, tag);
  const shown = isShown(el);
  const name = nameOf(el, role, tag, !shown) || (FIELD_ROLES.has(role) || !shown ? "" : squeeze(textOf(el)));
  const guess = hasWord(name) ? "" : role ? guessName(el, role) : hintedName(el) || classWords(el);
  const item = { ...newItem(el, role || squeeze(tag), cut(name, 60), "", 0), guess };
  return `${refText(idOf(el))} ${lineBody(item)}`;
}

/** @param {string} selector */
export function shownMatch(selector) {
  const { found, frames } = select(selector);
  const el = found.find(isVisible);
  return el ? { line: describe(el), frames: [] } : { line: "", frames };
}
