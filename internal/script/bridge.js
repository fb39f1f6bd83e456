// The entry module of the one script that runs in the page's own world, where the objects of editors are.
// It answers the events that js/editors.js sends to a widget's root, and adds no name that the page could find.

import { ADAPTERS } from "./js/adapters.js";

/** @import { Adapter } from "./js/adapters.js" */

/** The most objects that a search looks at: close to each listener, and then further off. */
const MAX_OBJECTS = { near: 2000, far: 300_000 };
/** A larger list is data, and is not followed. */
const MAX_ENTRIES = 50_000;

/** @param {string} channel the type of the events */
export function startBridge(channel) {
  const tried = new WeakSet();
  /** @type {{adapter: Adapter, ref: WeakRef<object>}[]} those that searches have found */
  const known = [];
  /** @type {{adapter: Adapter, root: WeakRef<Element>, seen: WeakSet<object>, further: unknown[][]}} */
  let sought;
  /** @type {(adapter: Adapter, root: Element, widget: object) => void} */
  const serve = (adapter, root, widget) =>
    root.addEventListener(channel, (event) => answer(adapter, widget, /** @type {CustomEvent} */ (event)));
  return {
    /** @returns {Element | undefined} a box around the first new widget whose object has to be searched for */
    connect() {
      for (const { adapter, root } of widgetRoots(document)) {
        if (tried.has(root)) continue;
        tried.add(root);
        const widget =
          orNothing(() => adapter.find?.(root)) ??
          known
            .flatMap((one) => (one.adapter === adapter && orNothing(() => adapter.others?.(one.ref.deref()))) || [])
            .find((one) => isObjectOf(adapter, root, one));
        if (!widget) {
          sought = { adapter, root: new WeakRef(root), seen: new WeakSet(), further: [] };
          return root.parentElement ?? root;
        }
        serve(adapter, root, widget);
      }
      return undefined;
    },

    /**
     * @param {unknown[]} leads what one listener holds or, after the last, nothing
     * @returns {boolean} whether the search is over
     */
    search(leads) {
      const { adapter, seen, further } = sought;
      const root = sought.root.deref();
      const queue = leads.length ? leads : further.splice(0).flat();
      let [at, left] = [0, leads.length ? MAX_OBJECTS.near : MAX_OBJECTS.far];
      for (; root && left > 0 && at < queue.length; at++) {
        const object = queue[at];
        if (typeof object !== "object" || !object || seen.has(object)) continue;
        seen.add(object);
        left--;
        if (isObjectOf(adapter, root, object)) {
          known.push({ adapter, ref: new WeakRef(object) });
          serve(adapter, root, object);
          further.length = 0;
          return true;
        }
        for (const value of orNothing(() => valuesOf(object)) ?? []) if (typeof value === "object") queue.push(value);
      }
      if (queue === leads) further.push(queue.slice(at));
      return !root;
    },
  };
}

/**
 * Goes by the prototype first, which runs none of the page's getters.
 * @param {Adapter} adapter
 * @param {Element} root
 * @param {object} object
 */
const isObjectOf = (adapter, root, object) =>
  orNothing(() => adapter.method in (Object.getPrototypeOf(object) ?? {}) && adapter.element(object) === root);

/**
 * @param {any} object
 * @returns {unknown[]} what it holds, without running its getters
 */
function valuesOf(object) {
  if (ArrayBuffer.isView(object) || (Array.isArray(object) && object.length > MAX_ENTRIES)) return [];
  if (object instanceof Map || object instanceof Set) return object.size > MAX_ENTRIES ? [] : [...object.values()];
  return Object.keys(object).map((key) => Object.getOwnPropertyDescriptor(object, key)?.value);
}

/**
 * A library of another version must not make the page report an error.
 * @template T
 * @param {() => T} run
 */
function orNothing(run) {
  try {
    return run();
  } catch {
    return undefined;
  }
}

/**
 * @param {Document | ShadowRoot} tree
 * @returns {Generator<{adapter: Adapter, root: Element}>}
 */
function* widgetRoots(tree) {
  for (const adapter of ADAPTERS) {
    for (const input of tree.querySelectorAll(adapter.input)) {
      const root = input.closest(adapter.root);
      if (root) yield { adapter, root };
    }
  }
  for (const { shadowRoot } of tree.querySelectorAll("*")) if (shadowRoot) yield* widgetRoots(shadowRoot);
}

/**
 * @param {Adapter} adapter
 * @param {object} widget
 * @param {CustomEvent} event
 */
function answer(adapter, widget, { type, detail, target }) {
  orNothing(() => {
    const [method, ...args] = JSON.parse(detail);
    const result = /** @type {any} */ (adapter)[method](widget, ...args);
    target?.dispatchEvent(new CustomEvent(`${type}!`, { detail: typeof result === "string" ? result : "" }));
  });
}
