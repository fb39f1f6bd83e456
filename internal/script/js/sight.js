// Whether a person can see a text that is rendered. When in doubt, they can.

import { clipArea, EVERYWHERE, encloses, fixedArea, intersection, overflowArea, overlaps, pageArea } from "./area.js";
import { blend, blendsInto, parseColor } from "./colors.js";
import {
  attr,
  attributeNamesOf,
  boxOf,
  closest,
  firstChildOf,
  holds,
  isShown,
  matches,
  outnumbers,
  parentOf,
  rectsOf,
  styleOf,
  tagOf,
} from "./dom.js";
import { holdsFixed, isAdorned, Layers, paintsOtherThan, paintsOver, setsOff } from "./layers.js";
import { memoForCall } from "./memo.js";
import { isScrollBox } from "./scroll.js";

/** @import { Area } from "./area.js" */
/** @import { Color } from "./colors.js" */
/** @import { Layer } from "./layers.js" */

// The verdicts.
/** Seen, wherever in its box the text may be. */
export const PLAIN = 0;
const SEEN = 1;
/** Out of reach or of no size, which is also how a page speaks to screen readers alone. */
export const CLIPPED = 2;
/** Transparent, or of its background's colour. */
const FAINT = 3;

const LEAST_OPACITY = 0.03;
const WHITE = [255, 255, 255, 1];
const REVEAL_WORDS = /fade|reveal|animat|appear|scroll|in-?view/i;

/**
 * What an element's ancestors and its own style do to its content.
 * @typedef {object} Setting
 * @property {Element} el
 * @property {CSSStyleDeclaration} style
 * @property {Setting | null} outer
 * @property {number} opacity
 * @property {Area} area where content in the flow can be seen
 * @property {Area} own the same for el's own box
 * @property {boolean} cuts whether a box around it holds more than it shows
 * @property {boolean} waiting whether it is about to fade in
 * @property {Element | null} pane what it moves with as the page is scrolled; null for the page itself
 * @property {boolean} [standsOut] whether its text's colour has been found to differ from the ground
 * @property {boolean} [sunk] whether its z-index is negative
 * @property {Color | null} [ground] the colour behind it, or null if that is no plain colour
 */

/** One reading of the page, which must not change meanwhile. */
class Sight {
  /** @type {Map<Element, Setting>} */
  settings = new Map();
  /** @type {Map<Element, Layers>} */
  layers = new Map();
  /** @type {Layers | undefined} */
  covers;
  /** @type {Area | undefined} */
  page;
  range = new Range();
  /** @type {{node: Text, lines: DOMRect[]} | undefined} the text that was last measured whole */
  measured;

  /**
   * @param {Element} el
   * @returns {Setting}
   */
  settingOf(el) {
    let setting = this.settings.get(el);
    if (setting) return setting;
    const style = styleOf(el);
    const position = style.position;
    const outOfFlow = position === "absolute" || position === "fixed";
    const parent = outOfFlow && matches(el, ":modal, :popover-open") ? null : parentOf(el);
    const outer = parent && this.settingOf(parent);
    this.page ??= pageArea();
    const { opacity = 1, area = this.page, cuts = false, waiting = false, pane = null } = outer ?? {};
    setting = { el, style, outer, opacity, area, own: area, cuts, waiting, pane };
    this.settings.set(el, setting);
    const display = style.display;
    // A page that hides all of itself is waiting for a script.
    if (display === "contents" || el === document.documentElement || (el === document.body && !outOfFlow)) {
      if (el === document.body && isScrollBox(el, style)) setting.area = overflowArea(el, style, area).area;
      return setting;
    }
    if (outOfFlow) this.place(setting, position);
    else if (position === "sticky") setting.pane = el;
    const filter = style.filter;
    const own = Number(style.opacity) * Number(filter === "none" ? 1 : (/opacity\((.*?)\)/.exec(filter)?.[1] ?? 1));
    if (own < LEAST_OPACITY && willAppear(el, style, outOfFlow)) setting.waiting = true;
    else setting.opacity *= own;
    const clip = clipArea(el, style, outOfFlow);
    if (clip) setting.area = intersection(setting.area, clip);
    setting.own = setting.area;
    if (display !== "inline" && style.overflow !== "visible" && el instanceof HTMLElement) {
      const inner = overflowArea(el, style, setting.area);
      setting.area = inner.area;
      setting.cuts ||= inner.cuts;
      if (inner.scrolls) setting.pane = el;
    }
    return setting;
  }

