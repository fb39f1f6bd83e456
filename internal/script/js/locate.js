// Finding elements by what a person reads on them, or by the id that a test gave them.

import { surfacesOf } from "./aim.js";
import { attr, eachShownChild, isShown, lineage, parentOf, referenced, tagOf } from "./dom.js";
import { labelsOf, labelText, nameOf } from "./names.js";
import { select } from "./query.js";
import { idOf } from "./refs.js";
import { roleOf } from "./roles.js";
import { cut, folded, squeeze } from "./strings.js";
import { textOf } from "./text.js";

/** @typedef {Partial<Record<"sel" | "role" | "name" | "text" | "label" | "placeholder" | "alt" | "title" | "test_id", string>> & {exact?: boolean, hidden?: boolean}} Locator */

const TEST_IDS = ["data-testid", "data-test-id", "data-test", "data-qa", "data-cy"];

/**
 * The texts of an element that each member of a locator is compared with, the cheapest first.
 * @type {[keyof Locator, (el: Element) => (string | null)[]][]}
 */
const WORDINGS = [
  ["placeholder", (el) => [attr(el, "placeholder"), attr(el, "aria-placeholder")]],
  ["alt", (el) => [attr(el, "alt")]],
  ["title", (el) => [attr(el, "title")]],
  ["label", labelTexts],
  ["name", (el) => [nameOf(el, roleOf(el), tagOf(el), !isShown(el))]],
];

/** @param {Element} el */
function labelTexts(el) {
  const texts = labelsOf(el).map((label) => labelText(label, { subject: el }));
  const given = referenced(el, "aria-labelledby").map((label) => labelText(label, { subject: el, referenced: true }));
  return [attr(el, "aria-label"), given.join(" "), ...texts];
}

/**
 * @param {string} text
 * @returns {Set<Element>} the elements that show a text, each with its ancestors
 */
function showing(text) {
  const wanted = folded(text);
  /** @type {Set<Element>} */
  const found = new Set();
  /** @param {Node} node */
  const visit = (node) => {
    if (!(node instanceof Element) || !folded(textOf(node)).includes(wanted)) return;
    found.add(node);
    eachShownChild(node, tagOf(node), visit);
  };
  visit(document.documentElement);
  return found;
}

/**
 * @param {Element[]} elements
 * @param {Locator} locator
 * @param {(has: string, wanted: string) => boolean} says
 */
export function withWording(elements, locator, says) {
  for (const [member, textsOf] of WORDINGS) {
    const wanted = locator[member];
    if (wanted && typeof wanted === "string") {
      elements = elements.filter((el) => textsOf(el).some((has) => says(has ?? "", wanted)));
    }
  }
  return elements;
}

/**
 * The elements that a locator fits, hidden ones too, and the frames that may have more.
 * @param {Locator} locator
 */
export function fitting(locator) {
  const { sel, role, text, test_id: testId, exact } = locator;
  /** @type {(has: string, wanted: string) => boolean} */
  const says = (has, wanted) => (exact ? squeeze(has) === squeeze(wanted) : folded(has).includes(folded(wanted)));
  let { found, frames } = select(sel || "*");
  if (testId) found = found.filter((el) => TEST_IDS.some((name) => attr(el, name) === testId));
  if (role) found = found.filter((el) => roleOf(el) === role.toLowerCase());
  found = withWording(found, locator, says);
  if (text) {
    const shows = showing(text);
    found = found.filter((el) => shows.has(el) && (!exact || says(textOf(el), text)));
    const outer = new Set(found.flatMap((el) => [...lineage(parentOf(el))]));
    found = found.filter((el) => !outer.has(el));
  }
  return { found, frames };
}

/**
 * @param {Locator} locator
 * @param {number} limit how many matches to describe
 */
export function locate(locator, limit) {
  const { found, frames } = fitting(locator);
  const visible = new Set(found.filter((el) => surfacesOf(el).length));
  const items = (locator.hidden ? found : [...visible]).slice(0, limit).map((el) => {
    const shown = visible.has(el);
    const name = cut(nameOf(el, roleOf(el), tagOf(el), !shown), 200);
    const own = shown ? cut(squeeze(textOf(el)), 200) : "";
    return { ref: idOf(el), role: roleOf(el) || tagOf(el), name, text: own === name ? "" : own, hidden: !shown };
  });
  return { items, count: found.length, visible: visible.size, frames };
}
