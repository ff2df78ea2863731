import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { textOf as wordsOf } from "@ctxengine/plugin-sdk";
import { readJsonLines, tempFolder } from "@ctxengine/test/files";
import { chromium } from "playwright-core";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { BUILT_IN_ENGINES } from "../src/host/load-engine.js";
import { brittlePlugin, ctxengine } from "./support/command.js";
import { sample, storeSample } from "./support/sessions.js";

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
  page.on("request", (request) => request.url().split("#")[0] !== url && troubles.push(request.url()));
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
  const folder = tempFolder();
  const page = await open(folder, ["replay", "--report", "inspect.html", "--prompts", "prompts.jsonl"]);
  const prompts = readJsonLines(join(folder, "prompts.jsonl")).filter(({ engine }) => engine === "rag");
  expect(await page.locator("figure canvas").count()).toBe(BUILT_IN_ENGINES.length);

  const chart = page.locator(".u-over").nth(BUILT_IN_ENGINES.indexOf("rag"));
  const { width } = await chart.boundingBox();
  await chart.click({ position: { x: (width * 29.5) / prompts.length, y: 50 } });
  await heading(page).toBe(`rag, call 30 of ${prompts.length}`);

  const saving = page.waitForEvent("download");
  await page.getByRole("button", { name: "Save prompt as JSON" }).click();
  const saved = await saving;
  expect(saved.suggestedFilename()).toBe("Sample-conversation-rag-8k-call-30.json");
  expect(JSON.parse(readFileSync(await saved.path(), "utf8"))).toEqual({
    ...prompts[29],
    tools: sample.tools ?? [],
  });

  await page.locator(".u-over").first().dblclick();
  await page.locator(".u-over").first().click({ clickCount: 2, delay: 300 });
  await page.waitForTimeout(400);
  await heading(page).toBe(`rag, call 30 of ${prompts.length}`);
});

it("finds a message and the call at which it left, by keyboard alone", async () => {
  const page = await open(tempFolder(), ["inspect", "--engine", "legacy,rolling-window"]);
  await page.keyboard.press("/");
  await page.keyboard.type("31 TICKETS");
  await textOf(rowsOf(page).first()).toMatch(/31 tickets[^]*recalled/);
  const [, call] = /It left the window at call (\d+)/.exec(await page.locator(".life").innerText());

  await page.keyboard.press("Enter");
  for (let step = 0; step < 3; step++) await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await heading(page).toContain(`legacy, call ${call} of`);
  await textOf(page.locator(".events")).toContain("legacy compacted");
  await page.keyboard.press("[");
  await textOf(rowsOf(page).first()).toContain("kept");
  await page.keyboard.press("]");
  await page.keyboard.press("e");
  await heading(page).toContain(`rolling-window, call ${call} of`);
});

