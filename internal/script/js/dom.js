// The one view of the page: the flat tree, and which of it is rendered.

/**
 * A form's fields shadow the form's own properties, in every world, so an input named "firstChild" would derail a
 * walk. These accessors go to the prototype.
 * @param {object} prototype
 * @param {string} name
 * @returns {(node: Node) => any}
 */
function accessor(prototype, name) {
  const { get, value } = /** @type {PropertyDescriptor} */ (Object.getOwnPropertyDescriptor(prototype, name));
  return Function.prototype.call.bind(get ?? value);
}

/** @type {(node: Node) => number} */
export const typeOf = accessor(Node.prototype, "nodeType");
/** @type {(node: Node) => Node | null} */
export const firstChildOf = accessor(Node.prototype, "firstChild");
/** @type {(node: Node) => Node | null} */
export const nextSiblingOf = accessor(Node.prototype, "nextSibling");
/** @type {(node: Node) => Node | null} */
export const parentNodeOf = accessor(Node.prototype, "parentNode");
/** @type {(node: Node) => Document | null} */
export const documentOf = accessor(Node.prototype, "ownerDocument");
/** @type {(node: Node) => string} */
export const contentOf = accessor(Node.prototype, "textContent");
/** @type {(el: Element) => string} */
export const tagOf = accessor(Element.prototype, "localName");
/** @type {(el: Element) => string | null} */
const namespaceOf = accessor(Element.prototype, "namespaceURI");
/** @type {(el: Element) => string[]} */
export const attributeNamesOf = accessor(Element.prototype, "getAttributeNames");
/** @type {(el: Element) => DOMRect} */
export const boxOf = accessor(Element.prototype, "getBoundingClientRect");
/** @type {(el: Element, name: string) => string | null} */
export const attr = Function.prototype.call.bind(Element.prototype.getAttribute);
/** @type {(el: Element, selector: string) => boolean} */
export const matches = Function.prototype.call.bind(Element.prototype.matches);
/** @type {(el: Element, selector: string) => NodeListOf<Element>} */
export const descendants = Function.prototype.call.bind(Element.prototype.querySelectorAll);

/** @type {WeakMap<Element, CSSStyleDeclaration>} */
const liveStyles = new WeakMap();

/**
 * An element's computed style. The object stays up to date, and making one costs more than reading it.
 * @param {Element} el
 */
export function styleOf(el) {
  let style = liveStyles.get(el);
  if (!style) {
    style = getComputedStyle(el);
    liveStyles.set(el, style);
  }
  return style;
}

// An object has the prototypes of the frame in which this world first met it, and the debugger hands a frame the
// nodes of its same-origin children too. So in this world, which is ours alone, instanceof goes by name.
for (const base of [Node, CSSRule, AnimationEffect]) {
  Object.defineProperty(base, Symbol.hasInstance, { configurable: true, value: isInstance });
}

/** @type {WeakMap<object, Set<string>>} */
const typeNames = new WeakMap();

/**
 * @this {Function}
 * @param {unknown} value
 */
function isInstance(value) {
  const prototype = value && Object.getPrototypeOf(value);
  if (!prototype) return false;
  let names = typeNames.get(prototype);
  if (!names) {
    names = new Set();
    for (let p = prototype; p; p = Object.getPrototypeOf(p)) names.add(p[Symbol.toStringTag]);
    typeNames.set(prototype, names);
  }
  return names.has(this.name);
}

export const ELEMENT = 1;
export const TEXT = 3;

/**
 * Quicker than instanceof, which here goes by name.
 * @param {Element} el
 * @returns {el is HTMLElement}
 */
const isHTML = (el) => namespaceOf(el) === "http://www.w3.org/1999/xhtml";

/** @param {string} words */
export const setOf = (words) => new Set(words.trim().split(/\s+/));

const HOST_TAGS = setOf("article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span");
/** Elements whose children are not shown as they stand. */
export const OPAQUE_TAGS = setOf(
  "input textarea select img canvas video audio iframe frame object embed progress meter",
);
/** Elements that show nothing, whatever their computed style. */
export const UNSHOWN_TAGS =
  setOf(`script style noscript template head title desc metadata defs symbol clipPath mask pattern
  marker linearGradient radialGradient filter annotation annotation-xml datalist`);

