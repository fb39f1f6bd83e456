/// <reference types="node" />
// Answers each line of stdin, ["VERB", "ARGUMENT"], with what Playwright gave and how long it took.

import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

const browser = await chromium.launch({ executablePath: process.argv[1] });
const page = await browser.newPage();
const outline = () => page.ariaSnapshot({ mode: "ai" });

/** @type {Record<string, (argument: string) => Promise<unknown>>} */
const verbs = {
  open: (url) => page.goto(url).then(() => ""),
  eval: (expression) => page.evaluate(expression),
  outline,
  click: () => page.click("#go"),
  look: () => page.click("#go").then(outline),
  type: (text) => page.fill("#note", "").then(() => page.locator("#note").pressSequentially(text)),
  screenshot: () => page.screenshot().then(() => ""),
};

for await (const line of createInterface({ input: process.stdin })) {
  const [verb, argument] = JSON.parse(line);
  const began = performance.now();
  const reply = await verbs[verb](argument);
  console.log(JSON.stringify({ ms: performance.now() - began, reply: `${reply}` }));
}
await browser.close();
