import { type Api, halves, type Json, repeated, type Request, type Rule } from "./api.js";
import { sealedFieldsReturnUnchanged } from "./sealed.js";

const SDK = "openai";
const MAX_CALL_ID_LENGTH = 64;

const isReference = (item: Json): boolean => item.type === "item_reference" || !(item.type ?? item.role);
const isOutput = (item: Json): boolean => String(item.type).endsWith("_output");
const callIdOf = (item: Json): string => item.call_id ?? item.id;
/** A program's output may come many rounds later, and a call with `async` need not have one yet. */
const awaitsOutput = (item: Json): boolean =>
  String(item.type).endsWith("_call") && item.call_id && !item.async;

/** The input, with stored items in the place of references to them. */
function itemsOf({ body, issued }: Request): Json[] {
  const given: Json[] = Array.isArray(body.input) ? body.input : [];
  return given.map((item) => (isReference(item) && issued.items.get(item.id)) || item);
}

const rules: Record<string, Rule> = {
  "reference-resolves": {
    source: `${SDK}: ResponseInputItem.ItemReference`,
    *violations(request) {
      for (const { id } of itemsOf(request).filter(isReference)) yield `No item ${id} is stored.`;
    },
  },
  "output-needs-call": {
    source: "badlogic/pi-mono#4570",
    *violations(request) {
      const called = new Set<string>();
      for (const item of itemsOf(request)) {
        if (!isOutput(item)) called.add(item.call_id);
        else if (item.execution !== "server" && !called.has(callIdOf(item))) {
          yield `The ${item.type} for ${callIdOf(item)} has no call before it.`;
        }
      }
    },
  },
  "call-needs-output": {
    source: 'The API\'s "No tool output found for function call", as users quote it',
    *violations(request) {
      const items = itemsOf(request);
      const outputs = new Map(items.filter(isOutput).map((item) => [callIdOf(item), item.type]));
      for (const { type, call_id } of items.filter(awaitsOutput)) {
        const due = type === "tool_search_call" ? "tool_search_output" : `${type}_output`;
        if (outputs.get(call_id) !== due) yield `The ${type} ${call_id} has no ${due}.`;
      }
    },
  },
  "reasoning-stays-with-items": {
    source: "vercel/ai#11036",
    *violations(request) {
      const items = itemsOf(request);
      const ids = new Set(items.map(({ id }) => id));
      for (const [index, { id, type }] of items.entries()) {
        const reasoning = request.issued.reasoningFor.get(id);
        if (reasoning && !ids.has(reasoning)) yield `The ${type} ${id} lacks its reasoning ${reasoning}.`;
        const next = items[index + 1];
        const leadsNowhere =
          !next || (next.role ? next.role !== "assistant" : String(next.type).endsWith("call_output"));
        if (type === "reasoning" && leadsNowhere) yield `The reasoning ${id} lacks its following item.`;
      }
    },
  },
  "approval-needs-request": {
    source: `${SDK}: ResponseInputItem.McpApprovalResponse`,
    *violations(request) {
      const items = itemsOf(request);
      for (const { approval_request_id: wanted } of items.filter(({ type }) => type !== "mcp_call")) {
        if (wanted && !items.some(({ id }) => id === wanted)) yield `The request ${wanted} is missing.`;
      }
    },
  },
  "caller-needs-program": {
    source: `${SDK}: ResponseFunctionToolCall.Program`,
    *violations(request) {
      const items = itemsOf(request);
      const programs = items.filter(({ type }) => type === "program").map(callIdOf);
      for (const wanted of items.flatMap(({ caller }) => caller?.caller_id ?? [])) {
        if (!programs.includes(wanted)) yield `The program ${wanted} is missing.`;
      }
    },
  },
  "trigger-last": {
    source: `${SDK}: ResponseInputItem.CompactionTrigger`,
    *violations(request) {
      const earlier = itemsOf(request).slice(0, -1);
      if (earlier.some(({ type }) => type === "compaction_trigger"))
        yield "A compaction_trigger is not last.";
    },
  },
  "updates-apart": {
    source: '@ai-sdk/openai: "Configuration updates cannot be consecutive"',
    *violations(request) {
      const updates = itemsOf(request).map(({ type }) => type === "configuration_update");
      if (updates.some((isUpdate, index) => isUpdate && updates[index + 1]))
        yield "Two configuration updates are adjacent.";
    },
  },
  ids: {
    source: 'The API\'s "Duplicate item found with id" and "string too long", as users quote them',
    *violations(request) {
      const items = itemsOf(request);
      for (const id of repeated(items.flatMap((item) => item.id ?? []))) yield `Two items have the id ${id}.`;
      for (const { call_id } of items) {
        if (call_id?.length > MAX_CALL_ID_LENGTH) yield `The call id ${call_id} is too long.`;
      }
    },
  },
  "sealed-unchanged": sealedFieldsReturnUnchanged(`${SDK}: ResponseReasoningItem, ResponseInputItem.Program`),
};