/** Works only in the content-script world of an extension that has not been reloaded. Elsewhere Go finds closed roots. */
export const pierce = typeof chrome === "object" && chrome.runtime?.id ? chrome.dom.openOrClosedShadowRoot : null;
/** @type {WeakMap<Element, ShadowRoot>} */
const closedRoots = new WeakMap();

/** @type {(root: ShadowRoot) => void} */
let noteShadowRoot = () => {};

/** @param {(root: ShadowRoot) => void} listener is told of a shadow root each time that it is entered */
export function onShadowRoot(listener) {
  noteShadowRoot = listener;
}

/** @param {string} tag */
const canHost = (tag) => HOST_TAGS.has(tag) || tag.includes("-");

/**
 * @param {Element} el
 * @returns {ShadowRoot | null}
 */
export function shadowOf(el, tag = tagOf(el)) {
  if (!canHost(tag)) return null;
  const root = pierce && isHTML(el) ? pierce(el) : (el.shadowRoot ?? closedRoots.get(el));
  if (!root) return null;
  noteShadowRoot(root);
  return root;
}

/**
 * Calls visit for each child in the flat tree.
 * @param {Element} el
 * @param {string} tag
 * @param {(node: Node) => void} visit
 */
export function eachChild(el, tag, visit) {
  if (isTooDeep()) return;
  nesting++;
  try {
    const assigned = tag === "slot" && el instanceof HTMLSlotElement ? el.assignedNodes() : null;
    if (assigned?.length) assigned.forEach(visit);
    else for (let node = firstChildOf(shadowOf(el, tag) ?? el); node; node = nextSiblingOf(node)) visit(node);
  } finally {
    nesting--;
  }
}

let nesting = 0;
/** Whether a walk has gone as deep as it may. The HTML parser stops at 512 levels, and the stack holds about twice that. */
export const isTooDeep = () => nesting >= 600;

/**
 * Calls visit for each child in the flat tree that a rendered element can show.
 * @param {Element} el
 * @param {string} tag
 * @param {(node: Node) => void} visit
 */
export function eachShownChild(el, tag, visit) {
  if (OPAQUE_TAGS.has(tag)) return;
  if (tag !== "details" || attr(el, "open") !== null) return eachChild(el, tag, visit);
  const summary = el.querySelector(":scope > summary");
  if (summary) visit(summary);
}

/**
 * @param {Node} node
 * @returns {Element | null} the parent in the flat tree
 */
export function parentOf(node) {
  const parent = parentNodeOf(node);
  if (parent instanceof ShadowRoot) return parent.host;
  if (!(parent instanceof Element)) return null;
  // assignedSlot is null when the root is closed.
  for (const slot of shadowOf(parent)?.querySelectorAll("slot") ?? []) {
    if (slot.assignedNodes().includes(node)) return slot;
  }
  return parent;
}

/**
 * @param {Element | null} el
 * @returns {Generator<Element>} el, then its ancestors in the flat tree
 */
export function* lineage(el) {
  for (; el; el = parentOf(el)) yield el;
}

/**
 * @param {Element | null} el
 * @param {(el: Element) => unknown} test
 */
export function closest(el, test) {
  for (const ancestor of lineage(el)) if (test(ancestor)) return ancestor;
  return null;
}

/**
 * @param {Element} outer
 * @param {Element | null} inner
 */
export const holds = (outer, inner) => closest(inner, (el) => el === outer) !== null;

/**
 * Visits root and all below it, rendered or not, shadow trees before light children.
 * @param {Element | null} root
 * @param {(el: Element, tag: string, shadow: ShadowRoot | null) => void} visit
 */
export function eachElement(root, visit) {
  if (!root) return;
  /** @param {Iterable<Element>} elements */
  const visitAll = (elements) => {
    for (const el of elements) {
      const tag = tagOf(el);
      const shadow = shadowOf(el, tag);
      visit(el, tag, shadow);
      if (shadow) visitAll(shadow.querySelectorAll("*"));
    }
  };
  visitAll([root]);
  visitAll(descendants(root, "*"));
}

/**
 * Whether el has more than count descendants, without counting them all.
 * @param {Element} el
 * @param {number} count
 */
export function outnumbers(el, count) {
  const walker = document.createTreeWalker(el, NodeFilter.SHOW_ELEMENT);
  while (walker.nextNode()) if (--count < 0) return true;
  return false;
}

