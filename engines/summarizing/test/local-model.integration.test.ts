import { spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { checkPrompt } from "@ctxengine/conformance";
import type { Llm } from "@ctxengine/plugin-sdk";
import { expect, it, onTestFinished, vi } from "vitest";
import { compactionsIn, exchange, open, play, summaryOf, workload } from "./support.js";

const { CI, CTXENGINE_LLAMA_SERVER: program = "", CTXENGINE_SUMMARIZER_MODEL: model = "" } = process.env;
const BUDGET = 4_000;
const WINDOW = 2_048;
/** The model takes minutes on one core. No deadline comes before the test's own. */
const PATIENCE_MS = 1_800_000;
vi.setConfig({ testTimeout: PATIENCE_MS });

async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

async function startServer() {
  expect(program, "source .ci/setup/summarizer.sh first").not.toBe("");
  const port = await freePort();
  const args = [
    "-m",
    model,
    "--host",
    "127.0.0.1",
    "--port",
    `${port}`,
    "-c",
    `${WINDOW}`,
    "-np",
    "1",
    "-t",
    "1",
  ];
  const server = spawn(program, args, { stdio: "ignore" });
  onTestFinished(() => void server.kill("SIGKILL"));
  const url = `http://127.0.0.1:${port}`;
  await vi.waitFor(async () => expect((await fetch(`${url}/health`)).ok).toBe(true), { timeout: 60_000 });
  return url;
}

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

it.runIf(CI || program)("summarizes with a real local model, whose window is half the budget", async () => {
  const answers: string[] = [];
  const llm = clientOf(await startServer(), answers);
  const engineConfig = { summarizerWindow: WINDOW, concurrency: 1, timeoutMs: PATIENCE_MS };
  const timeouts = { compactMs: PATIENCE_MS };
  const session = await open({ llm, engineConfig, tokenBudget: BUDGET, timeouts });
  const instruction = "From now on, write every amount in euros.";
  const prompts = await play(session, [exchange(instruction), exchange("See INC-48213."), ...workload(14)]);

  expect(compactionsIn(prompts)).toBeGreaterThanOrEqual(2);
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
