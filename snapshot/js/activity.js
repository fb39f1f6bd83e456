// What the page is doing: which changes are an action's, and which were ticking anyway.

/** The observer stops this long after the last call, so that a tab that is left alone pays nothing. */
const OBSERVE_MS = 10 * 60_000;

/** @typedef {{at: number, gap: number, count: number, added: string, touched?: boolean}} Beat */

/** @type {WeakMap<Node, Beat>} */
const contentBeats = new WeakMap();
/**
 * Kept apart, since an element whose style ticks may still have its text changed by an action.
 * @type {WeakMap<Node, Beat>}
 */
const styleBeats = new WeakMap();
/** @type {WeakSet<Node>} */
const addedByBeat = new WeakSet();
/** @type {WeakSet<Node>} */
let observed = new WeakSet();
/** @type {WeakSet<Animation>} */
let standingAnimations = new WeakSet();

let hasShadows = false;
let lastCall = 0;
let actingUntil = 0;
/** Counts the changes that were not ticks. */
let changeCount = 0;
/** The counts as the action began. */
let atStart = { changes: 0, timers: 0 };
/** @type {Event | null} */
let lastInput = null;

const observer = new MutationObserver((records) => {
  const now = performance.now();
  if (now - lastCall > OBSERVE_MS) {
    observer.disconnect();
    observed = new WeakSet();
    return;
  }
  for (const record of records) if (!isTick(record, now)) changeCount++;
});

/** @param {Document | ShadowRoot} root */
function observe(root) {
  if (observed.has(root)) return;
  observed.add(root);
  hasShadows ||= root !== document;
  observer.observe(root, { subtree: true, childList: true, characterData: true, attributes: true });
}

function noteCall() {
  lastCall = performance.now();
  observe(document);
}

/**
 * What changes while this event is being handled is the action's doing, whatever else ticks there.
 * @param {Event} event
 */
function noteInput(event) {
  lastInput = event;
}

/**
 * How late a tick may be. A busy page misses many of a quick beat.
 * @param {number} gap
 */
const lapse = (gap) => 3 * gap + 1000;

/**
 * @param {Beat} beat
 * @param {number} gap
 */
function keepsBeat({ count, gap: usual }, gap) {
  if (count >= 4) return gap < lapse(usual);
  return count >= 2 && Math.abs(gap - usual) < usual / 4 + 20;
}

/**
 * Records a change, and says whether it only goes on with a beat that began before the action.
 * @param {MutationRecord} record
 * @param {number} now
 */
function isTick({ type, target, attributeName, addedNodes }, now) {
  const beats = attributeName && !/^(aria-|value$|title$)/.test(attributeName) ? styleBeats : contentBeats;
  const node = (type === "characterData" ? parentNodeOf(target) : target) ?? target;
  const elements = [...addedNodes].filter((added) => added instanceof Element);
  const added = elements.length ? `${tagOf(elements[0])}.${attr(elements[0], "class")}` : "";
  const beat = beats.get(node);
  const gap = now - (beat?.at ?? now);
  const alike = !added || !beat?.added || added === beat.added;
  const inInput = Boolean(lastInput?.eventPhase);
  if (beat && inInput && beat.count >= 4) {
    beat.touched = true; // it goes on ticking, but this action reports it
    return false;
  }
  if (beat && now >= actingUntil) beat.touched = false;
  const ticks = beat !== undefined && !inInput && alike && (gap < 2 ? beat.count >= 2 : keepsBeat(beat, gap));
  if (!ticks && (inInput || now < actingUntil)) {
    beats.delete(node);
    return false;
  }
  if (!beat) beats.set(node, { at: now, gap: 0, count: 1, added });
  else if (gap >= 2) {
    beat.gap = ticks ? (beat.gap + gap) / 2 : gap;
    beat.count = ticks ? beat.count + 1 : 2;
    beat.at = now;
  }
  if (beat && added) beat.added = added;
  for (const el of elements) addedByBeat.add(el);
  return ticks;
}

/**
 * Whether el's content changes by itself.
 * @param {Element} el
 */
function isTicking(el) {
  /** @param {Node | null} node */
  const liveBeat = (node) => {
    const beat = node && contentBeats.get(node);
    return beat && beat.count >= 2 && performance.now() - beat.at < lapse(beat.gap) && !beat.touched ? beat : null;
  };
  // In a list that grows by itself it is the new rows that tick, not the list.
  return liveBeat(el)?.added === "" || (addedByBeat.has(el) && liveBeat(parentNodeOf(el)) !== null);
}

/**
 * Changes from now on are the action's, unless they keep an earlier beat.
 * @param {number} ms how long the action may last
 */
function beginAction(ms) {
  actingUntil = performance.now() + ms;
  standingAnimations = new WeakSet(document.getAnimations());
  atStart = { changes: changeCount, timers: pageTimers() };
}

const hasSetTimers = () => pageTimers() !== atStart.timers;

function endAction() {
  actingUntil = 0;
  endWatch();
}

/** A new tab is resized once or twice, as the debugging banner takes its room. */
async function steadyViewport() {
  for (let still = 0, frames = 0; still < 4 && frames < 30; frames++) {
    const height = innerHeight;
    await nextFrame();
    still = height === innerHeight ? still + 1 : 0;
  }
}

function runningAnimation() {
  return document.getAnimations().find((animation) => {
    const finite = Number.isFinite(Number(animation.effect?.getComputedTiming().endTime));
    return (
      finite &&
      animation.playState === "running" &&
      animation.timeline === document.timeline &&
      !standingAnimations.has(animation)
    );
  });
}

/**
 * Waits for two frames in which nothing changes and no animation of the action's runs.
 * @param {number} ms the most to wait
 * @param {number} grace how long to wait for a timer, if that is all that the action has started
 * @returns {Promise<string>} what is still going on, if the time ran out
 */
async function quiet(ms, grace) {
  const deadline = performance.now() + ms;
  for (let still = 0; still < 2; ) {
    const seen = changeCount;
    await nextFrame();
    if (still && grace && changeCount === atStart.changes && hasSetTimers()) {
      await frameWhen(() => seen !== changeCount, grace);
    }
    const effect = runningAnimation()?.effect;
    still = effect || seen !== changeCount ? 0 : still + 1;
    if (still || performance.now() < deadline) continue;
    return effect instanceof KeyframeEffect && effect.target
      ? `an animation of ${describe(effect.target)}`
      : "changes to the page";
  }
  return "";
}

/**
 * Waits until the page changes, as it does when a debounce ends.
 * @param {number} ms the most to wait
 */
async function stir(ms) {
  await nextFrame();
  const seen = changeCount;
  // A frame may leave the waiting to the page around it.
  if (hasSetTimers() || window !== window.top) await frameWhen(() => seen !== changeCount, ms);
}
