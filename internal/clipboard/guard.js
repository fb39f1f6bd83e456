/** @typedef {Record<string, string>} Contents text by media type */
/** @typedef {Window & typeof globalThis} View */

/**
 * Puts espai's clipboard in the place of the system's, in this window and the frames that it can reach.
 * It runs in the page's own world, and leaves nothing behind once it ends.
 * @param {string} name of the symbol under which each window holds the guard
 */
// biome-ignore lint/correctness/noUnusedVariables: Go calls it
function guard(name) {
  const key = Symbol.for(name);
  if (key in window) return /** @type {any} */ (window)[key];

  /** @type {(() => void)[]} */
  const undo = [];
  let acting = false;
  /** If the host dies, the guard must still end. */
  let deadline = 0;
  let timer = 0;
  /** @type {Contents | null} what the page wrote or was given, which is all that it may read */
  let known = null;
  /** @type {Contents | null} */
  let unreported = null;
  /** @type {((written: Contents | null) => void) | null} */
  let report = null;
  /** @type {KeyboardEvent | null} */
  let lastKey = null;
  let ended = false;

  function end() {
    ended = true;
    clearTimeout(timer);
    for (const step of undo.splice(0)) step();
    report?.(null);
  }

  function isOn() {
    if (performance.now() > deadline) end();
    return !ended;
  }

  /** @param {Contents} contents */
  function write(contents) {
    known = contents;
    unreported = report ? null : contents;
    report?.(contents);
    report = null;
  }

  function read() {
    if (known) return known;
    throw new DOMException("Read permission denied.", "NotAllowedError");
  }

  /**
   * @param {any} owner
   * @param {string} method
   * @param {(self: any, args: any[], native: () => unknown) => unknown} instead
   */
  function replace(owner, method, instead) {
    const original = owner?.[method];
    if (!original) return;
    const proxy = new Proxy(original, {
      apply(target, self, args) {
        const native = () => Reflect.apply(target, self, args);
        return isOn() ? instead(self, args, native) : native();
      },
    });
    owner[method] = proxy;
    undo.push(() => {
      if (owner[method] === proxy) owner[method] = original;
    });
  }

  /** @param {Event} event */
  function hear(event) {
    if (!event.isTrusted || !isOn()) return;
    if (!acting) return end(); // the user has taken over
    if (event.type === "keydown") lastKey = /** @type {KeyboardEvent} */ (event);
    if (event.type !== "paste") return;
    // On Linux the middle button pastes what the user last selected.
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  /** @param {View} view */
  function install(view) {
    if (key in view) return;
    Object.defineProperty(view, key, { value: api, configurable: true });
    undo.push(() => {
      try {
        Reflect.deleteProperty(view, key);
        for (const type of heard) view.removeEventListener(type, hear, true);
      } catch {} // the frame has gone to another origin
    });
    for (const type of heard) view.addEventListener(type, hear, true);
    const system = view.Clipboard?.prototype;
    replace(system, "writeText", async (_, [text]) => write({ "text/plain": String(text) }));
    replace(system, "write", async (_, [items]) => write(await textsOf(items[0])));
    replace(system, "readText", async () => read()["text/plain"] ?? "");
    replace(system, "read", async () => {
      const texts = Object.entries(read()).filter(([type]) => ClipboardItem.supports(type));
      return texts.length ? [new view.ClipboardItem(Object.fromEntries(texts))] : [];
    });
    replace(view.Document.prototype, "execCommand", (doc, [command], native) => {
      const type = String(command).toLowerCase();
      if (type !== "copy" && type !== "cut") return native();
      const copied = copy(doc, type);
      if (copied) write(copied);
      return true;
    });
  }

  /** @param {View} view */
  function installAll(view) {
    try {
      install(view);
    } catch {} // another origin's
    try {
      // A page's own global may hide window.length.
      for (let i = 0; view[i]; i++) installAll(/** @type {View} */ (view[i]));
    } catch {} // another origin's window throws past its last frame
  }

  /** @param {ClipboardItem} item */
  async function textsOf(item) {
    /** @type {Contents} */
    const contents = {};
    for (const type of item.types)
      if (type.startsWith("text/")) contents[type] = await (await item.getType(type)).text();
    return contents;
  }

  /**
   * @param {Document} doc
   * @returns {{target: any, field: boolean, editable: boolean}} where the browser would send a clipboard event
   */
  function focusOf(doc) {
    /** @type {any} */
    let active = doc.activeElement ?? doc.documentElement;
    while (active.shadowRoot?.activeElement) active = active.shadowRoot.activeElement;
    const field = active.matches("input, textarea");
    const anchor = field ? null : doc.getSelection()?.anchorNode;
    const selected = anchor?.nodeType === Node.ELEMENT_NODE ? anchor : anchor?.parentElement;
    const target = selected && active.contains(selected) ? selected : active;
    return { target, field, editable: doc.queryCommandEnabled("insertText") };
  }

  /**
   * @param {any} target
   * @param {string} type
   * @param {object} init
   * @returns {boolean} whether the page leaves the edit to the browser
   */
  function offer(target, type, init) {
    const view = target.ownerDocument.defaultView;
    const Kind = type === "beforeinput" ? view.InputEvent : view.ClipboardEvent;
    return target.dispatchEvent(new Kind(type, { ...init, bubbles: true, cancelable: true, composed: true }));
  }

  /**
   * @param {Document} doc
   * @param {string} type copy or cut
   * @returns {Contents | null}
   */
  function copy(doc, type) {
    const clipboardData = new DataTransfer();
    if (focusOf(doc).target.type === "password") return null;
    if (!offer(focusOf(doc).target, type, { clipboardData })) {
      const { types } = clipboardData;
      return types.length ? Object.fromEntries(types.map((kind) => [kind, clipboardData.getData(kind)])) : null;
    }
    const { target, field, editable } = focusOf(doc); // a handler may have moved it
    const selection = doc.getSelection();
    const ranged = field && target.selectionStart !== null;
    const text = ranged ? target.value.slice(target.selectionStart, target.selectionEnd) : String(selection ?? "");
    if (!text || (type === "cut" && !editable)) return null;
    /** @type {Contents} */
    const contents = { "text/plain": text };
    if (!field && selection?.rangeCount && !selection.getRangeAt(0).collapsed) {
      const holder = inertElement(doc);
      holder.append(selection.getRangeAt(0).cloneContents());
      contents["text/html"] = holder.innerHTML;
    }
    if (type === "cut" && offer(target, "beforeinput", { inputType: "deleteByCut" })) doc.execCommand("delete");
    return contents;
  }

  /**
   * @param {Document} doc
   * @returns {any} an element in which nothing loads or runs
   */
  const inertElement = (doc) => doc.implementation.createHTMLDocument().body;

  /**
   * @param {Document} doc
   * @param {Contents} contents
   */
  function paste(doc, contents) {
    const data = new DataTransfer();
    for (const [type, text] of Object.entries(contents)) data.setData(type, text);
    if (!offer(focusOf(doc).target, "paste", { clipboardData: data })) return;
    const { target, field, editable } = focusOf(doc);
    let text = contents["text/plain"] ?? "";
    if (target.localName === "input") text = text.replace(/[\r\n]+$/, "").replace(/\r\n?|\n/g, " ");
    const carried = field ? { data: text } : { dataTransfer: data };
    if (!editable || !offer(target, "beforeinput", { inputType: "insertFromPaste", ...carried })) return;
    if (!field && contents["text/html"] && pasteHTML(doc, contents["text/html"])) return;
    if (text) doc.execCommand("insertText", false, text);
  }

  /**
   * The markup may be another site's, so it goes in only through the browser's sanitizer.
   * @param {Document} doc
   * @param {string} html
   */
  function pasteHTML(doc, html) {
    try {
      const holder = inertElement(doc);
      holder.setHTML(html);
      return doc.execCommand("insertHTML", false, holder.innerHTML);
    } catch {
      return false; // there is no sanitizer, or the page demands trusted types
    }
  }

  const heard = ["keydown", "pointerdown", "paste"];
  const api = {
    /** @param {number} ms the most that the action may last */
    begin(ms) {
      clearTimeout(timer);
      [acting, known, deadline] = [true, null, performance.now() + ms];
      installAll(window);
      return api.nextWrite();
    },
    /** @returns {Promise<Contents | null>} null once the guard ends, or another call waits instead */
    nextWrite() {
      report?.(null);
      return new Promise((resolve) => {
        report = resolve;
        if (unreported) write(unreported);
      });
    },
    /** @param {number} ms how long the page may still copy because of the action */
    finish(ms) {
      clearTimeout(timer);
      [acting, deadline] = [false, performance.now() + ms];
      timer = window.setTimeout(end, ms);
    },
    /** @param {Contents | null} contents what the key that follows pastes, for a handler that reads it by itself */
    beforeKey(contents) {
      [known, lastKey] = [contents, null];
    },
    /**
     * Does what the key would have done, unless the page has cancelled it.
     * @param {{edit: string, contents: Contents | null}} request
     */
    afterKey({ edit, contents }) {
      if (lastKey?.defaultPrevented) return null;
      const doc = lastKey?.view?.document ?? document;
      if (edit !== "paste") return copy(doc, edit);
      if (contents && Object.keys(contents).length) paste(doc, contents);
      return null;
    },
  };
  return api;
}
