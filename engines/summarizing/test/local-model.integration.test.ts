import { checkPrompt } from "@ctxengine/conformance";
import type { Llm } from "@ctxengine/plugin-sdk";
import { LACKS_LLAMA, startServer } from "@ctxengine/test/llama-server";
import { LONG } from "@ctxengine/test/long";
import { expect, it, vi } from "vitest";
import { compactionsIn, exchange, open, play, summaryOf, workload } from "./support.js";

const BUDGET = 2_000;
const WINDOW = 1_024;
/** The model takes minutes on one core. No deadline comes before the test's own. */
const PATIENCE_MS = 1_800_000;
vi.setConfig({ testTimeout: PATIENCE_MS });

function clientOf(url: string, answers: string[]): Llm {
  return {
    async complete({ systemPrompt, messages, maxTokens, signal }) {
      const body = JSON.stringify({
        messages: [{ role: "system", content: systemPrompt }, ...messages],
        max_tokens: maxTokens,
        temperature: 0,
        repeat_penalty: 1.15,
      });
      const response = await fetch(`${url}/v1/chat/completions`, { method: "POST", body, signal });
      if (!response.ok) throw new Error(await response.text());
      const { choices } = (await response.json()) as {
        choices: [{ message: { content: string }; finish_reason: string }];
      };
      const [{ message, finish_reason }] = choices;
      answers.push(message.content.trim());
      return { text: message.content, stopReason: finish_reason };
    },
  };
}

it.skipIf(LACKS_LLAMA)("summarizes with a real local model, whose window is half the budget", async () => {
  const answers: string[] = [];
  const llm = clientOf(await startServer(WINDOW), answers);
  const engineConfig = { summarizerWindow: WINDOW, concurrency: 1, timeoutMs: PATIENCE_MS };
  const timeouts = { compactMs: PATIENCE_MS };
  const session = await open({ llm, engineConfig, tokenBudget: BUDGET, timeouts });
  const instruction = "From now on, write every amount in euros.";
  const prompts = await play(session, [
    exchange(instruction),
    exchange("See INC-48213."),
    ...workload(LONG ? 6 : 5),
  ]);

  expect(compactionsIn(prompts)).toBeGreaterThanOrEqual(LONG ? 2 : 1);
  expect(prompts.flatMap((prompt) => checkPrompt(prompt, { budget: BUDGET }))).toEqual([]);
  // So small a model sometimes runs on, but the server must never refuse a request.
  expect(prompts.flatMap(({ report }) => report.degraded).join()).not.toContain("summarizer failed");
  const used = answers.filter(
    (answer) => answer && prompts.some((prompt) => summaryOf(prompt).includes(answer)),
  );
  expect(used).not.toEqual([]);
  expect(summaryOf(prompts.at(-1)!)).toContain(instruction);
  expect(summaryOf(prompts.at(-1)!)).toContain("INC-48213");
});
