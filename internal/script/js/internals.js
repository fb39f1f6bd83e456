// What a custom element declares through ElementInternals. No script can read that, so Go asks the accessibility tree.

import { attr, matches, tagOf } from "./dom.js";
import { HEARS_PRESS, hears } from "./listeners.js";

const MAX_HOSTS = 200;

/** @type {WeakMap<Element, Record<string, string>>} as the attributes that would say the same */
const declarations = new WeakMap();
/** Asking is slow, so a tag whose first element declares no role is not asked about again. */
const silentTags = new Set();
/** @type {WeakRef<Element>[]} */
let declaringHosts = [];
let hasNewHosts = false;

/**
 * @param {Element} el a custom element with no role attribute
 * @param {string} tag
 * @returns {string | null}
 */
export function declaredRole(el, tag) {
  const known = declarations.get(el);
  if (known) return known.role ?? null;
  if (silentTags.has(tag) || declaringHosts.length >= MAX_HOSTS || !matches(el, ":defined")) return null;
  if (matches(el, "[tabindex], :enabled, :disabled") || hears(el) & HEARS_PRESS) {
    declarations.set(el, {});
    declaringHosts.push(new WeakRef(el));
    hasNewHosts = true;
  }
  return null;
}

/**
 * @param {Element} el
 * @param {string} name
 */
export const ariaAttr = (el, name) => attr(el, name) ?? declarations.get(el)?.[name] ?? null;

/** For the head of a reply. */
export const internalsNews = () => (declaringHosts.length ? { internals: true, unasked: hasNewHosts } : {});

/** @type {Element[]} */
let askedHosts = [];

/** @returns {Element[]} the elements for Go to ask about */
export function internalsHosts() {
  hasNewHosts = false;
  askedHosts = declaringHosts
    .flatMap((ref) => ref.deref() ?? [])
    .filter((el) => el.isConnected || !declarations.delete(el));
  return askedHosts;
}

/** @param {Record<string, string>[]} answers one for each of internalsHosts; none has a role if it is not rendered */
export function setInternals(answers) {
  for (const [i, el] of askedHosts.entries()) {
    const answer = answers[i] ?? {};
    if (answer.role === "generic") silentTags.add(tagOf(el));
    declarations.set(el, answer.role === "generic" ? {} : answer);
  }
  for (const el of askedHosts) if (declarations.get(el)?.role) silentTags.delete(tagOf(el));
  declaringHosts = askedHosts.filter((el) => !silentTags.has(tagOf(el))).map((el) => new WeakRef(el));
  askedHosts = [];
}
