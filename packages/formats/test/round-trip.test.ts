import { readFileSync } from "node:fs";
import { dataFile } from "@ctxengine/bench";
import * as formats from "@ctxengine/formats";
import { blocksOf, textOf, toolCallsOf } from "@ctxengine/plugin-sdk";
import { messageSchema } from "@ctxengine/plugin-sdk/internal";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import * as arbitraries from "./conversations.js";

const SHAPES = {
  openAiChat: [formats.fromOpenAIChat, formats.toOpenAIChat],
  openAiResponses: [formats.fromOpenAIResponses, formats.toOpenAIResponses],
  openAiAgents: [formats.fromOpenAIAgents, formats.toOpenAIAgents],
  anthropic: [formats.fromAnthropic, (conversation) => formats.toAnthropic(conversation).messages],
  gemini: [formats.fromGemini, (conversation) => formats.toGemini(conversation).contents],
  aiSdk: [formats.fromAiSdk, formats.toAiSdk],
  langChain: [formats.fromLangChain, formats.toLangChain],
};
const RUNS = { seed: 5, numRuns: 100 };

/** As a store would give them back. */
function stored(conversation) {
  return { ...conversation, messages: JSON.parse(JSON.stringify(conversation.messages)) };
}

function rewritten(message) {
  const edit = (block) => {
    if (block.type === "text") return { ...block, text: "clipped" };
    return block.type === "toolCall"
      ? { ...block, id: `${block.id}x`, arguments: { input: "clipped" } }
      : block;
  };
  const content = typeof message.content === "string" ? "clipped" : message.content.map(edit);
  return { ...message, content, ...(message.toolCallId && { toolCallId: `${message.toolCallId}x` }) };
}

/** What any shape can hold: who said which words, and the calls. */
function gistOf(messages) {
  return messages
    .map((message) => ({
      role: message.role,
      text: textOf(message).replace(/\[(\w+ content omitted|attachment omitted|attached below)\]|\s/g, ""),
      calls: toolCallsOf(message).map((call) => [call.name, call.arguments]),
    }))
    .filter(({ role, text, calls }) => role === "toolResult" || text || calls.length > 0);
}

describe.each(Object.entries(SHAPES))("%s", (name, [read, write]) => {
  it("gives back what it read, and reads valid messages", () => {
    fc.assert(
      fc.property(Reflect.get(arbitraries, name), (list) => {
        const conversation = read(list);
        for (const message of conversation.messages) messageSchema.parse(message);
        expect(write(stored(conversation))).toStrictEqual(list);
      }),
      RUNS,
    );
  });

  it("shows every edit to text, arguments and ids", () => {
    fc.assert(
      fc.property(Reflect.get(arbitraries, name), (list) => {
        const edited = read(list).messages.map(rewritten);
        const seen = read(write({ messages: edited })).messages;
        expect(gistOf(seen)).toEqual(gistOf(edited));
        const answered = seen.flatMap((message) => message.toolCallId ?? []);
        expect(answered).toEqual(seen.flatMap(toolCallsOf).map((call) => call.id));
      }),
      RUNS,
    );
  });
});

it("gives back Anthropic's system blocks", () => {
  fc.assert(
    fc.property(arbitraries.anthropicSystem, (system) => {
      expect(formats.toAnthropic(formats.fromAnthropic([], system)).system).toStrictEqual(system);
    }),
    RUNS,
  );
});

const tau = dataFile("transcripts/tau-airline-dev.json");

describe.skipIf(!tau)("public transcripts", () => {
  const linesOf = (file) =>
    readFileSync(dataFile(`transcripts/${file}`), "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));

  it("gives back tau-bench's runs", () => {
    for (const { traj } of JSON.parse(readFileSync(tau, "utf8"))) {
      expect(formats.toOpenAIChat(stored(formats.fromOpenAIChat(traj)))).toStrictEqual(traj);
    }
  });

  it.each(["claude-code-7acd37a8.jsonl", "claude-code-9e953218.jsonl"])("gives back %s", (file) => {
    const messages = linesOf(file).flatMap((line) => line.message ?? []);
    expect(formats.toAnthropic(stored(formats.fromAnthropic(messages))).messages).toStrictEqual(messages);
  });

  it.each([
    "tau-airline-dev.json",
    "claude-code-9e953218.jsonl",
    "pi-before-compaction.jsonl",
    "ja-realpersonachat-dev.json",
    "zh-kdconv-film-dev.json",
  ])("keeps the words and calls of %s through every shape", (file) => {
    const { conversations: read } = formats.readTranscript(
      readFileSync(dataFile(`transcripts/${file}`), "utf8"),
    );
    const messages = read
      .flatMap((conversation) => conversation.messages)
      .filter(
        (message) => /^(user|assistant|toolResult)$/.test(message.role) && blocksOf(message).length > 0,
      );
    // Some shapes join the replies that follow each other, so each kind of content is compared on its own.
    const contentOf = (list) => [
      gistOf(list)
        .map(({ text }) => text)
        .join(""),
      gistOf(list).flatMap(({ calls }) => calls),
    ];
    for (const [from, to] of Object.values(SHAPES))
      expect(contentOf(from(to({ messages })).messages)).toEqual(contentOf(messages));
  });
});

it("writes a lone text result of the Agents SDK in its own type, also after its text was replaced", () => {
  const { messages } = formats.fromOpenAIAgents([
    { role: "user", content: "Look." },
    { type: "function_call", callId: "c", name: "look", arguments: "{}" },
    {
      type: "function_call_result",
      callId: "c",
      name: "look",
      status: "completed",
      output: { type: "text", text: "long" },
    },
  ]);
  const shortened = messages.with(2, { ...messages[2], content: [{ type: "text", text: "short" }] });
  expect(formats.toOpenAIAgents({ messages: shortened })[2].output).toEqual({ type: "text", text: "short" });
});
