// Timers and frames. All the worlds of a document take their timers' ids from one count, which tells of the page's.

let ownTimers = 0;

/**
 * Stands for setTimeout in this script, so that its timers are not taken for the page's.
 * @param {() => void} run
 * @param {number} ms
 */
export function later(run, ms) {
  ownTimers++;
  return setTimeout(run, ms);
}

/** How many timers the page has set so far. */
export function pageTimers() {
  const id = later(() => {}, 0);
  clearTimeout(id);
  return id - ownTimers;
}

/** Resolves at the next frame, or soon in a frame that is out of view and so draws none. */
export function nextFrame() {
  return new Promise((resolve) => {
    const timer = later(() => resolve(undefined), window === window.top ? 250 : 50);
    requestAnimationFrame(() => {
      clearTimeout(timer);
      resolve(undefined);
    });
  });
}

/** Whether the browser draws this document at all. */
export function drawsFrames() {
  return new Promise((resolve) => {
    later(() => resolve(false), 2000);
    requestAnimationFrame(() => resolve(true));
  });
}

/**
 * Waits frame by frame until a test holds.
 * @param {() => unknown} holds
 * @param {number} ms the most to wait
 */
export async function frameWhen(holds, ms) {
  for (const deadline = performance.now() + ms; !holds() && performance.now() < deadline; ) await nextFrame();
}

/** Resolves once the page has handled the present input. Timers would be held back until the next frame. */
export const afterInput = () =>
  /** @type {any} */ (globalThis).scheduler.postTask(() => {}, { priority: "user-blocking" });
