// The page's half of taking a picture.

import { surfacesOf } from "./aim.js";
import { eachElement, inViewport, isFixedOutside, rectsOf } from "./dom.js";
import { flatten } from "./items.js";
import { plainBox } from "./query.js";
import { idOf } from "./refs.js";
import { walk } from "./walk.js";

/** @import { Box } from "./query.js" */

/** A veil whose host has died must lift by itself. */
const VEIL_LIMIT_MS = 60_000;

/** @type {Animation[]} */
const veils = [];

/** Hides what is fixed outside the viewport. Animations do that, and leave the DOM as it is. */
export function veilParked() {
  eachElement(document.documentElement, (el) => {
    // One with an offset parent is fixed to that, and scrolls into view with it.
    if (el instanceof HTMLElement && isFixedOutside(el) && !el.offsetParent) {
      veils.push(Element.prototype.animate.call(el, { opacity: [0, 0] }, VEIL_LIMIT_MS));
    }
  });
}

export function unveil() {
  for (const veil of veils.splice(0)) veil.cancel();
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
