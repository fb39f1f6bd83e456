// Colours, as computed styles write them.

/** @typedef {number[]} Color red, green and blue up to 255, then alpha up to 1 */

/** @type {Map<string, Color>} */
const parsedColors = new Map();
/** @type {OffscreenCanvasRenderingContext2D | null} */
let palette = null;

/**
 * @param {string} css
 * @returns {Color}
 */
export function parseColor(css) {
  let color = parsedColors.get(css);
  if (color) return color;
  if (css.startsWith("rgb")) color = [...(css.match(/[\d.e-]+/g) ?? []).map(Number), 1].slice(0, 4);
  else {
    // The browser converts the other colour spaces.
    palette ??= /** @type {OffscreenCanvasRenderingContext2D} */ (
      new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true })
    );
    palette.reset();
    palette.fillStyle = css;
    palette.fillRect(0, 0, 1, 1);
    const [red, green, blue, alpha] = palette.getImageData(0, 0, 1, 1).data;
    color = [red, green, blue, alpha / 255];
  }
  if (parsedColors.size > 2000) parsedColors.clear();
  parsedColors.set(css, color);
  return color;
}

/**
 * @param {Color} top
 * @param {Color} bottom an opaque one
 * @returns {Color}
 */
export const blend = (top, bottom) => [...[0, 1, 2].map((i) => top[i] * top[3] + bottom[i] * (1 - top[3])), 1];

/**
 * Whether ink leaves no mark that an eye could find.
 * @param {Color} ink
 * @param {Color} ground
 * @param {number} opacity
 */
export const blendsInto = (ink, ground, opacity) =>
  Math.max(Math.abs(ink[0] - ground[0]), Math.abs(ink[1] - ground[1]), Math.abs(ink[2] - ground[2])) *
    ink[3] *
    opacity <
  7;

/** @param {Color} color */
export const hexColor = (color) =>
  `#${color
    .slice(0, 3)
    .map((part) => Math.round(part).toString(16).padStart(2, "0"))
    .join("")}`;
