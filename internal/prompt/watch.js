/**
 * Runs in the page's own world, for some seconds from an action's start. No protocol event tells of the browser's
 * prompts, so this watches the calls that raise them. A request for a permission is held back until Go has decided:
 * once the browser shows that prompt, only a person can answer it.
 * @param {string} name of the binding that reaches Go, and of the event with which Go answers
 * @param {number} lifeMs
 */
// biome-ignore lint/correctness/noUnusedVariables: Go calls it
function watchPrompts(name, lifeMs) {
  /** After this long the browser gets a held request all the same, since the host may have gone. */
  const HOLD_MS = 120_000;
  /** @type {any[]} */
  const windows = [];
  /** @type {(payload: string) => void} */
  const binding = /** @type {any} */ (window)[name];
  for (const found = [/** @type {any} */ (window)]; found.length; ) {
    const next = found.pop();
    for (let i = 0; i < next.length; i++) found.push(next[i]);
    try {
      delete next[name];
      windows.push(next);
    } catch {} // another origin's
  }
  if (!binding || !dispatchEvent(new CustomEvent(name, { cancelable: true }))) return;

  /** @type {Map<string, (answer: string) => void>} */
  const waiting = new Map();
  /** @type {(() => void)[]} */
  const undo = [];
  /** @type {Record<string, Promise<PermissionStatus | undefined>>} */
  const permissions = {};
  let watching = true;
  let timer = setTimeout(stop, lifeMs);

  function stop() {
    if (waiting.size) {
      timer = setTimeout(stop, lifeMs);
      return;
    }
    watching = false;
    for (const step of undo) step();
    removeEventListener(name, hear);
  }

  /** @param {Event} event an answer, or with no detail the next action's start */
  function hear(event) {
    const [id, answer] = /** @type {CustomEvent} */ (event).detail ?? [];
    event.preventDefault();
    waiting.get(id)?.(answer);
    clearTimeout(timer);
    timer = setTimeout(stop, lifeMs);
  }
  addEventListener(name, hear);

  /**
   * @param {{type: string, permissions?: string[], held?: boolean}} prompt
   * @param {(answer: string) => void} [onAnswer]
   * @returns {() => void} ends it
   */
  function begin(prompt, onAnswer = () => {}) {
    const id = String(Math.random());
    waiting.set(id, onAnswer);
    binding(JSON.stringify({ id, ...prompt }));
    return () => void (waiting.delete(id) && binding(JSON.stringify({ id })));
  }

  /**
   * @param {any} owner
   * @param {string} key
   * @param {(native: (...args: any[]) => any, ...args: any[]) => unknown} around
   */
  function wrap(owner, key, around) {
    const native = owner?.[key];
    if (typeof native !== "function") return;
    const wrapped = new Proxy(native, {
      apply: (_, self, args) =>
        watching ? around((...given) => native.apply(self, given), ...args) : native.apply(self, args),
    });
    owner[key] = wrapped;
    undo.push(() => {
      if (owner[key] === wrapped) owner[key] = native;
    });
  }

  /** @param {string[]} names */
  async function undecided(names) {
    const states = await Promise.all(names.map((one) => permissions[one]));
    return names.filter((_, i) => states[i]?.state === "prompt");
  }

  /**
   * @param {string[]} names
   * @returns {Promise<boolean>} whether the request is to go on to the browser
   */
  async function hold(names) {
    const wanted = await undecided(names);
    if (!wanted.length) return true;
    return new Promise((resolve) => {
      const decide = (/** @type {string} */ answer) => {
        end();
        resolve(answer !== "dismiss");
      };
      const end = begin({ type: "permission", permissions: wanted, held: true }, decide);
      setTimeout(decide, HOLD_MS);
    });
  }

  const denied = () => new DOMException("Permission dismissed", "NotAllowedError");
  for (const one of ["geolocation", "notifications", "camera", "microphone"]) {
    permissions[one] = navigator.permissions?.query({ name: /** @type {any} */ (one) }).catch(() => undefined);
  }

  for (const w of windows) {
    wrap(w, "print", (native) => {
      const end = begin({ type: "print" });
      try {
        return native();
      } finally {
        end();
      }
    });
    wrap(w.Geolocation?.prototype, "getCurrentPosition", (native, ...args) => {
      const refusal = { code: 1, PERMISSION_DENIED: 1, message: "User denied Geolocation" };
      hold(["geolocation"]).then((go) => (go ? native(...args) : args[1]?.(refusal)));
    });
    // Its caller needs the watch's id at once, so this one cannot be held.
    wrap(w.Geolocation?.prototype, "watchPosition", (native, ...args) => {
      permissions.geolocation?.then((status) => {
        if (status?.state !== "prompt") return;
        status.addEventListener("change", begin({ type: "permission", permissions: ["geolocation"] }));
      });
      return native(...args);
    });
    wrap(w.Notification, "requestPermission", async (native, callback) => {
      if (await hold(["notifications"])) return native(callback);
      callback?.("default");
      return "default";
    });
    wrap(w.MediaDevices?.prototype, "getUserMedia", async (native, wanted) => {
      const names = [wanted?.video && "camera", wanted?.audio && "microphone"].filter(Boolean);
      if (await hold(names)) return native(wanted);
      throw denied();
    });
    wrap(w.MediaDevices?.prototype, "getDisplayMedia", (native, ...args) =>
      native(...args).finally(begin({ type: "permission", permissions: ["screen"] })),
    );
    for (const key of ["get", "create"]) {
      wrap(w.CredentialsContainer?.prototype, key, (native, options) => {
        if (!options?.publicKey || options.mediation === "conditional") return native(options);
        const dismissal = new AbortController();
        const signal = AbortSignal.any([dismissal.signal, options.signal].filter(Boolean));
        return native({ ...options, signal }).finally(
          begin({ type: "passkey" }, (answer) => answer === "dismiss" && dismissal.abort(denied())),
        );
      });
    }
  }
}
