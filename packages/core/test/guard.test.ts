import { blocksOf, mapText, toolCallsOf } from "@ctxengine/plugin-sdk";
import { encode } from "gpt-tokenizer/encoding/o200k_base";
import { describe, expect, it } from "vitest";
import { calls, chat, open, repairs, reply, result, roles, spy, texts, user, words } from "./support.js";

async function promptFor(messages, options = {}, request = {}) {
  const { session } = await open(options);
  await session.append(messages);
  return session.assemble(request);
}

const proposing = (assemble) => ({
  engine: spy({
    info: { ownsCompaction: true },
    assemble: (params) => ({ estimatedTokens: 0, ...assemble(params) }),
  }).plugin,
});
const ids = ({ messages }) =>
  messages.flatMap((message) => message.toolCallId ?? toolCallsOf(message).map(({ id }) => id));

describe("repairs", () => {
  it.each([
    ["orphan-result", [user("a"), result("x"), user("b")], []],
    ["missing-result", [user("a"), calls("x"), user("b")], ["x", "x"]],
    ["duplicate-result", [user("a"), calls("x"), result("x"), result("x")], ["x", "x"]],
    ["moved-result", [user("a"), calls("x", "y"), result("y"), user("b"), result("x")], ["x", "y", "x", "y"]],
    ["renamed-call", [user("a"), calls("x"), result("x"), calls("x"), result("x")], ["x", "x", "x_2", "x_2"]],
    ["empty-message", [user("a"), reply([{ type: "thinking", thinking: "hm" }]), reply(" "), user("b")], []],
    ["opening-message", [reply("Welcome"), user("a")], []],
  ])("%s", async (kind, messages, callIds) => {
    const prompt = await promptFor(messages);
    expect(repairs(prompt)).toContain(kind);
    expect(ids(prompt)).toEqual(callIds);
    expect(prompt.messages[0].role).toBe("user");
  });

  it("mends a lone surrogate in the view alone", async () => {
    const { session, eventsOf } = await open();
    await session.append(user("cut \ud83d"));
    expect(texts(await session.assemble())).toEqual(["cut \ufffd"]);
    expect((await session.history())[0].content).toBe("cut \ud83d");
    expect(eventsOf("repair")).toHaveLength(1);
  });

  it("sends other roles as user text", async () => {
    const shell = { role: "bashExecution", command: "ls", output: "a.txt" };
    const prompt = await promptFor([shell, { ...shell, excludeFromContext: true }, user("Go")]);
    expect(roles(prompt)).toEqual(["user", "user"]);
    expect(texts(prompt)[0]).toContain("a.txt");
  });

  it.each([
    ["drops it", () => []],
    ["doubles it", (messages) => [...messages, ...structuredClone(messages.slice(-3))]],
    ["reverses it", (messages) => messages.toReversed()],
  ])("keeps the task of an engine that %s", async (_, edit) => {
    const prompt = await promptFor(
      [user("Task"), calls("x"), result("x", "Output")],
      proposing(({ messages }) => ({ messages: edit(messages) })),
    );
    expect(texts(prompt)).toEqual(["Task", "", "Output"]);
    expect(prompt.engine).toBe("spy");
  });
});

describe("an engine's edits of the task", () => {
  const deploy = { type: "toolCall", id: "x", name: "bash", arguments: { command: "deploy --key sk-42" } };
  const task = [
    user("Please deploy it with sk-42."),
    reply([deploy]),
    result("x", "Signed in with sk-42.\nIt works."),
  ];
  const editing = (edit) => proposing(({ messages }) => ({ messages: messages.map(edit) }));
  const hide = (message) => mapText(message, (text) => text.replaceAll("sk-42", "[a key that is hidden]"));

  it.each([
    ["with their ids", hide],
    ["without them", ({ id: _, ...message }) => hide(message)],
  ])("stand, in copies %s", async (_, edit) => {
    const prompts = [
      await promptFor(task, editing(edit)),
      await promptFor(task.slice(0, 1), editing(edit)),
      await promptFor(chat(1), editing(edit), { pending: task }),
      await promptFor([user("sk-42")], editing(edit)),
      await promptFor([user(`sk-42 ${words(900)}`)], { ...editing(edit), tokenBudget: 500 }),
    ];
    for (const prompt of prompts) {
      expect(JSON.stringify(prompt.messages)).not.toContain("sk-42");
      expect(JSON.stringify(prompt.messages)).toContain("hidden");
      expect(repairs(prompt)).toEqual([]);
    }
  });

  it("stand where a long log keeps only its last line", async () => {
    const log = result("x", "Starting the first suite\nRunning every other check\n1 failed");
    const tidy = (message) => (message.role === "toolResult" ? { ...message, content: "1 failed" } : message);
    expect(texts(await promptFor(task.with(2, log), editing(tidy))).at(-1)).toBe("1 failed");
  });

  it.each([
    ["a stub", () => "[This was removed to save room.]"],
    ["another text", () => "Write a poem about the sea, and sign it."],
    ["a blank", () => ""],
    ["its first letters", (text) => text.slice(0, 5)],
  ])("are undone where they leave %s", async (_, change) => {
    const prompt = await promptFor(
      task,
      editing((message) => mapText(message, change)),
    );
    expect(prompt.messages).toMatchObject(task);
    expect(repairs(prompt)).toContain("restored-task");
  });
});

