import { readFile } from "node:fs/promises";
import { chromium } from "playwright-core";
import { ENDPOINT, isPNG, PAGE, report } from "./steps.mjs";

const browser = await chromium.connectOverCDP(ENDPOINT, { headers: { "X-Espai": "1" } });
const [context] = browser.contexts();
const listed = await Promise.all(context.pages().map((page) => page.title()));
await context.pages()[0].getByRole("textbox").fill("typed");

const page = await context.newPage();
await page.route("**/mocked", (route) => route.fulfill({ body: "mock" }));
await page.goto(PAGE);
await page.frameLocator("iframe").getByRole("button").click();
await page.waitForFunction(() => document.title === "clicked true");
await page.setViewportSize({ width: 700, height: 500 });
const picture = isPNG(await page.screenshot());
const mocked = await page.evaluate(async () => (await fetch("/mocked")).text());

const [popup] = await Promise.all([page.waitForEvent("popup"), page.getByText("more").click()]);
await popup.waitForFunction(() => document.title === "popup");
await popup.close();

const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("export").click()]);
const saved = `${download.suggestedFilename()} ${await readFile(await download.path())}`;

const session = await context.newCDPSession(page);
const { result } = await session.send("Runtime.evaluate", { expression: "innerWidth" });
await session.detach();

await page.evaluate(`document.cookie = "baked=1"`);
const cookie = (await context.cookies(PAGE)).some(({ name }) => name === "baked");

await report({ listed, picture, mocked, saved, cookie, width: result.value, pages: context.pages().length });
await browser.close();
