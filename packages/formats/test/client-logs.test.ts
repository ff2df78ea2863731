import { readTranscript } from "@ctxengine/formats";
import { textOf } from "@ctxengine/plugin-sdk";
import { readUsage } from "@ctxengine/plugin-sdk/internal";
import { describe, expect, it } from "vitest";

const jsonl = (values) =>
  values.map((value) => (typeof value === "string" ? value : JSON.stringify(value))).join("\n");
const read = (values) => {
  const { conversations, notes, format } = readTranscript(jsonl(values));
  const [{ messages, systemPrompt }] = conversations;
  const replies = messages.filter(({ role }) => role === "assistant");
  return {
    format,
    notes,
    systemPrompt,
    replies,
    said: messages.map((each) => `${each.role}: ${textOf(each)}`),
  };
};
const text = (words) => ({ type: "text", text: words });

describe("Claude Code", () => {
  const user = (uuid, content, more) => ({ type: "user", uuid, message: { role: "user", content }, ...more });
  const reply = (uuid, id, words, usage) => ({
    type: "assistant",
    uuid,
    timestamp: "2026-03-01T10:00:00Z",
    message: { id, role: "assistant", model: "claude-opus-4-6", content: [text(words)], usage },
  });
  const attached = (uuid, attachment, more) => ({ type: "attachment", uuid, attachment, ...more });
  const log = [user("1", "Sow"), reply("2", "a", "Sown"), user("3", "Water"), reply("4", "b", "Wet")];

  it("keeps each call's model, time and final usage, and where the client compacted", () => {
    const usage = {
      input_tokens: 3,
      cache_read_input_tokens: 900,
      cache_creation_input_tokens: 50,
      cache_creation: { ephemeral_1h_input_tokens: 50 },
    };
    const { replies } = read([
      user("1", "Sow"),
      reply("2", "a", "One", { ...usage, output_tokens: 1 }),
      reply("3", "a", "Two", { ...usage, output_tokens: 40 }),
      user("4", "So far", { isCompactSummary: true }),
      reply("5", "b", "Three", usage),
      reply("6", "c", "Four", usage),
    ]);
    expect(replies[0]).toMatchObject({
      model: "claude-opus-4-6",
      timestamp: Date.UTC(2026, 2, 1, 10),
      usage: { input: 3, cacheRead: 900, cacheWrite: 50, cacheWrite1h: 50, output: 40 },
    });
    expect(replies.map(({ afterCompaction }) => afterCompaction)).toEqual([undefined, true, undefined]);
  });

  it("reads the attachments that were sent, and says which it cannot judge", () => {
    const { systemPrompt, said, notes } = read([
      log[0],
      attached("a", { type: "date" }, { rendered: [{ content: "It is May." }] }),
      attached("b", { type: "hook_system_message", content: "For the screen" }),
      log[1],
      attached("c", { type: "edited_text_file", filename: "bed.md", snippet: "1\tLeeks" }),
      attached("d", { type: "queued_command", commandMode: "prompt", prompt: "No leeks" }),
      attached("e", { type: "weather", sky: "grey" }),
      log[3],
    ]);
    expect(systemPrompt).toBe("It is May.");
    expect(said.slice(2, 4)).toEqual([
      "custom: <system-reminder>\nbed.md\n1\tLeeks\n</system-reminder>",
      "user: No leeks",
    ]);
    expect(notes).toEqual([
      'Left out records of the unknown type "weather": 1.',
      "Left out events and settings, which the model is not sent: 1.",
    ]);
  });

  it.each([
    ["a copy of a request", { type: "api-request-blob", message: log[0].message }, /not sent: 1/],
    ["an unknown type", { type: "aside", uuid: "x", message: log[0].message }, /unknown type "aside": 1/],
    ["a torn line", '{"type":"user","mess', /line \d: not valid JSON/],
    ["zero bytes", "\0\0\0", /line \d: not valid JSON/],
    ["a line with no content", { type: "user", message: {} }, /line \d: message: content/],
    ["a line that is no record", "7", /line \d: /],
  ])("leaves out %s with a note", (_, line, note) => {
    for (const place of [0, 2])
      expect(read(log.toSpliced(place, 0, line))).toMatchObject({
        said: read(log).said,
        notes: [expect.stringMatching(note)],
      });
  });

  it("refuses a log that is damaged throughout", () => {
    expect(() => read(log.flatMap((line) => [line, "{oops"]))).toThrow(/^line 2: not valid JSON/);
  });
});

