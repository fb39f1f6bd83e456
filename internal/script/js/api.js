// The entry module: what Go may call.

import {
  beginAction,
  endAction,
  hasSetTimers,
  newSelection,
  quiet,
  steadyViewport,
  waitForMutation,
} from "./activity.js";
import { aimThrough, frameMatrix } from "./aim.js";
import { calendarButton, calendarStep, noteCalendars, noteOtherCalendars } from "./calendar.js";
import { beginCellChoice, beginChoice, beginSuggesting, blurChoice, forgetClosedList } from "./choice.js";
import { findOption, followBranch, noteSearch } from "./choicefind.js";
import { choiceOutcome, choiceRemover, choiceState } from "./chosen.js";
import { collectStep, peekRows } from "./collect.js";
import { coverTexts, listTexts, uncoverTexts } from "./cover.js";
import { restoreDeferred, showDeferred } from "./deferred.js";
import { addClosedRoots, boxOf, isFrame, pierce, setOf, unprobedHosts } from "./dom.js";
import { beginDrag, dragOutcome, gripOf, steerDrag } from "./drag.js";
import { bridgeChannel, needsBridge } from "./editors.js";
import { cellEditor, cellInvitesEdit, cellText, entryOf, sliderTrack } from "./entry.js";
import { fieldOf, fieldState, setValue, vetValue } from "./field.js";
import { dropStaged, giveStaged, handOverFiles, newFileInput, stageFiles, stagePart, takesFolder } from "./files.js";
import { arrive, awaitHandled, awaitVerdict, endWatch, takeAim, watchDrop, watchStrayPress } from "./gesture.js";
import { renderedHTML, sourceHTML } from "./html.js";
import { inspect } from "./inspect.js";
import {
  awaitSubmit,
  checkPoint,
  focusedId,
  highlight,
  setFocus,
  submitForm,
  vetForm,
  watchInput,
  watchTap,
} from "./interact.js";
import { internalsHosts, internalsNews, setInternals } from "./internals.js";
import { expectKeys, guardStrayKeys, releaseKeys, stopKeys, wasRewritten } from "./keys.js";
import { addListening, setListeners } from "./listeners.js";
import { locate } from "./locate.js";
import { labelIndexes } from "./names.js";
import { selectOptions } from "./options.js";
import { outline, pageLine, shownMatch } from "./outline.js";
import { describePart, listParts, prose } from "./parts.js";
import { ownFile } from "./pdf.js";
import {
  controlsInView,
  hideOffscreenFixed,
  reserveScrollbar,
  restoreScrollbars,
  showOffscreenFixed,
} from "./picture.js";
import { pointOn } from "./point.js";
import { query, shows } from "./query.js";
import { elementOf, nextId, pruneIds } from "./refs.js";
import { anchorOf } from "./rows.js";
import { elementBox, findPane, paneState, reveal, scrollPane } from "./scroll.js";
import { holdSecret, newSecrets, withSecrets } from "./secrets.js";
import { leapTo, seekStep } from "./seek.js";
import { segmentValues } from "./segments.js";
import { selectPhrase, textHolder } from "./selection.js";
import { Refusal } from "./strings.js";
import { describeInRow, findTargets } from "./target.js";
import { visibleText } from "./text.js";
import { numbersAround } from "./thumb.js";
import { actFor, noteCall } from "./ticks.js";
import { drawsFrames, nextFrame } from "./timers.js";
import { toggleOf, toggleState } from "./toggle.js";
import {
  allowSubmit,
  announceKeyUp,
  blockSubmit,
  commitField,
  focusField,
  hasEchoed,
  keepPace,
  paste,
  readTyped,
} from "./typing.js";
import { isWorthKeeping, layOut, outlineUnless } from "./version.js";
import { aimWheel, wheelShift, wheelState } from "./wheel.js";

const bornIn = document;
export let left = false;
// A page in the back-forward cache is frozen, not destroyed.
addEventListener(
  "pagehide",
  (event) => {
    left ||= event.isTrusted;
  },
  true,
);

/** The first document of a frame hands its window, and so this script, to the next. So does a reloaded extension. */
const hasLeft = () => left || document !== bornIn || (pierce !== null && !chrome.runtime?.id);

let token = "";

const TOO_DEEP = "the page nests its elements too deeply to be read; eval still reaches them";

/**
 * An extension's world outlives a debugger session. Going on with the script that is there keeps the page's refs.
 * @param {string} fresh a name for this run of the script
 * @param {string} earlier the name of the run to go on with, if it is still here
 */
export function start(fresh, earlier) {
  const world = /** @type {any} */ (globalThis);
  if (world.espaiScript?.token === earlier && world.espaiScript.hasLeft?.() === false) return world.espaiScript.call;
  token = fresh;
  world.espaiScript = { token, hasLeft, call };
  return call;
}

/**
 * One that only reads is also listed in extension/worker/reads.js, or it fails in a tab that may only be read.
 * @type {Record<string, (...args: any[]) => unknown>}
 */