  /**
   * A box out of the flow escapes the overflow of all that lies between it and its containing block.
   * @param {Setting} setting
   * @param {string} position
   */
  place(setting, position) {
    let block = setting.outer;
    const clips = [];
    while (block && !(position === "absolute" && block.style.position !== "static") && !holdsFixed(block.style)) {
      clips.push(clipArea(block.el, block.style, false) ?? EVERYWHERE);
      block = block.outer;
    }
    const fixed = !block && position === "fixed";
    const area = block?.area ?? (fixed ? fixedArea(setting.el) : /** @type {Area} */ (this.page));
    setting.area = clips.reduce(intersection, area);
    setting.pane = fixed ? setting.el : (block?.pane ?? null);
  }

  /**
   * @param {Text} node
   * @param {number} from
   * @param {number} to
   */
  linesBetween(node, from, to) {
    this.range.setStart(node, from);
    this.range.setEnd(node, to);
    // The list's iterator takes longer than the measuring.
    const list = this.range.getClientRects();
    const lines = [];
    for (let i = 0, count = list.length; i < count; i++) lines.push(list[i]);
    return lines;
  }

  /** @param {Text} node */
  linesOf(node) {
    if (this.measured?.node !== node) this.measured = { node, lines: this.linesBetween(node, 0, node.length) };
    return this.measured.lines;
  }

  /**
   * @param {Text} node
   * @param {Element} holder its parent in the flat tree
   * @returns {number} the verdict
   */
  ofText(node, holder) {
    const setting = this.settingOf(holder);
    if (setting.opacity < LEAST_OPACITY) return FAINT;
    if (setting.waiting) return SEEN;
    const lines = this.linesOf(node);
    const line = lines.find((rect) => overlaps(rect, setting.area));
    if (line) return this.ofInk(setting, line) || (setting.cuts ? SEEN : PLAIN);
    if (!lines.length && holder instanceof HTMLElement && setting.style.fontSize !== "0px") return SEEN; // not laid out yet
    return slidesIn(setting) ? SEEN : CLIPPED;
  }

  /**
   * @param {Element} el
   * @returns {number} the verdict on el's own box
   */
  ofBox(el) {
    const setting = this.settingOf(el);
    if (setting.opacity < LEAST_OPACITY) return FAINT;
    const seen = setting.waiting || rectsOf(el).some((rect) => overlaps(rect, setting.own)) || slidesIn(setting);
    return seen ? SEEN : CLIPPED;
  }

