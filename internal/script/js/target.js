// Finding the element that a caller means.

import { hitAt, surfacesOf } from "./aim.js";
import {
  attr,
  closest,
  descendants,
  eachChild,
  holds,
  isFadedOut,
  isInline,
  isOverlay,
  isParked,
  lineage,
  matches,
  openModal,
  parentNodeOf,
  parentOf,
  tagOf,
} from "./dom.js";
import { rowText } from "./guess.js";
import { hoverHostOf } from "./hover.js";
import { flatten, isText } from "./items.js";
import { fitting, withWording } from "./locate.js";
import { DOUBLED, iconsIn, nameOf } from "./names.js";
import { describe, lineBody } from "./outline.js";
import { elementOf, idOf, refText } from "./refs.js";
import { CONTROL_ROLES, FIELD_ROLES, isRow, roleOf } from "./roles.js";
import { isDrawnSegment, segmentsIn } from "./segments.js";
import { bare, cut, folded, hasWord, phrasePattern, quote, squeeze } from "./strings.js";
import { hasArea, textOf } from "./text.js";
import { walk } from "./walk.js";
import { isPartOf } from "./widget.js";

/** @import { Item } from "./walk.js" */

/**
 * @typedef {object} Wanted
 * @property {string} [sel]
 * @property {string} [name]
 * @property {string} [role]
 * @property {string} [label]
 * @property {string} [placeholder]
 * @property {string} [test_id]
 * @property {string} [near]
 * @property {number} [nth]
 * @property {boolean} [field] whether the caller has a value to enter
 */

/** @typedef {{el: Element, rank: number, phrase?: boolean, occurrence?: number, item?: Item}} Candidate */

// How good a match is. Only the best rank in the tab counts.
const RANK_NAME = 1;
const RANK_LOOSE_NAME = 2;
const RANK_TEXT = 3;
const RANK_PHRASE = 4;
/** Added for a match that a modal has shut off, or that the page has put away. */
const RANK_INERT = 10;
/** Added for a match that is not rendered. */
const RANK_HIDDEN = 20;

/** @param {Wanted} wanted */
export function findTargets(wanted) {
  let { candidates, frames, similar } =
    wanted.sel || wanted.label || wanted.placeholder || wanted.test_id ? byLocator(wanted) : byName(wanted);
  if (wanted.near) candidates = nearest(candidates, phrasePattern(wanted.near));
  if (wanted.field && wanted.name && typeof wanted.nth !== "number") preferField(candidates);
  const modal = candidates.length > 1 ? (openModal() ?? topOverlay()) : null;
  for (const candidate of candidates) {
    const { el } = candidate;
    const shutOff = (modal && !holds(modal, el)) || matches(el, "[inert], [inert] *");
    if (shutOff || (candidates.length > 1 && isPutAway(el))) candidate.rank += RANK_INERT;
  }
  const rank = candidates.reduce((best, candidate) => Math.min(best, candidate.rank), 99);
  let best = candidates.filter((candidate) => candidate.rank === rank);
  if (wanted.name && !wanted.sel) best = withoutParts(best);
  // Of the tab's matches, only the first or one up to the nth can be chosen.
  const described = (wanted.nth ?? 0) + 1;
  const found = best.map((match, i) => ({
    id: idOf(match.el),
    phrase: match.phrase,
    occurrence: match.occurrence,
    line: i < described ? lineOfMatch(match) : "",
  }));
  return { rank, frames, similar, matches: found };
}

const topOverlay = () => closest(hitAt({ x: innerWidth / 2, y: innerHeight / 2 }), isOverlay);

/**
 * A value is meant for the one field of a name, and not for the link, the tab or the plain button that shares it.
 * @param {Candidate[]} candidates
 */
