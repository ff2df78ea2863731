import { readFileSync } from "node:fs";
import { dataFile } from "@ctxengine/bench";
import { readTranscript } from "@ctxengine/formats";
import { textOf, toolCallsOf } from "@ctxengine/plugin-sdk";
import { messageSchema } from "@ctxengine/plugin-sdk/internal";
import { describe, expect, it } from "vitest";

const jsonl = (...values) => values.map((value) => `${JSON.stringify(value)}\n`).join("");
const text = (said) => ({ type: "text", text: said });
const outline = ({ messages }) =>
  messages.map((message) => {
    messageSchema.parse(message);
    if (message.role === "toolResult") return `${message.toolName} gave ${textOf(message)}`;
    const calls = toolCallsOf(message).map((call) => ` ${call.name}(${JSON.stringify(call.arguments)})`);
    return `${message.role}: ${textOf(message)}${calls.join("")}`;
  });

const args = { path: "a" };
const TOLD = ["user: Go", 'assistant: Looking read({"path":"a"})', "read gave milk", "assistant: Done"];

const openAiCall = { id: "c", type: "function", function: { name: "read", arguments: JSON.stringify(args) } };
const response = { functionResponse: { id: "c", name: "read", response: { output: "milk" } } };
const geminiReply = {
  id: "2",
  type: "gemini",
  content: "Looking",
  toolCalls: [{ id: "c", name: "read", args, result: [response] }],
};
const langChain = [
  ["human", "HumanMessage", { content: "Go" }],
  ["ai", "AIMessageChunk", { content: ["Looking"], tool_calls: [{ id: "c", name: "read", args }] }],
  ["tool", "ToolMessage", { content: "milk", tool_call_id: "c" }],
  ["ai", "AIMessage", { content: "Done" }],
];
const node = (id, parent, role, content, more) => [
  id,
  {
    id,
    parent,
    message: {
      id,
      author: { role },
      content: { content_type: "text", ...content },
      recipient: "all",
      ...more,
    },
  },
];
const oc = (role, parts, info) => ({ info: { role, ...info }, parts });

