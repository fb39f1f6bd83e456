/**
 * Returns the object that it is called on, for the browser to attach a preview.
 * @this {unknown}
 */
function itself() {
  return this;
}
