import * as formats from "@ctxengine/formats";
import { syntheticMessage } from "@ctxengine/plugin-sdk";
import { describe, expect, it } from "vitest";

const user = (content) => ({ role: "user", content });
const reply = (content) => ({ role: "assistant", content });
const calling = (...ids) => reply(ids.map((id) => ({ type: "toolCall", id, name: "f", arguments: {} })));
const result = (toolCallId, content = "ok") => ({ role: "toolResult", toolCallId, toolName: "f", content });
const withoutThinking = ({ messages }) => ({
  messages: messages.map((message) =>
    Array.isArray(message.content)
      ? { ...message, content: message.content.filter(({ type }) => type !== "thinking") }
      : message,
  ),
});

describe("call ids", () => {
  const ids = ["functions.f:0", "functions.f:1", `call_${"x".repeat(70)}`, "Abc123XYZ"];
  const messages = [user("go"), calling(...ids), ...ids.map((id) => result(id))];

  it.each([
    ["openai", /^.{1,40}$/],
    ["mistral", /^[a-zA-Z0-9]{9}$/],
    ["bedrock", /^[\w-]{1,64}$/],
    ["anthropic", /^[\w-]+$/],
  ])("are valid for %s, distinct, paired and the same in every prompt", (target, pattern) => {
    const [, { tool_calls: calls }, ...results] = formats.toOpenAIChat({ messages }, { target });
    const written = calls.map((call) => call.id);
    for (const id of written) expect(id).toMatch(pattern);
    expect(new Set(written).size).toBe(4);
    expect(written[3]).toBe("Abc123XYZ");
    expect(results.map((message) => message.tool_call_id)).toEqual(written);
    expect(formats.toOpenAIChat({ messages: messages.slice(1) }, { target })[0].tool_calls).toEqual(calls);
  });
});

it("keeps Mistral's order of roles", () => {
  const { messages } = formats.fromOpenAIChat([user("a"), reply("b"), { role: "system", content: "c" }]);
  const written = formats.toOpenAIChat(
    { messages: [...messages, calling("1"), result("1"), user("d")] },
    { target: "mistral" },
  );
  expect(written.map(({ role }) => role)).toEqual([
    "user",
    "assistant",
    "user",
    "assistant",
    "tool",
    "assistant",
    "user",
  ]);
});

it("groups a round's results, and alternates roles for Bedrock", () => {
  const conversation = {
    messages: [user("a"), user("b"), calling("1", "2"), result("1"), result("2"), user("c")],
  };
  const sizes = (target) =>
    formats.toAnthropic(conversation, { target }).messages.map(({ content }) => content.length);
  expect(sizes("anthropic")).toEqual([1, 1, 2, 2, 1]);
  expect(sizes("bedrock")).toEqual([2, 2, 3]);
});

it("gives Gemini one turn of calls, signed, and one of responses", () => {
  const { contents } = formats.toGemini({
    messages: [user("a"), reply("b"), calling("1", "2"), result("1"), result("2")],
  });
  expect(contents.map(({ role, parts }) => [role, parts.length])).toEqual([
    ["user", 1],
    ["model", 3],
    ["user", 2],
  ]);
  expect(contents[1].parts.map((part) => part.thoughtSignature)).toEqual([
    undefined,
    "skip_thought_signature_validator",
    undefined,
  ]);
});

it("moves a result's image after its round for Chat Completions", () => {
  const image = { type: "image", mimeType: "image/png", data: "AAAA" };
  const written = formats.toOpenAIChat({ messages: [calling("1", "2"), result("1", [image]), result("2")] });
  expect(written.slice(1)).toEqual([
    { role: "tool", tool_call_id: "1", content: "[attached below]" },
    { role: "tool", tool_call_id: "2", content: "ok" },
    user([{ type: "image_url", image_url: { url: "data:image/png;base64,AAAA" } }]),
  ]);
});

it("sends Anthropic no other provider's reasoning", () => {
  const conversation = formats.fromOpenAIResponses([
    { type: "reasoning", id: "rs_1", summary: [] },
    reply("a"),
  ]);
  expect(formats.toAnthropic(conversation).messages).toEqual([reply([{ type: "text", text: "a" }])]);
});

