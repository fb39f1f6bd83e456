// Drives ticks.js with a fake clock and made-up mutations.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { runInNewContext } from "node:vm";

const source = readFileSync(new URL("../js/ticks.js", import.meta.url), "utf8").replace(
  /^import [^;]*;|^export /gm,
  "",
);

/** Returns the module's functions in a page that was first looked at just now. */
function newPage() {
  let now = 1;
  let notify;
  let timers = 0;
  const module = runInNewContext(`${source}; ({ noteCall, noteInput, actFor, isTicking, isClock })`, {
    performance: { now: () => now },
    document: { addEventListener() {} },
    Element: class {},
    MutationObserver: class {
      constructor(callback) {
        notify = callback;
      }
      observe() {}
    },
    onShadowRoot() {},
    noteDrawing() {},
    forgetMarkup() {},
    forgetAllMarkup() {},
    contentOf: (node) => node.text,
    parentNodeOf: () => null,
    pageTimers: () => timers,
    afterInput: async () => {},
  });
  module.noteCall();
  return {
    ...module,
    /** Changes a text after each gap, in milliseconds, and returns its element. */
    change(text, gaps, node = { text }) {
      for (const gap of gaps) {
        now += gap;
        notify([{ type: "childList", target: node, addedNodes: [] }]);
      }
      return node;
    },
    wait(ms) {
      now += ms;
    },
    async click({ setsTimer = false } = {}) {
      module.actFor(5000);
      module.noteInput({ eventPhase: 0 });
      if (setsTimer) timers++;
      await Promise.resolve();
    },
  };
}

const steady = [80, 80, 80, 80, 80];

for (const [name, text, gaps, ticking, { setsTimer, watchedMs = 0 } = {}] of [
  ["a clock needs no history to be left out", "Tick 1", steady, true],
  ["some jitter is allowed", "Tick 1", [80, 70, 95, 75, 85], true],
  ["one change is the action's", "Count 1", [80], false],
  ["uneven changes are the action's", "Count 1", [80, 80, 400, 90, 700], false],
  ["a burst is the action's", "Count 1", [10, 10, 10, 10], false],
  ["a text without a number is the action's", "Saving", steady, false],
  ["a clock that the action starts is the action's", "Lap 1", steady, false, { setsTimer: true }],
  ["a clock that is new to a page long watched is the action's", "Lap 1", steady, false, { watchedMs: 3000 }],
]) {
  test(name, async () => {
    const page = newPage();
    page.wait(watchedMs);
    await page.click({ setsTimer });
    assert.equal(page.isTicking(page.change(text, gaps)), ticking);
  });
}

test("a clock that ran before the action is left out until it stops", async () => {
  const page = newPage();
  const clock = page.change("12:00", [1000, 1000, 1000, 1000]);
  await page.click({ setsTimer: true });
  page.change("12:00", [1000], clock);
  assert.equal(page.isClock(clock), true);
  page.wait(5000);
  assert.equal(page.isTicking(clock), false);
});
