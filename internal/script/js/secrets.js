// Which fields hold a secret. Go masks what they hold wherever else it appears.

import { attr, matches, setOf } from "./dom.js";
import { labelsOf } from "./names.js";
import { elementOf } from "./refs.js";

export const MASK = "••••";
const MAX_SECRET_FIELDS = 200;
const MAX_SECRET = 2048;

const SECRET_USE = /current-password|cc-number|cc-csc|one-time-code/;
// These go by the end of a name or a label, in words: "Card number" is a secret, and "Card holder" is not.
const SECRET_NAME =
  /\b((credit |debit )?card ?(number|num|no|code)|credit ?card|cc ?(number|num)|cvv|cvc|csc|t?otp|(security|verification|one ?time|otp|mfa|2fa|authentication) ?(code|password))( ?\d)?$/;
const KEY_NAME = /\b((api|secret|private) ?key|(api|app|client) ?secret|(api|access|auth) ?token)$/;
const TOKEN_NAME =
  /[cx]srf|(authenticity|verification|forgery|access|refresh|auth|session|security|\bid) ?token$|^(token|wpnonce|sesskey|form key)$|passw(or)?d$|secret$|api ?key$/;
const ORDINARY_NAME = /\b(e ?mail|\w*name|address|street|city|zip|country|phone|search|title|date|company)\b/;
const TEXT_INPUTS = setOf("text tel number password");

/** @typedef {HTMLInputElement | HTMLTextAreaElement} TextField */

/** @type {WeakSet<Element>} */
const secretFields = new WeakSet();
/** @type {{field: WeakRef<TextField>, told: string}[]} */
let secretValues = [];
/** @type {WeakSet<Element>} those that a named secret has gone into */
const namedSecretFields = new WeakSet();
let revealsSecrets = false;

/** @param {string | null | undefined} name */
const nameInWords = (name) =>
  (name ?? "")
    .slice(0, 100)
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .replace(/\(.*\)|[^a-z\d]+/g, " ")
    .trim();

/** @param {TextField} el */
function looksSecret(el) {
  if (el.type === "hidden") return [el.name, el.id].some((name) => TOKEN_NAME.test(nameInWords(name)));
  const discs = getComputedStyle(el).getPropertyValue("-webkit-text-security");
  if (el.type === "password" || SECRET_USE.test(el.autocomplete) || (discs && discs !== "none")) return true;
  if (!TEXT_INPUTS.has(el.type)) return false;
  const labels = labelsOf(el).map((label) => label.textContent?.trim());
  const names = [el.name, el.id, attr(el, "aria-label"), el.placeholder, ...labels];
  const words = names.map(nameInWords);
  if (words.some((name) => SECRET_NAME.test(name) || KEY_NAME.test(name))) return true;
  // Pages also say this of other fields, only to keep the browser's suggestions away.
  if (!/password/.test(el.autocomplete) || matches(el, "[role=combobox], [aria-autocomplete]")) return false;
  return /pass|pwd/.test(words.join()) || !ORDINARY_NAME.test(words.join());
}

/**
 * A password stays secret when a "show" button turns its field into a text field.
 * @param {Element} el
 */
export function isSecret(el) {
  if (!(el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement)) return false;
  if (!secretFields.has(el) && (namedSecretFields.has(el) || looksSecret(el))) {
    secretFields.add(el);
    secretValues = [...secretValues.slice(1 - MAX_SECRET_FIELDS), { field: new WeakRef(el), told: "" }];
  }
  return secretFields.has(el);
}

/** @param {number} id a field that is about to get a named secret */
export function holdSecret(id) {
  namedSecretFields.add(elementOf(id));
}

/** @param {Element} el */
export const hasNamedSecret = (el) => namedSecretFields.has(el);

/**
 * Whether a read must hide what an element holds, or a meta tag's content.
 * @param {Element} el
 */
export function isMasked(el) {
  const token = el instanceof HTMLMetaElement && /[cx]srf.?token|^_?[cx]srf$/i.test(el.name);
  return (token || isSecret(el)) && (!revealsSecrets || namedSecretFields.has(el));
}

/**
 * Runs a read for a caller who has asked for secrets.
 * @template T
 * @param {() => T} read
 */
export function withSecrets(read) {
  revealsSecrets = true;
  try {
    return read();
  } finally {
    revealsSecrets = false;
  }
}

/** @returns {string[]} what the secret fields hold that Go has not been told yet */
export function newSecrets() {
  const values = [];
  for (const entry of secretValues) {
    const el = entry.field.deref();
    if (!el || el.value === entry.told) continue;
    entry.told = el.value;
    // A hidden field may hold a flag or a word, which is no secret elsewhere.
    if (el.type !== "hidden" || (el.value.length >= 12 && /\d/.test(el.value)))
      values.push(el.value.slice(0, MAX_SECRET));
  }
  return values;
}
