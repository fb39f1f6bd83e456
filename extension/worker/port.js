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
 */

/** @typedef {Record<string, unknown>} Message */

/** @type {chrome.runtime.Port | undefined} */
let port;
/** @type {[chrome.runtime.Port, Message][]} */
const held = [];
let holds = 0;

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
  own.onMessage.addListener(async (frame) => {
    let request = frame;
    if ("$chunk" in frame) {
      pieces += frame.$chunk;
      if (frame.more) return;
      const text = pieces;
      pieces = "";
      request = JSON.parse(text);
    }
    // To the port that asked: the next host uses the same ids.
    send(own, { id: request.id, ...(await answer(request)) });
  });
  own.onDisconnect.addListener(() => {
    port = undefined;
    onEnd(chrome.runtime.lastError?.message ?? "The host has exited.");
  });
  port = own;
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
  for (const [to, message] of held.splice(0)) send(to, message);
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
