import { readFile } from "node:fs/promises";
import puppeteer from "puppeteer-core";
import { DOWNLOADS, ENDPOINT, isPNG, PAGE, report, TOKEN } from "./steps.mjs";

const browser = await puppeteer.connect({
  browserWSEndpoint: ENDPOINT,
  headers: { Authorization: `Bearer ${TOKEN}` },
  defaultViewport: null,
});
const pages = await browser.pages();
const listed = await Promise.all(pages.map((page) => page.title()));
await pages[0].type("input", "typed");

const page = await browser.newPage();
await page.setRequestInterception(true);
page.on("request", (request) =>
  request.url().endsWith("/mocked") ? request.respond({ body: "mock" }) : request.continue(),
);
await page.goto(PAGE);
const frame = await page.waitForFrame((frame) => frame.url().includes("localhost"));
await frame.locator("button").click();
await page.waitForFunction(() => document.title === "clicked true");
await page.setViewport({ width: 700, height: 500 });
const picture = isPNG(await page.screenshot());
const mocked = await page.evaluate(async () => (await fetch("/mocked")).text());

const [popup] = await Promise.all([new Promise((resolve) => page.once("popup", resolve)), page.click("a")]);
await popup.waitForFunction(() => document.title === "popup");
await popup.close();

const session = await page.createCDPSession();
const { result } = await session.send("Runtime.evaluate", { expression: "innerWidth" });
await session.send("Browser.setDownloadBehavior", { behavior: "allow", downloadPath: DOWNLOADS, eventsEnabled: true });
await Promise.all([new Promise((ended) => session.once("Browser.downloadProgress", ended)), page.click("[download]")]);
const saved = `rows.csv ${await readFile(`${DOWNLOADS}/rows.csv`)}`;
await session.detach();

await page.evaluate(`document.cookie = "baked=1"`);
const cookie = (await browser.cookies()).some(({ name }) => name === "baked");

await report({ listed, picture, mocked, saved, cookie, width: result.value, pages: (await browser.pages()).length });
await browser.close(); // it says Browser.close