const methods = {
  about: () => ({ token, pierces: pierce !== null, pdf: document.contentType === "application/pdf" }),
  actFor,
  addClosedRoots,
  addListening,
  aim: takeAim,
  aimThrough,
  aimWheel,
  allowSubmit,
  announceKeyUp,
  anchorOf,
  arrive,
  awaitHandled,
  awaitSubmit,
  awaitVerdict,
  beginAction,
  beginDrag,
  blockSubmit,
  calendarButton,
  calendarStep,
  cellEditor,
  cellInvitesEdit,
  cellText,
  choiceRemover,
  numbersAround,
  commitField,
  dragOutcome,
  entryOf,
  hasEchoed,
  keepPace,
  newSelection,
  noteCalendars,
  noteOtherCalendars,
  pointOn,
  segmentValues,
  selectPhrase,
  sliderTrack,
  steerDrag,
  beginCellChoice,
  beginChoice,
  beginSuggesting,
  blurChoice,
  check: (id) => void boxOf(elementOf(id)),
  checkPoint,
  choiceOutcome,
  choiceState,
  controlsInView,
  coverTexts,
  describeInRow,
  describePart,
  drawsFrames,
  dropStaged,
  elementBox,
  endAction,
  endWatch,
  expectKeys,
  fieldOf,
  fieldState,
  findOption,
  followBranch,
  forgetClosedList,
  findPane,
  findTargets,
  focusedId,
  focusField,
  frameMatrix,
  giveStaged,
  gripOf,
  handOverFiles,
  guardStrayKeys,
  hasSetTimers,
  heldRefs: pruneIds,
  highlight,
  holdSecret,
  inspect,
  isFrame: (id) => isFrame(elementOf(id)),
  isWorthKeeping,
  layOut,
  leapTo,
  listParts,
  listTexts,
  locate,
  location: () => ({ url: location.href, title: document.title, readyState: document.readyState }),
  nextFrame,
  noteSearch,
  outline,
  outlineUnless,
  ownOrigin: () => self.origin,
  ownFile,
  pageLine,
  paneState,
  paste,
  peekRows,
  prose,
  query,
  quiet,
  collectStep,
  readTyped,
  releaseKeys,
  renderedHTML,
  reserveScrollbar,
  restoreDeferred,
  restoreScrollbars,
  reveal,
  scrollPane,
  seekStep,
  selectOptions,
  setFocus,
  setInternals,
  setListeners,
  setValue,
  showDeferred,
  shownMatch,
  shows,
  sourceHTML,
  stageFiles,
  stagePart,
  steadyViewport,
  textHolder,
  waitForMutation,
  stopKeys,
  submitForm,
  takesFolder,
  showOffscreenFixed,
  hideOffscreenFixed,
  toggleOf,
  toggleState,
  uncoverTexts,
  vetForm,
  vetValue,
  visibleText,
  wasRewritten,
  watchDrop,
  watchInput,
  watchStrayPress,
  watchTap,
  wheelShift,
  wheelState,
};

/** These change nothing, so Go can call them again once it has connected an editor that is new. */
const READS_EDITORS = setOf("entryOf inspect outline outlineUnless shows textHolder visibleText");

/** Go may not read the replies to these, and a secret is told only once. */
const UNHEARD = setOf("actFor beginAction endAction endWatch guardStrayKeys releaseKeys uncoverTexts");

/**
 * These give Go a handle on nodes, where the others give it text.
 * @type {Record<string, (...args: any[]) => unknown>}
 */
const nodeMethods = { internalsHosts, newFileInput, unprobedHosts, element: elementOf, document: () => document };

/**
 * The reply is one string, which crosses the relay several times faster than an object: a line of JSON, then the value.
 * @param {string} method
 * @param {unknown[]} args
 * @returns {unknown}
 */
function call(method, ...args) {
  if (method === "revealing") return withSecrets(() => call(String(args[0]), ...args.slice(1)));
  const head = (more = {}) =>
    `${JSON.stringify({ next: nextId, secrets: UNHEARD.has(method) ? [] : newSecrets(), ...internalsNews(), ...more })}\n`;
  /** @param {unknown} value */
  const reply = (value) => `${head()}${typeof value === "string" ? value : JSON.stringify(value ?? null)}`;
  /** @param {unknown} error */
  const refuse = (error) => {
    if (error instanceof RangeError) error = new Refusal("too_large", TOO_DEEP);
    if (!(error instanceof Refusal)) throw error;
    return head({ kind: error.kind, message: error.message });
  };
  if (hasLeft()) return '{"left":true}\n';
  noteCall();
  labelIndexes.clear();
  try {
    if (method in nodeMethods) return nodeMethods[method](...args);
    const value = methods[method](...args);
    if (READS_EDITORS.has(method) && needsBridge()) return head({ bridge: bridgeChannel });
    return value instanceof Promise ? value.then(reply, refuse) : reply(value);
  } catch (error) {
    return refuse(error);
  }
}
