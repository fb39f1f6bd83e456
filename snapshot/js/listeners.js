// Which elements listen for the pointer. No script can see that, so Go reads it through the debugger.

const HEARS_PRESS = 1;
const HEARS_HOVER = 2;
const HEARS_DROP = 4;
const HEARS_WHEEL = 8;

/** @type {Map<number, WeakRef<Node>>} */
let listeningNodes = new Map();
/** @type {WeakMap<Node, number>} */
let hearing = new WeakMap();

/**
 * @param {number[]} ids the debugger's ids for the nodes
 * @param {Node[]} nodes
 */
function addListening(ids, ...nodes) {
  for (const [i, id] of ids.entries()) listeningNodes.set(id, new WeakRef(nodes[i]));
}

/** @param {Record<string, number>} heard what each node listens for, by the debugger's id for it */
function setListeners(heard) {
  listeningNodes = new Map([...listeningNodes].filter(([id]) => id in heard));
  hearing = new WeakMap();
  for (const [id, ref] of listeningNodes) {
    const node = ref.deref();
    if (node && node !== document.body && node !== document.documentElement) hearing.set(node, heard[id]);
  }
}

/** @param {Element} el */
const hears = (el) => hearing.get(el) ?? 0;

/** @param {Element} el */
const hearsWheel = (el) => (hears(el) & HEARS_WHEEL) !== 0;
