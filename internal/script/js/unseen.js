// Controls of which a person sees only a part, or nothing.

import { boxOf, matches } from "./dom.js";
import { isProxy } from "./field.js";
import { isText } from "./items.js";
import { FIELD_ROLES } from "./roles.js";
import { CLIPPED, sightNow } from "./sight.js";
import { cut, squeeze } from "./strings.js";

/** @import { Item } from "./walk.js" */

/**
 * Whether a field is one that nobody sees or is meant to use: it measures text, carries a value or traps robots.
 * @param {Element} el
 */
export function isDecoy(el) {
  if (!matches(el, "[readonly], [tabindex='-1']") || matches(el, "[type=file], :focus")) return false;
  if (matches(el, "[aria-hidden=true]")) {
    // A styled checkbox is worked through its input, unless something else has taken the role.
    const drawn = matches(el, "[type=checkbox], [type=radio]") && getComputedStyle(el).pointerEvents !== "none";
    return !drawn && (isProxy(el) || sightNow().ofBox(el) >= CLIPPED);
  }
  return matches(el, "input:read-write[tabindex='-1']") && boxOf(el).right < -500 && sightNow().ofBox(el) >= CLIPPED;
}

/**
 * Keeps text that is too faint to see out of a control's name, unless it is all the name that there is.
 * @param {Item} item
 * @param {string[]} faint the texts in it that were left out
 * @returns {boolean} whether nothing of the item shows
 */
export function settleUnseen(item, faint) {
  const { el, kids, role } = item;
  if (FIELD_ROLES.has(role) || !(faint.length || kids[0]?.states.endsWith(" unseen"))) return false;
  if (kids.some((kid) => !isText(kid) || !kid.states)) {
    if (faint.length > 20 || matches(el, "[aria-label], [aria-labelledby]")) return false;
    // The words may be there twice, as in a button that keeps its width.
    const shown = kids.map((kid) => kid.name).join(" ");
    const name = faint
      .filter((words) => !shown.includes(words))
      .reduce((rest, words) => rest.replace(words, ""), item.name);
    item.name = squeeze(name) || item.name;
    return false;
  }
  if (!item.name && !kids.length && faint.length === 1) item.name = cut(faint[0], 60);
  return sightNow().ofBox(el) >= CLIPPED || (faint.length > 0 && role === "link" && !el.firstElementChild);
}
