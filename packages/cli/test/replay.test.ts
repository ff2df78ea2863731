import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { countPrompt } from "@ctxengine/conformance";
import { readJsonLines, tempFolder } from "@ctxengine/test/files";
import { describe, expect, it } from "vitest";
import { DEFAULT_REPLAY_BUDGET, parseTokenCount } from "../src/arguments.js";
import { BUILT_IN_ENGINES } from "../src/host/load-engine.js";
import { formatResult } from "../src/replay/print.js";
import { runReplay } from "../src/replay/run.js";
import { brittlePlugin, ctxengine } from "./support/command.js";
import { expectSoundReplay, sample } from "./support/sessions.js";

const turn = (text) => [
  { role: "user", content: `Say ${text}` },
  { role: "assistant", content: text },
];
const chat = [{ role: "system", content: "Be brief." }, ...turn("one"), ...turn("二"), ...turn("three")];

async function replay(content, options = {}) {
  const folder = tempFolder({ "chat.json": content, "brittle.mjs": brittlePlugin(3) });
  const prompts = join(folder, "out", "prompts.jsonl");
  const engines = [options.brittle ? join(folder, "brittle.mjs") : "legacy"];
  const result = await runReplay({ file: join(folder, "chat.json"), engines, budgets: [8000], prompts });
  return { result, totals: result.engines[0], prompts: readJsonLines(prompts) };
}

describe("the sample conversation", () => {
  it.each(BUILT_IN_ENGINES)("makes %s compact, in valid prompts that fit", async (engine) => {
    const totals = await expectSoundReplay([sample], engine, DEFAULT_REPLAY_BUDGET);
    expect(totals.compactions).toBeGreaterThan(0);
    expect(totals.clips).toBeGreaterThan(0);
    expect(totals.repairs).toBeGreaterThan(0);
  });

  it("gives the same prompts on every run", async () => {
    const folder = tempFolder();
    for (const name of ["a", "b"])
      await runReplay({ engines: BUILT_IN_ENGINES, budgets: [4000], prompts: join(folder, name) });
    expect(readJsonLines(join(folder, "a"))).toEqual(readJsonLines(join(folder, "b")));
  });
});

describe("a replay", () => {
  it("writes the prompt before each reply, and totals that agree with them", async () => {
    const { totals, prompts } = await replay(JSON.stringify(chat));
    // The checker's count is a floor: it gives the system prompt no framing.
    const [first, second, third] = prompts.map((prompt) => countPrompt(prompt) + 4);
    expect(prompts.map(({ messages }) => messages.length)).toEqual([1, 3, 5]);
    expect(prompts[0]).toEqual({
      systemPrompt: "Be brief.",
      messages: [{ role: "user", content: "Say one", id: "m1" }],
      tokens: first,
      engine: "legacy",
    });
    const sent = first + second + third;
    expect(totals).toMatchObject({
      prompts: 3,
      tokensSent: sent,
      tokensRaw: sent,
      largestPrompt: third,
      compactions: 0,
    });
    expect(totals.cacheReuse).toBeCloseTo((first + second) / sent, 3);
  });

  it("gives each conversation of a file a session of its own", async () => {
    const { prompts } = await replay(JSON.stringify([{ messages: turn("a") }, { messages: turn("b") }]));
    expect(prompts.map(({ messages }) => messages.map(({ content }) => content))).toEqual([
      ["Say a"],
      ["Say b"],
    ]);
  });

  it("loses no message to a repeated id", async () => {
    const messages = [{ role: "custom", content: "Note", id: "m2" }, ...turn("a"), ...turn("b")].map(
      (each) => ({ id: "m2", ...each }),
    );
    const { prompts } = await replay(JSON.stringify(messages));
    expect(prompts[1].messages).toHaveLength(4);
  });

  it("makes a prompt for a greeting that comes before any user message", async () => {
    const { prompts } = await replay(
      JSON.stringify([{ role: "assistant", content: "Welcome" }, ...turn("a")]),
    );
    expect(prompts.map(({ messages }) => messages[0]?.role)).toEqual(["user", "user"]);
  });

  it("reads UTF-16, and a file that ends inside a character", async () => {
    const lines = chat.map((message) => JSON.stringify(message)).join("\n");
    const clean = await replay(lines);
    expect((await replay(Buffer.from(`\uFEFF${lines}`, "utf16le"))).prompts).toEqual(clean.prompts);
    const cut = await replay(Buffer.from(`${lines}\n{"role":"user","content":"二`).subarray(0, -1));
    expect(cut.prompts).toEqual(clean.prompts);
    expect(formatResult(cut.result)).toContain("line 8: it is cut off");
  });

  it("shows that an engine was quarantined, and who served", async () => {
    const { result, prompts } = await replay(JSON.stringify(chat), { brittle: true });
    expect(prompts.map(({ engine }) => engine)).toEqual(["brittle", "legacy", "legacy"]);
    expect(formatResult(result)).toMatch(/brittle was quarantined in assemble: .*out of its depth/);
    expect(formatResult(result)).toContain("legacy made 2 of its 3 prompts");
  });

  it("does not write over its input", async () => {
    const file = join(tempFolder({ "chat.json": JSON.stringify(chat) }), "chat.json");
    await expect(runReplay({ file, engines: ["legacy"], budgets: [8000], prompts: file })).rejects.toThrow(
      /being read/,
    );
    expect(readFileSync(file, "utf8")).toBe(JSON.stringify(chat));
  });
});

describe("the command", () => {
  it("compares every engine on the sample", () => {
    const { status, stdout, stderr } = ctxengine(["replay"]);
    expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
    for (const engine of BUILT_IN_ENGINES)
      expect(stdout).toMatch(new RegExp(`^${engine} +[\\d.]+%( +\\d+%){3} +[\\d,]+ +\\d+%`, "m"));
  });

  it("takes paths from where the start script was typed", () => {
    const typedIn = tempFolder({ "chat.json": JSON.stringify(chat) });
    const cwd = join(typedIn, "root");
    mkdirSync(cwd);
    const env = {
      ...process.env,
      INIT_CWD: typedIn,
      npm_package_name: "ctxengine",
      npm_lifecycle_event: "start",
    };
    const { stdout } = ctxengine(
      ["replay", "--", "chat.json", "--engine", "legacy", "--budget", "4k", "--json"],
      { cwd, env },
    );
    expect(JSON.parse(stdout)).toMatchObject({ budget: 4000, engines: [{ engine: "legacy", prompts: 3 }] });
  });

  it("fails on a bad file with one line that has the place and the cause", () => {
    const { status, stdout, stderr } = ctxengine(["replay", "-"], {
      input: '{"role":"user","content":"a"}\n{"role":"user"}\n',
    });
    expect({ status, stdout }).toEqual({ status: 1, stdout: "" });
    expect(stderr).toBe(
      "ctxengine: standard input: line 2: content: expected a string or an array of parts\n",
    );
  });

  it("reads a budget as people type it", () => {
    expect(["8000", "8,000", "8_000", "8k", "1.5K", "1m"].map(parseTokenCount)).toEqual([
      8000, 8000, 8000, 8000, 1500, 1e6,
    ]);
    for (const text of ["", "0", "-1", "8.000", "8,5", "lots"])
      expect(() => parseTokenCount(text)).toThrow(/positive/);
  });
});
