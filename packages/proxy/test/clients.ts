// Clients that use each API as today's coding agents do, and what their requests mean to a provider.
import { objectsIn } from "./agent-model.js";

const schema = { type: "object" };
const blocksIn = (content) => (typeof content === "string" ? [{ type: "text", text: content }] : content);
const LOADABLE = ["weigh", "label"];
const loadedBy = (id) => LOADABLE[id.at(-1) % 4 === 0 ? 0 : 1];

export function withoutMarks(value) {
  return JSON.parse(JSON.stringify(value, (field, child) => (field === "cache_control" ? undefined : child)));
}

const thinking = { type: "thinking", thinking: "Hm." };
const use = (id, name, content) => [
  [thinking, { type: "tool_use", id, name, input: { path: id } }],
  { role: "user", content: [{ type: "tool_result", tool_use_id: id, content }] },
];

const messages = {
  path: "/v1/messages",
  headers: { "anthropic-beta": "mid-conversation-tool-changes-2026-07-01" },
  body(list, ttl) {
    const mark = { cache_control: { type: "ephemeral", ttl } };
    const place = list.findLastIndex(({ content }) => content.length > 0);
    const blocks = blocksIn(list[place].content);
    // As Claude Code does, it lists a deferred tool only once that is needed.
    const deferred = [...LOADABLE, "plot", "mail"].filter((name) =>
      JSON.stringify(list).includes(`"${name}"`),
    );
    return {
      model: "claude-opus-5-5",
      max_tokens: 1_000,
      thinking: { type: "adaptive" },
      system: ["You take stock.", "Count twice."].map((text) => ({ type: "text", text, ...mark })),
      tools: [
        ...["read", "search"].map((name) => ({ name, input_schema: schema })),
        ...deferred.map((name) => ({ name, input_schema: schema, defer_loading: true })),
      ],
      messages: list.with(place, { ...list[place], content: blocks.with(-1, { ...blocks.at(-1), ...mark }) }),
    };
  },
  request(text, { effort, instruction, offers }) {
    const content = [
      ...(instruction ? blocksIn(instruction) : []),
      ...(offers ? [{ type: "tool_addition", tool: { type: "tool_reference", name: offers } }] : []),
    ];
    const system = { role: "system", content, ...(effort && { output_config: { effort } }) };
    const user = { role: "user", content: text };
    return content.length > 0 ? [user, system] : effort ? [system, user] : [user];
  },
  compaction: [{ type: "compaction", content: "Two aisles are counted.", signature: "signed" }],
  say: (text) => [thinking, { type: "text", text }],
  read: (id, text) => use(id, "read", text),
  search: (id) => use(id, "search", [{ type: "tool_reference", tool_name: loadedBy(id) }]),
  itemsOf: ({ content }) => [{ role: "assistant", content }],
  unitsOf: (body) =>
    body.messages.flatMap(({ role, content, output_config: options }) =>
      [...(options ? [options] : []), ...blocksIn(content)].map((unit) => ({ role, ...unit })),
    ),
  inEffect(body) {
    const objects = objectsIn(body.messages);
    const shown = objects.flatMap(({ type, name, tool_name = name }) =>
      type === "tool_reference" ? tool_name : [],
    );
    const usable = body.tools.filter(({ name, defer_loading }) => !defer_loading || shown.includes(name));
    return {
      effort: objects.findLast(({ effort }) => effort)?.effort,
      compaction: objects.findLast(({ type }) => type === "compaction"),
      tools: usable.map(({ name }) => name).sort(),
    };
  },
};

const tool = (name) => ({ type: "function", name, parameters: schema, strict: false });
const toolList = (...names) => ({ type: "additional_tools", role: "developer", tools: names.map(tool) });
const reasoning = (id) => ({
  type: "reasoning",
  id: `rs_${id}`,
  summary: [],
  encrypted_content: `sealed ${id}`,
});
let replies = 0;

