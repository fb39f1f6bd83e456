// Options of native selects.

import { announceChange } from "./field.js";
import { describe } from "./outline.js";
import { elementOf } from "./refs.js";
import { replacementOf } from "./replacement.js";
import { fieldValue, isDisabled } from "./states.js";
import { cut, folded, quote, Refusal, squeeze } from "./strings.js";
import { frameWhen, nextFrame } from "./timers.js";

/** How long a select that has only its placeholder is given to get its options. */
const FILLING_MS = 2000;

/**
 * A value wins over a label, and a label in its own letter case over one in another.
 * @param {HTMLOptionElement[]} options
 * @param {string} wanted
 */
const pickOption = (options, wanted) =>
  options.find(({ value }) => value === wanted) ??
  options.find(({ label }) => squeeze(label) === squeeze(wanted)) ??
  options.find(({ label }) => folded(label) === folded(wanted));

/**
 * @param {string[]} labels
 * @param {string} wanted
 * @returns {string} a few labels for a message, first those that resemble the one wanted
 */
export function someLabels(labels, wanted) {
  const near = labels.filter((label) => folded(label).includes(folded(wanted).slice(0, 3)));
  const listed = [...new Set([...near, ...labels])].slice(0, 12).map((label) => quote(cut(squeeze(label), 60)));
  return listed.join(", ") + (labels.length > 12 ? `, … (${labels.length} in all)` : "");
}

/**
 * @param {number} id a native select
 * @param {string[]} values
 * @returns {Promise<string>} the labels that are selected afterwards
 */
export async function selectOptions(id, values) {
  const el = /** @type {HTMLSelectElement} */ (elementOf(id));
  const name = describe(el);
  /** @param {string} why */
  const refusal = (why) => new Refusal("bad_value", `${name} ${why}; nothing was changed`);
  if (!el.multiple && values.length !== 1) throw refusal("takes exactly one value");
  const hasAll = () => values.every((value) => pickOption([...el.options], value));
  await frameWhen(() => el.options.length > 1 || hasAll(), FILLING_MS);
  const options = [...el.options];
  const chosen = values.map((value) => {
    const offered = options.filter((candidate) => !candidate.hidden);
    const option = pickOption(offered, value);
    if (!option) {
      const labels = offered.map(({ label }) => label);
      throw refusal(`has no option ${quote(cut(value, 60))}; it has ${someLabels(labels, value) || "none"}`);
    }
    if (isDisabled(option)) throw refusal(`has the option ${quote(option.label)} disabled`);
    return option;
  });
  el.focus({ preventScroll: true });
  for (const option of options) if (el.multiple || chosen.includes(option)) option.selected = chosen.includes(option);
  const wanted = fieldValue(el);
  announceChange(el);
  await nextFrame();
  const shown = fieldValue(replacementOf(el) ?? el);
  if (shown !== wanted) throw new Refusal("not_applied", `the page set ${name} back to ${quote(shown)}`);
  return wanted;
}