function preferField(candidates) {
  const named = candidates.filter(({ rank }) => rank < RANK_TEXT);
  if (named.filter(({ item }) => item && FIELD_ROLES.has(item.role)).length !== 1) return;
  for (const candidate of named) {
    const { el, item } = candidate;
    const plain = /^(link|tab)$/.test(item?.role ?? "") || (item?.role === "button" && !matches(el, "[aria-expanded]"));
    if (plain && !matches(el, "[aria-haspopup]")) candidate.rank = RANK_TEXT;
  }
}

/**
 * A label, a wrapper or an inner button is no rival of its own control.
 * @param {Candidate[]} candidates in the document's order, so the parts of one control are close together
 */
function withoutParts(candidates) {
  return candidates.filter(({ el, item }, i) => {
    const close = candidates.slice(Math.max(0, i - 2), i + 3);
    return !item || !close.some((other) => other.item && other.el !== el && isPartOf(el, other.el));
  });
}

/**
 * A match's outline line, without the states, which the action may be about to change.
 * @param {Candidate} match
 */
function lineOfMatch({ el, item }) {
  if (!item?.name) return describe(el);
  return `${refText(idOf(el))} ${lineBody({ ...item, name: cut(item.name, 60), states: "" })}`;
}

/**
 * Whether el is a few words of a longer text, such as those in bold. They have no better claim than the same words unmarked.
 * @param {Element} el
 */
function isInSentence(el) {
  if (closest(el, (outer) => CONTROL_ROLES.has(roleOf(outer)) && !FIELD_ROLES.has(roleOf(outer)))) return false;
  const block = closest(el, (outer) => !isInline(getComputedStyle(outer).display));
  const run = closest(el, (outer) => outer === block || hasTextBeside(outer));
  return run !== block && getComputedStyle(el).cursor !== "pointer";
}

/** @param {Element} el */
const hasTextBeside = (el) =>
  [el.previousSibling, el.nextSibling].some((node) => node instanceof Text && hasWord(node.data));

/**
 * Whether el is in a shut drawer, or in an overlay that has faded out. A row's buttons that hovering shows are not.
 * @param {Element} el
 */
function isPutAway(el) {
  if (isParked(el)) return true;
  return getComputedStyle(el).pointerEvents === "none" && isFadedOut(el) && !hoverHostOf(el);
}

/** @param {Wanted} wanted */
function byLocator({ sel, role, name, label, placeholder, test_id }) {
  const { found, frames } = fitting({ sel, label, placeholder, test_id });
  const whole = new Set(withWording(found, { label, placeholder }, (has, wanted) => bare(has) === bare(wanted)));
  /** @type {Candidate[]} */
  const candidates = found
    .filter(
      (el) => (!role || roleOf(el) === role) && (!name || bare(nameOf(el, roleOf(el)) || textOf(el)) === bare(name)),
    )
    .map((el) => ({ el, rank: (whole.has(el) ? RANK_NAME : RANK_PHRASE) + (surfacesOf(el).length ? 0 : RANK_HIDDEN) }));
  return { candidates, frames, similar: /** @type {string[]} */ ([]) };
}

