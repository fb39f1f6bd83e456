/** Returns the members of Metrics that the document knows. */
function timings() {
  /**
   * @param {string} type
   * @returns {any[]}
   */
  function entries(type) {
    const observer = new PerformanceObserver(() => {});
    observer.observe({ type, buffered: true });
    const records = observer.takeRecords();
    observer.disconnect();
    return records;
  }
  /** @param {number[]} numbers */
  const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
  const ms = (time = 0) => Math.ceil(time);

  const [navigation] = entries("navigation");
  const resources = entries("resource");
  const shifts = entries("layout-shift").filter((shift) => !shift.hadRecentInput);
  return {
    first_byte_ms: ms(navigation?.responseStart),
    dom_content_loaded_ms: ms(navigation?.domContentLoadedEventEnd),
    load_ms: ms(navigation?.loadEventEnd),
    first_contentful_paint_ms: ms(entries("paint").find(({ name }) => name === "first-contentful-paint")?.startTime),
    largest_contentful_paint_ms: ms(entries("largest-contentful-paint").at(-1)?.startTime),
    layout_shift: Number(sum(shifts.map((shift) => shift.value)).toFixed(4)),
    resources: resources.length,
    transfer_bytes: sum([navigation, ...resources].map((entry) => entry?.transferSize ?? 0)),
  };
}
