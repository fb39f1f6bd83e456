/** Tells a page with no tools from one that cannot have any. Earlier versions had the API on navigator. */
function available() {
  return "modelContext" in document || "modelContext" in navigator;
}