describe("one conversation, as each tool writes it", () => {
  it.each([
    [
      "droid",
      [/events and settings.*1/],
      jsonl(
        { type: "session_start", id: "s" },
        ...[
          ["user", [text("Go")]],
          ["assistant", [text("Looking"), { type: "tool_use", id: "c", name: "read", input: args }]],
          ["user", [{ type: "tool_result", tool_use_id: "c", content: "milk" }]],
          ["assistant", "Done"],
        ].map(([role, content]) => ({ type: "message", message: { role, content } })),
        { type: "todo_state" },
      ),
    ],
    [
      "opencode",
      [/undone: 1/, /requests to compact: 1/, /earlier compactions.*1/],
      {
        info: { revert: { messageID: "undone" } },
        messages: [
          oc("user", [text("Go"), { type: "file", mime: "text/plain", url: "file:///a" }]),
          oc("assistant", [
            { type: "step-start" },
            text("Looking"),
            {
              type: "tool",
              callID: "c",
              tool: "read",
              state: { status: "completed", input: args, output: "milk" },
            },
            { type: "step-finish" },
            { type: "step-start" },
            text("Done"),
          ]),
          oc("user", [{ type: "compaction" }]),
          oc("assistant", [text("So far")], { summary: true }),
          oc("user", [text("Oops")], { id: "undone" }),
        ],
      },
    ],
    [
      "gemini-cli",
      [/earlier versions.*1/, /events and settings.*1/, /rewound: 1/],
      jsonl(
        { sessionId: "s", projectHash: "p" },
        { id: "1", type: "user", content: [{ text: "Go" }] },
        { ...geminiReply, toolCalls: [] },
        geminiReply,
        { id: "3", type: "user", content: [response] },
        { $set: { lastUpdated: "now" } },
        { id: "4", type: "user", content: "Oops" },
        { $rewindTo: "4" },
        { id: "5", type: "gemini", content: "Done" },
      ),
    ],
    [
      "openhands",
      [/earlier compactions.*1/],
      {
        items: [
          {
            kind: "SystemPromptEvent",
            system_prompt: text("Be brief"),
            tools: [{ kind: "ReadTool", title: "read" }],
          },
          { kind: "MessageEvent", source: "user", llm_message: { role: "user", content: [text("Go")] } },
          {
            kind: "ActionEvent",
            id: "a",
            thought: [text("Looking")],
            tool_name: "read",
            tool_call_id: "c",
            tool_call: openAiCall.function,
          },
          { kind: "ObservationEvent", action_id: "a", observation: { content: [text("milk")] } },
          { kind: "Condensation", summary: "So far" },
          {
            kind: "MessageEvent",
            source: "agent",
            llm_message: { role: "assistant", content: [text("Done")] },
          },
        ],
      },
    ],
    [
      "openhands",
      [/events and settings.*1/, /answer no call: 1/],
      {
        history: [
          { id: 0, source: "user", action: "message", args: { content: "Go", image_urls: null } },
          { id: 1, source: "user", action: "recall", args: {} },
          { id: 2, source: "environment", observation: "recall", cause: 1, content: "Added context" },
          {
            id: 3,
            source: "agent",
            action: "read",
            args: { thought: "Looking", start: 0 },
            tool_call_metadata: {
              function_name: "read",
              tool_call_id: "c",
              model_response: { id: "r", choices: [{ message: { tool_calls: [openAiCall] } }] },
            },
          },
          { id: 4, source: "agent", observation: "read", cause: 3, content: "milk" },
          { id: 5, source: "agent", action: "finish", args: { final_thought: "Done" } },
        ],
      },
    ],
    [
      "swe-agent",
      [],
      {
        trajectory: [],
        history: [
          { role: "user", content: "Go" },
          { role: "assistant", content: "Looking", tool_calls: [openAiCall] },
          { role: "tool", content: [text("milk")], tool_call_ids: ["c"] },
          { role: "assistant", content: "Done", tool_calls: null },
        ],
      },
    ],
    [
      "atif",
      [/subagents: 1/],
      {
        schema_version: "ATIF-v1.4",
        subagent_trajectories: [{}],
        steps: [
          { source: "system", message: "Be brief" },
          { source: "user", message: "Go" },
          {
            source: "agent",
            message: "Looking",
            tool_calls: [{ tool_call_id: "c", function_name: "read", arguments: args }],
            observation: { results: [{ content: "milk" }] },
          },
          { source: "agent", message: [text("Done")] },
        ],
      },
    ],
    [
      "ai-sdk-ui",
      [/only shown.*1/],
      [
        { role: "user", parts: [text("Go")] },
        {
          role: "assistant",
          parts: [
            { type: "step-start" },
            text("Looking"),
            { type: "tool-read", toolCallId: "c", state: "output-available", input: args, output: "milk" },
            { type: "step-start" },
            { type: "data-weather", data: {} },
            text("Done"),
          ],
        },
      ],
    ],
    [
      "ai-sdk-ui",
      [],
      {
        messages: [
          { role: "user", content: "Go" },
          {
            role: "assistant",
            content: "Looking",
            toolInvocations: [{ state: "result", toolCallId: "c", toolName: "read", args, result: "milk" }],
          },
          { role: "assistant", content: "Done", parts: [text("Done")] },
        ],
      },
    ],
    [
      "langchain",
      [],
      langChain.map(([, name, kwargs]) => ({
        lc: 1,
        type: "constructor",
        id: ["langchain_core", "messages", name],
        kwargs,
      })),
    ],
    ["langchain", [], langChain.map(([type, , data]) => ({ type, data }))],
    ["langchain", [], { values: { messages: langChain.map(([type, , fields]) => ({ type, ...fields })) } }],
    [
      "gemini",
      [],
      {
        system_instruction: { parts: [{ text: "Be brief" }] },
        contents: [
          { parts: [{ text: "Go", function_call: null }] },
          {
            role: "model",
            parts: [{ text: "Looking" }, { text: null, function_call: { id: null, name: "read", args } }],
          },
          { role: "user", parts: [{ function_response: { name: "read", response: { output: "milk" } } }] },
          { role: "model", parts: [{ text: "Done" }] },
        ],
      },
    ],
  ])("%s (%#)", (format, notes, file) => {
    const transcript = readTranscript(typeof file === "string" ? file : JSON.stringify(file));
    expect(transcript).toMatchObject({ format, notes: notes.map((note) => expect.stringMatching(note)) });
    expect(transcript.conversations.map(outline)).toEqual([TOLD]);
  });

  it("follows ChatGPT's current branch, through thoughts and a tool", () => {
    const mapping = Object.fromEntries([
      node("1", null, "user", { parts: ["Go"] }),
      node("2", "1", "assistant", { content_type: "thoughts", thoughts: [{ content: "Hm" }] }),
      node(
        "3",
        "2",
        "assistant",
        { content_type: "code", text: JSON.stringify(args) },
        { recipient: "read" },
      ),
      node("4", "3", "tool", { content_type: "execution_output", text: "milk" }),
      node("5", "4", "assistant", { parts: ["Done"] }, { metadata: { model_slug: "gpt-4o" } }),
      node("6", "1", "assistant", { parts: ["Another try"] }),
    ]);
    const { conversations, notes } = readTranscript(
      JSON.stringify([{ mapping, current_node: "5" }, { mapping: {} }]),
    );
    expect(conversations.map(outline)).toEqual([TOLD.with(1, 'assistant:  read({"path":"a"})')]);
    expect(conversations[0].model).toBe("gpt-4o");
    expect(notes).toEqual([expect.stringMatching(/abandoned.*1/), expect.stringMatching(/no message: 1/)]);
  });

  it("keeps Claude Code's conversation around a local command", () => {
    const line = (uuid, parentUuid, role, content, more) => ({
      type: role,
      uuid,
      parentUuid,
      message: { role, content },
      ...more,
    });
    const file = jsonl(
      line("1", null, "user", "Go"),
      line("2", "1", "user", "Caveat", { isMeta: true }),
      line("3", "2", "assistant", "Done"),
      line("4", "2", "user", "<bash-input>ls</bash-input>"),
      line("5", "4", "assistant", "Seen"),
    );
    expect(readTranscript(file).conversations[0].messages.map(({ id }) => id)).toEqual([
      "1",
      "2",
      "3",
      "4",
      "5",
    ]);
  });
});

