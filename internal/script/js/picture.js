// The page's half of taking a picture.

import { surfacesOf } from "./aim.js";
import { eachElement, inViewport, isFixedOutside, isFrame, rectsOf } from "./dom.js";
import { flatten } from "./items.js";
import { plainBox } from "./query.js";
import { idOf } from "./refs.js";
import { nextFrame } from "./timers.js";
import { walk } from "./walk.js";

/** @import { Box } from "./query.js" */

/** An override whose host has died must end by itself. */
const OVERRIDE_LIMIT_MS = 60_000;

/** @type {Animation[]} */
const fades = [];

/** Hides what is fixed outside the viewport. Animations do that, and leave the DOM as it is. */
export function hideOffscreenFixed() {
  eachElement(document.documentElement, (el) => {
    // One with an offset parent is fixed to that, and scrolls into view with it.
    if (el instanceof HTMLElement && isFixedOutside(el) && !el.offsetParent) {
      fades.push(Element.prototype.animate.call(el, { opacity: [0, 0] }, OVERRIDE_LIMIT_MS));
    }
  });
}

export function showOffscreenFixed() {
  for (const fade of fades.splice(0)) fade.cancel();
}

/** @type {Animation | undefined} */
let gutter;

/** Keeps the room of the window's scrollbar, so that nothing moves while Chromium hides it. */
export function reserveScrollbar() {
  const root = document.documentElement;
  if (innerWidth - root.clientWidth < 2 || getComputedStyle(root).scrollbarGutter !== "auto") return;
  gutter = Element.prototype.animate.call(root, { scrollbarGutter: ["stable", "stable"] }, OVERRIDE_LIMIT_MS);
}

/**
 * A box that was laid out while Chromium hid the scrollbars gets its own back only at its next layout, so this forces one.
 * @returns {Promise<number[]>} the frames, whose documents need the same
 */
export async function restoreScrollbars() {
  if (self === top) await nextFrame();
  const root = document.documentElement;
  /** @type {Element[]} */
  const bare = [root];
  /** @type {number[]} */
  const frames = [];
  eachElement(root, (el, tag) => {
    if (isFrame(el, tag)) frames.push(idOf(el));
    else if (el instanceof HTMLElement && lacksScrollbars(el)) bare.push(el);
  });
  const changes = bare.map((el) =>
    Element.prototype.animate.call(el, { scrollbarWidth: ["none", "none"] }, OVERRIDE_LIMIT_MS),
  );
  gutter?.cancel();
  root.getBoundingClientRect();
  for (const change of changes) change.cancel();
  root.getBoundingClientRect();
  return frames;
}

/** Taking the scrollbars from such a box moves nothing in it. */
function lacksScrollbars(/** @type {HTMLElement} */ el) {
  const style = getComputedStyle(el);
  if (!/auto|scroll/.test(style.overflow)) return false;
  const borders = Number.parseFloat(style.borderLeftWidth) + Number.parseFloat(style.borderRightWidth);
  return el.offsetWidth - el.clientWidth - borders < 2;
}

/** @returns {{id: number, box: Box}[]} the controls and frames in view, for drawing on a picture */
export function controlsInView(/** @type {boolean} */ everywhere) {
  return flatten(walk(document.documentElement))
    .filter(({ control, role }) => control || role === "frame")
    .flatMap(({ el, stamp, role }) => {
      const [rect] = surfacesOf(el).flatMap(rectsOf);
      if (!rect || !(everywhere || inViewport(rect))) return [];
      return [{ id: idOf(el, stamp), box: plainBox(rect), frame: role === "frame" }];
    });
}
