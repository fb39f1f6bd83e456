// What one element holds.

import { stateObstacle, surfacesOf } from "./aim.js";
import { boxOf, matches, setOf } from "./dom.js";
import { entryOf } from "./entry.js";
import { attributesOf } from "./html.js";
import { plainBox } from "./query.js";
import { elementOf } from "./refs.js";
import { checkedOf, shownValue } from "./states.js";
import { cut, quote, Refusal } from "./strings.js";
import { enteredText } from "./typing.js";

const EDITABLE_KINDS = setOf("line text rich code picker select combobox slider");

/**
 * @param {number} id
 * @param {string[]} styles
 */
export function inspect(id, styles) {
  const el = elementOf(id);
  const unknown = styles.find((name) => !CSS.supports(name, "inherit"));
  if (unknown !== undefined) {
    throw new Refusal("bad_request", `${quote(cut(unknown, 60))} is no CSS property; write it like background-color`);
  }
  const { id: fieldId, kind } = /** @type {{id: number, kind: string}} */ (entryOf(id));
  const field = elementOf(fieldId);
  const editor = kind === "code" || kind === "rich" ? enteredText(field) : null;
  const style = getComputedStyle(el);
  const [surface] = surfacesOf(el);
  return {
    visible: Boolean(surface),
    enabled: !stateObstacle(el, "press"),
    editable: EDITABLE_KINDS.has(kind) && !stateObstacle(field, "keys"),
    checked: kind === "checkbox" || kind === "radio" ? checkedOf(field) === "true" : null,
    value:
      editor?.value ?? ((kind && kind !== "cell") || matches(el, "progress, meter, output") ? heldValue(field) : null),
    partial: editor?.partial ?? false,
    box: surface ? plainBox(boxOf(surface)) : null,
    attributes: attributesOf(el),
    styles: Object.fromEntries(styles.map((name) => [name, style.getPropertyValue(name)])),
  };
}

/**
 * A select's value is what its form would send, where an outline shows its label.
 * @param {Element} el
 */
const heldValue = (el) =>
  el instanceof HTMLSelectElement ? [...el.selectedOptions].map(({ value }) => value).join(", ") : shownValue(el);