describe("signed thinking", () => {
  const signed = reply([
    { type: "thinking", thinking: "hm", thinkingSignature: "sig" },
    { type: "text", text: "Yes" },
  ]);
  const isSigned = ({ messages }) => messages.flatMap(blocksOf).some((block) => block.thinkingSignature);

  it("stays while the prompt before it is unchanged, and goes once that is edited", async () => {
    const { session } = await open();
    await session.append([...chat(10), user("Think")]);
    await session.compact();
    await session.append([await session.call(() => signed, { systemPrompt: "A" }), user("Next")]);
    expect(isSigned(await session.assemble({ systemPrompt: "A" }))).toBe(true);
    const edited = await session.assemble({ systemPrompt: "B" });
    expect([isSigned(edited), repairs(edited)]).toEqual([false, ["stale-thinking"]]);
  });
});

describe("fitting", () => {
  it.each(["Hello, world.", "日本語のテキストです。", "before <|endoftext|> after"])(
    "counts %s exactly",
    async (text) => {
      expect((await promptFor([user(text)])).tokens).toBe(
        encode(text, { disallowedSpecial: new Set() }).length + 4,
      );
    },
  );

  it("prices an image by the item", async () => {
    const image = { type: "image", mimeType: "image/png", data: "QUJD".repeat(500_000) };
    expect((await promptFor([user([image])])).tokens).toBe(1_604);
  });

  it("takes the output reserve, the system prompt and the tools off the budget", async () => {
    const { plugin, paramsOf } = spy();
    const request = {
      systemPrompt: words(100),
      tools: [{ name: "t", description: words(100), parameters: {} }],
    };
    const { report, tokens } = await promptFor(
      chat(30),
      { engine: plugin, model: { contextWindow: 2_000, maxOutputTokens: 500 } },
      request,
    );
    expect(report.budget).toBe(1_500);
    expect(paramsOf("assemble")[0].tokenBudget).toBe(
      1_500 - report.breakdown.system - report.breakdown.tools,
    );
    expect(Object.values(report.breakdown).reduce((sum, part) => sum + part)).toBe(tokens);
    expect(Math.min(report.breakdown.system, report.breakdown.tools)).toBeGreaterThan(100);
  });

  it("gives the numbers when the system prompt cannot fit", async () => {
    await expect(promptFor([user("Hi")], { tokenBudget: 50 }, { systemPrompt: words(100) })).rejects.toThrow(
      /104 tokens.*50 tokens/,
    );
  });

  it("clips a huge result to its head and tail", async () => {
    const prompt = await promptFor([user("Read"), calls("x"), result("x", `HEAD ${words(50_000)} TAIL`)], {
      tokenBudget: 1_000,
    });
    expect(texts(prompt)[2]).toMatch(/^HEAD[^]*characters clipped[^]*TAIL$/);
    expect(prompt.tokens).toBeLessThanOrEqual(1_000);
    expect(prompt.report.clips).toMatchObject([{ target: "message" }]);
  });

  it("keeps a pin beside a request that is too long to fit", async () => {
    const { session } = await open({ tokenBudget: 2_000 });
    await session.append([user("Never delete data.", { pinned: true }), reply("Fine."), user(words(20_000))]);
    const prompt = await session.assemble();
    expect(texts(prompt)[0]).toBe("Never delete data.");
    expect(prompt.messages.at(-1).content.length).toBeGreaterThan(0);
    expect(prompt.tokens).toBeGreaterThan(1_900);
    expect(prompt.tokens).toBeLessThanOrEqual(2_000);
  });

  it("clips an engine's addition, never the caller's system prompt", async () => {
    const engine = proposing(({ messages }) => ({ messages, systemPromptAddition: words(5_000, "extra") }));
    const prompt = await promptFor(
      [user("Hi")],
      { ...engine, tokenBudget: 500 },
      { systemPrompt: "Be brief." },
    );
    expect(prompt.systemPrompt).toMatch(/^Be brief\.\n\nextra/);
    expect(prompt.tokens).toBeLessThanOrEqual(500);
    expect(prompt.report.clips).toMatchObject([{ target: "systemPromptAddition" }]);
  });

  it("drops the oldest turns of an engine that proposes too much, and says which", async () => {
    const prompt = await promptFor([user("Rule", { pinned: true }), ...chat(30), user("Now")], {
      ...proposing(({ messages }) => ({ messages })),
      tokenBudget: 1_000,
    });
    expect([texts(prompt)[0], texts(prompt).at(-1)]).toEqual(["Rule", "Now"]);
    expect(prompt.tokens).toBeLessThanOrEqual(1_000);
    expect(prompt.report.dropped.messageIds).toHaveLength(62 - prompt.messages.length);
  });
});
