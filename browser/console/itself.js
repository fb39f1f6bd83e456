/**
 * Returns the object that it is called on, for the browser to attach a preview.
 * @this {unknown}
 */
// biome-ignore lint/correctness/noUnusedVariables: Runtime.callFunctionOn calls it
function itself() {
  return this;
}