  /**
   * @param {Setting} setting
   * @param {DOMRect} line
   */
  ofInk(setting, line) {
    if (setting.standsOut) return PLAIN;
    const { el, style, opacity } = setting;
    if (el instanceof SVGElement) {
      const unfilled = style.fill === "none" || style.fillOpacity === "0" || /^rgba.* 0\)$/.test(style.fill);
      return unfilled && style.stroke === "none" ? FAINT : PLAIN;
    }
    const ink = parseColor(style.webkitTextFillColor);
    const clear = ink[3] * opacity < LEAST_OPACITY;
    const ground = clear ? null : groundOf(setting);
    setting.standsOut = !clear && !(ground && blendsInto(ink, ground, opacity));
    if (setting.standsOut) return PLAIN;
    if (style.textShadow !== "none" || style.webkitTextStrokeWidth !== "0px") return SEEN;
    for (let outer = /** @type {Setting | null} */ (setting); outer; outer = outer.outer) {
      if (outer.style.backgroundClip.includes("text")) return SEEN;
      if (clear) continue;
      if (isAdorned(outer.el, ink) || paintsOtherThan(outer.style, ink)) return SEEN;
      if (parseColor(outer.style.backgroundColor)[3] === 1 && encloses(boxOf(outer.el), line)) break;
      if (outer.style.mixBlendMode !== "normal" || outer.style.filter !== "none") return SEEN;
    }
    // Clear text on a canvas is there to be selected, and says what the canvas has drawn.
    /** @param {Layer} layer */
    const shows = (layer) => (clear ? tagOf(layer.el) === "canvas" : !holds(layer.el, el) && setsOff(layer.el, ink));
    // What lies behind a text is nearly always close to it in the tree.
    const near = closest(el, (outer) => outnumbers(parentOf(outer) ?? outer, 100)) ?? document.documentElement;
    return [near, document.documentElement].some((root) => this.layersIn(root).at(line).some(shows)) ? SEEN : FAINT;
  }

  /** @param {Element} root */
  layersIn(root) {
    const layers = this.layers.get(root) ?? new Layers(root);
    this.layers.set(root, layers);
    return layers;
  }

  /**
   * @param {Text} node
   * @param {Element} holder
   * @returns {string} node's text without the words that an opaque box hides, however the page is scrolled
   */
  uncovered(node, holder) {
    this.covers ??= new Layers(document.documentElement, (el) => parseColor(styleOf(el).backgroundColor)[3] === 1);
    const setting = this.settingOf(holder);
    /** @type {Set<Layer>} */
    const met = new Set();
    for (const line of this.linesOf(node)) for (const layer of this.covers.at(line)) met.add(layer);
    const areas = [...met].flatMap((layer) => this.hiddenBy(layer, setting) ?? []);
    if (!areas.length) return node.data;
    /** @param {DOMRect} rect */
    const isHidden = ({ left, right, top, bottom, height }) =>
      areas.some((area) => encloses(area, { left, right, top: top + height / 6, bottom: bottom - height / 6 }));
    return node.data.replace(/\S+/g, (word, at) =>
      this.linesBetween(node, at, at + word.length).every(isHidden) ? "" : word,
    );
  }

  /**
   * @param {Layer} layer an opaque box
   * @param {Setting} text
   * @returns {Area | null} where it hides that text
   */
  hiddenBy({ el, box }, text) {
    if (el === document.documentElement || el === document.body) return null; // their colour is the window's
    for (let outer = /** @type {Setting | null} */ (text); outer; outer = outer.outer) {
      if (outer.el === el) return null;
      outer.sunk ??= outer.style.zIndex.startsWith("-");
      if (outer.sunk) break;
    }
    const cover = this.settingOf(el);
    const still = !text.pane && document.documentElement.scrollHeight <= innerHeight;
    if (cover.opacity < 1 || cover.waiting || text.waiting || (cover.pane !== text.pane && !still)) return null;
    if (!isShown(el) || cover.style.backgroundClip !== "border-box" || !isSolid(cover) || !isLaidOut(text)) return null;
    if (!paintsOver(el, text.el) && !isBackdrop(cover, text)) return null;
    const round = cover.style.borderTopLeftRadius;
    const inset = round.endsWith("%") ? box.width / 7 : 0;
    return intersection(
      { left: box.left + inset, right: box.right - inset, top: box.top, bottom: box.bottom },
      cover.own,
    );
  }
}

const sights = memoForCall(() => new Sight());
/** @returns {Sight} the one that lasts until the script next yields to the page */
export const sightNow = () => sights(0);

/**
 * Whether a box fills its rectangle: nothing turns, masks or blends it.
 * @param {Setting | null} setting
 * @returns {boolean}
 */
