// Page text made safe for one line, and compared as a person would.

// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what this removes
const SPACING = /[\s\x00-\x1f\x7f\x85]{2,}|[^\S ]|[\x00-\x1f\x7f\x85]/g;

// Tag characters and runs of variation selectors spell words that only a model reads. Three flags are made of tags.
const INVISIBLE =
  /(\u{1f3f4}\u{e0067}\u{e0062}(?:\u{e0065}\u{e006e}\u{e0067}|\u{e0073}\u{e0063}\u{e0074}|\u{e0077}\u{e006c}\u{e0073})\u{e007f})|[\u{e0000}-\u{e007f}\xad\u200b\u2060-\u2064\ufeff]|\p{VS}{2,}|\p{Join_Control}{3,}/gu;

/** @param {string} text */
export const withoutInvisible = (text) =>
  /[\xad\u200b-\u200f\u2060-\u2064\udb40]|[\ufe00-\ufeff]/.test(text) ? text.replace(INVISIBLE, "$1") : text;

/**
 * Takes out the characters of icon fonts.
 * @param {string} text
 */
export const withoutGlyphs = (text) =>
  /[\ue000-\uf8ff\udb80-\udbff]/.test(text) ? text.replace(/\p{Co}/gu, "") : text;

/** Finds nothing in most texts, which then need no more than a trim. */
const UNTIDY = /[^ -~\xa1-\xac\xae-\u167f\u2010-\u2027\u3001-\ud7ff]| {2}/;

/** @param {string} text */
export const squeeze = (text) => (UNTIDY.test(text) ? withoutInvisible(text).replace(SPACING, " ") : text).trim();

/**
 * A text as a line gives it: squeezed, and without glyphs.
 * @param {string} text
 */
export const wording = (text) =>
  (UNTIDY.test(text) ? withoutInvisible(withoutGlyphs(text)).replace(SPACING, " ") : text).trim();

/**
 * @param {string} line
 * @returns {string} as many spaces as the no-break spaces that indent it
 */
export const leadingIndent = (line) =>
  line[0] === "\xa0" ? " ".repeat(/^\xa0[\xa0 ]+/.exec(line)?.[0].length ?? 0) : "";

/**
 * Quotes text so that it can neither end its string nor begin a line.
 * @param {string} text
 */
export function quote(text) {
  if (!/[^ !#-[\]-~\xa0-\u2027\u202a-\ud7ff]/.test(text)) return `"${text}"`;
  return JSON.stringify((text.includes("\udb40") ? withoutInvisible(text) : text).toWellFormed()).replace(
    /[\x85\u2028\u2029]/g,
    "\\n",
  );
}

/**
 * @param {string} text
 * @param {number} length
 */
export const cut = (text, length) =>
  text.length > length ? `${text.slice(0, length).replace(/[\ud800-\udbff]$/, "")}…` : text;

/** @param {string} text */
export const hasWord = (text) => /[a-z\d]/i.test(text) || /[\p{L}\p{N}]/u.test(text);

/** @param {string} text */
export const folded = (text) => squeeze(text.replaceAll("~~", "")).toLowerCase();

/**
 * A name without the marks around it, so that "Email" is the name of "Email: *".
 * @param {string} text
 */
export const bare = (text) => folded(text).replace(/^[\s*\p{So}\p{Co}←-⇿«»‹›]+|[\s*:.…!?\p{So}\p{Co}←-⇿«»‹›]+$/gu, "");

/** @param {string} text */
export const escapePattern = (text) => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");

/**
 * Matches a phrase in any letter case and spacing, but not inside a longer word or number.
 * @param {string} phrase
 */
export function phrasePattern(phrase) {
  const text = squeeze(phrase);
  const source = escapePattern(text).replaceAll(" ", "\\s+");
  // Scripts that are written without spaces have no word edges to find.
  const word = "[\\p{Script=Latin}\\p{Script=Cyrillic}\\p{Script=Greek}\\p{N}]";
  const before = new RegExp(`^${word}`, "u").test(text) ? `(?<!${word})` : "";
  const after = new RegExp(`${word}$`, "u").test(text) ? `(?!${word})` : "";
  return new RegExp(before + source + after, "iu");
}

/** A reason not to go on, which Go turns into an error of that kind. */
export class Refusal extends Error {
  /**
   * @param {"ambiguous" | "gone" | "no_match" | "not_actionable" | "not_applied" | "bad_value" | "bad_request" | "too_large"} kind
   * @param {string} message
   */
  constructor(kind, message) {
    super(message);
    this.kind = kind;
  }
}
