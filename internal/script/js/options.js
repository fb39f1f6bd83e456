// Options of native selects and ARIA listboxes.

import { attr, closest, descendants, holds, isVisible, lineage, matches, parentOf, referenced } from "./dom.js";
import { announceChange } from "./field.js";
import { nameOf } from "./names.js";
import { describe } from "./outline.js";
import { select } from "./query.js";
import { elementOf, idOf } from "./refs.js";
import { replacementOf } from "./replacement.js";
import { roleOf } from "./roles.js";
import { isScrollBox } from "./scroll.js";
import { fieldValue, isDisabled } from "./states.js";
import { stepPane } from "./step.js";
import { cut, folded, quote, Refusal, squeeze } from "./strings.js";
import { textOf } from "./text.js";
import { frameWhen, nextFrame } from "./timers.js";

/** How long a select that has only its placeholder is given to get its options. */
const FILLING_MS = 2000;

/**
 * A value wins over a label, and a label in its own letter case over one in another.
 * @template {Element} T
 * @param {T[]} options
 * @param {string} wanted
 */
function pickOption(options, wanted) {
  /** @param {T} option */
  const label = (option) => (option instanceof HTMLOptionElement ? squeeze(option.label) : nameOf(option, "option"));
  /** @param {T} option */
  const value = (option) =>
    option instanceof HTMLOptionElement ? option.value : (attr(option, "data-value") ?? attr(option, "value"));
  const option =
    options.find((candidate) => value(candidate) === wanted) ??
    options.find((candidate) => label(candidate) === squeeze(wanted)) ??
    options.find((candidate) => folded(label(candidate)) === folded(wanted));
  const near = options.filter((candidate) => folded(label(candidate)).includes(folded(wanted).slice(0, 3)));
  const listed = [...new Set([...near, ...options])].slice(0, 12).map((candidate) => quote(cut(label(candidate), 60)));
  return {
    option,
    label: option ? label(option) : "",
    known: listed.join(", ") + (options.length > 12 ? `, … (${options.length} in all)` : ""),
  };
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
  const hasAll = () => values.every((value) => pickOption([...el.options], value).option);
  await frameWhen(() => el.options.length > 1 || hasAll(), FILLING_MS);
  const options = [...el.options];
  const chosen = values.map((value) => {
    const { option, known } = pickOption(
      options.filter((candidate) => !candidate.hidden),
      value,
    );
    if (!option) throw refusal(`has no option ${quote(cut(value, 60))}; it has ${known || "none"}`);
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

/**
 * @param {Element} el a combobox or a listbox
 * @returns {Element[]} the options that it shows now
 */
function shownOptions(el) {
  const owners = [el, ...descendants(el, "[aria-controls], [aria-owns]")];
  const lists = owners.flatMap((owner) => [...referenced(owner, "aria-controls"), ...referenced(owner, "aria-owns")]);
  /** @param {Element | null} root */
  const within = (root) => select("[role=option], [role=menuitemradio]", root).found.filter(isVisible);
  const own = [el, ...lists].flatMap(within);
  if (own.length || lists.length || roleOf(el) === "listbox") return own;
  // A popup that names no owner is told from other lists on the page by having appeared since the action began.
  return within(document.documentElement).filter((option) => !standingOptions.has(option));
}

/** @type {WeakSet<Element>} */
let standingOptions = new WeakSet();

/**
 * Looks for an option among those shown, scrolling a long list by a step if it is not there.
 * @param {number} id
 * @param {string} wanted
 * @param {boolean} closed whether the popup has yet to be opened
 */
export function findOption(id, wanted, closed) {
  const el = elementOf(id);
  if (closed && attr(el, "aria-expanded") !== "true")
    standingOptions = new WeakSet(select("[role=option]").found.filter(isVisible));
  const options = shownOptions(el);
  const { option, label, known } = pickOption(options, wanted);
  if (option && isDisabled(option))
    throw new Refusal("bad_value", `${describe(el)} has the option ${quote(label)} disabled`);
  const pane =
    !option && options.length
      ? closest(options[0], (outer) => outer !== document.documentElement && isScrollBox(outer))
      : null;
  const more = pane !== null && !holds(pane, roleOf(el) === "listbox" ? parentOf(el) : el) && stepPane(pane, []);
  return {
    id: option ? idOf(option) : 0,
    label,
    known,
    count: options.length,
    more,
    selected: option ? isChosen(option) : false,
  };
}

/** @param {Element} option */
const isChosen = (option) => matches(option, "[aria-selected=true], [aria-checked=true]");

/**
 * Whether a combobox shows a choice: as its value, as a chip beside its input, or by marking the option.
 * @param {number} id
 * @param {string} label
 */
export function showsChoice(id, label) {
  const el = elementOf(id);
  const options = shownOptions(el);
  const { option } = pickOption(options, label);
  const plain = el instanceof HTMLInputElement || roleOf(el) === "listbox";
  if (option && isChosen(option) && (roleOf(el) === "listbox" || !el.matches("input"))) return true;
  if (roleOf(el) === "listbox") return false;
  /** @param {Element} inner */
  const skip = (inner) => matches(inner, "[role=listbox], [role=option], label");
  const value = folded(el instanceof HTMLInputElement ? el.value : textOf(el, { skip }));
  if (value && !option && (value.includes(folded(label)) || folded(label).startsWith(value))) return true;
  if (value.includes(folded(label)) && !plain) return true;
  const around = [...lineage(parentOf(el))]
    .slice(0, 3)
    .filter((outer) => outer !== document.body && outer !== document.documentElement);
  return around.some((outer) =>
    folded(textOf(outer, { skip: (inner) => inner === el || skip(inner) })).includes(folded(label)),
  );
}
