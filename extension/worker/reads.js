// Which commands only read a tab. Code can do anything, so the only code that passes is espai's own page script, and
// of that only the methods that read.

import { pageScript } from "./page-script.js";

/** @param {string} text */
const setOf = (text) => new Set(text.trim().split(/\s+/));

const COMMANDS = setOf(`
  Accessibility.getFullAXTree DOM.describeNode DOM.getBoxModel DOM.getDocument DOM.getFrameOwner DOM.getOuterHTML
  DOM.resolveNode DOMDebugger.getEventListeners Emulation.setFocusEmulationEnabled Inspector.enable Log.enable
  Network.enable Network.getRequestPostData Network.getResponseBody Network.streamResourceContent
  Page.captureScreenshot Page.captureSnapshot Page.createIsolatedWorld Page.enable Page.getFrameTree
  Page.getLayoutMetrics Page.getNavigationHistory Page.getResourceContent Page.printToPDF IO.read IO.close
  Accessibility.getPartialAXTree Performance.enable Performance.getMetrics Page.startScreencast Page.stopScreencast
  Runtime.disable Runtime.enable Runtime.releaseObject Runtime.releaseObjectGroup Runtime.runIfWaitingForDebugger
  Target.getTargetInfo Target.setAutoAttach`);
const EXPRESSIONS = setOf("0 document.readyState");
/** Of internal/script/js/api.js. */
const METHODS = setOf(`
  about addClosedRoots addListening check controlsInView coverTexts describeInRow describePart document drawsFrames
  element elementBox fieldOf fieldState findPane findTargets focusedId frameMatrix heldRefs hideOffscreenFixed inspect
  internalsHosts isWorthKeeping ownFile setInternals
  isFrame listParts listTexts locate location nextFrame outline outlineUnless pageLine paneState prose query
  renderedHTML reserveScrollbar restoreDeferred restoreScrollbars setListeners showDeferred showOffscreenFixed
  shownMatch shows sourceHTML steadyViewport textHolder uncoverTexts unprobedHosts visibleText`);

/** @type {Map<number, Set<string>>} the handles of the page script's runs, by tab */
const scripts = new Map();

/**
 * @param {number} tabId
 * @param {string} method
 * @param {any} params
 */
export function onlyReads(tabId, method, params = {}) {
  if (method === "Runtime.evaluate") return EXPRESSIONS.has(params.expression);
  if (method !== "Runtime.callFunctionOn") return COMMANDS.has(method);
  if (params.functionDeclaration === pageScript) return true;
  const [, first, second] = Array.from(params.arguments ?? [], (arg) => (arg?.objectId ? undefined : arg?.value));
  return (
    params.functionDeclaration === "Function.prototype.call" &&
    scripts.get(tabId)?.has(params.objectId) === true &&
    METHODS.has(first === "revealing" ? second : first)
  );
}

/**
 * @param {number} tabId
 * @param {any} params of a command that has passed
 * @param {any} reply
 */
export function noteScript(tabId, params, reply) {
  const handle = reply?.result?.objectId;
  if (params?.functionDeclaration !== pageScript || reply?.exceptionDetails || !handle) return;
  scripts.set(tabId, (scripts.get(tabId) ?? new Set()).add(handle));
}

/** @param {number} tabId whose session has ended */
export function forgetScripts(tabId) {
  scripts.delete(tabId);
}
