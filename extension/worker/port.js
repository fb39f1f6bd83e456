// The native messaging port. envelope.go describes the messages.

/**
 * @typedef {object} Request
 * @property {number} id
 * @property {string} op
 * @property {number} tab
 * @property {string} [session]
 * @property {string} method
 * @property {Record<string, unknown>} [params]
 * @property {boolean} [active]
 * @property {boolean} [silent] whether no reply is wanted
 */

/** @typedef {Record<string, unknown>} Message */

/** @type {chrome.runtime.Port | undefined} */
let port;
/** @type {[chrome.runtime.Port, Message][]} */
const held = [];
let holds = 0;
/** @type {(reason: string) => void} */
let ended;
let unanswered = 0;

/** With more requests than this under way, as in typing, replies are gathered for a moment and sent as a list. */
const BURST = 32;
const GATHER_MS = 8;

export function isConnected() {
  return port !== undefined;
}

/**
 * @param {string} hostName
 * @param {(request: Request) => Promise<Message>} answer
 * @param {(reason: string) => void} onEnd
 */
export function connect(hostName, answer, onEnd) {
  const own = chrome.runtime.connectNative(hostName);
  let pieces = "";
  own.onMessage.addListener((frame) => {
    let request = frame;
    if ("$chunk" in frame) {
      pieces += frame.$chunk;
      if (frame.more) return;
      const text = pieces;
      pieces = "";
      request = JSON.parse(text);
    }
    // Requests that were ready together come as a list.
    for (const one of [request].flat()) {
      unanswered++;
      // To the port that asked: the next host uses the same ids.
      answer(one).then((reply) => {
        if (--unanswered > BURST && holds === 0) holdUntil(new Promise((resolve) => setTimeout(resolve, GATHER_MS)));
        if (!one.silent) send(own, { id: one.id, ...reply });
      });
    }
  });
  ended = (reason) => {
    port = undefined;
    onEnd(reason);
  };
  own.onDisconnect.addListener(() => ended(chrome.runtime.lastError?.message ?? "The host has exited."));
  port = own;
}

/** Ends the host, so that another is started. */
export function hangUp() {
  if (!port) return;
  port.disconnect();
  ended("");
}

/** @param {Message} event */
export function post(event) {
  if (port) send(port, event);
}

/**
 * Keeps back all messages, in order, until the promise settles.
 * @param {Promise<unknown>} promise
 */
export async function holdUntil(promise) {
  holds++;
  await Promise.allSettled([promise]);
  if (--holds > 0) return;
  const due = held.splice(0).flatMap(([to, message]) => (to === port ? [message] : []));
  try {
    if (due.length) port?.postMessage(due);
  } catch {
    for (const message of due) if (port) send(port, message); // together they are too large
  }
}

/**
 * @param {chrome.runtime.Port} to
 * @param {Message} message
 */
function send(to, message) {
  if (to !== port) return;
  if (holds > 0) {
    held.push([to, message]);
    return;
  }
  try {
    to.postMessage(message);
  } catch {
    // Past 64 MiB. The port lives on; an event that large is lost.
    if (message.id) to.postMessage({ id: message.id, refusal: "too_large" });
  }
}
