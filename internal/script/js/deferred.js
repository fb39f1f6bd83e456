// What the browser or the page puts off until it is scrolled to, made ready for a picture of the whole page.

import { attr, attributeNamesOf, boxOf, eachElement, inViewport, isFrame, isShown, matches } from "./dom.js";
import { frameWhen, nextFrame } from "./timers.js";

/** How long the picture waits for what is loading. */
const LOAD_LIMIT_MS = 3000;
/** An override whose host has died must end by itself. */
const SHOWN_LIMIT_MS = 60_000;

/** @type {(() => void)[]} */
const deferAgain = [];

export async function showDeferred() {
  const deadline = performance.now() + LOAD_LIMIT_MS;
  /** @type {Element[][]} */
  const [skipped, lazy] = [[], []];
  /** @type {HTMLImageElement[]} */
  const images = [];
  eachElement(document.documentElement, (el, tag) => {
    if (getComputedStyle(el).contentVisibility === "auto") skipped.push(el);
    if ((tag === "img" || tag === "iframe") && matches(el, "[loading=lazy i]")) lazy.push(el);
    if (el instanceof HTMLImageElement) images.push(el);
  });
  const [left, top] = [scrollX, scrollY];
  const scrollBack = () => scrollTo({ left, top, behavior: "instant" });
  for (const el of skipped) renderSkipped(el);
  if (skipped.length) deferAgain.push(scrollBack);
  let loadingFrames = 0;
  for (const el of lazy.filter(isShown)) {
    if (el instanceof HTMLImageElement ? el.complete : inViewport(boxOf(el))) continue;
    if (isFrame(el) && /** @type {HTMLIFrameElement} */ (el).contentDocument?.URL === "about:blank") {
      loadingFrames++;
      el.addEventListener("load", () => loadingFrames--, { once: true });
    }
    // The load goes on once it has begun.
    const value = attr(el, "loading") ?? "";
    el.setAttribute("loading", "eager");
    deferAgain.push(() => el.setAttribute("loading", value));
  }
  // The page's own script loads these once it has seen them. Scrolling no further spares a feed its next batch.
  for (const image of images.filter((image) => awaitsSource(image) && isShown(image))) {
    if (!awaitsSource(image) || inViewport(boxOf(image)) || performance.now() > deadline) continue;
    scrollTo({ top: scrollY + boxOf(image).top - innerHeight / 2, behavior: "instant" });
    await nextFrame();
    await frameWhen(() => !awaitsSource(image), 150);
  }
  if (scrollY !== top) scrollBack();
  const awaited = images.filter((image) => !image.complete && isShown(image));
  await frameWhen(() => !loadingFrames && awaited.every((image) => image.complete), deadline - performance.now());
  if (deferAgain.length || awaited.length) await nextFrame();
}

export function restoreDeferred() {
  for (const undo of deferAgain.splice(0)) undo();
}

/**
 * Animations leave the DOM as it is. They cannot set `contain`, so other properties stand in for the containment that auto has.
 * @param {Element} el
 */
function renderSkipped(el) {
  const style = getComputedStyle(el);
  /** @type {Keyframe} */
  const frame = { contentVisibility: "visible" };
  if (style.translate === "none") frame.translate = "0px";
  if (style.overflow === "visible") frame.overflow = "clip";
  if (style.display === "block" && style.alignContent === "normal") frame.alignContent = "start";
  const override = Element.prototype.animate.call(el, [frame, frame], SHOWN_LIMIT_MS);
  deferAgain.push(() => override.cancel());
}

/**
 * Whether an image has no picture yet, or only a stand-in for one that a data attribute names.
 * @param {HTMLImageElement} image
 */
function awaitsSource(image) {
  const source = attr(image, "src") || attr(image, "srcset");
  if (!source) return !image.currentSrc;
  const named = attributeNamesOf(image).filter((name) => /^data-(.*src(set)?|original|lazy)$/.test(name));
  return named.length > 0 && !named.some((name) => [source, attr(image, "srcset")].includes(attr(image, name)));
}
