// One walk over the rendered page, which yields the tree of things that the outline shows and targets are found in.

import { choiceOf, nativeStates, showsTick } from "./cues.js";
import {
  attr,
  attributeNamesOf,
  contentOf,
  ELEMENT,
  eachShownChild,
  firstChildOf,
  focusedElement,
  hidesContent,
  isFrame,
  isInline,
  isShown,
  isTooDeep,
  matches,
  nextSiblingOf,
  parentOf,
  setOf,
  styleOf,
  TEXT,
  tagOf,
  typeOf,
  UNSHOWN_TAGS,
} from "./dom.js";
import { drawnText } from "./generated.js";
import { hoverButtons } from "./hover.js";
import { addGuess, closeItem, isText, MAX_NAME, withoutEchoes } from "./items.js";
import { HEARS_DROP, HEARS_HOVER, HEARS_PRESS, hears, hearsWheel } from "./listeners.js";
import { firstLook, lookIn } from "./looks.js";
import { STRUCK, withMarks, writeMarks } from "./marks.js";
import { markups } from "./markup.js";
import { CAPTIONS, LABELLED_TAGS, labelsOf, nameOf } from "./names.js";
import { marksRow, rowMark, stampOf } from "./refs.js";
import { reuseMark } from "./reuse.js";
import { CHECKED_ROLES, CONTROL_ROLES, FIELD_ROLES, NAMED_ROLES, roleOf } from "./roles.js";
import { isScrollBox } from "./scroll.js";
import { CLIPPED, sightNow } from "./sight.js";
import { ariaStates, linkTarget, readAddress, statesOf } from "./states.js";
import { hasWord, leadingIndent, squeeze, withoutInvisible, wording } from "./strings.js";
import { hasArea } from "./text.js";
import { isTicking } from "./ticks.js";
import { isDecoy, settleUnseen } from "./unseen.js";
import { isClippedAway } from "./widget.js";

/** @import { Pseudo } from "./generated.js" */
/** @import { Look } from "./looks.js" */
/** @import { Markup } from "./markup.js" */

/**
 * @typedef {object} Item
 * @property {Element} el for text, the element that it starts in
 * @property {string} role
 * @property {string} name
 * @property {string} guess
 * @property {string} states
 * @property {string} stamp see idOf
 * @property {number} flags
 * @property {boolean} control whether a person could act on it
 * @property {Item[]} kids
 */

// Flags, which Go reads too.
export const IN_VIEW = 1;
const MODAL = 2;
const FOCUSED = 4;
export const ON_HOVER = 8;
export const TICKING = 16;
/** The item goes on with the paragraph of the one before it. */
export const JOINED = 32;
const INERT = 64;
/** A control that works, but does not show. */
const UNSEEN = 128;

/** What can be the chosen one of several without being a control. */
const CHOSEN_ROLES = setOf("row listitem cell gridcell");

// What an element's attributes give reason to look at.
const HAS_ROLE = 1;
const HAS_ARIA = 2;
const HAS_TITLE = 4;
const HAS_EDITABLE = 8;
const HAS_ROW_MARK = 16;
const HAS_TABINDEX = 32;
const HAS_DRAGGABLE = 64;
const HAS_INERT = 128;

const attributeHints = new Map([
  ["role", HAS_ROLE],
  ["title", HAS_TITLE],
  ["contenteditable", HAS_EDITABLE],
  ["tabindex", HAS_TABINDEX],
  ["draggable", HAS_DRAGGABLE],
  ["inert", HAS_INERT],
]);

/** @param {string[]} names an element's attributes */
function hintsOf(names) {
  let hints = 0;
  for (const name of names) {
    let hint = attributeHints.get(name);
    if (hint === undefined) {
      hint = (name.startsWith("aria-") ? HAS_ARIA : 0) | (marksRow(name) ? HAS_ROW_MARK : 0);
      if (attributeHints.size < 2000) attributeHints.set(name, hint);
    }
    hints |= hint;
  }
  return hints;
}

/**
 * @param {Element} el
 * @param {Markup | null} outer its parent's
 * @param {boolean} whole whether the walk began at the top, without which nothing is kept
 */
function markupOf(el, outer, whole) {
  let markup = markups.get(el);
  if (markup?.outer !== outer) {
    markup = { outer, hints: hintsOf(attributeNamesOf(el)), look: null, outerLook: null };
    if (whole) markups.set(el, markup);
  }
  return markup;
}

/**
 * @param {Element} el
 * @param {string} role
 * @param {string} name
 * @param {string} stamp
 * @param {number} flags
 * @returns {Item}
 */
