// Timers, frames and tasks. All the worlds of a document take the ids of their timers from one count, and those of
// their requests for a frame from another, which tells of the page's.

let ownTimers = 0;
let ownFrames = 0;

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

/** @param {() => void} run */
function atFrame(run) {
  ownFrames++;
  return requestAnimationFrame(run);
}

/** How many frames the page has asked for so far. */
export function pageFrames() {
  const id = atFrame(() => {});
  cancelAnimationFrame(id);
  return id - ownFrames;
}

/** Resolves at the next frame, or soon in a frame that is out of view and so draws none. */
export function nextFrame() {
  return new Promise((resolve) => {
    const timer = later(() => resolve(undefined), window === window.top ? 250 : 50);
    atFrame(() => {
      clearTimeout(timer);
      resolve(undefined);
    });
  });
}

/** Whether the browser draws this document at all. */
export function drawsFrames() {
  return new Promise((resolve) => {
    later(() => resolve(false), 2000);
    atFrame(() => resolve(true));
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

/**
 * @param {"user-blocking" | "background"} priority
 * @returns {Promise<void>}
 */
const taskAt = (priority) => /** @type {any} */ (globalThis).scheduler.postTask(() => {}, { priority });

/** Resolves once the page has handled the present input. Timers would be held back until the next frame. */
export const afterInput = () => taskAt("user-blocking");

/** @returns {{done: boolean, promise: Promise<unknown>}} done once the page has had no other task to run */
export function whenIdle() {
  const idle = { done: false, promise: taskAt("background") };
  idle.promise.then(() => {
    idle.done = true;
  });
  return idle;
}
