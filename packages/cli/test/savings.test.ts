import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { textOf } from "@ctxengine/plugin-sdk";
import { readJsonLines, tempFolder } from "@ctxengine/test/files";
import fc from "fast-check";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { runReplay } from "../src/replay/run.js";
import { formatSavings } from "../src/savings/print.js";
import { runSavings } from "../src/savings/run.js";

const MINUTE = 60_000;
const FIXED = 20_000;

/** A log of Claude Code, whose agent reads one file at each call and is billed as the real cache would. */
function logOf({
  calls,
  model = "claude-opus-4-7",
  tokens = 1_500,
  gaps = () => 5_000,
  hour = false,
  start = Date.now(),
}) {
  const lines = [];
  let [time, before] = [start, 0];
  const add = (role, message) =>
    lines.push(
      JSON.stringify({ type: role, timestamp: new Date(time).toISOString(), message: { role, ...message } }),
    );
  add("user", { content: "Go through the beds." });
  for (let call = 0, gap = 0; call < calls; call++) {
    const size = FIXED + call * tokens;
    const read = gap < (hour ? 60 : 5) * MINUTE ? before : 0;
    const usage = {
      cache_read_input_tokens: read,
      cache_creation_input_tokens: size - read,
      cache_creation: { ephemeral_1h_input_tokens: hour ? size - read : 0 },
      output_tokens: 100,
    };
    const content = [{ type: "tool_use", id: `t${call}`, name: "Read", input: { file_path: `bed${call}` } }];
    add("assistant", { id: `m${call}`, model, usage, content });
    [before, gap] = [size, gaps(call)];
    time += gap;
    const rows = Array.from({ length: tokens / 12 }, (_, row) => `Bed ${call}, row ${row}: sow the beans.`);
    add("user", { content: [{ type: "tool_result", tool_use_id: `t${call}`, content: rows.join("\n") }] });
  }
  return lines.join("\n");
}

const fileOf = (log) => join(tempFolder({ "log.jsonl": log }), "log.jsonl");
const savingsOf = (options) => runSavings([fileOf(logOf(options))], 30);

async function replay(log, budget = "auto") {
  const file = fileOf(log);
  const prompts = `${file}.prompts`;
  const { engines } = await runReplay({ file, engines: ["working-set"], budgets: [budget], prompts });
  const made = readJsonLines(prompts).map(({ messages }) => messages);
  const cuts = made.flatMap((messages, call) => (messages.length < made[call - 1]?.length ? call : []));
  return { ...engines[0], made, cuts };
}