export function newItem(el, role, name, stamp, flags) {
  return { el, role, name, guess: "", states: "", stamp, flags, control: false, kids: [] };
}

/**
 * @param {Element | null} root
 * @param {{keep?: Element, ticks?: boolean}} options keep gets an item whatever it is; ticks marks what ticks
 * @returns {Item[]}
 */
export function walk(root, { keep, ticks } = {}) {
  if (!root) return [];
  readAddress();
  const focused = focusedElement();
  const whole = root === document.documentElement;
  /** @type {Item[]} */
  let out = [];
  // The text that is waiting for the end of its line.
  let text = "";
  let textHolder = root;
  let joined = false;
  let code = false;
  // What the element being walked hands down.
  let parent = root;
  let stamp = whole ? "" : stampOf(/** @type {Element} */ (parentOf(root)));
  let visible = true;
  let pointer = "";
  let muted = false;
  let preformatted = false;
  let ticking = 0;
  let inert = 0;
  let look = firstLook(root);
  /** @type {Markup | null} */
  let markup = null;
  /** @type {string[]} the texts that were left out as too faint to see */
  const faint = [];

  /** @param {boolean} endsParagraph */
  function flush(endsParagraph) {
    if (text) {
      const name = writeMarks(
        preformatted || code ? codeLines(text) : (joined ? "" : leadingIndent(text)) + wording(text),
      );
      code = false;
      text = "";
      if (name.trim()) {
        out.push(newItem(textHolder, "text", name, "", ticking | (joined ? JOINED : 0)));
        joined = true;
      }
    }
    if (endsParagraph) joined = false;
  }

  /** @param {Node} node */
  function visit(node) {
    const type = typeOf(node);
    if (type === ELEMENT) return visitElement(/** @type {Element} */ (node));
    if (type === TEXT && visible && !muted) visitText(/** @type {Text} */ (node));
  }

  /** @param {Text} node */
  function visitText(node) {
    const { data } = node;
    if (!text && !joined && (data[0] === " " || data[0] === "\t")) code = look.isCode(parent);
    if (!data.trim()) {
      if (text || preformatted || code || data[0] === "\xa0") addText(data);
      return;
    }
    const verdict = look.verdictOn(node, parent, data.length);
    if (verdict < CLIPPED) {
      code ||= data.includes("\n") && look.isCode(parent);
      addText(withMarks(data, look.marksOf(parent)));
    } else if (verdict === CLIPPED) addUnseen(squeeze(data));
    else {
      if (text) text += " ";
      faint.push(squeeze(data));
    }
  }

  /** @param {string} name a text that may be meant for screen readers */
  function addUnseen(name) {
    flush(false);
    const last = joined ? out.at(-1) : undefined;
    if (last && isText(last) && last.states) last.name += ` ${name}`;
    else if (name)
      out.push({ ...newItem(parent, "text", name, "", ticking | (joined ? JOINED : 0)), states: " unseen" });
    joined = true;
  }

  /** @param {string} data */
  function addText(data) {
    if (!text) textHolder = parent;
    text += data;
  }

  /**
   * @param {Element} el
   * @param {string} tag
   */
  function visitContent(el, tag) {
    const says = visible && !muted;
    const generates = says && look.generates(el, tag);
    const empty = !firstChildOf(el);
    if (says && (empty || tag === "svg") && showsTick(el, tag)) return addText(" ✓ ");
    if (generates) addGenerated(el, "::before");
    eachShownChild(el, tag, visit);
    if (generates) addGenerated(el, "::after");
    if (!empty && isTooDeep()) addText(" (what is nested deeper is left out) ");
  }

  /**
   * @param {Element} el
   * @param {Pseudo} pseudo
   */
  function addGenerated(el, pseudo) {
    const drawn = drawnText(el, pseudo);
    if (drawn === " " ? text : drawn && sightNow().ofBox(el) < CLIPPED) addText(withMarks(drawn, look.marksOf(el)));
  }

  /**
   * Lists a control that is not rendered, but that a person can work all the same.
   * @param {Element} el
   * @param {number} flags
   */
  function addHidden(el, flags) {
    flush(false);
    out.push(hiddenItem(el, flags));
  }

  /**
   * @param {Element} el
   * @param {string} tag
   */
  function visitHidden(el, tag) {
    if (tag === "input" && matches(el, "[type=file]")) {
      if (!labelsOf(el).some(isShown)) addHidden(el, 0);
    } else if (tag === "area") {
      if (matches(el, "[href]") && isShown(el)) addHidden(el, 0);
    } else for (const button of hoverButtons(el)) addHidden(button, ON_HOVER);
  }

  /** @param {Element} el */
  function visitElement(el) {
    const tag = tagOf(el);
    if (UNSHOWN_TAGS.has(tag)) return;
    const style = styleOf(el);
    const display = style.display;
    if (display === "none") return visible ? visitHidden(el, tag) : undefined;
    if (tag === "br") {
      if (preformatted) text += "\n";
      else flush(true);
      return;
    }
    const inline = isInline(display);
    const overflow = inline ? "visible" : style.overflow;
    if (!inline && hidesContent(el, style, overflow)) return;
    // A dropdown may keep its closed list for screen readers.
    if (overflow === "hidden" && attr(el, "role") === "listbox" && isClippedAway(el)) return;
    if ((isFrame(el, tag) && !hasArea(el)) || ((tag === "textarea" || tag === "input") && isDecoy(el))) return;
    const shown = style.visibility === "visible";
    if (!shown && visible) visitHidden(el, tag);

    const outerParent = parent;
    const outerStamp = stamp;
    const outerVisible = visible;
    const outerPointer = pointer;
    const outerMuted = muted;
    const outerPreformatted = preformatted;
    const outerTicking = ticking;
    const outerInert = inert;
    const outerLook = look;

    const block = !inline && !display.startsWith("inline");
    const ticksNow = ticks && !ticking && isTicking(el);
    if (block || ticksNow) flush(block);
    const own = markupOf(el, markup, whole);
    const { hints } = own;
    look = lookIn(look, el, tag, style, display, own);
    const apart = !inline && !block && !look.shift;
    if (apart && text) text += " ";
    stamp += hints & HAS_ROW_MARK ? rowMark(el, !inline) : reuseMark(el, !inline);
    // Most of a page's elements are links of plain text, which need none of what follows.
    if (tag === "a" && !hints && shown && !ticksNow && overflow === "visible" && addPlainLink(el, block, outerLook)) {
      stamp = outerStamp;
      look = outerLook;
      return;
    }
    const cursor = style.cursor;
    parent = el;
    markup = own;
    visible = shown;
    pointer = cursor === "pointer" || cursor === "grab" || cursor === "move" ? cursor : "";
    if (hints & HAS_INERT) inert = INERT;
    else if (tag === "dialog" && matches(el, ":modal")) inert = 0;
    if (tag === "pre") preformatted = true;
    if (ticksNow) ticking = TICKING;

    const labelled = tag === "label" && shown ? /** @type {HTMLLabelElement} */ (el).control : null;
    if (labelled) visitLabel(el, labelled);
    const sign = labelled || !shown ? "" : signOfLife(el, hints, pointer === outerPointer ? "" : pointer);
    const scrolls = overflow !== "visible" && (overflow !== "hidden" || hearsWheel(el)) && isScrollBox(el, style);
    const item = shown ? openItem(el, tag, hints, sign, scrolls || el === keep, stamp, look) : null;
    if (item) visitItem(item, tag, sign, scrolls, outerLook);
    else visitContent(el, tag);

    if (block || ticksNow) flush(block);
    else if (apart && text) text += " ";
    parent = outerParent;
    markup = own.outer;
    stamp = outerStamp;
    visible = outerVisible;
    pointer = outerPointer;
    muted = outerMuted;
    preformatted = outerPreformatted;
    ticking = outerTicking;
    inert = outerInert;
    look = outerLook;
  }

  /**
   * @param {Element} el an anchor with no attribute that could change its role or name
   * @param {boolean} block
   * @param {Look} outer
   */
  function addPlainLink(el, block, outer) {
    const only = firstChildOf(el);
    if (!only || typeOf(only) !== TEXT || nextSiblingOf(only)) return false;
    const name = wording(/** @type {Text} */ (only).data);
    if (name.length > MAX_NAME || !hasWord(name) || attr(el, "href") === null) return false;
    if (
      look.marksOf(el) & STRUCK ||
      look.generates(el, "a") ||
      look.verdictOn(/** @type {Text} */ (only), el) >= CLIPPED
    )
      return false;
    flush(false);
    const item = newItem(
      el,
      "link",
      name,
      stamp,
      ticking | inert | (joined ? JOINED : 0) | (el === focused ? FOCUSED : 0),
    );
    item.control = true;
    item.states = linkTarget(el) + choiceOf(el, look, outer);
    out.push(item);
    joined = !block;
    return true;
  }

  /**
   * A label's text is its control's name, so it is not given twice.
   * @param {Element} label
   * @param {Element} control
   */
  function visitLabel(label, control) {
    const shown = isShown(control);
    const standsIn = !shown && matches(control, "[type=checkbox], [type=radio], [type=file]");
    if (standsIn && labelsOf(control).find(isShown) === label) addHidden(control, 0);
    muted = (shown || standsIn) && !matches(control, "[aria-label], [aria-labelledby], [aria-hidden] *");
  }

  /**
   * @param {Item} item
   * @param {string} tag
   * @param {string} sign
   * @param {boolean} scrolls
   * @param {Look} outer
   */
  function visitItem(item, tag, sign, scrolls, outer) {
    flush(false);
    item.flags |= ticking | (joined ? JOINED : 0) | (item.el === focused && focused !== document.body ? FOCUSED : 0);
    const siblings = out;
    const outerJoined = joined;
    out = item.kids;
    joined = false;
    if (FIELD_ROLES.has(item.role)) muted = false;
    const faintBefore = faint.length;
    visitContent(item.el, tag);
    flush(false);
    out = siblings;
    const count = out.length;
    const unseen = (item.control || sign) && settleUnseen(item, faint.slice(faintBefore));
    closeItem(item, out, sign, scrolls, item.el === keep);
    if (item.control) item.flags |= inert | (unseen ? UNSEEN : 0);
    if (item.control) faint.length = faintBefore;
    if (item.control ? !FIELD_ROLES.has(item.role) && !CHECKED_ROLES.has(item.role) : CHOSEN_ROLES.has(item.role)) {
      item.states += choiceOf(item.el, look, item.control ? outer : undefined);
    }
    joined = out.length > count || outerJoined;
  }

  visitElement(root);
  flush(true);
  return withoutEchoes(out, "");
}