it("gives Codex's counts to the replies that they end, once each", () => {
  const item = (role, words) => ({
    type: "response_item",
    payload: { type: "message", role, content: words },
  });
  const count = (total_tokens, input_tokens) => ({
    type: "event_msg",
    payload: {
      type: "token_count",
      info: {
        total_token_usage: { total_tokens },
        last_token_usage: { input_tokens, cached_input_tokens: 100, output_tokens: 7 },
      },
    },
  });
  const { replies, systemPrompt } = read([
    { type: "session_meta", payload: { id: "s", base_instructions: { text: "Be brief" } } },
    item("developer", "Be brief"),
    { type: "turn_context", payload: { model: "gpt-5.5" } },
    item("user", "Sow"),
    item("assistant", "Sown"),
    count(507, 500),
    { type: "compacted", payload: {} },
    item("user", "Water"),
    item("assistant", "Wet"),
    count(507, 500),
    count(814, 300),
  ]);
  expect(systemPrompt).toBe("Be brief");
  expect(replies).toMatchObject([
    { model: "gpt-5.5", usage: { input: 400, cacheRead: 100, output: 7 } },
    { model: "gpt-5.5", usage: { input: 200 }, afterCompaction: true },
  ]);
});

describe.each(
  Object.entries({
    "claude-code": (count) => [
      { type: "user", message: { role: "user", content: "Sow" } },
      {
        type: "assistant",
        message: {
          model: "m",
          content: "Sown",
          usage: { input_tokens: count(900), cache_read_input_tokens: count(100), output_tokens: 7 },
        },
      },
    ],
    codex: (count) => [
      { type: "response_item", payload: { type: "message", role: "assistant", content: "Sown" } },
      {
        type: "event_msg",
        payload: {
          info: {
            last_token_usage: {
              input_tokens: count(1000),
              cached_input_tokens: count(100),
              output_tokens: 7,
            },
          },
        },
      },
    ],
    opencode: (count) => [
      { info: { role: "user" }, parts: [text("Sow")] },
      {
        info: {
          role: "assistant",
          tokens: { input: count(900), output: 3, reasoning: count(4), cache: { read: count(100) } },
        },
        parts: [text("Sown")],
      },
    ],
    pi: (count) => [
      { type: "session" },
      {
        type: "message",
        message: {
          role: "assistant",
          content: [text("Sown")],
          usage: { input: count(900), cacheRead: count(100), output: 7 },
        },
      },
    ],
  }),
)("usage in a log of %s", (name, logWith) => {
  it.each([Number, String])("is read from counts made by %o", (count) => {
    const { format, replies } = read(logWith(count));
    expect(format).toBe(name);
    expect(readUsage(replies[0].usage)).toMatchObject({ input: 900, cacheRead: 100, output: 7 });
  });

  it("is left out, with its line, if a count is other text, and the reply stays", () => {
    const { notes, replies, said } = read(logWith((count) => (count === 100 ? "1,00" : count)));
    expect(said).toContain("assistant: Sown");
    expect(replies[0].usage).toBeUndefined();
    expect(notes).toContainEqual(
      expect.stringMatching(/^Left out usage that is no number \(line 2: .+ is "1,00"\): 1\.$/),
    );
  });
});

it("reads a time and a number of turns that are strings of digits", () => {
  const timestamp = "1772359200000";
  const message = (role, content) => ({
    type: "response_item",
    timestamp,
    payload: { type: "message", role, content },
  });
  const { said, replies } = read([
    message("user", "Sow"),
    message("assistant", "Sown"),
    message("user", "Typo"),
    { type: "event_msg", payload: { type: "thread_rolled_back", num_turns: "1" } },
  ]);
  expect(said).toEqual(["user: Sow", "assistant: Sown"]);
  expect(replies[0].timestamp).toBe(1_772_359_200_000);
});

it("reads Copilot CLI's events, without its subagents", () => {
  const event = (type, data) => ({ type, data, timestamp: "2026-03-01T10:00:00Z" });
  const toolRequests = ["a", "b"].map((toolCallId) => ({
    toolCallId,
    name: "view",
    arguments: { path: "bed" },
  }));
  const { format, said, replies } = read([
    event("session.start", { selectedModel: "gpt-5.5" }),
    event("user.message", { content: "Look" }),
    event("assistant.message", { content: "Looking", toolRequests }),
    event("assistant.message", { content: "A subagent", parentToolCallId: "a" }),
    event("tool.execution_complete", { toolCallId: "a", success: true, result: { content: "Leeks" } }),
    event("tool.execution_complete", { toolCallId: "b", success: false, error: { message: "Gone" } }),
  ]);
  expect(format).toBe("copilot-cli");
  expect(said).toEqual(["user: Look", "assistant: Looking", "toolResult: Leeks", "toolResult: Gone"]);
  expect(replies[0]).toMatchObject({
    model: "gpt-5.5",
    content: [{}, { id: "a", name: "view" }, { id: "b" }],
  });
});

it("reads the text with which Cline answers a call as its result", () => {
  const use = (id) => ({ type: "tool_use", id, name: "read_file", input: {} });
  const answers = [
    "[read_file for 'a'] Result:",
    "Leeks",
    "[list_files] Result:\nNone",
    "<environment_details>",
  ];
  const { said } = read([
    { role: "user", content: "Look" },
    { role: "assistant", content: [use("a"), use("b")] },
    { role: "user", content: answers.map(text) },
  ]);
  expect(said.slice(2)).toEqual([
    "toolResult: [read_file for 'a'] Result:\nLeeks",
    "toolResult: [list_files] Result:\nNone",
    "user: <environment_details>",
  ]);
});
