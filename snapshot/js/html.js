// The page as HTML.

const VOID_TAGS = setOf("area base br col embed hr img input link meta source track wbr");

/**
 * The markup as it stands, with shadow roots as declarative templates.
 * @param {number} id
 */
function sourceHTML(id) {
  const root = rootOf(id);
  if (!root) return "";
  /** @type {ShadowRoot[]} */
  const shadowRoots = [];
  /** @type {Element[]} */
  const secrets = [];
  eachElement(root, (el, tag, shadow) => {
    if (shadow) shadowRoots.push(shadow);
    // React and others copy what is typed into the value attribute.
    if (tag === "input" && attr(el, "value") && isSecret(el)) secrets.push(el);
  });
  let html = Element.prototype.getHTML.call(root, { shadowRoots });
  for (const el of secrets) html = html.replaceAll(el.outerHTML, () => startTag(el));
  return startTag(root) + (VOID_TAGS.has(tagOf(root)) ? "" : `${html}</${tagOf(root)}>`);
}

/** @param {string} text */
const escapeHTML = (text) => printable(text).replace(/[&<>"]/g, (c) => `&#${c.charCodeAt(0)};`);

/**
 * @param {Element} el
 * @returns {Record<string, string>}
 */
function attributesOf(el) {
  const hidden = isSecret(el) ? "value" : "";
  return Object.fromEntries(
    attributeNamesOf(el).map((name) => [name, name === hidden ? MASK : (attr(el, name) ?? "")]),
  );
}

/** @param {Element} el */
function startTag(el, attributes = attributesOf(el)) {
  const written = Object.entries(attributes).map(([name, value]) => ` ${printable(name)}="${escapeHTML(value)}"`);
  return `<${printable(tagOf(el))}${written.join("")}>`;
}

/**
 * Only what is rendered, as one tree with absolute links: shadow roots and frames are in place of their hosts' children.
 * @param {number} id
 * @param {number} limit the length at which to give up
 */
function renderedHTML(id, limit) {
  let html = "";
  let visible = true;
  /** @param {Node} node */
  function visit(node) {
    if (html.length > limit) throw new Refusal("too_large", `the page's HTML is over ${limit} bytes`);
    if (node instanceof Text && visible) html += escapeHTML(node.data);
    if (!(node instanceof Element) || UNSHOWN_TAGS.has(tagOf(node))) return;
    const tag = tagOf(node);
    const style = getComputedStyle(node);
    if (style.display === "none" || (!isInline(style.display) && hidesContent(node, style))) return;
    const outer = visible;
    visible = style.visibility === "visible";
    if (isFrameTag(tag)) html += visible && hasArea(node) ? `<div>${frameMark(node)}</div>` : "";
    else if (tag === "slot") eachShownChild(node, tag, visit);
    else if (visible || !OPAQUE_TAGS.has(tag)) {
      html += startTag(node, renderedAttributes(node));
      eachShownChild(node, tag, visit);
      if (!VOID_TAGS.has(tag)) html += `</${printable(tag)}>`;
    }
    visible = outer;
  }
  const root = id ? elementOf(id) : (document.body ?? document.documentElement);
  if (root && isShown(root)) visit(root);
  return html;
}

/** @param {Element} el */
function renderedAttributes(el) {
  const { style: _style, hidden: _hidden, d: _path, srcset: _srcset, ...attributes } = attributesOf(el);
  if (el instanceof HTMLAnchorElement && attributes.href) attributes.href = el.href;
  if (el instanceof HTMLImageElement) attributes.src = el.src.startsWith("data:") ? "" : el.src || el.currentSrc;
  return attributes;
}
