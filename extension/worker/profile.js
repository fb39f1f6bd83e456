// The name by which programs tell this browser profile from others. No extension can read the browser's own name for it.

import { hangUp } from "./port.js";
import { load, save } from "./store.js";

const MAX_NAME = 40;

let name = "";

export const profileLoaded = load("profile")
  .then((stored) => {
    const fresh = `${browserName().split(" ").at(-1)?.toLowerCase()}-${crypto.randomUUID().slice(0, 4)}`;
    name = typeof stored === "string" ? stored : fresh;
    return name === stored ? undefined : save("profile", name);
  })
  .catch(() => {}); // the host goes without a name

export const profileName = () => name;

/**
 * The next host lists itself under the new name, so no program goes on with it under the old one.
 * @param {string} text
 */
export async function rename(text) {
  const characters = [...text.replace(/[\p{C}\s]+/gu, " ").trim()];
  const wanted = characters.slice(0, MAX_NAME).join("").trim();
  if (!wanted || wanted === name) return;
  name = wanted;
  await save("profile", name);
  hangUp();
}

export function browserName() {
  const { userAgentData } = /** @type {{ userAgentData?: { brands: { brand: string }[] } }} */ (navigator);
  return userAgentData?.brands.find(({ brand }) => !/^Not.*Brand$|^Chromium$/.test(brand))?.brand ?? "Chromium";
}
