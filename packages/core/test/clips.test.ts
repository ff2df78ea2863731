import { createContextHost } from "@ctxengine/core";
import {
  fromAiSdk,
  fromGemini,
  fromOpenAIChat,
  fromOpenAIResponses,
  toAiSdk,
  toGemini,
  toOpenAIChat,
  toOpenAIResponses,
} from "@ctxengine/formats";
import { expect, it } from "vitest";

const GO = { role: "user", content: "Go." };
const LONG = "The pump ran well. ".repeat(2_000);

async function fitted({ messages }, tokenBudget = 1_000) {
  const session = await createContextHost({ tokenBudget }).session("chat");
  await session.append(messages);
  return session.assemble();
}

function chatRound(json) {
  const call = { id: "c", type: "function", function: { name: "write", arguments: json } };
  return fromOpenAIChat([
    GO,
    { role: "assistant", reasoning_content: LONG, tool_calls: [call] },
    { role: "tool", tool_call_id: "c", content: "Done." },
  ]);
}

it("keeps a clipped call's keys, its path and its reasoning", async () => {
  const path = `src/${"deep/".repeat(30)}pump.ts`;
  const [, reply] = toOpenAIChat(await fitted(chatRound(JSON.stringify({ text: LONG, path, append: true }))));
  expect(JSON.parse(reply.tool_calls[0].function.arguments)).toEqual({
    text: expect.stringContaining("clipped"),
    path,
    append: true,
  });
  expect(reply.reasoning_content).toContain("pump");
});

it("counts arguments as they are spelled, and drops padding that does not fit", async () => {
  const padded = chatRound(`{"path":"a"${" \t\n".repeat(20_000)}}`);
  expect((await fitted(padded, 100_000)).tokens).toBeGreaterThan(
    (await fitted(chatRound('{"path":"a"}'), 100_000)).tokens + 2_000,
  );
  expect(toOpenAIChat(await fitted(padded))[1].tool_calls[0].function.arguments).toBe('{"path":"a"}');
});

it("prices reasoning that is sent back encrypted", async () => {
  const reasoning = { type: "reasoning", id: "rs", summary: [], encrypted_content: "A".repeat(20_000) };
  expect(
    (await fitted(fromOpenAIResponses([GO, reasoning, { role: "assistant", content: "Yes." }, GO]), 50_000))
      .tokens,
  ).toBeGreaterThan(5_000);
});

it.each([
  [
    { type: "shell_call", action: { commands: ["ls"] } },
    { output: [{ stderr: "", outcome: { type: "timeout" } }] },
  ],
  [{ type: "apply_patch_call", operation: { type: "delete_file", path: "a" } }, { status: "failed" }],
  [{ type: "computer_call", action: { type: "wait" } }, { output: { type: "computer_screenshot" } }],
])("answers an interrupted $type in its own shape", async (call, result) => {
  const items = toOpenAIResponses(await fitted(fromOpenAIResponses([GO, { ...call, call_id: "c" }, GO])));
  expect(items[2]).toMatchObject({ type: `${call.type}_output`, call_id: "c", ...result });
});

it("keeps the newest rounds of a kind of call that it does not know", async () => {
  const rounds = Array.from({ length: 30 }, (_, step) => [
    { type: "browser_call", call_id: `c${step}` },
    { type: "browser_call_output", call_id: `c${step}`, page: LONG.slice(0, 500) },
  ]).flat();
  expect(toOpenAIResponses(await fitted(fromOpenAIResponses([GO, ...rounds]))).slice(-2)).toEqual(
    rounds.slice(-2),
  );
});

it("takes the stored item's id off a part that it clipped", async () => {
  const part = { type: "text", text: LONG, providerOptions: { openai: { itemId: "msg_1" } } };
  const prompt = await fitted(fromAiSdk([GO, { role: "assistant", content: [part] }]));
  expect(JSON.stringify(toAiSdk(prompt))).toMatch(/^(?!.*msg_1).*clipped/);
});

it("passes a step's signature on to the first call that is left", async () => {
  const parts = Array.from({ length: 80 }, (_, page) => ({
    functionCall: { name: "read", args: { page } },
    ...(page === 0 && { thoughtSignature: "sealed" }),
  }));
  const results = parts.map(() => ({
    functionResponse: { name: "read", response: { output: LONG.slice(0, 400) } },
  }));
  const { contents } = toGemini(
    await fitted(
      fromGemini([
        { role: "user", parts: [{ text: "Go." }] },
        { role: "model", parts },
        { role: "user", parts: results },
      ]),
    ),
  );
  const left = contents.find(({ role }) => role === "model").parts;
  expect([left.length < 80, left[0].thoughtSignature]).toEqual([true, "sealed"]);
});
