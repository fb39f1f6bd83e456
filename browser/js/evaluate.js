/**
 * Runs a caller's code in the page's world, and writes what it returns as JSON.
 *
 * A page may have replaced JSON.stringify, Object.keys or any array method, or given every array a toJSON, so this
 * gets by on syntax and two methods of a plain object. The reply's first character says what the rest is: "=" a
 * value, "u" undefined, "!" the text of what was thrown.
 * @param {() => Promise<unknown>} code
 */
async function evaluate(code) {
  const { toString: tagOf, hasOwnProperty: owns } = {};

  /** @param {string} text */
  function quote(text) {
    let out = '"';
    for (let i = 0; i < text.length; i++) {
      const c = text[i];
      out += c === '"' || c === "\\" ? `\\${c}` : c < " " ? escapeControl(c) : c;
    }
    return `${out}"`;
  }

  /** @param {string} c */
  function escapeControl(c) {
    const controls =
      "\0\x01\x02\x03\x04\x05\x06\x07\b\t\n\v\f\r\x0e\x0f\x10\x11\x12\x13\x14\x15\x16\x17\x18\x19\x1a\x1b\x1c\x1d\x1e\x1f";
    let code = 0;
    while (controls[code] !== c) code++;
    return c === "\n" ? "\\n" : `\\u00${code >> 4}${"0123456789abcdef"[code & 15]}`;
  }

  /**
   * @param {any} value
   * @param {string} tag
   * @returns {string} words for an object that JSON would write as {}, if it is one
   */
  function describe(value, tag) {
    if (tag === "[object Error]" || tag === "[object DOMException]") return `${value.name}: ${value.message}`;
    if (tag === "[object RegExp]") return `/${value.source}/${value.flags}`;
    if (tag === "[object Window]") return "[Window]";
    if (tag === "[object Object]" || typeof value.nodeType !== "number") return "";
    if (value.nodeType !== 1) return `[${value.nodeName} ${value.nodeValue ?? ""}]`;
    const id = value.getAttribute("id");
    return `<${value.localName}${id ? ` id="${id}"` : ""}>`;
  }

  /** @typedef {{value: unknown, outer: Chain, depth: number} | null} Chain */

  /**
   * @param {any} value
   * @param {Chain} chain the objects that value is in
   * @returns {string}
   */
  function write(value, chain, converted = false) {
    switch (typeof value) {
      case "string":
        return quote(value);
      case "boolean":
        return `${value}`;
      case "number":
        return value - value === 0 ? `${value}` : `"${value}"`;
      case "bigint":
        return `"${value}n"`;
      case "undefined":
        return '"[undefined]"';
      case "function":
        return quote(`[function ${value.name}]`);
      case "symbol":
        return quote(`[symbol ${value.description}]`);
    }
    if (value === null) return "null";
    for (let link = chain; link; link = link.outer) if (link.value === value) return '"[circular]"';
    const inner = { value, outer: chain, depth: (chain?.depth ?? 0) + 1 };
    if (inner.depth > 500) return '"[nested too deeply]"';
    const tag = tagOf.call(value);
    const described = describe(value, tag);
    if (described) return quote(described);
    if (tag === "[object Date]") return +value - +value === 0 ? quote(value.toISOString()) : "null";
    if (tag === "[object Number]" || tag === "[object String]" || tag === "[object Boolean]") {
      return write(value.valueOf(), chain);
    }
    const { toJSON } = value;
    const planted = toJSON === /** @type {any} */ ([]).toJSON || toJSON === /** @type {any} */ ({}).toJSON;
    if (typeof toJSON === "function" && !planted && !converted) return write(value.toJSON(), chain, true);

    let out = "";
    const plain = tag === "[object Object]";
    if (tag === "[object Map]" || tag === "[object Set]") {
      for (const item of value) out += `${out && ","}${write(item, inner)}`;
      return `[${out}]`;
    }
    if (!plain && typeof value.length === "number" && tag !== "[object Storage]") {
      for (let i = 0; i < value.length; i++) out += `${i ? "," : ""}${write(value[i], inner)}`;
      return `[${out}]`;
    }
    for (const key in value)
      if (owns.call(value, key)) out += `${out && ","}${quote(key)}:${member(value, key, inner)}`;
    return out || plain || tag === "[object Storage]" ? `{${out}}` : quote(tag);
  }

  /**
   * @param {any} object
   * @param {string} key
   * @param {Chain} chain
   */
  function member(object, key, chain) {
    try {
      return write(object[key], chain);
    } catch (error) {
      return quote(`[threw ${thrown(error)}]`);
    }
  }

  /** @param {any} error */
  function thrown(error) {
    if (typeof error === "string") return error;
    return (error && typeof error === "object" && describe(error, tagOf.call(error))) || write(error, null);
  }

  try {
    const value = await code();
    return value === undefined ? "u" : `=${write(value, null)}`;
  } catch (error) {
    return `!${thrown(error)}`;
  }
}
