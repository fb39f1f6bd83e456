// What both clients' scripts share. The Go test reads each report, and answers when it has looked.

import { createInterface } from "node:readline";

export const { DOWNLOADS, ENDPOINT, PAGE, TOKEN } = process.env;

const answers = createInterface({ input: process.stdin })[Symbol.asyncIterator]();

/** @param {unknown} facts */
export async function report(facts) {
  console.log(JSON.stringify(facts));
  await answers.next();
}

/** @param {Uint8Array} picture */
export const isPNG = (picture) => picture.length > 500 && Buffer.from(picture).toString("latin1", 1, 4) === "PNG";