function* itemEvents(item: Json, output_index: number): Iterable<Json> {
  const position = { item_id: item.id, output_index };
  const parts: Json[] = item.type === "message" ? item.content : [];
  const input: string = item.type === "function_call" ? item.arguments : "";
  const opened = { ...item, ...(parts.length > 0 && { content: [] }), ...(input && { arguments: "" }) };
  yield { type: "response.output_item.added", output_index, item: opened };
  for (const [content_index, part] of parts.entries()) {
    const inPart = { ...position, content_index };
    yield { type: "response.content_part.added", ...inPart, part: part.text ? { ...part, text: "" } : part };
    for (const delta of halves(part.text ?? ""))
      yield { type: "response.output_text.delta", ...inPart, delta };
  }
  for (const delta of halves(input))
    yield { type: "response.function_call_arguments.delta", ...position, delta };
  yield { type: "response.output_item.done", output_index, item };
}

export const responses: Api = {
  name: "responses",
  path: /\/responses$/,
  // Codex, the AI SDK and the Agents SDK send earlier replies with no id, and Codex gives its own messages one.
  // It also sends reasoning with a null `content`. A function tool may leave out `strict`.
  toSdkShape(body) {
    const tools = body.tools?.map((tool: Json) =>
      tool.type === "function" ? { strict: null, ...tool } : tool,
    );
    if (!Array.isArray(body.input)) return { ...body, tools };
    const typed = ({ id, ...message }: Json): Json => {
      if (message.role !== "assistant") return message;
      if (id) return { id, ...message };
      return typeof message.content === "string" ? message : { role: "assistant", content: "" };
    };
    const input = body.input.map((item: Json) => {
      if (item.type === "reasoning") return { ...item, content: item.content ?? undefined };
      return (item.type ?? "message") === "message" && item.role ? typed(item) : item;
    });
    return { ...body, tools, input };
  },
  rules,
  textOutput: (text) => [
    {
      type: "message",
      id: `msg_${crypto.randomUUID()}`,
      role: "assistant",
      status: "completed",
      content: [{ type: "output_text", text, annotations: [] }],
    },
  ],
  respond(output, { model, issued }) {
    let reasoning: string | undefined;
    for (const item of output.filter(({ id }) => id)) {
      issued.items.set(item.id, item);
      // What one of Codex's agents tells another comes back as `encrypted_content`.
      if (item.namespace === "collaboration") issued.sealed.add(JSON.parse(item.arguments).message);
      if (item.type === "reasoning") reasoning = item.id;
      else if (reasoning) issued.reasoningFor.set(item.id, reasoning);
    }
    const usage = { input_tokens: 0, output_tokens: 0, total_tokens: 0 };
    return {
      id: `resp_${crypto.randomUUID()}`,
      object: "response",
      created_at: 1,
      status: "completed",
      model,
      output,
      usage,
    };
  },
  events(response) {
    const events = [
      { type: "response.created", response: { ...response, status: "in_progress", output: [], usage: null } },
      ...response.output.flatMap((item: Json, index: number) => [...itemEvents(item, index)]),
      { type: "response.completed", response },
    ];
    return events.map((event, sequence_number) => ({ ...event, sequence_number }));
  },
};
