/**
 * Reports whether a frame's element would get the keys or, with a point, a press there.
 * @this {Element}
 * @param {[number, number] | null} point as parts of the element's width and height
 */
function takesInput(point) {
  const root = /** @type {Document | ShadowRoot} */ (this.getRootNode());
  if (!point) return root.activeElement === this;
  const { x, y, width, height } = this.getBoundingClientRect();
  return root.elementFromPoint(x + point[0] * width, y + point[1] * height) === this;
}