it.each([
  ["a package file", { name: "package" }],
  ["a log", [{ time: 1, message: "started" }]],
  ["events", [{ type: "say", text: "Hi" }]],
  ["a session of events", [{ type: "session" }, { type: "user/message", data: {} }]],
  ["roles around messages", [{ role: "user", message: { content: [text("Hi")] } }]],
  ["lines around Gemini's parts", [{ type: "user", message: { role: "user", parts: [{ text: "Hi" }] } }]],
  ["untyped parts", { messages: [{ role: "user", content: [{ text: "Hi" }] }] }],
  ["calls of another kind", [{ role: "assistant", content: [{ type: "toolRequest", id: "c" }] }]],
  ["calls in another field", [{ role: "assistant", content: "", toolCalls: [{ id: "c" }] }]],
  ["results of another kind", [{ role: "user", content: [{ type: "tool_result", toolUseID: "c" }] }]],
])("calls the format of %s unknown, and lists the known ones", (_, file) => {
  expect(() => readTranscript(JSON.stringify(file))).toThrow(/^unknown format\. .*Claude Code.*LangChain/);
});

describe.each([
  ["claude-code-bang-command.jsonl", "claude-code", [6, 3, 2]],
  ["swe-agent-function-calling.traj", "swe-agent", [1, 11, 11]],
  ["chatgpt-conversation.json", "chatgpt", [2, 3, 0]],
  ["codex-rollout.jsonl", "codex", [2, 4, 3]],
  ["opencode-export.json", "opencode", [1, 1, 1]],
  ["gemini-cli-session.json", "gemini-cli", [1, 1, 1]],
  ["atif-trajectory.json", "atif", [1, 2, 2]],
  ["openhands-events.json", "openhands", [1, 3, 2]],
])("%s", (name, format, counts) => {
  const path = dataFile(`formats/${name}`);
  it.skipIf(!path).each(["\n", "\r\n", "\r", "\n \n\n"])("gives its counts with %j between lines", (end) => {
    const transcript = readTranscript(`\uFEFF${end}${readFileSync(path, "utf8").replaceAll("\n", end)}`);
    const { messages } = transcript.conversations[0];
    const count = (role) => messages.filter((message) => message.role === role).length;
    expect([transcript.format, ["user", "assistant", "toolResult"].map(count)]).toEqual([format, counts]);
  });
});