describe("a reply that lost its reasoning", () => {
  const call = { type: "function_call", call_id: "1", name: "f", arguments: "{}" };
  const reasoning = { type: "reasoning", id: "rs_1", summary: [] };

  it("loses its item ids for Responses", () => {
    const conversation = formats.fromOpenAIResponses([reasoning, { ...call, id: "fc_1" }]);
    expect(formats.toOpenAIResponses(withoutThinking(conversation))).toEqual([call]);
  });

  it("loses them for the AI SDK", () => {
    const parts = ["reasoning", "text"].map((type) => ({
      type,
      text: "a",
      providerOptions: { openai: { itemId: type } },
    }));
    const [{ content }] = formats.toAiSdk(withoutThinking(formats.fromAiSdk([reply(parts)])));
    expect(content).toEqual([{ type: "text", text: "a", providerOptions: { openai: {} } }]);
  });

  it("loses LangChain's copy of the provider's output", () => {
    const content = [
      { type: "reasoning", reasoning: "", id: "rs_1" },
      { type: "text", text: "a" },
    ];
    const conversation = formats.fromLangChain([
      { type: "ai", id: "msg_1", content, response_metadata: { output: [reasoning] } },
    ]);
    expect(JSON.stringify(formats.toLangChain(withoutThinking(conversation)))).not.toMatch(/rs_1|msg_1/);
  });
});

describe("system text", () => {
  const marked = { type: "text", text: "Rules.", cache_control: { type: "ephemeral" } };
  const extended = (conversation) => ({
    ...conversation,
    systemPrompt: `${conversation.systemPrompt}\n\nMore.`,
  });

  it("takes an engine's addition after the caller's cache mark", () => {
    expect(formats.toAnthropic(extended(formats.fromAnthropic([], [marked]))).system).toEqual([
      marked,
      { type: "text", text: "More." },
    ]);
    const instruction = { parts: [{ text: "Rules." }] };
    expect(formats.toGemini(extended(formats.fromGemini([], instruction))).systemInstruction.parts).toEqual([
      { text: "Rules." },
      { text: "More." },
    ]);
  });

  it("stays one message of the caller's role", () => {
    const conversation = formats.fromOpenAIChat([{ role: "developer", content: "Rules." }]);
    expect(formats.toOpenAIChat(extended(conversation))).toEqual([
      { role: "developer", content: "Rules.\n\nMore." },
    ]);
  });
});

describe("cache breakpoints", () => {
  const recall = syntheticMessage({ kind: "recall" }, "recalled");
  const messages = [
    user("a"),
    reply("b"),
    user("c"),
    reply("d"),
    recall,
    user("e"),
    calling("1"),
    result("1"),
  ];
  const markedIn = (request) =>
    request.messages.flatMap((message, index) =>
      JSON.stringify(message).includes("cache_control") ? [index] : [],
    );

  it("go on the system text, before the last two turns and their recall, and last", () => {
    const request = formats.toAnthropic({ systemPrompt: "Rules.", messages }, { cache: { ttl: "1h" } });
    expect(request.system).toEqual([
      { type: "text", text: "Rules.", cache_control: { type: "ephemeral", ttl: "1h" } },
    ]);
    expect(markedIn(request)).toEqual([1, 3, 7]);
  });

  it("are left to a caller who has placed one", () => {
    const own = formats.fromAnthropic([
      user([{ type: "text", text: "a", cache_control: { type: "ephemeral" } }]),
    ]);
    expect(
      markedIn(formats.toAnthropic({ messages: [...own.messages, ...messages] }, { cache: true })),
    ).toEqual([0]);
  });
});

it.each([
  [formats.fromOpenAIChat, "hello", "messages must be an array"],
  [formats.fromOpenAIChat, [user("a"), null], "messages[1] must be an object"],
  [
    formats.fromOpenAIChat,
    [user("a"), { role: "tool", content: "b" }],
    "messages[1]: tool_call_id must be a string",
  ],
  [formats.fromAnthropic, [user([{ type: "text" }])], "messages[0]: a text block's text must be a string"],
  [formats.fromOpenAIResponses, [{}], "messages[0]: an item's type or role must be a string"],
  [formats.fromGemini, [{ parts: "a" }], "messages[0]: parts must be an array"],
])("names the place of bad input (%#)", (read, list, message) => {
  expect(() => read(list)).toThrow(message);
});
