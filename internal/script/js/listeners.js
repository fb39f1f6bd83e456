// Which elements listen for the pointer. No script can see that, so Go reads it through the debugger.

export const HEARS_PRESS = 1;
export const HEARS_HOVER = 2;
export const HEARS_DROP = 4;
const HEARS_WHEEL = 8;

/** @type {Map<number, WeakRef<Node>>} */
let listeningNodes = new Map();
/** @type {WeakMap<Node, number>} */
let hearing = new WeakMap();
export let listenerChanges = 0;

/**
 * @param {number[]} ids the debugger's ids for the nodes
 * @param {Node[]} nodes
 */
export function addListening(ids, ...nodes) {
  for (const [i, id] of ids.entries()) listeningNodes.set(id, new WeakRef(nodes[i]));
}

/** @param {Record<string, number>} heard what each node listens for, by the debugger's id for it */
export function setListeners(heard) {
  listenerChanges++;
  listeningNodes = new Map([...listeningNodes].filter(([id]) => id in heard));
  hearing = new WeakMap();
  for (const [id, ref] of listeningNodes) {
    const node = ref.deref();
    if (node && node !== document.body && node !== document.documentElement) hearing.set(node, heard[id]);
  }
}

/** @param {Element} el */
export const hears = (el) => hearing.get(el) ?? 0;

/** @param {Element} el */
export const hearsWheel = (el) => (hears(el) & HEARS_WHEEL) !== 0;
