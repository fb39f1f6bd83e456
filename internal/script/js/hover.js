// Buttons that a row shows only while the pointer is on it.

import { attr, boxOf, closest, descendants, isVisible, lineage, matches, outnumbers, parentOf } from "./dom.js";
import { HEARS_HOVER, HEARS_PRESS, hears } from "./listeners.js";
import { isRow } from "./roles.js";

const HOVER_BUTTONS = "button, [role=button], input[type=button], input[type=checkbox], [onclick]";
const SUBMENU = /menu|dropdown|popover|popup|tooltip|flyout|modal|dialog/i;

/** @type {WeakMap<CSSStyleSheet, {count: number, selectors: string[]}>} */
const hoverRulesBySheet = new WeakMap();

/**
 * @param {CSSRuleList} rules
 * @param {string} outer the selector of the rule that these are nested in
 * @returns {string[]} the selectors of the rules that reveal something under :hover, with the :hover taken out
 */
function revealingSelectors(rules, outer = "") {
  /** @type {string[]} */
  const selectors = [];
  for (const rule of rules) {
    let selector = outer;
    if (rule instanceof CSSStyleRule) {
      selector = outer ? rule.selectorText.replaceAll("&", `:is(${outer})`) : rule.selectorText;
      if (selector.includes(":hover")) {
        const { display, visibility, pointerEvents } = rule.style;
        const reveals = (display && display !== "none") || visibility === "visible" || /auto|all/.test(pointerEvents);
        if (reveals || selector.includes(":not(:hover)"))
          selectors.push(selector.replace(/:not\(:hover\)|(?<!\\):hover/g, ":is(*)"));
      }
    }
    const inner = /** @type {CSSGroupingRule} */ (rule).cssRules;
    if (inner?.length) selectors.push(...revealingSelectors(inner, selector));
  }
  return selectors;
}

/**
 * @param {Element} el
 * @returns {boolean | null} whether a style rule reveals el under the pointer; null if a sheet cannot be read
 */
function revealedByRule(el) {
  const root = /** @type {Document | ShadowRoot} */ (Node.prototype.getRootNode.call(el));
  /** @type {boolean | null} */
  let answer = false;
  for (const sheet of [...root.styleSheets, ...root.adoptedStyleSheets]) {
    try {
      let known = hoverRulesBySheet.get(sheet);
      if (known?.count !== sheet.cssRules.length) {
        known = { count: sheet.cssRules.length, selectors: revealingSelectors(sheet.cssRules) };
        hoverRulesBySheet.set(sheet, known);
      }
      if (known.selectors.some((selector) => matches(el, selector))) return true;
    } catch {
      answer = null; // another origin's sheet
    }
  }
  return answer;
}

/**
 * @param {Element} hidden an element that is not shown, in a parent that is
 * @returns {Element[]} the buttons in it that hovering its row would show
 */
export function hoverButtons(hidden) {
  if (outnumbers(hidden, 60)) return [];
  const alone = matches(hidden, `${HOVER_BUTTONS}, a[href]`) || hears(hidden) & HEARS_PRESS;
  const buttons = alone ? [hidden] : [...descendants(hidden, HOVER_BUTTONS)];
  if (!buttons.length || buttons.length > 8) return [];
  if (!alone && isSubmenu(hidden)) return [];
  const around = [];
  for (const ancestor of lineage(parentOf(hidden))) if (around.push(ancestor) === 3) break;
  const scripted = around.some((el) => hears(el) & HEARS_HOVER) && buttons.every((el) => matches(el, HOVER_BUTTONS));
  if (scripted) return buttons;
  return (revealedByRule(hidden) ?? (attr(hidden, "hidden") === null && around.some(isRow))) ? buttons : [];
}

/** @param {Element} el */
function isSubmenu(el) {
  if (matches(el, "ul, ol, nav, menu, dialog, [popover], [aria-haspopup] ~ *, :has(ul, ol, [role^=menu])")) return true;
  return SUBMENU.test(`${attr(el, "role")} ${attr(el, "class")} ${attr(el, "id")}`);
}

/**
 * @param {Element} el a control that cannot be pressed as things stand
 * @returns {Element | null} the element to hover so that it can be
 */
export function hoverHostOf(el) {
  if (isVisible(el) && isOutOfItsRow(el)) return closest(el, (outer) => isVisible(outer) && !isOutOfItsRow(outer));
  let revealed = false;
  for (const ancestor of lineage(el)) {
    if (isVisible(ancestor) && getComputedStyle(ancestor).pointerEvents !== "none") return revealed ? ancestor : null;
    revealed ||= hoverButtons(ancestor).includes(el);
  }
  return null;
}

/**
 * Whether el is moved out of the row that it belongs to, or out of the page, which keeps it in reach of screen readers.
 * @param {Element} el
 */
function isOutOfItsRow(el) {
  const [box, row] = [boxOf(el), boxOf(closest(parentOf(el), isRow) ?? document.documentElement)];
  return box.right <= row.left || box.left >= row.right || box.bottom <= row.top;
}
