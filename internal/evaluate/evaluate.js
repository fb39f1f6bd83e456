/**
 * Runs a caller's code in the page's world, and writes what it returns as JSON.
 *
 * A page may have replaced any built-in, or given every array a toJSON, so this gets by on syntax, and tells kinds of
 * object by what they inherit. The reply's first character says what the rest is: "=" a value, "u" undefined, "!" the
 * text of what was thrown.
 * @param {() => Promise<unknown>} code
 */
async function evaluate(code) {
  /**
   * Building a long string by characters takes many times its size, so Go quotes what it can tell the ends of.
   * @param {string} text
   */
  function quote(text) {
    let mark = 0;
    while (mark < text.length && text[mark] !== "\x01") mark++;
    if (mark === text.length && mark > 64) return `\x01${text}\x01`;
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
   * @returns {any} its own enumerable members, in an object that inherits none
   */
  function membersOf(value) {
    try {
      return { __proto__: null, ...value };
    } catch {
      const members = /** @type {any} */ ({ __proto__: null });
      for (const key in value) {
        try {
          if (!(key in {})) members[key] = value[key];
        } catch {
          members[key] = "[a getter that throws]";
        }
      }
      return members;
    }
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
    try {
      return writeObject(value, inner, converted);
    } catch (error) {
      return quote(`[threw ${thrown(error)}]`);
    }
  }

  /**
   * @param {any} value
   * @returns {string} words for an object that JSON would write as {}, if it is one
   */
  function describe(value) {
    if (value.window === value) return "[Window]";
    if (typeof value.cloneNode === "function" && typeof value.nodeType === "number") {
      if (value.nodeType !== 1) return `[${value.nodeName} ${value.nodeValue ?? ""}]`;
      const id = value.getAttribute("id");
      return `<${value.localName}${id ? ` id="${id}"` : ""}>`;
    }
    if (typeof value.exec === "function" && typeof value.flags === "string") return `/${value.source}/${value.flags}`;
    const error = typeof value.message === "string" && typeof value.name === "string";
    return error && !("stack" in membersOf(value)) && ("stack" in value || "ABORT_ERR" in value)
      ? `${value.name}: ${value.message}`
      : "";
  }

  /**
   * @param {any} value
   * @param {NonNullable<Chain>} chain
   * @param {boolean} converted whether value came from a toJSON
   */
  function writeObject(value, chain, converted) {
    const described = describe(value);
    if (described) return quote(described);
    const anArray = /** @type {any} */ ([]);
    const anObject = /** @type {any} */ ({});
    /** @param {string} name */
    const can = (name) => typeof value[name] === "function" && value[name] !== anObject[name];
    if (can("toISOString") && can("getTime")) return +value - +value === 0 ? quote(value.toISOString()) : "null";
    if (can("toJSON") && value.toJSON !== anArray.toJSON && !converted) return write(value.toJSON(), chain.outer, true);
    const boxed = value.valueOf === (0).valueOf || value.valueOf === "".valueOf || value.valueOf === true.valueOf;
    if (boxed) return write(value.valueOf(), null);
    let out = "";
    if (can("has") && can("clear") && typeof value.size === "number") {
      for (const item of value) out += `${out && ","}${write(item, chain)}`;
      return `[${out}]`;
    }
    const members = can("every") ? null : membersOf(value);
    if (typeof value.length === "number" && !can("getItem") && !(members && "length" in members)) {
      for (let i = 0; i < value.length; i++) out += `${i ? "," : ""}${write(value[i], chain)}`;
      return `[${out}]`;
    }
    const own = members ?? membersOf(value);
    for (const key in own) out += `${out && ","}${quote(key)}:${write(own[key], chain)}`;
    const kind = out || can("getItem") ? "" : value[Symbol.toStringTag];
    return kind ? quote(`[object ${kind}]`) : `{${out}}`;
  }

  /** @param {any} error */
  function thrown(error) {
    if (typeof error === "string") return error;
    return (error && typeof error === "object" && describe(error)) || write(error, null);
  }

  try {
    const value = await code();
    return value === undefined ? "u" : `=${write(value, null)}`;
  } catch (error) {
    return `!${thrown(error)}`;
  }
}
