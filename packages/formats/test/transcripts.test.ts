import { readFileSync } from "node:fs";
import { dataFile } from "@ctxengine/bench";
import { readTranscript, TranscriptError } from "@ctxengine/formats";
import { textOf, toolCallsOf } from "@ctxengine/plugin-sdk";
import { describe, expect, it } from "vitest";

const jsonl = (...values) => values.map((value) => `${JSON.stringify(value)}\n`).join("");
const user = (content) => ({ role: "user", content });
const assistant = (content) => ({ role: "assistant", content });
const said = (text) =>
  readTranscript(text).conversations.map(({ messages }) =>
    messages.map((each) => `${each.role}: ${textOf(each)}`),
  );
const chat = [user("Hi"), assistant("Hello")];
const chatSaid = ["user: Hi", "assistant: Hello"];

describe("lists of messages", () => {
  it.each([
    ["an array", JSON.stringify(chat, null, 2)],
    ["JSONL", jsonl(...chat)],
    ["a request body", JSON.stringify({ model: "m", messages: chat })],
    ["a line of a batch file", jsonl({ custom_id: "a", body: { messages: chat } })],
    ["a file from Windows", `\uFEFF${jsonl(...chat).replaceAll("\n", "\r\n \r\n")}`],
    ["JSONL with no last line end", jsonl(...chat).trimEnd()],
  ])("reads %s", (_, text) => {
    expect(said(text)).toEqual([chatSaid]);
    expect(readTranscript(text).notes).toEqual([]);
  });

  it.each([
    ["runs in an array", JSON.stringify([{ traj: chat }, { traj: chat }])],
    ["a body on each line", jsonl({ messages: chat }, { messages: chat })],
    ["an array on each line", jsonl(chat, chat)],
  ])("keeps apart %s", (_, text) => {
    expect(said(text)).toEqual([chatSaid, chatSaid]);
  });

  const schema = { type: "object" };
  it.each([
    [
      "openai",
      {
        tools: [{ type: "function", function: { name: "ls", description: "Lists", parameters: schema } }],
        messages: [
          { role: "system", content: "Be brief" },
          user("Go"),
          {
            role: "assistant",
            content: null,
            tool_calls: [{ id: "c", function: { name: "ls", arguments: '{"a":1}' } }],
          },
          { role: "tool", tool_call_id: "c", content: "ok" },
        ],
      },
    ],
    [
      "anthropic",
      {
        system: [{ type: "text", text: "Be brief" }],
        tools: [{ name: "ls", description: "Lists", input_schema: schema }],
        messages: [
          user("Go"),
          assistant([{ type: "tool_use", id: "c", name: "ls", input: { a: 1 } }]),
          user([{ type: "tool_result", tool_use_id: "c", content: "ok" }]),
        ],
      },
    ],
    [
      "openai-responses",
      {
        instructions: "Be brief",
        tools: [{ type: "function", name: "ls", description: "Lists", parameters: schema }],
        input: [
          user("Go"),
          { type: "function_call", call_id: "c", name: "ls", arguments: '{"a":1}' },
          { type: "function_call_output", call_id: "c", output: "ok" },
        ],
      },
    ],
    [
      "ai-sdk",
      {
        system: "Be brief",
        tools: [{ name: "ls", description: "Lists", parameters: schema }],
        messages: [
          user("Go"),
          assistant([{ type: "tool-call", toolCallId: "c", toolName: "ls", input: { a: 1 } }]),
          {
            role: "tool",
            content: [
              { type: "tool-result", toolCallId: "c", toolName: "ls", output: { type: "text", value: "ok" } },
            ],
          },
        ],
      },
    ],
    [
      "ctxengine",
      {
        systemPrompt: "Be brief",
        tools: [{ name: "ls", description: "Lists", parameters: schema }],
        messages: [
          user("Go"),
          assistant([{ type: "toolCall", id: "c", name: "ls", arguments: { a: 1 } }]),
          { role: "toolResult", toolCallId: "c", toolName: "ls", content: "ok" },
        ],
      },
    ],
  ])("finds the %s shape, with its system prompt and tools", (format, body) => {
    expect(readTranscript(JSON.stringify(body))).toMatchObject({
      format,
      conversations: [
        {
          systemPrompt: "Be brief",
          tools: [{ name: "ls", description: "Lists", parameters: schema }],
          messages: [
            user("Go"),
            assistant([{ type: "toolCall", id: "c", name: "ls", arguments: { a: 1 } }]),
            { role: "toolResult", toolCallId: "c", toolName: "ls", content: "ok" },
          ],
        },
      ],
    });
  });

  it("keeps a later system message in its place, and each message's time", () => {
    const text = jsonl(
      user("Hi"),
      { role: "system", content: "Hurry" },
      { ...assistant("Yes"), timestamp: "2026-01-02T00:00:00Z" },
    );
    expect(said(text)).toEqual([["user: Hi", "custom: Hurry", "assistant: Yes"]]);
    expect(readTranscript(text).conversations[0].messages[2].timestamp).toBe(Date.UTC(2026, 0, 2));
  });

  it("makes the first speaker of a dialogue the user", () => {
    const utterances = [
      { speaker: "B", text: "こんばんは" },
      { speaker: "B", text: "元気?" },
      { speaker: "A", text: "はい" },
    ];
    expect(said(JSON.stringify([{ utterances }]))).toEqual([
      ["user: こんばんは", "user: 元気?", "assistant: はい"],
    ]);
  });
});

