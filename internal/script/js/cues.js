// States that a person sees and ARIA does not tell: a colour, a tick, a class, a player, the browser's own message.

import { hexColor, parseColor } from "./colors.js";
import {
  attr,
  attributeNamesOf,
  boxOf,
  closest,
  contentOf,
  descendants,
  matches,
  OPAQUE_TAGS,
  outnumbers,
  parentOf,
  setOf,
  tagOf,
} from "./dom.js";
import { hasGenerated } from "./generated.js";
import { rowText } from "./guess.js";
import { labelsOf } from "./names.js";
import { isMasked } from "./secrets.js";
import { CLIPPED, sightNow } from "./sight.js";
import { cut, folded, hasWord, quote, squeeze } from "./strings.js";
import { textOf } from "./text.js";

/** @import { Look } from "./looks.js" */

const SHAPE_TAGS = setOf("circle ellipse rect line polyline polygon path");
const CHOICE_CLASS =
  /(?:^|\s)(?:[\w-]*?(?<!not|non|un|de|no|focus|hover)[-_])?(selected|checked|chosen|active|current)(?=\s|$)/i;
const TICK_WORDS = /(?:^|[^a-z])(?:check|checkmark|tick)(?![a-z])/i;
const MAX_SUGGESTIONS = 40;

/**
 * @param {Element} el
 * @returns {string} the colour that el is filled with, if it has a plain one
 */
export function swatchColor(el) {
  const style = getComputedStyle(el);
  const shape = SHAPE_TAGS.has(tagOf(el));
  const paint = shape ? (style.fill === "none" ? style.stroke : style.fill) : style.backgroundColor;
  if (/^(none|url|context)/.test(paint) || (!shape && style.backgroundImage !== "none")) return "";
  const color = parseColor(paint);
  return color[3] < 0.2 ? "" : hexColor(color);
}

/**
 * @param {Element} el a control with no name
 * @returns {string} the states that tell it from its neighbours, if all that it shows is a colour or a shape
 */
export function swatchStates(el) {
  const tag = tagOf(el);
  if (SHAPE_TAGS.has(tag)) return ` shape=${tag}${swatchColor(el).replace("#", " color=#")}`;
  if (boxOf(el).width > 200) return "";
  const face = tag === "input" ? labelsOf(el)[0] : el;
  if (!face || OPAQUE_TAGS.has(tagOf(face)) || outnumbers(face, 3) || matches(face, ":has(svg, img, i)")) return "";
  const parts = [face, ...descendants(face, ":not(input)")];
  if (parts.some((part) => hasGenerated(part, "::before"))) return "";
  const color = parts.reverse().map(swatchColor).find(Boolean);
  // The browser's own grey for a button says nothing.
  return color && color !== "#efefef" ? ` color=${color}` : "";
}

/**
 * @param {Element} el
 * @param {Look} look
 * @param {Look} [outer] its parent's, whose class counts if el is all that it holds
 * @returns {string} a guessed state, such as " ~selected", if a class says that el is the one chosen
 */
export function choiceOf(el, look, outer) {
  let word = classChoice(el, look);
  if (!word && outer && outer.choice !== "") {
    const parent = parentOf(el);
    if (parent && classChoice(parent, outer) && parent.childElementCount === 1) word = classChoice(parent, outer);
  }
  const told = "[aria-selected], [aria-checked], [aria-pressed], [aria-current], [aria-expanded]";
  return word && !matches(el, told) ? ` ~${word}` : "";
}

/**
 * @param {Element} el
 * @param {Look} look
 */
function classChoice(el, look) {
  look.choice ??= CHOICE_CLASS.exec(attr(el, "class") ?? "")?.[1].toLowerCase() ?? "";
  return look.choice;
}

/**
 * Whether el, an icon with no name, is a tick that shows.
 * @param {Element} el
 * @param {string} tag
 */
export function showsTick(el, tag) {
  let words = attr(el, "class") ?? "";
  if (tag === "svg") {
    const use = el.firstElementChild;
    words += ` ${attr(el, "data-icon")} ${use && (attr(use, "href") ?? attr(use, "xlink:href"))}`;
  }
  if (!TICK_WORDS.test(words) || /box|square|circle|blank|input/i.test(words)) return false;
  if (parseColor(getComputedStyle(el).color)[3] === 0 || sightNow().ofBox(el) >= CLIPPED) return false;
  if (tag === "svg") return true;
  const { content, opacity } = getComputedStyle(el, "::before");
  return /^"[^"]/.test(content) && opacity !== "0";
}

