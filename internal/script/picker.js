// Runs in the page's own world, for the length of one upload. The debugger cannot answer the pickers of the File
// System Access API, so they are replaced with ones that open a file input's chooser, which it can.
/**
 * @this {Document}
 * @param {number} ms how long to stay, if the host does not come back
 * @returns {() => void} puts the browser's own pickers back
 */
// biome-ignore lint/correctness/noUnusedVariables: the debugger calls it
function replacePickers(ms) {
  const view = /** @type {any} */ (this.defaultView);

  // Methods are on the prototype, so that a page can store a handle as it would a real one.
  class Handle {
    /** @type {File | Map<string, Handle>} */
    #content;
    /**
     * @param {string} name
     * @param {File | Map<string, Handle>} content
     */
    constructor(name, content) {
      this.name = name;
      this.kind = content instanceof Map ? "directory" : "file";
      this.#content = content;
    }
    /** @param {File[]} files */
    static folderOf(files) {
      const root = new Handle("", new Map());
      for (const file of files) {
        file.webkitRelativePath.split("/").reduce((folder, name, i, path) => {
          const children = folder.#children();
          if (!children.has(name)) children.set(name, new Handle(name, i === path.length - 1 ? file : new Map()));
          return /** @type {Handle} */ (children.get(name));
        }, root);
      }
      return [...root.#children().values()][0];
    }
    #children() {
      return /** @type {Map<string, Handle>} */ (this.#content);
    }
    async getFile() {
      return this.#content;
    }
    /** @param {string} name */
    async getFileHandle(name) {
      return this.#children().get(name) ?? Promise.reject(new DOMException(`${name} was not found`, "NotFoundError"));
    }
    /** @param {string} name */
    getDirectoryHandle(name) {
      return this.getFileHandle(name);
    }
    async *entries() {
      yield* this.#children();
    }
    async *keys() {
      yield* this.#children().keys();
    }
    async *values() {
      yield* this.#children().values();
    }
    [Symbol.asyncIterator]() {
      return this.entries();
    }
    /** @param {unknown} other */
    async isSameEntry(other) {
      return other === this;
    }
    async queryPermission({ mode = "read" } = {}) {
      return mode === "read" ? "granted" : "denied";
    }
    requestPermission(options = {}) {
      return this.queryPermission(options);
    }
    async createWritable() {
      throw new DOMException("An uploaded file can only be read", "NotAllowedError");
    }
  }

  /**
   * @param {Partial<HTMLInputElement>} properties
   * @returns {Promise<File[]>}
   */
  const choose = (properties) =>
    new Promise((resolve, reject) => {
      const input = this.createElement("input");
      Object.assign(input, { type: "file" }, properties);
      input.onchange = () => resolve([...(input.files ?? [])]);
      input.oncancel = () => reject(new DOMException("The user aborted a request.", "AbortError"));
      restore.input = input; // or it might be collected before it is answered
      input.click();
    });
  const pickers = Object.entries({
    showOpenFilePicker: async ({ multiple = false } = {}) =>
      (await choose({ multiple })).map((file) => new Handle(file.name, file)),
    showDirectoryPicker: async () => Handle.folderOf(await choose({ webkitdirectory: true })),
  }).flatMap(([name, ours]) => (view[name] ? [{ name, ours, own: view[name] }] : []));

  for (const { name, ours } of pickers) view[name] = ours;
  const expiry = AbortSignal.timeout(ms);
  /** @type {{(): void, input?: Element}} */
  const restore = () => {
    for (const { name, ours, own } of pickers) if (view[name] === ours) view[name] = own;
  };
  expiry.onabort = restore;
  return restore;
}
