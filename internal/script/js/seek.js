// Searching a list for text that it has not drawn yet.

import { boxOf, parentOf, rangeOf } from "./dom.js";
import { paneBox, paneById, windowPane } from "./scroll.js";
import { drawn, isLoading, stepOn } from "./step.js";
import { escapePattern, folded, phrasePattern } from "./strings.js";
import { textOf } from "./text.js";
import { needsWheel } from "./wheel.js";

/**
 * @param {Element} pane
 * @returns {{root: Element, text: string, nodes: Text[]}}
 */
function paneText(pane) {
  const root = pane === windowPane() ? document.documentElement : pane;
  /** @type {Text[]} */
  const nodes = [];
  return { root, text: textOf(root, { onText: (node) => nodes.push(node) }), nodes };
}

/**
 * One step of a search: brings the text into view if it is there, and otherwise scrolls on.
 * @param {number} id the pane
 * @param {string} wanted
 */
export async function seekStep(id, wanted) {
  const pane = paneById(id);
  const pattern = phrasePattern(wanted);
  const { root, text, nodes } = paneText(pane);
  if (pattern.test(text)) {
    holderOf(pattern, nodes, root)?.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
    await drawn();
    return { found: true };
  }
  const step = await stepOn(
    pane,
    nodes.map((node) => rangeOf(node).getBoundingClientRect()),
  );
  return { ...step, size: pane.scrollHeight + nodes.length, loading: !step.moved && isLoading(root) };
}

/**
 * @param {RegExp} pattern
 * @param {Text[]} nodes
 * @param {Element} root
 * @returns {Element | null} the innermost element that shows the pattern, which may run across several nodes
 */
function holderOf(pattern, nodes, root) {
  const whole = nodes.find(({ data }) => pattern.test(data));
  if (whole) return parentOf(whole);
  let holders = new Set(nodes.map(parentOf));
  while (holders.size) {
    for (const el of holders) if (el && pattern.test(textOf(el))) return el;
    holders = new Set([...holders].flatMap((el) => (el && el !== root ? [parentOf(el)] : [])));
  }
  return null;
}

/**
 * Where rows count up or down, as in "Order 12", leaps to where the wanted number should be, as a person would drag
 * the scroll bar. If the text is not there after a few leaps, the pane goes back to where it was.
 * @param {number} id the pane
 * @param {string} wanted
 */
export async function leapTo(id, wanted) {
  const [, before, digits, after] = /^(.*?)(\d+(?:,\d{3})*)(\D*)$/s.exec(folded(wanted)) ?? [];
  if (!digits) return;
  const numbered = new RegExp(`${escapePattern(before)}(\\d+(?:,\\d{3})*)${escapePattern(after)}`);
  const pane = paneById(id);
  if (needsWheel(pane, "top")) return;
  const start = pane.scrollTop;
  for (let leaps = 0; leaps < 8; leaps++) {
    const { text, nodes } = paneText(pane);
    if (phrasePattern(wanted).test(text)) return;
    const y = placeOfNumber(Number(digits.replaceAll(",", "")), numbered, nodes);
    const view = paneBox(pane);
    const from = pane.scrollTop;
    if (y !== null) pane.scrollBy({ top: y - view.top - view.height / 2, behavior: "instant" });
    if (pane.scrollTop === from) break;
    await drawn();
  }
  if (pane.scrollTop === start) return;
  pane.scrollTo({ top: start, behavior: "instant" });
  await drawn();
}

/**
 * @param {number} wanted
 * @param {RegExp} numbered
 * @param {Text[]} nodes
 * @returns {number | null} where the number would be drawn, going by the first column whose numbers run in order
 */
function placeOfNumber(wanted, numbered, nodes) {
  const samples = nodes.flatMap((node) => {
    const [, digits] = numbered.exec(folded(node.data)) ?? [];
    const holder = digits && parentOf(node);
    return holder ? [{ number: Number(digits.replaceAll(",", "")), box: boxOf(holder) }] : [];
  });
  for (const column of Map.groupBy(samples, ({ box }) => Math.round(box.left)).values()) {
    if (column.length < 3) continue;
    column.sort((a, b) => a.box.top - b.box.top);
    const [first, last] = [column[0], column[column.length - 1]];
    const slope = (last.box.top - first.box.top) / (last.number - first.number);
    const ordered = column.every(({ number }, i) => i === 0 || (number - column[i - 1].number) * slope > 0);
    if (ordered) return first.box.top + (wanted - first.number) * slope;
  }
  return null;
}