/**
 * Code editors take their keys through an EditContext, and draw the text elsewhere.
 * @param {Element} el
 * @returns {{text: string} | null}
 */
export const editContextOf = (el) => /** @type {any} */ (el).editContext ?? null;

/**
 * Whether el is a box of no size in which an editor keeps the textarea that takes its keys.
 * @param {Element | null} el
 */
export const isPinhole = (el) =>
  el !== null &&
  el.clientWidth < 5 &&
  el.clientHeight < 5 &&
  matches(el, "div:has(> textarea:only-child)") &&
  styleOf(el).overflow === "hidden";

/** @param {string} display */
export const isInline = (display) => display === "inline" || display === "contents" || display === "ruby";

/**
 * Whether a box hides all that is in it, as a shut accordion does.
 * @param {Element} el
 * @param {CSSStyleDeclaration} style
 */
export function hidesContent(el, style, overflow = style.overflow) {
  if (style.contentVisibility === "hidden") return true;
  if (overflow === "visible" || el === document.body || el === document.documentElement) return false;
  const flat = el.clientHeight === 0 && style.overflowY !== "visible";
  if (!flat && !(el.clientWidth === 0 && style.overflowX !== "visible")) return false;
  // A field of no size still takes keys: editors and selects draw over such ones.
  const tag = tagOf(el);
  if (tag === "input" || tag === "textarea" || editContextOf(el) || isPinhole(el)) return false;
  const escapes = style.position === "static" ? /fixed|absolute/ : /fixed/;
  return ![...descendants(el, "*")].some((inner) => escapes.test(styleOf(inner).position));
}

/**
 * Whether el is rendered, by the same rules as a walk from the top. It may be out of view, covered or transparent.
 * @param {Element} el
 * @returns {boolean}
 */
export function isShown(el) {
  if (el instanceof HTMLAreaElement) return imageOf(el) !== undefined;
  const style = styleOf(el);
  if (style.visibility !== "visible" || UNSHOWN_TAGS.has(tagOf(el))) return false;
  const boxed = closest(el, (ancestor) => styleOf(ancestor).display !== "contents");
  if (!boxed || !Element.prototype.checkVisibility.call(boxed)) return false;
  return !closest(el, (ancestor) => {
    const outer = styleOf(ancestor);
    return !isInline(outer.display) && hidesContent(ancestor, outer);
  });
}

/**
 * @param {Element} el
 * @returns {DOMRect[]} the boxes that el shows, which are its children's if it has none of its own
 */
export function rectsOf(el) {
  if (el instanceof HTMLAreaElement) return areaRects(el);
  /** @param {DOMRectList} list */
  const filled = (list) => [...list].filter((rect) => rect.width > 0 && rect.height > 0);
  const rects = filled(Element.prototype.getClientRects.call(el));
  if (rects.length) return rects;
  if (el instanceof SVGGeometryElement) return straightStroke(el);
  eachShownChild(el, tagOf(el), (node) => {
    if (node instanceof Element) rects.push(...rectsOf(node));
    else if (node instanceof Text) rects.push(...filled(rangeOf(node).getClientRects()));
  });
  return rects;
}

/**
 * @param {SVGGeometryElement} shape
 * @returns {DOMRect[]} the box of a level or upright line, whose own leaves out the stroke
 */
function straightStroke(shape) {
  const { x, y, width, height } = boxOf(shape);
  if (styleOf(shape).stroke === "none" || !(width || height)) return [];
  return [width ? new DOMRect(x, y - 0.5, width, 1) : new DOMRect(x - 0.5, y, 1, height)];
}

/** @param {HTMLAreaElement} area */
export function imageOf(area) {
  const name = area.closest("map")?.name;
  return [...document.images].find((image) => image.useMap === `#${name}` && isShown(image));
}

/** @param {HTMLAreaElement} area */
function areaRects(area) {
  const image = imageOf(area);
  if (!image) return [];
  const box = boxOf(image);
  let numbers = area.coords.split(/[\s,]+/).map(Number);
  if (/^circ/i.test(area.shape))
    numbers = [-1, 1].flatMap((sign) => numbers.slice(0, 2).map((n) => n + sign * numbers[2]));
  if (numbers.length < 4) return [box];
  const [xs, ys] = [0, 1].map((odd) => numbers.filter((_, i) => i % 2 === odd));
  const [x, y] = [Math.min(...xs), Math.min(...ys)];
  return [new DOMRect(box.x + x, box.y + y, Math.max(...xs) - x, Math.max(...ys) - y)];
}

