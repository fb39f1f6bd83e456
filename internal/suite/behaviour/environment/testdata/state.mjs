// Loads a state in Playwright, prints what a page then has, and saves it again with another site's.
import { chromium } from "playwright-core";

const [executablePath, given, saved, first, second, ...args] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath, args });
try {
  const context = await browser.newContext({ storageState: given });
  const page = await context.newPage();
  await page.goto(`${first}/frame`);
  console.log(
    await page.evaluate(async () => JSON.stringify([await (await fetch("/echo/Cookie")).text(), localStorage.k])),
  );
  await page.goto(`${second}/frame`);
  await page.evaluate(`document.cookie = "p=1"; localStorage.p = "from Playwright \\udc00"`);
  await context.storageState({ path: saved });
} finally {
  await browser.close();
}
