// What else is drawn where a text is, and which of them is on top.

import { overlaps } from "./area.js";
import { blendsInto, parseColor } from "./colors.js";
import { boxOf, eachElement, holds, lineage, matches, parentOf, setOf, styleOf, tagOf } from "./dom.js";

/** @import { Area } from "./area.js" */
/** @import { Color } from "./colors.js" */

/** @typedef {{el: Element, box: Area & {width: number}}} Layer the box is a copy, since a DOMRect is slow to read */

const BAND = 200;
const PICTURE_TAGS = setOf("img canvas video iframe object embed svg image");

/** The boxes below an element, by their place. */
export class Layers {
  /** @type {Map<number, Layer[]>} */
  bands = new Map();
  /** @type {Layer[]} */
  tall = [];

  /**
   * @param {Element} root
   * @param {(el: Element) => boolean} [wanted]
   */
  constructor(root, wanted) {
    eachElement(root, (el) => {
      if (wanted && !wanted(el)) return;
      const { left, top, right, bottom, width, height } = boxOf(el);
      if (!width || !height) return;
      const layer = { el, box: { left, top, right, bottom, width } };
      if (height > 20 * BAND) return void this.tall.push(layer);
      for (let band = Math.floor(top / BAND); band * BAND <= bottom; band++) {
        if (!this.bands.get(band)?.push(layer)) this.bands.set(band, [layer]);
      }
    });
  }

  /**
   * @param {Area} line a line of text
   * @returns {Layer[]} the boxes that it meets at half its height
   */
  at({ left, top, right, bottom }) {
    const line = { left, top, right, bottom };
    const band = this.bands.get(Math.floor((top + bottom) / 2 / BAND)) ?? [];
    return band.concat(this.tall).filter(({ box }) => overlaps(box, line));
  }
}

/**
 * @param {CSSStyleDeclaration} style
 * @param {Color} ink
 */
export function paintsOtherThan(style, ink) {
  const fill = parseColor(style.backgroundColor);
  return style.backgroundImage !== "none" || (fill[3] > 0 && !blendsInto(fill, ink, 1));
}

/**
 * Whether el draws anything, beside its own background, that ink could stand out against.
 * @param {Element} el
 * @param {Color} ink
 */
export function isAdorned(el, ink) {
  const style = styleOf(el);
  if (style.boxShadow.includes("inset") || style.backdropFilter !== "none" || style.borderImageSource !== "none")
    return true;
  if (style.borderWidth.split(" ").some((width) => Number.parseFloat(width) > 8)) return true;
  return ["::before", "::after"].some((pseudo) => {
    const drawn = getComputedStyle(el, pseudo);
    return drawn.content !== "none" && (drawn.content.includes("url(") || paintsOtherThan(drawn, ink));
  });
}

/**
 * Whether ink could stand out against el.
 * @param {Element} el
 * @param {Color} ink
 */
export const setsOff = (el, ink) =>
  PICTURE_TAGS.has(tagOf(el)) || paintsOtherThan(styleOf(el), ink) || isAdorned(el, ink);

/**
 * @param {Element} el
 * @returns {{el: Element, z: number}[]} the groups that el is painted in, outermost first
 */
function paintGroups(el) {
  const groups = [];
  for (const outer of lineage(el)) {
    if (outer === document.documentElement) break;
    if (matches(outer, ":modal, :popover-open")) return [{ el: outer, z: Infinity }, ...groups];
    const style = styleOf(outer);
    const { position, zIndex } = style;
    const parent = parentOf(outer);
    const ordered =
      zIndex !== "auto" && (position !== "static" || (parent && /flex|grid/.test(styleOf(parent).display)));
    const isolated =
      /fixed|sticky/.test(position) || style.opacity !== "1" || style.isolation === "isolate" || holdsFixed(style);
    // A box that is only positioned takes its plain content with it, but not other groups.
    if (ordered || isolated || (position !== "static" && !groups.length)) {
      groups.unshift({ el: outer, z: ordered ? Number(zIndex) : 0 });
    }
  }
  return groups;
}

/**
 * Whether a box is the containing block of all that is positioned in it.
 * @param {CSSStyleDeclaration} style
 */
export const holdsFixed = (style) =>
  style.transform !== "none" ||
  style.translate !== "none" ||
  style.scale !== "none" ||
  style.filter !== "none" ||
  /transform/.test(style.willChange) ||
  /paint|layout|strict|content/.test(style.contain);

/** @type {(a: Node, b: Node) => boolean} */
const comesAfter = (a, b) =>
  (Node.prototype.compareDocumentPosition.call(b, a) &
    (Node.DOCUMENT_POSITION_FOLLOWING | Node.DOCUMENT_POSITION_DISCONNECTED)) ===
  Node.DOCUMENT_POSITION_FOLLOWING;

/**
 * Whether cover's background is painted after the text in holder. A hit test would tell only within the viewport.
 * @param {Element} cover
 * @param {Element} holder
 */
export function paintsOver(cover, holder) {
  const [above, below] = [paintGroups(cover), paintGroups(holder)];
  let i = 0;
  while (above[i] && above[i].el === below[i]?.el) i++;
  const [a, b] = [above[i], below[i]];
  if (a && b) return a.z === b.z ? comesAfter(a.el, b.el) : a.z > b.z;
  if (a) return a.z >= 0;
  if (b) return b.z < 0 && above[i - 1]?.el !== cover;
  // In the flow all text is above all backgrounds, except that a grid paints its items one by one.
  const grid = parentOf(cover);
  if (!grid || !styleOf(grid).display.endsWith("grid") || holds(cover, holder)) return false;
  return holds(grid, holder) && comesAfter(cover, holder);
}