it("lists what a compaction changed, and marks a fallback", async () => {
  const page = await open(tempFolder({ "brittle.mjs": brittlePlugin(5) }), [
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

describe.each([1400, 1000, 360])("at a width of %i", (width) => {
  async function openSample() {
    const messages = sample.messages.map((message) =>
      message.role === "assistant" ? { ...message, model: "gpt-4o" } : message,
    );
    const file = [{ type: "session" }, ...messages.map((message) => ({ type: "message", message }))];
    const folder = tempFolder({ "chat.json": JSON.stringify(file) });
    const args = [
      "replay",
      "chat.json",
      "-e",
      "legacy",
      "--report",
      "inspect.html",
      "--prompts",
      "prompts.jsonl",
    ];
    const page = await open(folder, args, { viewport: { width, height: 800 } });
    return { page, prompts: readJsonLines(join(folder, "prompts.jsonl")) };
  }
  const cutOff = (page) =>
    page.evaluate(() =>
      [...document.querySelectorAll("td, th, button, input, select, .number, .badge, .detail")]
        .filter(
          (each) =>
            each.getBoundingClientRect().right >
            (each.closest(".card") ?? document.body).getBoundingClientRect().right,
        )
        .map(({ outerHTML }) => outerHTML),
    );

  it("answers what is biggest, why the cache broke and what it cost, in one step each", async () => {
    const { page, prompts } = await openSample();
    const figure = (label) => page.locator(`td[data-label="${label}"]`).first();
    const numberIn = async (label) => Number((await figure(label).innerText()).replace(/[$,]/g, ""));

    const sizes = prompts.map(({ tokens }) => tokens);
    await page.getByRole("button", { name: "Largest call" }).click();
    await heading(page).toContain(`call ${sizes.indexOf(Math.max(...sizes)) + 1} of`);
    const listed = (await page.locator("[role=option] > :last-child").allInnerTexts()).map((text) =>
      Number(text.replace(",", "")),
    );
    expect(listed).toEqual(listed.toSorted((one, other) => other - one));
    await textOf(page.locator(".detail h3")).toContain(`${listed[0].toLocaleString("en")} tokens`);

    await page.getByRole("button", { name: "Next cache break" }).click();
    await textOf(page.locator(".events")).toContain("The first change");
    const call = Number(/call (\d+) of/.exec(await page.locator(".call-bar h2").innerText())[1]) - 1;
    const place = prompts[call - 1].messages.findIndex(
      (message, index) => wordsOf(message) !== wordsOf(prompts[call].messages[index]),
    );
    await textOf(page.locator(".events")).toContain(`at message ${place + 1} of the prompt`);
    await textOf(page.getByRole("listbox")).toContain("removed");

    await textOf(page.locator("fieldset")).toContain("list prices of gpt-4o");
    expect(await page.getByLabel("Output").inputValue()).toBe("10");
    expect(await numberIn("Total cost")).toBeGreaterThan(await numberIn("Input cost"));
    expect(await cutOff(page)).toEqual([]);
    await page.getByLabel("Uncached input").fill("1000000");
    await page.getByLabel("Cache read").fill("1000000");
    await expect.poll(() => numberIn("Input cost")).toBe(sizes.reduce((sum, size) => sum + size));
    await page.getByLabel("Cache read").fill("-1");
    await textOf(page.getByRole("alert")).toContain("not below 0");
    await textOf(figure("Total cost")).toBe("–");
  });
});

it("keeps the selected message across calls and engines, and the view across a reload", async () => {
  const page = await open(tempFolder(), ["inspect", "--engine", "legacy,rolling-window"]);
  await rowsOf(page).nth(5).click();
  const [name] = (await page.locator(".detail h3").innerText()).split(" · ");
  await page.keyboard.press("e");
  await page.getByLabel("Model call", { exact: true }).fill("2");
  await page.getByRole("button", { name: "Changes" }).click();
  await expect.poll(() => page.url()).toContain("view=Changes");
  await page.reload();
  await heading(page).toContain("rolling-window, call 2 of");
  await textOf(page.locator(".detail h3")).toMatch(new RegExp(`^${name} .*not in this list`));
  await textOf(page.locator(".segments [aria-pressed=true]")).toBe("Changes");
});

it("searches summaries, shows arguments as text, and says what a blind step lacked", async () => {
  const write = (id, text) => [
    { role: "assistant", content: [{ type: "toolCall", id, name: "write", arguments: { text } }] },
    { role: "toolResult", toolCallId: id, content: "filler ".repeat(300) },
  ];
  const filler = Array.from({ length: 12 }, (_, index) => write(`f${index}`, "x")).flat();
  const messages = [
    { role: "user", content: "Go" },
    ...write("a", 'say("hi")\nrareHelperName'),
    ...filler,
    ...write("b", "rareHelperName"),
  ];
  const page = await open(tempFolder({ "a.json": JSON.stringify(messages) }), [
    "inspect",
    "a.json",
    "-e",
    "rolling-window,legacy",
    "-b",
    "2k",
  ]);
  await page.getByRole("button", { name: "Next blind step" }).click();
  await textOf(page.locator(".missing")).toMatch(/#2 assistant \((dropped|compacted)\).*rareHelperName/);
  await page.locator(".missing button").click();
  await textOf(page.locator(".detail pre")).toContain('say("hi")\nrareHelperName');

  await page.keyboard.press("e");
  await page.getByRole("searchbox").fill("earlier conversation");
  await textOf(page.locator(".detail")).toMatch(/summary[^]*First sent in/);
});

it("undoes a jump with Back, and keeps no step of the slider in the history", async () => {
  const page = await open(tempFolder(), ["inspect", "--engine", "legacy"]);
  for (const call of ["2", "3"]) await page.getByLabel("Model call", { exact: true }).fill(call);
  await page.getByRole("button", { name: "Next compaction" }).click();
  await textOf(page.locator(".events")).toContain("legacy compacted");
  await page.goBack();
  await heading(page).toContain("call 3 of");
  await page.goForward();
  await textOf(page.locator(".events")).toContain("legacy compacted");
  expect(await page.evaluate(() => history.length)).toBe(3);
});

it("follows the system's theme, and switches", async () => {
  const page = await open(tempFolder(), ["inspect", "--engine", "legacy"], { colorScheme: "dark" });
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
  const page = await open(tempFolder({ "<i>.json": file }), ["inspect", "<i>.json"]);
  await textOf(page.getByRole("main")).toContain("no model call");
  await textOf(page.locator("header p")).toContain("1 message ·");
  await page.getByLabel("Conversation", { exact: true }).selectOption({ index: 1 });
  await page.getByRole("searchbox").fill("(a|[");
  await textOf(page.locator(".detail pre")).toBe(markup);
  expect(await page.title()).toBe("<i>.json · ctxengine inspector");
  expect(await page.locator("img").count()).toBe(0);
});

it("says what it reconstructed of a stored session", async () => {
  const folder = tempFolder();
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
  const folder = tempFolder({ "long.json": file });
  const page = await open(folder, ["inspect", "long.json", "--engine", "rolling-window"]);
  expect(readFileSync(join(folder, "inspect.html")).length).toBeLessThan(2 * file.length);

  await page.getByRole("button", { name: "Largest call" }).click();
  await page.getByRole("button", { name: "Sort by size" }).click();
  await page.getByRole("button", { name: "History" }).click();
  await page.getByRole("listbox").press("End");
  await textOf(page.getByRole("listbox").getByRole("option", { selected: true })).toContain("Entry 10000.");
  expect(await page.locator("*").count()).toBeLessThan(600);
  await page.getByRole("searchbox").fill("Entry 4321.");
  await textOf(page.locator(".life")).toMatch(/Call 2,161\s+kept/);
});
