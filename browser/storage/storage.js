/**
 * Reads or changes a storage area, if the document is on the origin that the caller means.
 * @param {{origin: string, area: "localStorage" | "sessionStorage", action: string, input: string}} call
 * @returns {{result: string} | {elsewhere: true}}
 */
function storage({ origin, area, action, input }) {
  if (window.origin !== origin) return { elsewhere: true };
  const store = window[area];
  // An item named "getItem" hides no method, but neither is it among the object's keys.
  const names = () => Array.from({ length: store.length }, (_, i) => store.key(i) ?? "");
  const given = JSON.parse(input) ?? [];
  const before = store.length;

  /** @param {{name: string, value: string}[]} items */
  function setAll(items) {
    const earlier = new Map(items.map(({ name }) => [name, store.getItem(name)]));
    try {
      for (const { name, value } of items) store.setItem(name, value);
    } catch (error) {
      for (const name of earlier.keys()) store.removeItem(name);
      for (const [name, value] of earlier) if (value !== null) store.setItem(name, value);
      throw new Error(/** @type {Error} */ (error).name);
    }
  }

  switch (action) {
    case "get": {
      const sorted = names().sort();
      return { result: JSON.stringify(sorted.map((name) => ({ name, value: store.getItem(name) }))) };
    }
    case "set":
      setAll(given);
      break;
    case "delete":
      for (const name of given) store.removeItem(name);
      break;
    case "clear":
      store.clear();
  }
  return { result: `${before - store.length}` };
}