/** @param {Wanted} wanted */
function byName({ name = "", role }) {
  const items = flatten(walk(document.documentElement));
  const frames = items
    .filter((item) => item.role === "frame" && hasArea(item.el))
    .map((item) => idOf(item.el, item.stamp));
  const exact = squeeze(name);
  const loose = bare(name) || folded(name);
  // The browser's own name for a control has its icon's words too.
  const single = bare(exact.replace(DOUBLED, "$1")) || loose;
  /** @type {Candidate[]} */
  let candidates = [];
  for (const item of items) {
    if (isText(item) || (role && item.role !== role && !(role === "textbox" && isSegmented(item)))) continue;
    const control = item.control || Boolean(role);
    if (!name || item.name === exact || isCutFrom(item.name, exact) || isCutFrom(exact, item.name))
      candidates.push({ el: item.el, item, rank: control ? RANK_NAME : RANK_PHRASE });
    else if (bare(item.name) === loose || (bare(item.guess) || folded(item.guess)) === loose) {
      // A guess from a row's text must not take the place of that text.
      const borrowed =
        !role && bare(item.name) !== loose && bare(rowText(item.el)) === loose && !FIELD_ROLES.has(item.role);
      candidates.push({ el: item.el, item, rank: control && !borrowed ? RANK_LOOSE_NAME : RANK_PHRASE + 1 });
    } else if (item.control && single !== loose && bare(item.name) === single && iconsIn(item.el).length) {
      candidates.push({ el: item.el, item, rank: RANK_PHRASE + 1 });
    } else if (item.role === "button" && item.kids.some((kid) => isText(kid) && bare(kid.name) === loose)) {
      // It is named otherwise than it reads, and is meant if a modal has shut off the control of that name.
      if (bare(textOf(item.el)) === loose) candidates.push({ el: item.el, item, rank: RANK_TEXT });
    }
  }
  if (name && !candidates.some(({ rank }) => rank < RANK_TEXT)) {
    const texts = byText(name);
    const owners = texts.flatMap(({ el, rank }) => {
      const owner = rank === RANK_TEXT && closest(el, (ancestor) => roleOf(ancestor) === role);
      return owner ? [{ el: owner, rank }] : [];
    });
    if (!role && texts.length > 1) for (const text of texts) if (isInSentence(text.el)) text.rank = RANK_PHRASE;
    if (texts.length) candidates = role ? owners : [...texts, ...candidates.filter(({ rank }) => rank > RANK_PHRASE)];
  }
  const similar = candidates.length || !loose ? [] : items.filter((item) => item.control && resembles(item, loose));
  return { candidates, frames, similar: similar.slice(0, 5).map((item) => describe(item.el)) };
}

/**
 * Whether a name is the start of a long one, as lines and messages give it.
 * @param {string} short
 * @param {string} whole
 */
const isCutFrom = (short, whole) => short.length >= 60 && short.endsWith("…") && whole.startsWith(short.slice(0, -1));

/**
 * @param {Item} item
 * @param {string} wanted
 */
function resembles(item, wanted) {
  const name = bare(item.name || item.guess);
  return name.length > 1 && (name.includes(wanted) || wanted.includes(name));
}

/**
 * The innermost elements that show a text: as all of their own, or else as a phrase in prose.
 * @param {string} text
 * @returns {Candidate[]}
 */
function byText(text) {
  const wanted = folded(text);
  const pattern = phrasePattern(text);
  /** @type {Map<Element, Candidate>} */
  const found = new Map();
  textOf(document.documentElement, {
    onText(node) {
      const own = folded(node.data);
      const whole = wanted.startsWith(own) || bare(own) === wanted;
      if (!whole && !pattern.test(node.data)) return;
      const holder = /** @type {Element} */ (parentOf(node));
      for (const el of whole ? lineage(holder) : []) {
        const shown = folded(textOf(el));
        if (shown === wanted || bare(shown) === wanted) return void found.set(el, { el, rank: RANK_TEXT });
        if (!wanted.startsWith(shown)) break;
      }
      if (!pattern.test(node.data) || found.has(holder)) return;
      // "Delete" must not press "Delete account".
      const control = closest(holder, (el) => CONTROL_ROLES.has(roleOf(el)));
      if (own !== wanted && control && !FIELD_ROLES.has(roleOf(control))) return;
      found.set(holder, { el: holder, rank: own === wanted ? RANK_TEXT : RANK_PHRASE, phrase: true });
    },
  });
  // Each time that one element says the phrase is a match of its own.
  return [...found.values()].flatMap((match) => {
    const ranges = match.rank === RANK_PHRASE ? phraseRanges(match.el, text) : [];
    return ranges.length > 1 ? ranges.map((_, occurrence) => ({ ...match, occurrence })) : match;
  });
}

/**
 * Keeps the candidates that share their row or group with a text.
 * @param {Candidate[]} candidates
 * @param {RegExp} pattern
 */
