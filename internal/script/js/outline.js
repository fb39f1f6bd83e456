// Items as lines. Go reads each as "DEPTH ID FLAGS BODY"; the first line, the page's own, is only a body.

import { passedAlerts } from "./activity.js";
import { boxOf, closest, inViewport, isShown, tagOf } from "./dom.js";
import { classWords, guessName, hintedName } from "./guess.js";
import { isText, MAX_NAME } from "./items.js";
import { nameOf } from "./names.js";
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
 * @param {{keep?: number, view?: number, ticks?: boolean}} options keep is an element that must have a line; view is
 *   the size past which lines are marked as in view, which costs a measurement each
 */
export function outline({ keep, view, ticks }) {
  const items = walk(document.documentElement, { keep: keep ? elementOf(keep) : undefined, ticks });
  /** @type {{item: Item, depth: number, body: string}[]} */
  const lines = [];
  let size = 0;
  /**
   * @param {Item} item
   * @param {number} depth
   */
  const add = (item, depth) => {
    if (isText(item) && item.name.length > MAX_TEXT) {
      // A budget can then page through a text of any length.
      for (const [i, name] of (item.name.match(/.{1,1999}(?:\s|$)|.{1,1999}/gsu) ?? []).entries()) {
        lines.push({
          item: i ? { ...item, flags: item.flags | JOINED } : item,
          depth,
          body: `text ${quote(name)}${item.states}`,
        });
      }
      size += item.name.length;
      return;
    }
    const body = lineBody(item);
    size += body.length + 2 * depth + 8;
    lines.push({ item, depth, body });
    for (const kid of item.kids) add(kid, depth + 1);
  };
  for (const item of items) add(item, 0);

  const measure = view !== undefined && size > view;
  let text = `page ${quote(cut(squeeze(document.title), MAX_NAME))} ${cut(location.href.replaceAll(" ", "%20"), 300)}`;
  for (const { item, depth, body } of lines) {
    const id = isText(item) || item.role === "options" || item.role === "cells" ? 0 : idOf(item.el, item.stamp);
    text += `\n${depth} ${id} ${item.flags | (measure && isInView(item) ? IN_VIEW : 0)} ${body}`;
  }
  for (const said of ticks ? passedAlerts() : []) text += `\n0 0 0 alert ${quote(cut(said, MAX_NAME))} gone`;
  return text;
}

/** @param {Item} item */
function isInView({ el, flags }) {
  const box = boxOf(el);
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