const responses = {
  path: "/v1/responses",
  body: (list) => ({
    model: "gpt-6-astra",
    reasoning: { effort: "medium" },
    input: [toolList("read"), { role: "developer", content: "You take stock." }, ...list],
  }),
  request: (text, { effort, instruction, offers }) => [
    ...(instruction ? [{ role: "developer", content: instruction }] : []),
    { role: "user", content: text },
    ...(offers ? [toolList(offers)] : []),
    ...(effort
      ? [
          {
            type: "configuration_update",
            ...(effort === "max" ? { text: { format: { type: "text" } } } : { reasoning: { effort } }),
          },
        ]
      : []),
  ],
  compaction: [{ type: "compaction", id: "cmp_1", encrypted_content: "Two aisles are counted." }],
  say: (text) => [
    reasoning(++replies),
    {
      type: "message",
      id: `msg_${replies}`,
      role: "assistant",
      status: "completed",
      content: [{ type: "output_text", text, annotations: [] }],
    },
  ],
  read: (id, output) => [
    [
      reasoning(id),
      { type: "function_call", id: `fc_${id}`, call_id: id, name: "read", arguments: `{"path":"${id}"}` },
    ],
    { type: "function_call_output", call_id: id, output },
  ],
  search: (id) => [
    [{ type: "tool_search_call", call_id: id, execution: "client", arguments: { query: id } }],
    {
      type: "tool_search_output",
      call_id: id,
      execution: "client",
      tools: [{ ...tool(loadedBy(id)), description: "It is of use. ".repeat(60) }],
    },
  ],
  itemsOf: ({ output }) => output,
  unitsOf: ({ input }) => input,
  inEffect({ input }) {
    const updates = input.filter(({ type }) => type === "configuration_update");
    return {
      updated: Object.assign({}, ...updates),
      compaction: input.findLast(({ type }) => type === "compaction"),
      tools: [...new Set<string>(input.flatMap(({ tools = [] }) => tools.map(({ name }) => name)))].sort(),
    };
  },
};

const chatReply = (fields) => [{ role: "assistant", content: null, ...fields }];
const chatCall = (id, name, content) => [
  chatReply({ tool_calls: [{ id, type: "function", function: { name, arguments: `{ "path": "${id}" }` } }] }),
  { role: "tool", tool_call_id: id, content },
];

/** This API has settings and tools only at the top of a request, so the client changes them there. */
const chat = {
  path: "/v1/chat/completions",
  body(list) {
    const text = JSON.stringify(list);
    const loaded = [...new Set(text.match(/(?<=Loaded )\w+/g))];
    return {
      // For the models of other makers, a cut joins neighbouring messages: see docs/formats.md.
      model: "gpt-5.5",
      reasoning_effort: text.match(/(?<=Effort: )\w+/g)?.at(-1) ?? "medium",
      parallel_tool_calls: false,
      tools: ["read", "search", ...loaded].map((name) => ({
        type: "function",
        function: { name, parameters: schema },
      })),
      messages: [
        { role: "system", content: "You take stock." },
        { role: "developer", content: "Count twice." },
        ...list,
      ],
    };
  },
  request: (text, { effort, instruction, offers }) => [
    ...(instruction ? [{ role: "system", content: instruction }] : []),
    {
      role: "user",
      content: [text, effort && `Effort: ${effort}.`, offers && `Loaded ${offers}.`]
        .filter(Boolean)
        .flatMap(blocksIn),
    },
  ],
  compaction: chatReply({ content: "Two aisles are counted." }),
  say: (content) => chatReply({ content }),
  read: (id, text) => chatCall(id, "read", text),
  search: (id) => chatCall(id, "search", `Loaded ${loadedBy(id)}.`),
  itemsOf: ({ choices }) => [choices[0].message],
  unitsOf: (body) =>
    body.messages.flatMap(({ content, tool_calls: calls = [], tool_call_id: call_id, ...fields }) => [
      ...blocksIn(content ?? []).map((part) => ({ ...fields, ...part, call_id })),
      ...calls.map(({ function: call, ...rest }) => ({ ...fields, ...rest, ...call })),
    ]),
  inEffect: ({ reasoning_effort, messages: list, tools }) => ({
    effort: reasoning_effort,
    instructions: list.slice(0, 2),
    tools: tools.map(({ function: { name } }) => name).sort(),
  }),
};

export const CLIENTS = { messages, responses, chat };
