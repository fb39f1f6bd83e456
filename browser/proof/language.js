// biome-ignore-all lint/correctness/noUnusedVariables: Go calls this function
/** @returns {string} the language that the page declares, such as "de", or "" */
function language() {
  return document.documentElement.lang.trim().toLowerCase().split(/[-_]/)[0].slice(0, 8);
}
