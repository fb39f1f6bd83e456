// Covering secrets for a picture. Go is given the page's texts and says which to cover, so no secret is sent to a page that lacks it.

import { eachElement, isFrame } from "./dom.js";
import { idOf } from "./refs.js";
import { hasNamedSecret } from "./secrets.js";

/** A cover whose host has died must end by itself. */
const COVER_LIMIT_MS = 60_000;
/** With no contrast, an element on an opaque background is one grey box. */
const GREY_BOX = { filter: "contrast(0)", backgroundColor: "gray", color: "transparent" };

/** @type {Element[]} */
let textHolders = [];
/** @type {Animation[]} */
const greyBoxes = [];

/** @returns {{texts: string[], frames: number[]}} */
export function listTexts() {
  /** @type {string[]} */
  const texts = [];
  /** @type {number[]} */
  const frames = [];
  textHolders = [];
  eachElement(document.documentElement, (el, tag) => {
    if (isFrame(el, tag)) frames.push(idOf(el));
    const isField = el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement;
    const nodes = [...el.childNodes, ...(el.shadowRoot?.childNodes ?? [])];
    const own = nodes.map((node) => (node.nodeType === Node.TEXT_NODE ? node.nodeValue : "")).join("");
    const text = isField ? `${el.value} ${el.placeholder}` : own;
    if (hasNamedSecret(el)) paintGrey(el);
    else if (text.trim() && tag !== "script" && tag !== "style") {
      textHolders.push(el);
      texts.push(text);
    }
  });
  return { texts, frames };
}

/** @param {number[]} indexes among the texts that were listed last */
export function coverTexts(indexes) {
  for (const index of indexes) paintGrey(textHolders[index]);
  textHolders = [];
}

export function uncoverTexts() {
  for (const box of greyBoxes.splice(0)) box.cancel();
}

/** @param {Element} el */
function paintGrey(el) {
  greyBoxes.push(Element.prototype.animate.call(el, [GREY_BOX, GREY_BOX], COVER_LIMIT_MS));
}
