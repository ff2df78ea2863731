import { checkEngine, formatEngineReport } from "@ctxengine/conformance";
import { describeEngine } from "@ctxengine/conformance/vitest";
import rag from "@ctxengine/engine-rag";
import rollingWindow from "@ctxengine/engine-rolling-window";
import summarizing from "@ctxengine/engine-summarizing";
import workingSet from "@ctxengine/engine-working-set";
import { mapText, windowEngine } from "@ctxengine/plugin-sdk";
import { LONG } from "@ctxengine/test/long";
import { newestTurns, propose, simpleEngine } from "@ctxengine/test/simple-engine";
import fc from "fast-check";
import { beforeEach, describe, expect, it } from "vitest";
import { BROKEN_ENGINES } from "./broken-engines.js";

const runs = LONG ? undefined : 4;
describeEngine("legacy", "legacy", { runs });
describeEngine("rolling-window", rollingWindow, { runs });
describeEngine("summarizing", summarizing, { runs });
describeEngine("rag", rag, { runs });
describeEngine("working-set", workingSet, { runs });

const withStatus = ({ cases }, status) => cases.filter((result) => result.status === status);
const brokenEngine = (fault) => BROKEN_ENGINES.find(([name]) => name === fault)[2];

describe("checkEngine", () => {
  // Shrinking takes seconds for each failure, and one test is about it.
  beforeEach(() => {
    fc.configureGlobal({ endOnFailure: true });
    return () => fc.resetConfigureGlobal();
  });

  it("passes a simple engine in every case", async () => {
    const report = await checkEngine(() => simpleEngine(), { runs });
    expect(withStatus(report, "passed"), formatEngineReport(report)).toHaveLength(11);
  });

  it.each(BROKEN_ENGINES)("fails an engine that %s in %s alone", async (_fault, expected, factory) => {
    const report = await checkEngine(factory, { runs: 3 });
    expect(report.ok).toBe(false);
    expect(
      withStatus(report, "failed").map(({ id }) => id),
      formatEngineReport(report),
    ).toEqual(expected);
  });

  describe("on an engine that edits messages", () => {
    const others = [
      "budget",
      "pairing",
      "compaction",
      "abort",
      "commit",
      "restart",
      "instance-per-turn",
      "isolation",
    ];
    const options = { runs: 2, skip: Object.fromEntries(others.map((id) => [id, "Not about edits."])) };
    const inHook = (change) =>
      windowEngine({ id: "edit", stages: [{ id: "edit", rewrite: (message) => mapText(message, change) }] });
    const inAssemble = (change) => () =>
      simpleEngine({
        assemble: async ({ messages, tokenBudget }) =>
          propose(newestTurns(messages, tokenBudget).map((message) => mapText(message, change))),
      });
    const redact = (text) => text.replace(/\d+|river/g, "#");
    const firstWord = (text) => text.split(" ")[0];
    let count = 0;

    it.each([
      ["redacts in its hook", inHook(redact), []],
      ["redacts in assemble", inAssemble(redact), []],
      ["loses the task in its hook", inHook(firstWord), ["task"]],
      ["loses the task in assemble", inAssemble(firstWord), ["task"]],
      [
        "answers differently each time",
        inHook((text) => text.replace("river", `#${count++}`)),
        ["own-output"],
      ],
      ["changes its own output", inHook((text) => `${text}!`), ["own-output"]],
      ["throws in its hook", inHook(() => JSON.parse("{")), ["contract"]],
    ])("judges one that %s", async (_, engine, failed) => {
      const report = await checkEngine(engine, options);
      expect(
        withStatus(report, "failed").map(({ id }) => id),
        formatEngineReport(report),
      ).toEqual(failed);
    });
  });

  it("shrinks a failure to its smallest conversation", async () => {
    fc.resetConfigureGlobal();
    const report = await checkEngine(brokenEngine("leaves out the request"), { runs: 1 });
    expect(withStatus(report, "failed")[0].smallest).toEqual({
      budget: 2000,
      turns: [{ request: 1, rounds: [], reply: 1 }],
    });
    expect(formatEngineReport(report)).toContain("turn 1: user 1, reply 1");
  });

  it("gives a reason for each skip", async () => {
    const factory = () =>
      simpleEngine({
        info: { id: "plain", name: "Plain" },
        commitTurn: undefined,
        compact: async () => ({ ok: true, compacted: false, reason: "not supported" }),
      });
    const report = await checkEngine(factory, { runs: 1, skip: { abort: "It has no slow work." } });
    expect(report.ok).toBe(true);
    expect(withStatus(report, "skipped")).toMatchObject([
      { id: "compaction", reason: expect.stringContaining("not supported") },
      { id: "abort", reason: "It has no slow work." },
      { id: "commit", reason: expect.stringContaining("durable turns") },
    ]);
  });
});