/**
 * @param {Element} el
 * @param {string} tag
 * @returns {string} what the browser itself shows of el
 */
export function nativeStates(el, tag) {
  if (tag === "canvas") return " see-screenshot";
  if (tag === "video" || tag === "audio") return el instanceof HTMLMediaElement ? mediaStates(el) : "";
  if ((tag !== "input" && tag !== "select" && tag !== "textarea") || !matches(el, ":user-invalid")) return "";
  const field = /** @type {HTMLInputElement} */ (el);
  // The message may quote the value.
  if (field.form?.noValidate === true || (isMasked(el) && !field.validity.valueMissing)) return "";
  return ` error=${quote(cut(squeeze(field.validationMessage), 200))}`;
}

/** @param {HTMLMediaElement} media */
function mediaStates({ error, ended, paused, muted, currentTime, duration }) {
  if (error) return " failed-to-load";
  /** @param {number} time */
  const clock = (time) => `${Math.floor(time / 60)}:${String(Math.floor(time % 60)).padStart(2, "0")}`;
  // The time of one that plays would be a change after every action.
  const state = ended ? " ended" : paused ? ` paused${currentTime ? ` at=${clock(currentTime)}` : ""}` : " playing";
  return state + (Number.isFinite(duration) ? ` length=${clock(duration)}` : "") + (muted ? " muted" : "");
}

/**
 * @param {Element} el
 * @returns {string} the suggestions of a field's datalist, as they follow the word "options"
 */
export function suggestionsOf(el) {
  const options = el instanceof HTMLInputElement && el.list ? [...el.list.options] : [];
  const shown = options.slice(0, MAX_SUGGESTIONS).map(({ value, label }) => {
    return ` ${quote(cut(squeeze(value), 100))}${label && label !== value ? `(${quote(cut(squeeze(label), 100))})` : ""}`;
  });
  return shown.join("") + (options.length > shown.length ? ` … ${options.length - shown.length} more` : "");
}

/**
 * Whether a text in a field is its hint.
 * @param {Element} holder
 * @param {Element} field
 */
export function isPlaceholder(holder, field) {
  /** @param {Element} el */
  const hints = (el) =>
    /(^|\s)[\w-]*placeholder[\w-]*(\s|$)/i.test(attr(el, "class") ?? "") ||
    attributeNamesOf(el).some(
      (name) => /^data-(\w+-)?placeholder$/.test(name) && /^(true)?$/.test(attr(el, name) ?? ""),
    );
  const found = closest(holder, (el) => hints(el) || el === field);
  return found !== null && hints(found) && !matches(holder, ":read-write");
}

/**
 * Whether the text of a dropdown that has no name says what it is for: it is none of its options, and no label
 * comes before it.
 * @param {string} text
 * @param {Element} dropdown
 */
export function isCaption(text, dropdown) {
  if (/\d/.test(text) || outnumbers(dropdown, 3000)) return false;
  const parts = [...descendants(dropdown, "[role=option], [role=listbox] *")];
  const options = parts.map((part) => `${folded(contentOf(part))} `).filter(hasWord);
  const first = `${folded(text.split(", ")[0])} `;
  if (!options.length || options.some((option) => option.startsWith(first))) return false;
  const label = rowText(dropdown);
  const group = closest(dropdown, (outer) => outer !== dropdown && textOf(outer).includes(label));
  return !label || !group || !squeeze(textOf(group)).startsWith(label);
}

/**
 * Whether an empty box that listens is only a strip that cannot be moved: between two panes, or a scrollbar that is put away.
 * @param {Element} el
 */
export function isIdleStrip(el) {
  const { pointerEvents, cursor } = getComputedStyle(el);
  const { width, height } = boxOf(el);
  const [across, along] = [Math.min(width, height), Math.max(width, height)];
  if (pointerEvents === "none") return !el.firstElementChild || (across <= 16 && along > 2 * across);
  return across <= 5 && along > 40 && !cursor.endsWith("resize") && !swatchColor(el);
}