function isSolid(setting) {
  if (!setting) return true;
  const { transform, rotate, clipPath, maskImage, mixBlendMode } = setting.style;
  const plain = [rotate, clipPath, maskImage].every((value) => value === "none") && mixBlendMode === "normal";
  return plain && /^none|^matrix\([^,]+, 0, 0,/.test(transform) && isLaidOut(setting) && isSolid(setting.outer);
}

/**
 * A section that the browser has skipped lies over its neighbours until it is scrolled to.
 * @param {Setting} setting
 */
const isLaidOut = ({ el, style }) =>
  style.display === "contents" || Element.prototype.checkVisibility.call(el, { contentVisibilityAuto: true });

/**
 * Whether an empty box of the text's own colour lies right behind it.
 * @param {Setting} box
 * @param {Setting} text
 */
function isBackdrop({ el, style, outer }, text) {
  const ink = parseColor(text.style.webkitTextFillColor);
  if (firstChildOf(el) || paintsOtherThan(style, ink) || text.style.textShadow !== "none" || !outer) return false;
  return ink[3] === 1 && outer.el.childElementCount === 2 && text.outer === outer && groundOf(text) === groundOf(outer);
}

/**
 * @param {Setting} setting
 * @returns {Color | null}
 */
function groundOf(setting) {
  if (setting.ground !== undefined) return setting.ground;
  const { style, outer } = setting;
  const fill = parseColor(style.backgroundColor);
  let ground = null;
  if (style.backgroundImage !== "none") ground = null;
  else if (fill[3] === 1) ground = fill;
  else {
    // A frame lets its parent show through.
    const below = outer ? groundOf(outer) : window === window.top && !style.colorScheme.includes("dark") ? WHITE : null;
    ground = below && fill[3] ? blend(fill, below) : below;
  }
  setting.ground = ground;
  return ground;
}

/**
 * Whether scrolling to el may yet set something off. A hidden tab is told of nothing that comes into view.
 * @param {Element} el
 */
function awaitsScroll(el) {
  const { top, bottom, left } = boxOf(el);
  return document.hidden || top > 0.7 * innerHeight || bottom > innerHeight || top < 0 || left >= innerWidth;
}

/** @param {Element} el */
const namesReveal = (el) => REVEAL_WORDS.test(`${attr(el, "class")} ${attributeNamesOf(el)}`);

/**
 * Whether a transparent element shows signs that it is fading in, or will once it is scrolled to.
 * @param {Element} el
 * @param {CSSStyleDeclaration} style
 * @param {boolean} outOfFlow
 */
function willAppear(el, style, outOfFlow) {
  for (const { effect, playState, timeline } of Element.prototype.getAnimations.call(el)) {
    const frames = effect instanceof KeyframeEffect ? effect.getKeyframes() : [];
    const ahead = playState !== "finished" || timeline !== document.timeline;
    if (ahead && frames.some((frame) => Number(frame.opacity) >= LEAST_OPACITY) && frames.at(-1)?.opacity !== "0")
      return true;
  }
  // Menus, tooltips and toasts are out of the flow, or let the pointer through.
  if (outOfFlow || style.pointerEvents === "none" || !awaitsScroll(el)) return false;
  const eases = /all|opacity/.test(style.transitionProperty) && /[1-9]/.test(style.transitionDuration);
  const poised = style.transform !== "none" || style.translate !== "none" || style.willChange !== "auto";
  return eases || poised || namesReveal(el) || (boxOf(el).top > innerHeight && matches(el, ":has(h1, h2, h3, img)"));
}

/**
 * Whether what is out of place now will move into it once it is scrolled to.
 * @param {Setting | null} setting
 */
function slidesIn(setting) {
  for (let levels = 0; setting && levels < 4; levels++, setting = setting.outer) {
    const { el, style } = setting;
    if (/absolute|fixed/.test(style.position)) return false;
    const moved = style.transform !== "none" || style.clipPath !== "none";
    if (moved && /reveal|animat|appear|slide-?in/i.test(attr(el, "class") ?? "") && awaitsScroll(el)) return true;
  }
  return false;
}
