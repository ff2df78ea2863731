import { join } from "node:path";
import { textOf } from "@ctxengine/plugin-sdk";
import { readJsonLines, tempFolder } from "@ctxengine/test/files";
import { mockModel, MOCK_SUMMARY } from "@ctxengine/test/openclaw/mock";
import { DIGEST } from "@ctxengine/test/openclaw/plugins";
import { expect, it, onTestFinished } from "vitest";
import { formatResult } from "../src/replay/print.js";
import { runReplay } from "../src/replay/run.js";

it("replays an OpenClaw engine with the model of the flags, afresh at each budget", async () => {
  const { url, close } = (await mockModel()).provider;
  onTestFinished(close);
  const prompts = join(tempFolder(), "prompts.jsonl");

  const { engines } = await runReplay({
    engines: [DIGEST],
    budgets: [4_000, 8_000],
    url,
    model: "m",
    prompts,
  });
  expect(engines).toMatchObject(Array(2).fill({ fallbacks: 0, loggedErrors: 0, failedCompactions: 0 }));
  const summarized = readJsonLines(prompts).map(({ messages }) => textOf(messages[0]) === MOCK_SUMMARY);
  for (const run of [summarized.slice(0, engines[0].prompts), summarized.slice(engines[0].prompts)])
    expect(run.map(Number).join("")).toMatch(/^0+1{10,}$/);
});

it("marks an engine that logs errors", async () => {
  const result = await runReplay({ engines: [DIGEST], budgets: [4_000] });
  expect(result.engines[0].loggedErrors).toBeGreaterThan(1);
  expect(formatResult(result)).toMatch(/digest \(!\)[^]*logged \d+ errors[^]*--url and --model/);
});
