// biome-ignore-all lint/correctness/noUnusedVariables: Go calls this function
/**
 * Returns the next megabyte or so of a body that send has left open, in base64, or cancels it.
 * @param {{id: string, cancel?: boolean}} call
 * @returns {Promise<{failure: string} | {data: string, done: boolean}>}
 */
async function read({ id, cancel }) {
  /** @type {Map<string, ReadableStreamDefaultReader<Uint8Array> | undefined> | undefined} */
  const open = Reflect.get(globalThis, "openBodies");
  if (!open?.has(id)) return { failure: "gone" };
  const reader = open.get(id);
  let text = "";
  let done = false;
  try {
    if (cancel) await reader?.cancel();
    while (!done && text.length < 1 << 20) {
      const value = (await reader?.read())?.value;
      done = !value;
      for (let at = 0; value && at < value.length; at += 1 << 14) {
        text += Reflect.apply(String.fromCharCode, null, value.subarray(at, at + (1 << 14)));
      }
    }
    return { data: btoa(text), done };
  } catch (error) {
    done = true;
    return { failure: /** @type {Error} */ (error).name };
  } finally {
    if (done) open.delete(id);
  }
}