describe("savings", () => {
  it("reads counts that are strings, and names the line of one that is no number", async () => {
    const log = logOf({ calls: 3 });
    const quoted = log.replace(/(_tokens":)(\d+)/g, '$1"$2"');
    const [plain, fromStrings] = await Promise.all(
      [log, quoted].map((each) => runSavings([fileOf(each)], 30)),
    );
    expect(fromStrings).toMatchObject({ calls: 3, paid: plain.paid, notes: [] });

    const { calls, notes } = await runSavings([fileOf(quoted.replace('"100"', '"many"'))], 30);
    expect(calls).toBe(2);
    expect(notes).toEqual([expect.stringContaining('line 2: message.usage: output_tokens is "many"')]);
  });

  it("says where the money went", async () => {
    const { spending, paid, withCtxengine } = await savingsOf({
      calls: 3,
      gaps: (call) => call * 10 * MINUTE,
    });
    // Opus 4.7: $0.50 for a million tokens read, $6.25 written, and $25 of output.
    const expected = {
      fixed: FIXED * (6.25 + 0.5 + 0.5),
      history: 1_500 * 0.5,
      lostCaches: (FIXED + 1_500) * 5.75,
      fresh: 3_000 * 6.25,
      compactions: 0,
      output: 300 * 25,
    };
    for (const [part, millionths] of Object.entries(expected))
      expect(spending[part] * 1e6).toBeCloseTo(millionths, 3);
    expect(withCtxengine).toBe(paid);
  });

  it("says so when we would not help", async () => {
    expect(formatSavings(await savingsOf({ calls: 10 }))).toContain("would not have helped");
    expect(formatSavings(await savingsOf({ calls: 200 }))).toMatch(/which is [4-7]\d% less/);
    expect(formatSavings(await savingsOf({ calls: 5, model: "garden-1" }))).toContain("no known price");
  });

  it("finds the last 30 days of every folder, and counts a resumed session's calls once", async () => {
    const home = tempFolder();
    const start = Date.now() - 10 * MINUTE;
    const logs = {
      "a/first.jsonl": logOf({ calls: 4, start }),
      "a/resumed.jsonl": logOf({ calls: 6, start }),
      "b/x/subagents/agent-1.jsonl": logOf({ calls: 2 }),
      "b/old.jsonl": logOf({ calls: 9, start: start - 31 * 24 * 60 * MINUTE }),
      "b/empty.jsonl": "",
      "b/broken.jsonl": "{\n{\n{\n",
    };
    for (const [name, log] of Object.entries(logs)) {
      const path = join(home, "projects", name);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, log);
    }
    for (const name of ["CLAUDE_CONFIG_DIR", "CODEX_HOME", "PI_CODING_AGENT_DIR", "XDG_DATA_HOME"])
      vi.stubEnv(name, home);
    onTestFinished(() => void vi.unstubAllEnvs());
    expect(await runSavings([], 30)).toMatchObject({
      calls: 8,
      notes: [expect.stringContaining("broken.jsonl: line 1")],
    });
    await expect(runSavings([join(home, "projects/b/empty.jsonl")], 30)).rejects.toThrow(
      /empty.jsonl: the file is empty/,
    );
  });

  it("agrees with a full replay", async () => {
    const log = logOf({ calls: 120 });
    const [{ paid, withCtxengine, spending }, { dollars }] = [
      await runSavings([fileOf(log)], 30),
      await replay(log),
    ];
    expect(dollars.recorded).toBeCloseTo(paid - spending.output, 6);
    expect(Math.abs(withCtxengine - spending.output - dollars.withEngine) / dollars.recorded).toBeLessThan(
      0.1,
    );
  });
});

describe("a replay with the budget auto", () => {
  it("leaves a short conversation whole, however long its pauses", async () => {
    expect(await replay(logOf({ calls: 15, gaps: () => 90 * MINUTE }))).toMatchObject({
      cuts: [],
      compactions: 0,
    });
  });

  it("cuts later where reads are cheaper or writes dearer, and at once when the cache has expired", async () => {
    const firstCut = async (options) => (await replay(logOf({ calls: 85, ...options }))).cuts[0];
    const usual = await firstCut({});
    expect(await firstCut({ model: "claude-fable-5-1" })).toBeGreaterThan(usual);
    expect(await firstCut({ hour: true })).toBeGreaterThan(usual);
    const gaps = (call) => (call === 29 ? 20 * MINUTE : 5_000);
    expect(await firstCut({ model: "claude-fable-5-1", gaps })).toBe(30);
    expect(await firstCut({ model: "claude-fable-5-1", gaps, hour: true })).toBeGreaterThan(30);
  });

  it("looks at nothing that came later", async () => {
    const log = logOf({ calls: 70, gaps: (call) => (call === 55 ? 30 * MINUTE : 5_000) });
    const texts = ({ made }) => made.map((messages) => messages.map(textOf).join());
    const [whole, start] = [await replay(log), await replay(log.split("\n").slice(0, 100).join("\n"))];
    expect(start.cuts.length).toBeGreaterThan(0);
    expect(texts(start)).toEqual(texts(whole).slice(0, 50));
  });

  it("is never much dearer than never cutting, whatever the prices, pauses and lengths", async () => {
    const sessions = fc.record({
      length: fc.integer({ min: 30_000, max: 110_000 }),
      tokens: fc.constantFrom(1_200, 2_400, 6_000),
      model: fc.constantFrom("claude-opus-4-7", "claude-opus-5-5", "claude-fable-5-1", "claude-haiku-5-5"),
      hour: fc.boolean(),
      pauses: fc.array(
        fc.oneof({ arbitrary: fc.constant(0.1), weight: 20 }, fc.integer({ min: 1, max: 120 })),
        {
          minLength: 100,
          maxLength: 100,
        },
      ),
    });
    const isBounded = async ({ length, pauses, ...session }) => {
      const calls = Math.ceil(length / session.tokens);
      const { dollars } = await replay(logOf({ ...session, calls, gaps: (call) => pauses[call] * MINUTE }));
      expect(dollars.withEngine / dollars.recorded).toBeLessThan(1.25);
    };
    await fc.assert(fc.asyncProperty(sessions, isBounded), { seed: 7, numRuns: 12, endOnFailure: true });
  });
});