describe("pi and OpenClaw sessions", () => {
  const header = { type: "session", version: 3, id: "s" };
  const entry = (id, parentId, message) => ({ type: "message", id, parentId, message });

  it("follows the newest branch through entries that the model does not see", () => {
    const text = jsonl(
      header,
      entry("a", null, user("Hi")),
      entry("b", "a", assistant("Wrong")),
      { type: "branch_summary", id: "c", parentId: "a", fromId: "b", summary: "Tried one way" },
      { type: "model_change", id: "d", parentId: "c" },
      { type: "custom_message", id: "e", parentId: "d", customType: "hint", content: "Try another" },
      entry("f", "e", assistant("Right")),
      { type: "label", id: "g", parentId: "f" },
    );
    expect(said(text)).toEqual([
      ["user: Hi", "branchSummary: Tried one way", "custom: Try another", "assistant: Right"],
    ]);
    expect(readTranscript(text).notes).toEqual([
      "Left out messages on abandoned branches: 1.",
      "Left out events and settings, which the model is not sent: 2.",
    ]);
  });

  it("reads the originals of a compaction in the older layout", () => {
    const [hi, hello] = chat.map((message) => ({ type: "message", message }));
    const text = jsonl(
      { type: "session" },
      hi,
      hello,
      { type: "compaction", summary: "S", firstKeptEntryIndex: 2 },
      hi,
    );
    expect(said(text)).toEqual([[...chatSaid, "user: Hi"]]);
    expect(readTranscript(text).notes).toEqual([expect.stringMatching(/earlier compactions.*: 1/)]);
  });

  it("opens a successor file on the summary of what it lacks", () => {
    const compaction = {
      type: "compaction",
      id: "c",
      parentId: "b",
      summary: "Before",
      firstKeptEntryId: "a",
    };
    const text = jsonl(header, entry("a", null, chat[0]), entry("b", "a", chat[1]), compaction);
    expect(said(text)).toEqual([["compactionSummary: Before", ...chatSaid]]);
    expect(readTranscript(text).notes).toEqual([]);
  });

  it("starts another conversation at a reset and at another header", () => {
    const first = [header, entry("a", null, chat[0]), entry("b", "a", chat[1])];
    const text = jsonl(
      ...first,
      { type: "reset", id: "r", parentId: "b" },
      entry("c", "r", user("Anew")),
      ...first,
    );
    expect(said(text)).toEqual([chatSaid, ["user: Anew"], chatSaid]);
  });
});

describe("Claude Code sessions", () => {
  const line = (uuid, parentUuid, message, more = {}) => ({
    type: message.role,
    uuid,
    parentUuid,
    sessionId: "s",
    message,
    ...more,
  });
  const part = (id, block) => ({ id, ...assistant([block]) });
  const use = (id) => ({ type: "tool_use", id, name: "Read", input: {} });
  const result = (id) => user([{ type: "tool_result", tool_use_id: id, content: id }]);
  const opening = [line("u", null, chat[0]), line("a", "u", chat[1])];

  it("joins a reply that is split over lines and forked by parallel calls", () => {
    const text = jsonl(
      { type: "queue-operation", content: "Go" },
      line("u", null, user("Go")),
      line("a1", "u", part("m", { type: "text", text: "Reading" })),
      line("a2", "a1", part("m", use("x"))),
      line("rx", "a2", result("x")),
      line("a3", "a2", part("m", use("y"))),
      line("ry", "a3", result("y")),
      line("a4", "rx", part("n", { type: "text", text: "Done" })),
    );
    const { messages } = readTranscript(text).conversations[0];
    expect(said(text)).toEqual([
      ["user: Go", "assistant: Reading", "toolResult: x", "toolResult: y", "assistant: Done"],
    ]);
    expect(toolCallsOf(messages[1]).map(({ id }) => id)).toEqual(["x", "y"]);
    expect(messages[3]).toMatchObject({ id: "ry", toolName: "Read" });
  });

  it("leaves out subagents, abandoned branches, repeats and API errors", () => {
    const text = jsonl(
      ...opening,
      ...opening,
      line("old", "a", user("Typo")),
      line("new", "a", user("Next")),
      line("e", "new", assistant("API Error: 529"), { isApiErrorMessage: true }),
      line("s", null, user("Subtask"), { isSidechain: true }),
    );
    expect(said(text)).toEqual([[...chatSaid, "user: Next"]]);
    expect(readTranscript(text).notes).toEqual([
      "Left out lines of subagents: 1.",
      "Left out lines on abandoned branches: 1.",
      "Left out lines that were written twice: 2.",
      "Left out events and settings, which the model is not sent: 1.",
    ]);
  });

  it("reads a subagent's own file", () => {
    expect(said(jsonl(...opening.map((each) => ({ ...each, isSidechain: true }))))).toEqual([chatSaid]);
  });

  it("crosses a compact boundary, and uses its summary only where the originals are missing", () => {
    const after = [
      {
        type: "system",
        subtype: "compact_boundary",
        uuid: "b",
        parentUuid: null,
        logicalParentUuid: "a",
        sessionId: "s",
      },
      line("s", "b", user("So far"), { isCompactSummary: true }),
      line("n", "s", user("Next")),
    ];
    expect(said(jsonl(...opening, ...after))).toEqual([[...chatSaid, "user: Next"]]);
    expect(said(jsonl(...after))).toEqual([["compactionSummary: So far", "user: Next"]]);
  });

  it("bridges a parent that is not in the file, and keeps joined sessions apart", () => {
    const other = line("o", null, user("Other"), { sessionId: "t" });
    expect(said(jsonl(...opening, line("n", "lost", user("Next")), other))).toEqual([
      [...chatSaid, "user: Next"],
      ["user: Other"],
    ]);
  });
});

