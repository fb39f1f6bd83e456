// Answers that hold for as long as the page cannot change.

/**
 * Remembers what compute returns until the script next yields to the page.
 * @template K, V
 * @param {(key: K) => V} compute
 * @returns {(key: K) => V}
 */
export function memoForCall(compute) {
  /** @type {Map<K, V>} */
  const known = new Map();
  return (key) => {
    if (!known.has(key)) {
      if (!known.size) queueMicrotask(() => known.clear());
      known.set(key, compute(key));
    }
    return /** @type {V} */ (known.get(key));
  };
}
