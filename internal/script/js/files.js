// Giving files to a page from their bytes, for when the debugger may not hand it paths.

import { boxOf } from "./dom.js";
import { announceChange } from "./field.js";
import { elementOf } from "./refs.js";

/** @type {{name: string, type: string, modified: number, parts: BlobPart[]}[]} */
let staged = [];

/** @param {{name: string, type: string, modified: number}[]} files */
export function stageFiles(files) {
  staged = files.map((file) => ({ ...file, parts: [] }));
}

/**
 * @param {number} index
 * @param {string} base64 the next part of that file
 */
export function stagePart(index, base64) {
  staged[index].parts.push(new Blob([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))]));
}

/** @param {HTMLInputElement} input */
export const takesFolder = (input) => input.webkitdirectory;

export const newFileInput = () => Object.assign(document.createElement("input"), { type: "file", multiple: true });

/**
 * @param {HTMLInputElement} from
 * @param {HTMLInputElement} to
 * @param {string[]} names the files' new ones
 */
export function handOverFiles(from, to, names) {
  const transfer = new DataTransfer();
  for (const [i, file] of [...(from.files ?? [])].entries())
    transfer.items.add(new File([file], names[i], { type: file.type, lastModified: file.lastModified }));
  to.files = transfer.files;
}

function takeStaged() {
  const transfer = new DataTransfer();
  for (const { name, type, modified, parts } of staged)
    transfer.items.add(new File(parts, name, { type, lastModified: modified }));
  staged = [];
  return transfer;
}

/**
 * A chooser's input need not be in the document, so it is passed as itself.
 * @param {HTMLInputElement} input
 */
export function giveStaged(input) {
  input.files = takeStaged().files;
  announceChange(input);
}

/**
 * @param {number} id
 * @returns {boolean} whether the element took the drop
 */
export function dropStaged(id) {
  const el = elementOf(id);
  const { x, y, width, height } = boxOf(el);
  const [clientX, clientY] = [x + width / 2, y + height / 2];
  const dataTransfer = takeStaged();
  /** @param {string} type */
  const send = (type) =>
    el.dispatchEvent(
      new DragEvent(type, { dataTransfer, clientX, clientY, bubbles: true, cancelable: true, composed: true }),
    );
  send("dragenter");
  const accepted = !send("dragover");
  send(accepted ? "drop" : "dragleave");
  return accepted;
}
