import { isDeepStrictEqual } from "node:util";
import { checkPrompt, countPrompt } from "@ctxengine/conformance";
import { createContextHost } from "@ctxengine/core";
import rag from "@ctxengine/engine-rag";
import rollingWindow from "@ctxengine/engine-rolling-window";
import summarizing from "@ctxengine/engine-summarizing";
import workingSet from "@ctxengine/engine-working-set";
import { LONG } from "@ctxengine/test/long";
import { simpleEngine } from "@ctxengine/test/simple-engine";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { histories, tamper, tamperings, text } from "./guarantees-arbitraries.js";

const RUNS = { seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? (LONG ? 150 : 50)) };
const IMAGE_TOKENS = 200;
const TOOL = {
  name: "read",
  description: "Reads a file.",
  parameters: { type: "object", properties: { path: { type: "string" } } },
};

const settings = fc.record({
  budget: fc.integer({ min: 400, max: 3_000 }),
  systemPrompt: fc.constantFrom("", "Be brief.", "規則を守ること。".repeat(12)),
  tools: fc.constantFrom([], [TOOL, { ...TOOL, name: "exec" }]),
});

const pluginOf = (assemble) => ({
  id: "simple",
  register: (api) => api.registerContextEngine("simple", () => simpleEngine({ assemble })),
});

/** Appends each group, checks the prompt after it, and answers some of the prompts with signed thinking. */
async function replay(engine, groups, { budget, ...options }, inspect = () => {}) {
  const host = createContextHost({ engine, tokenBudget: budget, imageTokens: IMAGE_TOKENS, strict: true });
  const history = [];
  const signed = new Map();
  try {
    const session = await host.session("s");
    const append = async (messages) => {
      const named = messages.map((message, index) => ({ ...message, id: `m${history.length + index}` }));
      history.push(...structuredClone(named));
      await session.append(named);
    };
    for (const [step, group] of groups.entries()) {
      await append(group);
      const prompt = await session.assemble(options);
      const pricing = { ...options, imageTokens: IMAGE_TOKENS };
      const signedFor = (signature) => signed.get(signature);
      expect(checkPrompt(prompt, { ...pricing, budget, history, signedFor })).toEqual([]);
      expect(prompt.tokens).toBeGreaterThanOrEqual(countPrompt(prompt, pricing));
      expect(prompt.tokens).toBeLessThanOrEqual(budget);
      inspect(prompt);
      if (step % 4 !== 1) continue;
      signed.set(`sig${step}`, prompt);
      const thinking = { type: "thinking", thinking: "So.", thinkingSignature: `sig${step}` };
      await append([{ role: "assistant", content: [thinking, { type: "text", text: "Done." }] }]);
    }
    await session.compact();
    expect(await session.history()).toEqual(history);
  } finally {
    await host.dispose();
  }
}

describe("over random histories and budgets, every prompt fits, is valid and keeps the task", () => {
  it.each([
    ["legacy", "legacy"],
    ["rolling-window", rollingWindow],
    ["summarizing", summarizing],
    ["rag", rag],
    ["working-set", workingSet],
  ])("with %s", async (_name, engine) => {
    await fc.assert(
      fc.asyncProperty(histories, settings, (groups, options) => replay(engine, groups, options)),
      RUNS,
    );
  });

  it("with a hostile engine", async () => {
    const property = fc.asyncProperty(
      histories,
      settings,
      tamperings,
      text,
      (groups, options, edits, addition) => {
        const assemble = async ({ messages }) => ({
          messages: tamper(messages, edits),
          estimatedTokens: 0,
          systemPromptAddition: addition,
        });
        return replay(pluginOf(assemble), groups, options);
      },
    );
    await fc.assert(property, { ...RUNS, numRuns: RUNS.numRuns * 3 });
  });
});

it("reports every proposed message that the guard changed or left out", async () => {
  const blocksOf = ({ content }) =>
    typeof content === "string" ? [{ type: "text", text: content }] : content;
  const property = fc.asyncProperty(histories, settings, (groups, options) => {
    let proposed = [];
    const assemble = async ({ messages }) => ({ messages: (proposed = messages), estimatedTokens: 0 });
    return replay(pluginOf(assemble), groups, options, ({ messages, report }) => {
      const reported = [...report.repairs, ...report.clips]
        .map(({ messageId }) => messageId)
        .concat(report.dropped.messageIds);
      const unreported = proposed.filter(
        ({ id, role }) => ["user", "assistant", "toolResult"].includes(role) && !reported.includes(id),
      );
      for (const original of unreported) {
        const sent = messages.find(({ id }) => id === original.id);
        expect(
          sent && isDeepStrictEqual(blocksOf(sent), blocksOf(original)),
          `${original.id} is sent as it was`,
        ).toBe(true);
        expect(sent.reasoning_content).toBe(original.reasoning_content);
      }
    });
  });
  await fc.assert(property, RUNS);
});

it("gives the numbers when the system prompt and the tools alone leave no room", async () => {
  const options = { budget: 400, systemPrompt: "Be brief. ".repeat(200), tools: [TOOL] };
  await expect(replay("legacy", [[{ role: "user", content: "Begin." }]], options)).rejects.toMatchObject({
    code: "BUDGET_TOO_SMALL",
    message: expect.stringMatching(/system prompt \(6\d\d tokens\).*tools \(\d\d tokens\).*budget of 400/),
  });
});
