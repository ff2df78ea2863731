import { createContextHost } from "@ctxengine/core";
import * as formats from "@ctxengine/formats";
import { withRules } from "@ctxengine/plugin-sdk/internal";
import { describe, expect, it, onTestFinished } from "vitest";

const user = (content) => ({ role: "user", content });
const parts = (role, ...content) => ({ role, content });
const laterTurns = Array.from({ length: 30 }, (_, turn) => [
  user(`Question ${turn}: ${"is the valve in order? ".repeat(30)}`),
  { role: "assistant", content: `Answer ${turn}.` },
]).flat();

async function afterCut(read, write, list) {
  const host = createContextHost({ tokenBudget: 2_000 });
  onTestFinished(() => host.dispose());
  const session = await host.session("chat");
  await session.append(read([user("Hello."), ...list, ...laterTurns, user("And now?")]).messages);
  const sent = write(await session.assemble());
  expect(sent.length).toBeLessThan(laterTurns.length / 2);
  return sent;
}

describe("what a message sets outlasts a cut", () => {
  const system = (provider, options) => ({
    role: "system",
    content: "",
    providerOptions: { [provider]: options },
  });
  const search = { toolCallId: "s", toolName: "toolSearch" };

  it.each([
    ["anthropic", "effort"],
    ["openai", "reasoningEffortUpdate"],
  ])("in the AI SDK on %s, where only the newest %s does", async (provider, field) => {
    const [low, high] = ["low", "high"].map((effort) => system(provider, { [field]: effort }));
    const list = [low, { role: "assistant", content: "Hi." }, high, user("Think.")];
    const sent = await afterCut(formats.fromAiSdk, formats.toAiSdk, list);
    expect(sent.filter(({ role }) => role === "system")).toEqual([high]);
  });

  it("in the AI SDK, for a tool that a search loaded", async () => {
    const found = { type: "json", value: [{ type: "tool_reference", toolName: "weigh" }] };
    const reply = parts(
      "assistant",
      { type: "tool-call", ...search, input: {}, providerExecuted: true },
      { type: "tool-result", ...search, output: found },
    );
    expect(await afterCut(formats.fromAiSdk, formats.toAiSdk, [reply])).toContainEqual(reply);
  });

  it("for a Codex subagent's task, and not for the reports that it gets", async () => {
    const [task, report] = ["NEW_TASK", "FINAL_ANSWER"].map((kind) => ({
      type: "agent_message",
      author: "/root",
      content: [{ type: "input_text", text: `Message Type: ${kind}\n` }],
    }));
    const sent = await afterCut(formats.fromOpenAIResponses, formats.toOpenAIResponses, [task, report]);
    expect(sent.filter(({ type }) => type === "agent_message")).toEqual([task]);
  });

  it("for a compaction item, which then comes before our summary", async () => {
    const compaction = { type: "compaction", encrypted_content: "sealed" };
    const sent = await afterCut(formats.fromOpenAIResponses, formats.toOpenAIResponses, [compaction]);
    expect(sent[0]).toEqual(compaction);
  });
});

describe("the stable part of a summary", () => {
  const text = (said, ttl) => ({
    type: "text",
    text: said,
    ...(ttl && { cache_control: { type: "ephemeral", ttl } }),
  });
  const summary = {
    role: "user",
    content: [text("Part 1."), withRules(text("Part 2."), { stable: true }), text("State.")],
    synthetic: { kind: "summary" },
  };
  function promptWith(systemTtls, ...ttls) {
    const system = systemTtls.map((ttl) => text("Be good.", ttl));
    const read = formats.fromAnthropic(
      ttls.map((ttl, index) => user([text(`Ask ${index}.`, ttl)])),
      system,
    );
    return { ...read, messages: [summary, ...read.messages] };
  }
  const marksOf = ({ messages }) =>
    messages
      .flatMap(({ content }) => content)
      .flatMap((block) => (block.cache_control ? `${block.text} ${block.cache_control.ttl}` : []));

  it.each([
    ["gets a mark as long-lived as the next", ["1h", "1h"], ["1h"], ["Part 2. 1h", "Ask 0. 1h"]],
    ["gets a short-lived one where the next is", ["1h"], ["5m"], ["Part 2. 5m", "Ask 0. 5m"]],
    ["takes the place of the oldest of four", ["5m", "5m"], ["5m", "5m"], ["Part 2. 5m", "Ask 1. 5m"]],
    ["never takes the place of the last", ["5m", "5m", "5m"], ["5m"], ["Ask 0. 5m"]],
    ["gets none from a caller that does not cache", [], [undefined], []],
  ])("%s", (_name, systemTtls, ttls, marks) => {
    expect(marksOf(formats.toAnthropic(promptWith(systemTtls, ...ttls), { cacheMarks: 0 }))).toEqual(marks);
  });

  it("gets a copy of a request's top-level mark", () => {
    const options = { cacheMarks: 1, cacheControl: { type: "ephemeral", ttl: "1h" } };
    expect(marksOf(formats.toAnthropic(promptWith([], undefined), options))).toEqual(["Part 2. 1h"]);
  });

  it("ends a message for OpenAI, and is one text for other servers", () => {
    const conversation = { messages: [summary] };
    expect(formats.toOpenAIResponses(conversation)).toEqual(["Part 1.", "Part 2.", "State."].map(user));
    expect(formats.toOpenAIChat(conversation, { target: "compatible" })).toEqual([
      user("Part 1.\nPart 2.\nState."),
    ]);
  });
});
