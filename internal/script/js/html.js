// The page as HTML.

import {
  attr,
  attributeNamesOf,
  eachElement,
  eachShownChild,
  hidesContent,
  isFrame,
  isInline,
  isShown,
  OPAQUE_TAGS,
  setOf,
  tagOf,
  UNSHOWN_TAGS,
} from "./dom.js";
import { drawnText } from "./generated.js";
import { Look, lookIn } from "./looks.js";
import { isRaised, LOWERED, RAISED, STRUCK } from "./marks.js";
import { elementOf, rootOf } from "./refs.js";
import { isMasked, MASK } from "./secrets.js";
import { CLIPPED, sightNow } from "./sight.js";
import { Refusal } from "./strings.js";
import { canvasNote, frameMark, hasArea, printable } from "./text.js";

const VOID_TAGS = setOf("area base br col embed hr img input link meta source track wbr");

/**
 * The markup as it stands, with shadow roots as declarative templates.
 * @param {number} id
 */
export function sourceHTML(id) {
  const root = rootOf(id);
  if (!root) return "";
  /** @type {ShadowRoot[]} */
  const shadowRoots = [];
  /** @type {Element[]} */
  const secrets = [];
  eachElement(root, (el, tag, shadow) => {
    if (shadow) shadowRoots.push(shadow);
    // React and others copy what is typed into the value attribute.
    if (((tag === "input" && attr(el, "value")) || tag === "textarea" || tag === "meta") && isMasked(el))
      secrets.push(el);
  });
  if (secrets[0] === root) return maskedHTML(root);
  let html = Element.prototype.getHTML.call(root, { shadowRoots });
  for (const el of secrets) html = html.replaceAll(el.outerHTML, () => maskedHTML(el));
  return startTag(root) + (VOID_TAGS.has(tagOf(root)) ? "" : `${html}</${tagOf(root)}>`);
}

/** @param {Element} el a field that holds a secret */
const maskedHTML = (el) => startTag(el) + (tagOf(el) === "textarea" ? `${MASK}</textarea>` : "");