function nearest(candidates, pattern) {
  /** @type {Map<Element, boolean>} */
  const answers = new Map();
  /** @param {Element} el */
  const says = (el) => {
    if (!answers.has(el)) answers.set(el, pattern.test(`${attr(el, "aria-label") ?? ""}\n${textOf(el)}`));
    return answers.get(el);
  };
  /** @type {Map<Element, Element[]>} */
  const parts = new Map();
  /** @param {Element} group */
  const partsSaying = (group) => {
    if (!parts.has(group)) {
      parts.set(
        group,
        [...descendants(group, "*")].filter((el) => (parentNodeOf(el) === group || isRow(el)) && says(el)),
      );
    }
    return parts.get(group) ?? [];
  };
  const groups = new Map(candidates.map((candidate) => [candidate, groupSaying(candidate.el, says, partsSaying)]));
  /** @type {Set<Element>} */
  const outer = new Set();
  for (const group of new Set(groups.values())) for (const el of lineage(group && parentOf(group))) outer.add(el);
  return candidates.filter((candidate) => {
    const group = groups.get(candidate);
    return group && !outer.has(group);
  });
}

/**
 * @param {Element} el
 * @param {(el: Element) => boolean | undefined} says
 * @param {(group: Element) => Element[]} partsSaying the children and the rows in a group that say it
 * @returns {Element | null} the smallest group around el that says the text, unless it is another row that does
 */
function groupSaying(el, says, partsSaying) {
  let branch = el;
  for (const group of lineage(el)) {
    if (!says(group)) {
      branch = group;
      continue;
    }
    const row = closest(el, (ancestor) => ancestor === group || isRow(ancestor));
    if (row && row !== group && partsSaying(group).some((other) => isRow(other) && tagOf(other) === tagOf(row)))
      return null;
    const twin = partsSaying(group).some((other) => parentNodeOf(other) === group && looksAlike(other, branch));
    return twin && branch !== el && textOf(branch) !== textOf(el) ? null : group;
  }
  return null;
}

/**
 * @param {Element} a
 * @param {Element} b
 */
const looksAlike = (a, b) =>
  tagOf(a) === tagOf(b) && attr(a, "class") === attr(b, "class") && !matches(a, "td, th, [role$=cell]");

/**
 * Describes a candidate so that a caller can tell it from the others.
 * @param {number} id
 */
export function describeInRow(id) {
  const el = elementOf(id);
  const own = textOf(el);
  const group = closest(parentOf(el), (outer) => outer === document.body || textOf(outer) !== own);
  return describe(el) + (group && group !== document.body ? ` in ${quote(cut(squeeze(textOf(group)), 60))}` : "");
}

/**
 * @param {Element} el
 * @param {string} phrase
 * @returns {StaticRangeInit[]} where el's own text says the phrase
 */
function phraseRanges(el, phrase) {
  /** @type {StaticRangeInit[]} */
  const ranges = [];
  const pattern = new RegExp(phrasePattern(phrase), "giu");
  eachChild(el, tagOf(el), (node) => {
    for (const { index, 0: words } of node instanceof Text ? node.data.matchAll(pattern) : []) {
      ranges.push({ startContainer: node, startOffset: index, endContainer: node, endOffset: index + words.length });
    }
  });
  return ranges;
}

/**
 * @param {Element} el
 * @param {string} phrase
 * @param {number} occurrence
 */
export function phraseRange(el, phrase, occurrence = 0) {
  const found = phraseRanges(el, phrase)[occurrence];
  if (!found) return null;
  const range = new Range();
  range.setStart(found.startContainer, found.startOffset);
  range.setEnd(found.endContainer, found.endOffset);
  return range;
}

/**
 * A person sees the parts of a date as one field.
 * @param {Item} item
 */
const isSegmented = ({ role, el }) => role === "group" && segmentsIn(el).some(isDrawnSegment);
