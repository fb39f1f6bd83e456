// biome-ignore-all lint/correctness/noUnusedVariables: Go calls this function
/**
 * Sends one request as the user, if the document is still on the origin that the caller means.
 * @param {{site: string, url: string, method: string, headers: Record<string, string>, body?: string,
 *   given?: Record<string, string>, stream: boolean, cookies: boolean, keep: number, timeout: number}} call
 * @returns {Promise<{elsewhere: true} | {failure: string} |
 *   {status: number, type: string, redirect: string, text?: string, size?: number, stream?: string}>}
 */
async function send({ site, url, method, headers, body, given, stream, cookies, keep, timeout }) {
  const mostRead = 16 << 20;
  if (window.origin !== site) return { elsewhere: true };
  const own = new URL(url).origin === site;
  // The request log cannot tell this call from the page's, whose headers are borrowed.
  const named = Object.entries(given ?? {}).map((header) => header.join(": "));
  Reflect.set(
    globalThis,
    "givenHeaders",
    [...new Set([...(Reflect.get(globalThis, "givenHeaders") ?? []), ...named])].slice(-200),
  );
  try {
    const response = await fetch(url, {
      method,
      headers,
      body,
      // Either way, no redirect can take the borrowed headers to another origin.
      mode: own ? "same-origin" : "cors",
      redirect: own ? "follow" : "manual",
      credentials: cookies ? "include" : "same-origin",
      cache: "no-cache",
      signal: AbortSignal.timeout(timeout),
    });
    const reader = response.body?.getReader();
    const redirect = response.redirected ? new URL(response.url).pathname : "";
    const head = { status: response.status, type: response.headers.get("content-type") ?? "", redirect };
    if (stream) {
      const id = crypto.getRandomValues(new Uint32Array(2)).join("-");
      Reflect.set(globalThis, "openBodies", (Reflect.get(globalThis, "openBodies") ?? new Map()).set(id, reader));
      return { ...head, stream: id };
    }
    const decoder = new TextDecoder();
    let text = "";
    let size = 0;
    // Reading on past what is kept leaves the whole body in the request log.
    while (reader && size <= mostRead) {
      const { value } = await reader.read();
      if (!value) break;
      if (size < keep) text += decoder.decode(value.subarray(0, keep - size), { stream: true });
      size += value.length;
    }
    await reader?.cancel();
    return { ...head, text, size };
  } catch (error) {
    return { failure: /** @type {Error} */ (error).name };
  }
}
