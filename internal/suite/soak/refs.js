// Runs in the extension's worker, which shares a world in each page with espai's page script.

/** @param {number} tabId */
// biome-ignore lint/correctness/noUnusedVariables: Go calls it
async function heldRefs(tabId) {
  const func = async () => {
    const world = /** @type {any} */ (globalThis);
    await world.gc({ type: "major", execution: "async" });
    return Number(world.espaiScript.call("heldRefs").split("\n")[1]);
  };
  const [injection] = await chrome.scripting.executeScript({ target: { tabId }, func });
  return injection?.result ?? -1;
}
