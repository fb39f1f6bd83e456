// Reading rows while their list scrolls.

import { attr, boxOf, closest, inViewport, isShown, isVisible, matches, parentOf } from "./dom.js";
import { kindOf } from "./field.js";
import { attributesOf } from "./html.js";
import { select } from "./query.js";
import { idOf, rootOf } from "./refs.js";
import { roleOf } from "./roles.js";
import { isScrollBox, paneBox, scrollsDown, windowPane } from "./scroll.js";
import { shownValue } from "./states.js";
import { courseOf, drawn, isLoading, progressOf, spanOf, stepPane } from "./step.js";
import { readText } from "./text.js";

/**
 * @param {Element} row
 * @param {string} field "CSS", "CSS@attribute", "@attribute", or "" for the row's text
 * @returns {string | null}
 */
function readField(row, field) {
  const [, selector, name] = /** @type {RegExpExecArray} */ (/^(.*?)(?:@([\w:-]+))?$/s.exec(field));
  const found = selector.trim() ? select(selector, row).found : [row];
  const inner = found.filter((el) => el !== row);
  const el = inner.find(isShown) ?? inner[0] ?? found[0];
  if (!el) return null;
  if (!name) return isShown(el) ? readText(el) : "";
  if (name === "value" && kindOf(el)) return shownValue(el);
  const value = attributesOf(el)[name] ?? null;
  return value !== null && /^(href|src)$/.test(name) ? (URL.parse(value, document.baseURI)?.href ?? value) : value;
}

/**
 * @param {{sel?: string, role?: string}} wanted
 * @param {Element | null} root
 */
function rowsOf({ sel, role }, root) {
  const { found, frames } = select(sel || "*", root);
  /** @param {Element} el */
  const isHeader = (el) => matches(el, ":has(th, [role=columnheader]):not(:has(td, [role$=cell]))");
  const rows = found.filter(
    (el) => (!role || roleOf(el) === role) && (sel || (el !== root && !(role === "row" && isHeader(el)))),
  );
  return { rows: rows.filter(isVisible), frames };
}

/** @param {Element[]} rows */
function paneOfRows(rows) {
  const last = /** @type {Element} */ (rows.at(-1));
  const [first, final] = [boxOf(rows[0]), boxOf(last)];
  const abreast = first.left !== final.left && first.top < final.bottom && final.top < first.bottom;
  return closest(parentOf(last), (el) => isScrollBox(el) && (abreast || scrollsDown(el))) ?? windowPane();
}

/**
 * Reads the rows that are there, in the order shown, then scrolls on.
 * @param {number} id the element to look in, or 0
 * @param {string} json as text, since an argument that is an object would lose a field named __proto__
 */
export async function collectStep(id, json) {
  /** @type {{sel?: string, role?: string, fields?: Record<string, string>}} */
  const wanted = JSON.parse(json);
  for (const field of Object.values(wanted.fields ?? {})) if (document.head) readField(document.head, field); // vets the selectors
  const { rows, frames } = rowsOf(wanted, rootOf(id));
  if (!rows.length) return { rows: [], frames };
  const boxes = new Map(rows.map((row) => [row, boxOf(row)]));
  const pane = paneOfRows(rows);
  const course = courseOf(pane);
  const startOf = (/** @type {Element} */ row) => spanOf(/** @type {DOMRect} */ (boxes.get(row)), course).start;
  // Recycled rows are in no order in the document.
  if (
    rows.some(
      (row) =>
        getComputedStyle(row).position === "absolute" || getComputedStyle(parentOf(row) ?? row).position === "absolute",
    )
  ) {
    rows.sort((a, b) => startOf(a) - startOf(b));
  }
  const origin = spanOf(paneBox(pane), course).start - progressOf(pane, course);
  const read = rows.map((row) => {
    const text = readText(row);
    const fields = Object.entries(wanted.fields ?? {}).map(([name, field]) => [name, readField(row, field)]);
    const place = attr(row, "aria-rowindex") ?? attr(row, "aria-posinset") ?? "";
    return {
      id: idOf(row),
      place,
      offset: Math.round(startOf(row) - origin),
      text,
      item: fields.length ? Object.fromEntries(fields) : { text },
    };
  });
  // A feed loads more only while its end is in view, which for a pane may take a scroll of the window too.
  if (pane !== windowPane() && !inViewport(boxOf(pane))) pane.scrollIntoView({ block: "nearest", behavior: "instant" });
  const moved = stepPane(pane, [...boxes.values()]);
  await drawn();
  return {
    rows: read,
    moved,
    size: pane.scrollHeight + pane.scrollWidth,
    loading: !moved && isLoading(pane === windowPane() ? document.documentElement : pane),
  };
}
