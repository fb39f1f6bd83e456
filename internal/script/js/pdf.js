// The file of a document that the browser shows in its PDF viewer.

import { Refusal } from "./strings.js";

/**
 * @param {number} limit in bytes
 * @returns {Promise<string>} what the document's own address gives, in base64, or nothing
 */
export async function ownFile(limit) {
  const file = await fetch(location.href, { cache: "force-cache", redirect: "error" })
    .then((response) => response.blob())
    .catch(() => new Blob());
  if (file.size > limit) throw new Refusal("too_large", `the PDF is over ${limit >> 20} MiB`);
  const reader = new FileReader();
  reader.readAsDataURL(file);
  await new Promise((resolve) => reader.addEventListener("loadend", resolve));
  return String(reader.result).replace(/^.*,/, "");
}
