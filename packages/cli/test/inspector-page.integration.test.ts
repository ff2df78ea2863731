import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { afterAll, beforeAll, expect, it, onTestFinished } from "vitest";
import { brittlePlugin, ctxengine, readJsonLines, scratch } from "./support/command.js";
import { storeSample } from "./support/sessions.js";

let browser;
beforeAll(async () => {
  browser = await chromium.launch({ executablePath: process.env.CTXENGINE_CHROMIUM ?? "/usr/bin/chromium" });
});
afterAll(() => browser?.close());

/** Runs the command in `folder` and opens its page, which must neither fail nor ask for anything. */
async function open(folder, args, options = {}) {
  expect(ctxengine(args, { cwd: folder })).toMatchObject({ status: 0, stderr: "" });
  const page = await browser.newPage({ viewport: { width: 1400, height: 1300 }, offline: true, ...options });
  const url = pathToFileURL(join(folder, "inspect.html")).href;
  const troubles = [];
  page.on("pageerror", (error) => troubles.push(error.message));
  page.on("console", (message) => message.type() === "error" && troubles.push(message.text()));
  page.on("request", (request) => request.url() !== url && troubles.push(request.url()));
  onTestFinished(async () => {
    await page.close();
    expect(troubles).toEqual([]);
  });
  await page.goto(url);
  return page;
}

const textOf = (locator) => expect.poll(() => locator.innerText());
const heading = (page) => textOf(page.locator(".call-bar h2"));
const rowsOf = (page) => page.getByRole("listbox").getByRole("option");

it("shows each engine's exact prompt at the call that is clicked", async () => {
  const folder = scratch();
  const page = await open(folder, ["replay", "--report", "inspect.html", "--prompts", "prompts.jsonl"]);
  const prompts = readJsonLines(join(folder, "prompts.jsonl")).filter(({ engine }) => engine === "rag");
  expect(await page.locator("figure canvas").count()).toBe(4);

  const chart = page.locator(".u-over").nth(3);
  const { width } = await chart.boundingBox();
  await chart.click({ position: { x: (width * 29.5) / prompts.length, y: 50 } });
  await heading(page).toBe(`rag, call 30 of ${prompts.length}`);

  const saving = page.waitForEvent("download");
  await page.getByRole("button", { name: "Save prompt as JSON" }).click();
  expect(JSON.parse(readFileSync(await (await saving).path(), "utf8"))).toEqual(prompts[29]);
});

it("finds a message and the call at which it left, by keyboard alone", async () => {
  const page = await open(scratch(), ["inspect", "--engine", "legacy,rolling-window"]);
  await page.keyboard.press("/");
  await page.keyboard.type("31 TICKETS");
  await textOf(page.getByRole("status")).toBe("1 listed");
  await textOf(rowsOf(page)).toMatch(/31 tickets[^]*summarized/);
  const [, call] = /It left the window at call (\d+)/.exec(await page.locator(".life").innerText());

  await page.keyboard.press("Enter");
  for (let step = 0; step < 3; step++) await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await heading(page).toContain(`legacy, call ${call} of`);
  await textOf(page.locator(".events")).toContain("legacy compacted");
  await page.keyboard.press("[");
  await textOf(rowsOf(page)).toContain("kept");
  await page.keyboard.press("]");
  await page.keyboard.press("e");
  await heading(page).toContain(`rolling-window, call ${call} of`);
});

it("lists what a compaction changed, and marks a fallback", async () => {
  const page = await open(scratch({ "brittle.mjs": brittlePlugin(5) }), [
    "inspect",
    "--engine",
    "./brittle.mjs",
  ]);
  await page.getByRole("button", { name: "Changes" }).click();
  await page.getByRole("button", { name: "Next compaction" }).click();
  await textOf(rowsOf(page).first()).toMatch(/summary[^]*added/);
  await textOf(page.getByRole("listbox")).toMatch(/31 tickets[^]*removed/);
  await page.getByRole("button", { name: "Next fallback" }).click();
  await heading(page).toContain("served by legacy");
  await textOf(page.locator(".events")).toContain("out of its depth");
});

it("prices the calls at the reader's prices", async () => {
  const page = await open(scratch(), ["inspect", "--engine", "legacy"]);
  await page.getByLabel("Uncached input").fill("1000000");
  await page.getByLabel("Cache read").fill("1000000");
  for (const row of [1, 2]) {
    const cells = page.getByRole("row").nth(row).getByRole("cell");
    await textOf(cells.nth(-2)).toBe(`$${await cells.first().innerText()}.00`);
  }
});

it("follows the system's theme, and switches", async () => {
  const page = await open(scratch(), ["inspect", "--engine", "legacy"], { colorScheme: "dark" });
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  expect(await background()).toBe("rgb(15, 18, 24)");
  await page.getByRole("button", { name: "Light theme" }).click();
  await expect.poll(background).toBe("rgb(245, 246, 248)");
});

it("keeps markup in a transcript as text", async () => {
  const markup = '</script><!-- <script>document.title = "ran"</script><img src="x.png"> $& (a|[';
  const turn = [
    { role: "user", content: markup },
    { role: "assistant", content: "ok" },
  ];
  const file = JSON.stringify([{ messages: [turn[0]] }, { messages: turn }]);
  const page = await open(scratch({ "<i>.json": file }), ["inspect", "<i>.json"]);
  await textOf(page.getByRole("main")).toContain("no model call");
  await page.getByLabel("Conversation").selectOption({ index: 1 });
  await page.getByRole("searchbox").fill("(a|[");
  await textOf(page.locator(".detail pre")).toBe(markup);
  expect(await page.title()).toBe("<i>.json · ctxengine inspector");
  expect(await page.locator("img").count()).toBe(0);
});

it("says what it reconstructed of a stored session", async () => {
  const folder = scratch();
  await storeSample(join(folder, "store"), "summarizing", 4000);
  const page = await open(folder, ["inspect", "chat", "--store", "store", "--budget", "4000"]);
  await textOf(page.locator(".notes")).toMatch(/Reconstructed from the log[^]*summarizing and the guard/);
  await textOf(rowsOf(page).first()).toContain("summary");
});

it("holds 10,000 messages in a small file and a few elements", async () => {
  const messages = Array.from({ length: 10_000 }, (_, index) => ({
    role: index % 2 ? "assistant" : "user",
    content: `Entry ${index + 1}. ${"The ledger balances again today. ".repeat(8)}`,
  }));
  const file = JSON.stringify(messages);
  const folder = scratch({ "long.json": file });
  const page = await open(folder, ["inspect", "long.json", "--engine", "rolling-window"]);
  expect(readFileSync(join(folder, "inspect.html")).length).toBeLessThan(2 * file.length);

  await page.getByRole("button", { name: "History" }).click();
  await page.getByRole("listbox").press("End");
  await textOf(page.getByRole("listbox").getByRole("option", { selected: true })).toContain("Entry 10000.");
  expect(await page.locator("*").count()).toBeLessThan(600);
  await page.getByRole("searchbox").fill("Entry 4321.");
  await textOf(page.locator(".life")).toMatch(/Call 2,161\s+kept/);
});