/** @param {Element} el */
export const isVisible = (el) => isShown(el) && rectsOf(el).length > 0;

/**
 * Whether el is where a person looks, but wholly transparent. Out of view it may be waiting to fade in.
 * @param {Element} el
 */
export function isFadedOut(el) {
  const opaque = Element.prototype.checkVisibility.call(el, { opacityProperty: true });
  return !opaque && inViewport(boxOf(el));
}

/**
 * Whether el is parked where no scrolling leads, as a shut drawer is.
 * @param {Element} el
 */
export function isParked(el) {
  return !inViewport(boxOf(el)) && closest(el, isFixedOutside) !== null;
}

/** @param {Element} el */
export function isFixedOutside(el) {
  const box = boxOf(el);
  return box.height > 0 && box.width > 0 && !inViewport(box) && styleOf(el).position === "fixed";
}

/** @param {Node} node */
export function rangeOf(node) {
  const range = new Range();
  range.selectNodeContents(node);
  return range;
}

/** @param {DOMRect} box */
export const inViewport = (box) => box.bottom > 0 && box.right > 0 && box.top < innerHeight && box.left < innerWidth;

/** @param {Element} el */
export function isFrame(el, tag = tagOf(el)) {
  return (
    tag === "iframe" ||
    tag === "frame" ||
    (tag === "embed" &&
      /^text\/html |^application\/pdf |^ .*\.pdf([?#]|$)/i.test(`${attr(el, "type") ?? ""} ${attr(el, "src")}`)) ||
    (tag === "object" && /** @type {HTMLObjectElement} */ (el).contentWindow !== null)
  );
}

/** @returns {Element | undefined} the dialog that shuts off the rest of the page, if one does */
export const openModal = () => [...document.querySelectorAll("dialog:modal, [aria-modal=true]")].findLast(isShown);

/**
 * Whether el is a modal that does not say so: a fixed layer that fills the window, and lies over other content.
 * @param {Element} el
 */
export function isOverlay(el) {
  if (getComputedStyle(el).position !== "fixed") return false;
  const { width, height } = boxOf(el);
  if (width < innerWidth * 0.95 || height < innerHeight * 0.95) return false;
  const stack = document.elementsFromPoint(innerWidth / 2, innerHeight / 2);
  const at = stack.indexOf(el);
  return at >= 0 && stack.slice(at + 1).some((below) => !holds(below, el) && !holds(el, below));
}

/** @param {Element} el */
export const isInDialog = (el) =>
  closest(el, (outer) => matches(outer, "dialog, [role$=dialog]") || isOverlay(outer)) !== null;

/** @returns {Element | null} the focused element, inside shadow roots too */
export function focusedElement() {
  let el = document.activeElement;
  for (let inner = el; inner; inner = shadowOf(inner)?.activeElement ?? null) el = inner;
  return el;
}

/**
 * @param {Element} el
 * @param {string} name an attribute that holds ids
 * @returns {Element[]}
 */
export function referenced(el, name) {
  const root = /** @type {Document | ShadowRoot} */ (Node.prototype.getRootNode.call(el));
  return (attr(el, name)?.split(/\s+/) ?? []).flatMap((id) => root.getElementById?.(id) ?? []);
}

/** @type {WeakSet<Element>} */
const probedHosts = new WeakSet();

/**
 * Lists the elements that may have gained a closed root since Go last looked: new ones, and those that would show it.
 * @returns {Element[]}
 */
export function unprobedHosts() {
  /** @type {Element[]} */
  const hosts = [];
  eachElement(document.documentElement, (el, tag, shadow) => {
    if (shadow || !canHost(tag)) return;
    if (!probedHosts.has(el) || tag.includes("-") || (!firstChildOf(el) && boxOf(el).height > 0)) hosts.push(el);
    probedHosts.add(el);
  });
  return hosts;
}

/** @param {ShadowRoot[]} roots */
export function addClosedRoots(...roots) {
  for (const root of roots) closedRoots.set(root.host, root);
}
