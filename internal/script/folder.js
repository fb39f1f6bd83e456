// Runs in the page's own world, since what a script adds to a file shows only in that script's world.
/**
 * Makes files that are named by their paths look as those of a chosen folder do. A form still sends the paths.
 * @this {HTMLInputElement}
 */
// biome-ignore lint/correctness/noUnusedVariables: the debugger calls it
function announceFolder() {
  for (const file of this.files ?? []) {
    const path = file.name;
    Object.defineProperties(file, { webkitRelativePath: { value: path }, name: { value: path.split("/").at(-1) } });
  }
  this.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  this.dispatchEvent(new Event("change", { bubbles: true }));
}
