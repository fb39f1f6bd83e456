// Stands in for the protocol's two permission methods, which chrome.debugger refuses.
//
// Content settings are kept in the user's profile, so each is tied to a tab's debugger session here, and all are
// withdrawn whenever the host goes or the worker starts. That covers a browser which was killed.

/** @type {Map<unknown, "location" | "notifications" | "camera" | "microphone" | "clipboard">} */
const TYPES = new Map([
  ["geolocation", "location"],
  ["notifications", "notifications"],
  ["camera", "camera"],
  ["microphone", "microphone"],
  ["clipboard-read", "clipboard"],
]);
/** @type {Map<unknown, "allow" | "block" | "ask">} */
const SETTINGS = new Map([
  ["granted", "allow"],
  ["denied", "block"],
  ["prompt", "ask"],
]);

/** @typedef {{tabId: number, type: any, primaryPattern: string, setting: string}} Grant */

/** @type {Grant[]} oldest first */
let grants = [];
/** @type {Promise<unknown>} */
let latest = Promise.resolve();

/** @type {Map<string, (tabId: number, params: any) => Promise<unknown>>} */
export const permissionMethods = new Map([
  ["Browser.setPermission", grant],
  ["Browser.resetPermissions", withdraw],
]);

chrome.debugger.onDetach.addListener(({ tabId }) => tabId && withdraw(tabId));

/**
 * @param {number} tabId
 * @param {{permission?: {name?: string}, setting?: string, origin: string}} params
 */
function grant(tabId, { permission, setting: state, origin }) {
  const name = TYPES.get(permission?.name);
  const setting = SETTINGS.get(state);
  if (!name || !setting) throw new Error(`The extension sets only these permissions: ${[...TYPES.keys()].join(", ")}.`);
  const { protocol, hostname, port } = new URL(origin);
  if (hostname.includes("*")) throw new Error("A permission is for one origin.");
  // A pattern without a port would match every port.
  const primaryPattern = `${protocol}//${hostname}:${port || (protocol === "https:" ? 443 : 80)}/*`;
  /** @type {Grant} */
  const added = { tabId, type: chrome.contentSettings[name], primaryPattern, setting };
  return inTurn(async () => {
    await set(added);
    grants = grants.filter((g) => g.tabId !== tabId || g.type !== added.type || g.primaryPattern !== primaryPattern);
    grants.push(added);
  });
}

/**
 * A setting cannot be removed singly: its type is cleared, and the other tabs' are set again.
 * @param {number} tabId
 */
export function withdraw(tabId) {
  return inTurn(async () => {
    const types = new Set(grants.filter((g) => g.tabId === tabId).map((g) => g.type));
    grants = grants.filter((g) => g.tabId !== tabId);
    for (const type of types) await type.clear({});
    for (const kept of grants) if (types.has(kept.type)) await set(kept);
  });
}

export function withdrawAll() {
  return inTurn(() => {
    grants = [];
    return Promise.allSettled([...TYPES.values()].map(async (name) => chrome.contentSettings[name].clear({})));
  });
}

/** @param {Grant} grant */
function set({ type, primaryPattern, setting }) {
  return type.set({ primaryPattern, setting });
}

/** @param {() => Promise<unknown>} change */
function inTurn(change) {
  const done = latest.then(change);
  latest = done.catch(() => {}); // its caller is told
  return done;
}
