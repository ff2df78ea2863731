import { standardWorkload } from "@ctxengine/bench";
import { checkPrompt } from "@ctxengine/conformance";
import { createContextHost, memoryStore, type Prompt } from "@ctxengine/core";
import { type Message, textOf } from "@ctxengine/plugin-sdk";
import { describe, expect, it, onTestFinished } from "vitest";
import rollingWindow from "../src/index.js";

const BUDGET = 2_000;

async function open(options: Parameters<typeof createContextHost>[0] = {}) {
  const host = createContextHost({ engine: rollingWindow, tokenBudget: BUDGET, strict: true, ...options });
  onTestFinished(() => host.dispose());
  return host.session("chat");
}

const words = (count: number) => "word ".repeat(count);
const textsOf = ({ messages }: Prompt) => messages.map(textOf).join("\n");

function round(id: string, size: number): Message[] {
  return [
    { role: "assistant", content: [{ type: "toolCall", id, name: "read", arguments: {} }] },
    { role: "toolResult", toolCallId: id, content: `head-${id} ${words(size)} tail-${id}` },
  ];
}

function turns(from: number, to: number, size = 100): Message[] {
  return Array.from({ length: to - from }, (_, index): Message[] => [
    { role: "user", content: `Question ${from + index}.` },
    ...round(`call${from + index}`, size),
    { role: "assistant", content: `Answer ${from + index}.` },
  ]).flat();
}

/** Appends the messages, and returns the prompt before each reply. */
async function play(session: Awaited<ReturnType<typeof open>>, messages: Message[]) {
  const prompts: Prompt[] = [];
  for (const message of messages) {
    if (message.role === "assistant") prompts.push(await session.assemble());
    await session.append(message);
  }
  return prompts;
}

describe("on the standard workload", () => {
  it.each([1, 2, 3])(
    "reuses nine tenths of its tokens and fills 0.65 of the budget (seed %i)",
    async (seed) => {
      const workload = standardWorkload("en", seed);
      const messages = Array.from({ length: 300 }, () => workload.turn()).flat();
      const prompts = await play(await open({ tokenBudget: 8_000 }), messages);

      const sum = (counted: Prompt[]) => counted.reduce((total, { tokens }) => total + tokens, 0);
      const extended = prompts.filter(
        (prompt, index) => prompts[index + 1]?.messages[0] === prompt.messages[0],
      );
      expect(sum(extended) / sum(prompts)).toBeGreaterThan(0.9);
      expect(sum(prompts) / prompts.length / 8_000).toBeGreaterThan(0.65);
      expect(prompts.flatMap(({ report }) => report.repairs)).toEqual([]);
    },
  );
});

describe("eviction", () => {
  it("keeps the newest whole turns and the pinned messages, and loses none from the history", async () => {
    const session = await open();
    const [pinned] = await session.append({ role: "user", content: "Answer in French." });
    await session.pin(pinned!);
    const messages = turns(0, 60);
    const prompts = await play(session, messages);

    expect(prompts.flatMap((prompt) => checkPrompt(prompt, { budget: BUDGET }))).toEqual([]);
    const [, first, second] = prompts.at(-1)!.messages.map(textOf);
    expect(first).toBe("Answer in French.");
    expect(second).toMatch(/^Question [45]\d/);
    expect(await session.history()).toHaveLength(messages.length + 1);
  });

  it("keeps the request and the end of a long turn, also after the next one begins", async () => {
    const session = await open();
    const rounds = Array.from({ length: 15 }, (_, index) => round(`step${index}`, 100)).flat();
    await play(session, [
      { role: "user", content: "Port the parser." },
      ...rounds,
      { role: "assistant", content: "Done." },
    ]);
    await session.append({ role: "user", content: `Now test it. ${words(300)}` });

    const prompt = await session.assemble();
    expect(prompt.report.compactions).toMatchObject([{ status: "applied" }]);
    expect(textsOf(prompt)).toMatch(/Port the parser[^]*head-step14[^]*Now test it/);
    expect(textsOf(prompt)).not.toContain("head-step0");
    expect(prompt.report.repairs).toEqual([]);
  });

  it("makes room for pending messages once, however often they are given", async () => {
    const session = await open();
    await play(session, turns(0, 14));
    const pending: Message[] = [{ role: "user", content: words(5_000) }];
    for (let attempt = 0; attempt < 4; attempt++) await session.assemble({ pending });
    expect(textsOf(await session.assemble())).toContain("Question 8.");
  });

  it("shrinks the view when asked, and skips when nothing can go", async () => {
    const session = await open();
    await session.append(turns(0, 1));
    await session.append({ role: "user", content: "Next." });
    const before = await session.assemble();
    expect(await session.compact()).toMatchObject({ ok: true, compacted: true });
    expect((await session.assemble()).tokens).toBeLessThan(before.tokens);

    const fresh = await open();
    await fresh.append({ role: "user", content: "Hello." });
    expect(await fresh.compact()).toMatchObject({ ok: true, compacted: false });
  });
});

describe("tool output", () => {
  it.each([1_500, 50_000])("gets the conversation back after a result of %i tokens", async (size) => {
    const session = await open();
    const prompts = await play(session, [...turns(0, 8), ...turns(8, 9, size), ...turns(9, 10)]);
    expect(prompts.flatMap((prompt) => checkPrompt(prompt, { budget: BUDGET }))).toEqual([]);
    expect(textsOf(prompts.at(-1)!)).toMatch(/^Question 0\.[^]*head-call8[^]*clipped[^]*tail-call8/);
  });

  it("is stubbed before conversation is dropped, alike in another host", async () => {
    const options = { engineConfig: { stubToolOutput: true }, store: memoryStore() };
    const session = await open(options);
    await play(session, turns(0, 12, 300));
    const prompt = await session.assemble();
    expect(textsOf(prompt)).toMatch(/^Question 0\.[^]*output was removed[^]*head-call11/);

    await session.close();
    expect((await (await open(options)).assemble()).messages).toEqual(prompt.messages);
  });
});

it("names the setting that is wrong", async () => {
  await expect(open({ engineConfig: { keepShare: 2 } })).rejects.toThrow(/keepShare/);
});
