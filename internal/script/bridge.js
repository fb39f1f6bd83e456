// The entry module of the one script that runs in the page's own world, where the objects of editors are.
// It answers the events that js/editors.js sends to a widget's root, and adds no name that the page could find.

import { ADAPTERS } from "./js/adapters.js";

/** @import { Adapter } from "./js/adapters.js" */

/**
 * @param {string} channel the type of the events
 * @returns {(objects?: object[]) => number} connects the widgets that are new, and counts those whose object it did not
 *   find. Go then calls it again with all of the page's objects.
 */
export function startBridge(channel) {
  const connected = new WeakSet();
  /** @type {{adapter: Adapter, ref: WeakRef<object>}[]} */
  let known = [];
  return (objects) => {
    if (objects) known = widgetsAmong(objects);
    let missing = 0;
    for (const { adapter, root } of widgetRoots(document)) {
      if (connected.has(root)) continue;
      const widget =
        orNothing(() => adapter.find?.(root)) ??
        known
          .map((one) => one.adapter === adapter && one.ref.deref())
          .flatMap((one) => [one, ...((one && orNothing(() => adapter.others?.(one))) || [])])
          .find((one) => one && orNothing(() => adapter.element(one)) === root);
      if (widget || objects) connected.add(root);
      else missing++;
      if (widget)
        root.addEventListener(channel, (event) => answer(adapter, widget, /** @type {CustomEvent} */ (event)));
    }
    return missing;
  };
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
 * Goes by each object's prototype, which runs none of the page's getters.
 * @param {object[]} objects
 */
function widgetsAmong(objects) {
  /** @type {Map<object, Adapter | undefined>} */
  const adapterOf = new Map();
  const found = [];
  for (const object of objects) {
    const prototype = orNothing(() => Object.getPrototypeOf(object));
    if (!prototype) continue;
    if (!adapterOf.has(prototype)) {
      adapterOf.set(
        prototype,
        ADAPTERS.find(({ method }) => orNothing(() => method in prototype)),
      );
    }
    const adapter = adapterOf.get(prototype);
    if (adapter) found.push({ adapter, ref: new WeakRef(object) });
  }
  return found;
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
