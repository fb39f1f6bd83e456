// biome-ignore-all lint/correctness/noUnusedVariables: Go calls this function
/**
 * Returns the document's origin, and the CSRF tokens that the server has left for its scripts.
 * @returns {{origin: string, url: string, cookies: Record<string, string>, fields: Record<string, string>,
 *   hidden: string[], given: string[]}}
 */
function page() {
  const token = /csrf|xsrf|authenticity_token|requestverificationtoken|^(_?token|nonce|_wpnonce|_ajax_nonce|sesskey)$/i;
  /** @param {string[][]} pairs */
  const tokens = (pairs) =>
    Object.fromEntries(
      pairs
        .filter(([name, value]) => token.test(name) && value && value.length < 4096)
        .slice(0, 50)
        .map(([name, value]) => [name.toLowerCase(), value]),
    );
  // A document with no origin has no cookies to read, and throws.
  const cookies = window.origin === "null" ? [] : document.cookie.split("; ");
  const fields = Array.from(document.querySelectorAll("input[type=hidden][name], meta[name]"), (element) => [
    element.getAttribute("name") ?? "",
    element.getAttribute("content") ?? element.getAttribute("value") ?? "",
  ]);
  return {
    origin: window.origin,
    url: location.href,
    hidden: Array.from(
      document.querySelectorAll("input[type=hidden][name]"),
      (input) => input.getAttribute("name") ?? "",
    )
      .filter((name) => token.test(name))
      .slice(0, 50),
    given: Reflect.get(globalThis, "givenHeaders") ?? [],
    cookies: tokens(cookies.map((cookie) => cookie.split(/=(.*)/))),
    fields: tokens(fields),
  };
}
