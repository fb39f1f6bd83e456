// Struck, raised and lowered text, written as ~~40~~, 10^3 and H_2O.

import { parentOf } from "./dom.js";
import { hasWord } from "./strings.js";

export const STRUCK = 1;
export const RAISED = 2;
export const LOWERED = 4;
/** Small and at the top of its line, which means something only for digits, such as a price's cents. */
const PERCHED = 8;

/**
 * @param {Element} el an element within a line
 * @param {string} tag
 * @param {CSSStyleDeclaration} style
 * @returns {number} how el's text is moved off the baseline
 */
export function shiftOf(el, tag, style) {
  const align = style.verticalAlign;
  if (align === "super") return RAISED;
  if (align === "sub") return LOWERED;
  const relative = style.position === "relative";
  if (align === "baseline" && !relative) return 0;
  const rise = (Number.parseFloat(align) || 0) - ((relative && Number.parseFloat(style.top)) || 0);
  if (!rise && !align.endsWith("top")) return 0;
  if (tag === "sup" || tag === "sub") return tag === "sup" ? RAISED : LOWERED;
  const size = Number.parseFloat(style.fontSize);
  if (size > 0.9 * Number.parseFloat(getComputedStyle(parentOf(el) ?? el).fontSize)) return 0;
  if (Math.abs(rise) >= size / 4 && style.display === "inline") return rise > 0 ? RAISED : LOWERED;
  return rise >= size / 4 || align.endsWith("top") ? PERCHED : 0;
}

/** @param {CSSStyleDeclaration} style */
export const isStruck = (style) =>
  style.getPropertyValue("-webkit-text-decorations-in-effect").includes("line-through");

/**
 * @param {string} text
 * @param {number} marks
 */
export const isRaised = (text, marks) =>
  (marks & RAISED) !== 0 || ((marks & PERCHED) !== 0 && /^\s*[.,]?\d{1,3}\s*$/.test(text));

/**
 * Brackets one node's text in noncharacters, which writeMarks replaces once the whole line is known.
 * @param {string} text
 * @param {number} marks
 */
export function withMarks(text, marks) {
  const words = marks ? text.trim() : "";
  if (!words) return text;
  let inner = words;
  if (isRaised(words, marks)) inner = `\ufdd2${inner}\ufdd3`;
  else if (marks & LOWERED) inner = `\ufdd4${inner}\ufdd5`;
  if (marks & STRUCK) inner = `\ufdd0${inner}\ufdd1`;
  return text.replace(words, () => inner);
}

/** @param {string} text */
export function writeMarks(text) {
  if (!/[\ufdd0-\ufdd5]/.test(text)) return text;
  const joined = text.replace(/\ufdd1( *)\ufdd0/g, "$1").replace(/\ufdd3( *)\ufdd2|\ufdd5( *)\ufdd4/g, "$1$2");
  return joined
    .replace(/([\ufdd2\ufdd4])([^\ufdd2-\ufdd5]*)[\ufdd3\ufdd5]/g, (whole, open, inner, at) => {
      const before = joined[at - 1] ?? "\n";
      // These read the same on the line: a footnote in brackets, a sign, the end of "1st".
      const evident = !hasWord(inner) || /^[[(]/.test(inner) || (/\d/.test(before) && /^(st|nd|rd|th)$/.test(inner));
      if (evident || before === "\n" || before === "\t" || inner.length > 40) return inner;
      const runsOn = inner.includes(" ") || /\d/.test(joined[at + whole.length] ?? "");
      const apart = runsOn || (/\p{L}$/u.test(inner) && /\p{L}/u.test(joined[at + whole.length] ?? ""));
      return (open === "\ufdd2" ? "^" : "_") + (apart ? `(${inner})` : inner);
    })
    .replace(/[\ufdd0\ufdd1]/g, "~~")
    .replace(/[\ufdd2-\ufdd5]/g, "");
}