/** @param {string} text */
const escapeHTML = (text) => printable(text).replace(/[&<>"]/g, (c) => `&#${c.charCodeAt(0)};`);

/**
 * @param {Element} el
 * @returns {Record<string, string>}
 */
export function attributesOf(el) {
  const hidden = isMasked(el) ? (tagOf(el) === "meta" ? "content" : "value") : "";
  return Object.fromEntries(
    attributeNamesOf(el).map((name) => [name, name === hidden ? MASK : (attr(el, name) ?? "")]),
  );
}

/** @param {Element} el */
function startTag(el, attributes = attributesOf(el), tag = printable(tagOf(el))) {
  const written = Object.entries(attributes).map(([name, value]) => ` ${printable(name)}="${escapeHTML(value)}"`);
  return `<${tag}${written.join("")}>`;
}

/** What a parser needs around a part of a table or a list, to read it as one. */
const OPENING_TAGS = new Map([
  ["td", "<table><tr>"],
  ["th", "<table><tr>"],
  ["tr", "<table>"],
  ["thead", "<table>"],
  ["tbody", "<table>"],
  ["tfoot", "<table>"],
  ["li", "<ul>"],
]);

/**
 * Only what is rendered, as one tree with absolute links: shadow roots and frames are in place of their hosts' children.
 * Breaks that only a style makes are written as markup, since the styles are left out.
 * @param {number} id
 * @param {number} limit the length at which to give up
 */
export function renderedHTML(id, limit) {
  let html = "";
  let around = {
    el: /** @type {Element} */ (document.documentElement),
    look: new Look(),
    depth: 0,
    tagged: 0,
    visible: true,
    keepsLines: false,
    inPre: false,
    inLine: false,
  };
  /** @param {string} markup */
  function write(markup) {
    html += markup;
    if (html.length > limit) throw new Refusal("too_large", `the HTML is over ${limit} bytes; read a part with within`);
  }
  /** @param {string} data */
  function writeText(data) {
    let text = escapeHTML(data);
    if (around.keepsLines && !around.inPre) text = text.replaceAll("\n", "<br>");
    const marks = data.trim() ? around.look.marksOf(around.el) : 0;
    if (isRaised(data, marks) && !(around.tagged & RAISED)) text = `<sup>${text}</sup>`;
    if (marks & LOWERED & ~around.tagged) text = `<sub>${text}</sub>`;
    write(marks & STRUCK & ~around.tagged ? `<del>${text}</del>` : text);
  }
  /**
   * @param {Element} el
   * @param {string} tag
   */
  function writeContent(el, tag) {
    const generates = around.look.generates(el, tag) && sightNow().ofBox(el) < CLIPPED;
    if (generates) writeText(drawnText(el, "::before"));
    eachShownChild(el, tag, visit);
    if (generates) writeText(drawnText(el, "::after"));
  }
  /** @param {Node} node */
  function visit(node) {
    if (node instanceof Text && around.visible) {
      if (!node.data.trim()) writeText(node.data);
      else writeText(around.look.verdictOn(node, around.el) < CLIPPED ? sightNow().uncovered(node, around.el) : " ");
    }
    if (!(node instanceof Element) || UNSHOWN_TAGS.has(tagOf(node))) return;
    const tag = tagOf(node);
    const style = getComputedStyle(node);
    const inline = isInline(style.display);
    if (style.display === "none" || (!inline && hidesContent(node, style))) return;
    const outer = around;
    const visible = style.visibility === "visible";
    around = {
      el: node,
      look: lookIn(outer.look, node, tag, style, style.display),
      depth: outer.depth + 1,
      tagged: outer.tagged | (MARK_TAGS.get(tag) ?? 0),
      visible,
      keepsLines: style.whiteSpaceCollapse !== "collapse",
      inPre: outer.inPre || tag === "pre",
      inLine: outer.inLine || LINE_TAGS.has(tag),
    };
    // A picture that has yet to load has no size, or is transparent.
    const unseen = OPAQUE_TAGS.has(tag) && (!visible || (tag !== "img" && sightNow().ofBox(node) >= CLIPPED));
    if (isFrame(node, tag)) write(!unseen && hasArea(node) ? `<div>${frameMark(node)}</div>` : "");
    else if (tag === "canvas") write(unseen ? "" : ` ${canvasNote(node)} `);
    else if (tag === "slot" || around.depth > MAX_HTML_DEPTH) writeContent(node, tag);
    else if (!unseen) {
      const gap = inline || outer.inPre ? "" : " ";
      const name = standsAsBlock(tag, style.display, outer.inLine) ? "div" : printable(tag);
      write(gap + startTag(node, renderedAttributes(node), name));
      writeContent(node, tag);
      write(VOID_TAGS.has(tag) ? gap : `</${name}>${gap}`);
    }
    around = outer;
  }
  const root = id ? elementOf(id) : (document.body ?? document.documentElement);
  if (root && isShown(root)) {
    write(OPENING_TAGS.get(tagOf(root)) ?? "");
    visit(root);
  }
  return html;
}

/** Deeper elements give only their text, since a parser refuses more than 512 levels. */
const MAX_HTML_DEPTH = 300;
const MARK_TAGS = new Map([
  ["s", STRUCK],
  ["del", STRUCK],
  ["strike", STRUCK],
  ["sup", RAISED],
  ["sub", LOWERED],
]);

/** Elements that are one line or paragraph, whatever boxes they hold. */
const LINE_TAGS = setOf("p a button label h1 h2 h3 h4 h5 h6 pre code");

/**
 * Whether an element is a block that its tag would not say is one. A frame's body cannot keep its tag either.
 * @param {string} tag
 * @param {string} display
 * @param {boolean} inLine
 */
function standsAsBlock(tag, display, inLine) {
  if (tag === "body" || tag === "frameset") return true;
  return !inLine && (tag === "span" || tag.includes("-")) && /^(block|flex|grid|flow-root|list-item)$/.test(display);
}

/** @param {Element} el */
function renderedAttributes(el) {
  const { style: _style, hidden: _hidden, d: _path, srcset: _srcset, ...attributes } = attributesOf(el);
  if (el instanceof HTMLAnchorElement && attributes.href) attributes.href = el.href;
  if (el instanceof HTMLImageElement) {
    attributes.src = [el.src, el.currentSrc].find((src) => src && !src.startsWith("data:")) ?? "";
  }
  return attributes;
}