describe("damaged files", () => {
  it("reads up to a last line that is cut off anywhere, and says so", () => {
    const last = JSON.stringify({
      role: "user",
      content: 'a "b" \u0007',
      pinned: true,
      n: -1.5e-7,
      list: [null],
    });
    for (let length = 1; length < last.length; length++) {
      const text = jsonl(...chat) + last.slice(0, length);
      expect(said(text)).toEqual([chatSaid]);
      expect(readTranscript(text).notes).toEqual([expect.stringContaining("line 3: it is cut off")]);
    }
  });

  it.each([
    ["", undefined, /empty/],
    ["[]", undefined, /no messages/],
    ["Dear diary", 1, /not valid JSON/],
    [`${jsonl(chat[0])}{"role":\n${jsonl(chat[1])}`, 2, /not valid JSON/],
    [`{"role":\n${jsonl(...chat)}`, 1, /not valid JSON/],
    [`${jsonl(...chat)}{oops}`, 3, /not valid JSON/],
    ['[\n{"role":"user","content":"a"},\n{"role":"user","content":oops}\n]', 3, /not valid JSON/],
    ['[\n{"role":"user","content":"a"},\n{"role":"us', 3, /ends too early/],
    [
      JSON.stringify({ messages: [chat[0], { role: "Assistant" }] }, null, 1),
      7,
      /messages\[1\]: role: expected/,
    ],
    [jsonl(chat[0], { role: "user" }), 2, /content: expected a string/],
    [jsonl(chat[0], { role: "tool", content: "x" }), 2, /^line 2: tool_call_id must be a string/],
    [jsonl({ messages: chat }, { msgs: chat }), 2, /expected a conversation/],
    [jsonl({ type: "session" }, { type: "message", message: { role: "user" } }), 2, /message: content/],
    [jsonl({ type: "user", message: chat[0] }, { type: "assistant", message: {} }), 2, /message: content/],
  ])("names the line and the cause: %#", (text, line, cause) => {
    expect(() => readTranscript(text)).toThrow(TranscriptError);
    expect(() => readTranscript(text)).toThrow(
      expect.objectContaining({ line, message: expect.stringMatching(cause) }),
    );
  });
});

describe.each([
  ["pi-before-compaction.jsonl", "pi", 1, 990, 484],
  ["claude-code-7acd37a8.jsonl", "claude-code", 1, 115, 36],
  ["claude-code-9e953218.jsonl", "claude-code", 1, 204, 101],
  ["codex-1f941732.jsonl", "codex", 1, 353, 121],
  ["codex-be84133e.jsonl", "codex", 1, 333, 135],
  ["tau-airline-dev.json", "openai", 50, 1454, 702],
  ["ja-realpersonachat-dev.json", "dialogue", 80, 2402, expect.any(Number)],
  ["zh-kdconv-film-dev.json", "dialogue", 50, 1306, expect.any(Number)],
])("%s", (name, format, conversations, messages, replies) => {
  const path = dataFile(`transcripts/${name}`);
  it.skipIf(!path)("is read whole", () => {
    const transcript = readTranscript(readFileSync(path, "utf8"));
    const all = transcript.conversations.flatMap((conversation) => conversation.messages);
    expect([
      transcript.format,
      transcript.conversations.length,
      all.length,
      all.filter(({ role }) => role === "assistant").length,
    ]).toEqual([format, conversations, messages, replies]);
  });
});