/**
 * @param {Element} el
 * @param {number} hints
 * @param {string} cursor the cursor, if it is el's own and invites a press
 * @returns {string} the role for an element that shows only by this sign that it can be acted on
 */
function signOfLife(el, hints, cursor) {
  const heard = hears(el);
  if (!heard && !cursor && !(hints & (HAS_DRAGGABLE | HAS_TABINDEX))) return "";
  if (el === document.body || el === document.documentElement) return "";
  if ((hints & HAS_DRAGGABLE && attr(el, "draggable") === "true") || (cursor && cursor !== "pointer"))
    return "draggable";
  if (cursor) return "clickable";
  if (heard & HEARS_DROP) return "dropzone";
  if (heard & HEARS_PRESS || (hints & HAS_TABINDEX && Number(attr(el, "tabindex")) >= 0)) return "listening";
  return heard & HEARS_HOVER ? "hoverable" : "";
}

/**
 * @param {Element} el
 * @param {string} tag
 * @param {number} hints
 * @param {string} sign
 * @param {boolean} needed whether el gets an item even with no role
 * @param {string} stamp
 * @param {Look} look
 * @returns {Item | null}
 */
function openItem(el, tag, hints, sign, needed, stamp, look) {
  const explicit = hints & HAS_ROLE ? attr(el, "role") : null;
  const role = roleOf(el, tag, explicit, hints & HAS_EDITABLE ? "" : null);
  if (!role && !sign && !needed) return null;
  const control = CONTROL_ROLES.has(role);
  const mayHaveName =
    control || hints & (HAS_ARIA | HAS_TITLE) || tag === "img" || CAPTIONS.has(tag) || LABELLED_TAGS.has(tag);
  const name = mayHaveName ? nameOf(el, control ? role : "", tag, false, look) : "";
  const states = role
    ? statesOf(el, role, tag, (hints & HAS_ARIA) !== 0 || tag.includes("-"))
    : hints & HAS_ARIA
      ? ariaStates(el)
      : "";
  if (!name && !states && !sign && !needed && NAMED_ROLES.has(role)) return null;
  const modal = (tag === "dialog" || explicit) && matches(el, "dialog:modal, [aria-modal=true], [role$=dialog]");
  const item = newItem(el, role, name, stamp, modal ? MODAL : 0);
  item.control = control;
  item.states = states + nativeStates(el, tag);
  return item;
}

/**
 * @param {string} text
 * @returns {string} the text with its indentation and line breaks
 */
const codeLines = (text) =>
  withoutInvisible(text)
    .replace(/^\s*\n/, "")
    .trimEnd()
    .replaceAll("\xa0", " ");

/**
 * @param {Element} el
 * @param {number} flags
 */
function hiddenItem(el, flags) {
  const role = roleOf(el) || "clickable";
  const item = newItem(el, role, nameOf(el, role, tagOf(el), true), stampOf(el), flags);
  item.control = true;
  item.states = statesOf(el, role, tagOf(el), true);
  if (!item.name && role === "clickable") item.name = squeeze(contentOf(el));
  addGuess(item);
  return item;
}
