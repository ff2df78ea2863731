// Turns a recorded session into the requests that its client sent, and the replies that it got.
import { readFileSync } from "node:fs";
import { readTranscript, toAnthropic, toOpenAIResponses } from "@ctxengine/formats";

const DELTA_CHARACTERS = 200;
const MARK = { type: "ephemeral" };

/** Logs hold no tools. These come to about 10,000 tokens, as a coding agent's do. */
const TOOLS = Array.from({ length: 20 }, (_, tool) => ({
  name: `tool_${tool}`,
  description: Array.from(
    { length: 30 },
    (_, rule) => `Rule ${rule} of tool ${tool}: give the path in full.`,
  ).join(" "),
  schema: { type: "object", properties: { path: { type: "string" } } },
}));

const piecesOf = (text) => text.match(new RegExp(`.{1,${DELTA_CHARACTERS}}`, "gsu")) ?? [];

function blockEvents(block, index) {
  const deltas = (type, field, text) => piecesOf(text).map((piece) => ({ type, [field]: piece }));
  const [opened, ...rest] = {
    text: () => [{ ...block, text: "" }, ...deltas("text_delta", "text", block.text)],
    tool_use: () => [
      { ...block, input: {} },
      ...deltas("input_json_delta", "partial_json", JSON.stringify(block.input)),
    ],
  }[block.type]?.() ?? [block];
  return [
    { type: "content_block_start", index, content_block: opened },
    ...rest.map((delta) => ({ type: "content_block_delta", index, delta })),
    { type: "content_block_stop", index },
  ];
}

const MESSAGES = {
  path: "/v1/messages",
  field: "messages",
  write: (messages) => toAnthropic({ messages }).messages,
  fixed: {
    model: "claude-sonnet-4-6",
    max_tokens: 32_000,
    system: [{ type: "text", text: "You are a coding agent.", cache_control: MARK }],
    tools: TOOLS.map(({ schema, ...tool }) => ({ ...tool, input_schema: schema })),
  },
  /** The client moves its cache mark to the newest block. */
  asNewest({ content, ...message }) {
    const blocks = Array.isArray(content) ? content : [{ type: "text", text: content }];
    return { ...message, content: blocks.with(-1, { ...blocks.at(-1), cache_control: MARK }) };
  },
  events: ([{ content }], usage) => [
    { type: "message_start", message: { type: "message", role: "assistant", content: [], usage } },
    ...content.flatMap(blockEvents),
    { type: "message_delta", delta: { stop_reason: "end_turn" }, usage },
    { type: "message_stop" },
  ],
};

const RESPONSES = {
  path: "/v1/responses",
  field: "input",
  write: (messages) => toOpenAIResponses({ messages }),
  fixed: {
    model: "gpt-5.5",
    store: false,
    instructions: "You are a coding agent.",
    tools: TOOLS.map(({ schema, ...tool }) => ({ type: "function", ...tool, parameters: schema })),
  },
  asNewest: (item) => item,
  events: (output, usage) => [
    { type: "response.created", response: { status: "in_progress", output: [] } },
    ...output.flatMap((item, output_index) =>
      ["added", "done"].map((stage) => ({ type: `response.output_item.${stage}`, output_index, item })),
    ),
    { type: "response.completed", response: { status: "completed", output, usage } },
  ],
};

/** The same work once more, under other call ids. */
const repeated = (messages, time) =>
  JSON.parse(JSON.stringify(messages).replace(/"((?:toolu|call)_\w+)"/g, `"$1x${time}"`));

/** Each request's body, with the events of its recorded reply. `times` makes the session that many times as long. */
export function* requestsOf(file, { times = 1, last = Infinity } = {}) {
  const transcript = readTranscript(readFileSync(file, "utf8"));
  const api = /codex/.test(transcript.format) ? RESPONSES : MESSAGES;
  const recorded = transcript.conversations[0].messages;
  const messages = Array.from({ length: times }, (_, time) =>
    time ? repeated(recorded, time) : recorded,
  ).flat();
  const starts = messages.flatMap(({ role }, index) =>
    role === "assistant" && index > 0 && messages[index - 1].role !== "assistant" ? [index] : [],
  );
  const opening = `${JSON.stringify({ ...api.fixed, stream: true }).slice(0, -1)},"${api.field}":[`;
  const items = api.write(messages.slice(0, starts[0]));
  const texts = items.map((item) => JSON.stringify(item));
  for (const [round, start] of starts.entries()) {
    const reply = api.write([messages[start]]);
    if (round >= starts.length - last) {
      const list = texts.with(-1, JSON.stringify(api.asNewest(items.at(-1))));
      yield {
        path: api.path,
        body: Buffer.from(`${opening}${list.join()}]}`),
        events: (usage) => api.events(reply, usage),
      };
    }
    for (const item of api.write(messages.slice(start, starts[round + 1])))
      texts[items.push(item) - 1] = JSON.stringify(item);
  }
}
