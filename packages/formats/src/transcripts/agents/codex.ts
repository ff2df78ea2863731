import { blocksOf, type Message } from "@ctxengine/plugin-sdk";
import { z } from "zod";
import { callBlock } from "../../codec/blocks.js";
import { isRecord, recordOf, stringOf } from "../../codec/json.js";
import { blocksOfParts, contentSchema, textOfParts } from "../blocks.js";
import { ConversationBuilder } from "../builder.js";
import type { Located } from "../located.js";
import { NOT_SENT, type LeftOut, type Reader, type RecordedConversation } from "../transcript.js";

const LINE_TYPES = new Set<unknown>([
  "session_meta",
  "response_item",
  "turn_context",
  "event_msg",
  "compacted",
  "world_state",
  "token_usage_record",
]);

const lineSchema = z.looseObject({ type: z.string(), payload: z.unknown() });
const itemSchema = z.looseObject({ type: z.string() });
const messageSchema = z.looseObject({
  role: z.enum(["system", "developer", "user", "assistant"]),
  content: contentSchema,
});
const callSchema = z.looseObject({ call_id: z.string(), name: z.string() });
const resultSchema = z.looseObject({ call_id: z.string() });

/** User-role text that Codex does not count as a turn. A rollback has to count as Codex does. */
const CONTEXT =
  /^\s*(# AGENTS\.md instructions|<(environment_context|user_instructions|turn_aborted|user_shell_command|subagent_notification|skill)>)/;

/** Codex's rollout files: lines of `{ type, payload }`, or in the earliest ones bare items. */
export const codex: Reader = {
  format: "codex",
  detects: (records) =>
    records.some(
      ({ fields }) =>
        (LINE_TYPES.has(fields.type) && isRecord(fields.payload)) || fields.record_type === "state",
    ),
  read: readCodex,
};

function readCodex(records: Located[], leftOut: LeftOut): RecordedConversation[] {
  const sessions: ConversationBuilder[] = [];
  const start = (instructions: unknown): void => {
    sessions.push(new ConversationBuilder(leftOut));
    sessions.at(-1)!.system(stringOf(instructions));
  };
  const isWrapped = records.some(({ fields }) => isRecord(fields.payload));
  let relatives = new Set<unknown>();
  let billedSoFar: unknown;

  for (const record of records) {
    const { type, timestamp } = isWrapped ? record.check(lineSchema) : record.fields;
    const payload = isWrapped ? record.at("payload") : record;
    if (type === "session_meta") {
      // A fork or a subagent goes on with its parent's lines, header and all.
      const { id, forked_from_id: parent, base_instructions: instructions } = payload.fields;
      if (!relatives.has(id)) {
        relatives = new Set([id]);
        start(recordOf(instructions).text);
      }
      if (parent !== undefined) relatives.add(parent);
      continue;
    }
    if (sessions.length === 0) start(undefined);
    const session = sessions.at(-1)!.setTime(timestamp).setModel(payload.fields.model);
    const { last_token_usage: last, total_token_usage: total } = recordOf(payload.fields.info);
    // Codex repeats a count with each update of its rate limits.
    if (isRecord(last) && (!isRecord(total) || total.total_tokens !== billedSoFar)) {
      billedSoFar = recordOf(total).total_tokens;
      session.setUsage(payload.at("info").at("last_token_usage"));
    }
    if (isWrapped ? type === "response_item" : type !== undefined) readItem(payload, session, leftOut);
    else if (type === "compacted") readCompaction(payload, session, leftOut);
    else if (payload.fields.type === "thread_rolled_back")
      leftOut.add(
        "messages that were rolled back",
        rollBack(session.messages, Number(payload.fields.num_turns)),
      );
    else if (type === undefined || LINE_TYPES.has(type)) leftOut.add(NOT_SENT);
    else leftOut.unknown(type);
  }
  return sessions.map((session) => session.build());
}

function readItem(item: Located, session: ConversationBuilder, leftOut: LeftOut): void {
  const { type, ...fields } = item.check(itemSchema);
  const builtInId = stringOf(fields.call_id ?? fields.id);
  switch (type) {
    case "message": {
      const { role, content } = item.check(messageSchema);
      if (role === "assistant") return session.extendReply(blocksOfParts(content));
      return role === "user" ? session.user(blocksOfParts(content)) : session.system(textOfParts(content));
    }
    case "reasoning": {
      const thinking = textOfParts(fields.content) || textOfParts(fields.summary);
      if (!thinking) return leftOut.add("reasoning that is encrypted or empty");
      return session.extendReply([{ type: "thinking", thinking }]);
    }
    case "function_call":
    case "custom_tool_call": {
      const { call_id: id, name } = item.check(callSchema);
      const given = type === "function_call" ? fields.arguments : { input: fields.input };
      return session.extendReply([callBlock(id, name, given)]);
    }
    case "local_shell_call":
      return session.extendReply([callBlock(builtInId, "local_shell", fields.action)]);
    case "tool_search_call":
      return session.extendReply([callBlock(builtInId, "tool_search", fields.arguments)]);
    case "tool_search_output":
      return session.result(stringOf(fields.call_id), JSON.stringify(fields.tools ?? []));
    case "function_call_output":
    case "custom_tool_call_output": {
      const { content = fields.output, success } = recordOf(fields.output);
      return session.result(item.check(resultSchema).call_id, blocksOfParts(content), success === false);
    }
    case "web_search_call":
    case "image_generation_call":
      return leftOut.add("calls that the provider ran, whose results the file lacks");
    case "additional_tools":
      return leftOut.add("lists of tools");
    case "configuration_update":
    case "ghost_snapshot":
      return leftOut.add(NOT_SENT);
    case "compaction":
    case "compaction_summary":
      return leftOut.add("summaries that are encrypted");
    default:
      return leftOut.unknown(type);
  }
}

/** What a compaction kept is read only where the file does not have what it replaced. */
function readCompaction(compaction: Located, session: ConversationBuilder, leftOut: LeftOut): void {
  const kept = session.messages.length > 0 ? [] : compaction.at("replacement_history").items();
  for (const item of kept) readItem(item, session, leftOut);
  if (kept.length === 0) session.compaction(stringOf(compaction.fields.message));
}

/** Takes the last turns off, and gives the number of their messages. */
function rollBack(messages: Message[], turns: number): number {
  if (!(turns >= 1)) return 0;
  const starts = messages.flatMap((message, index) => (startsTurn(message) ? [index] : []));
  return messages.splice(starts.slice(-turns)[0] ?? messages.length).length;
}

function startsTurn(message: Message): boolean {
  return (
    message.role === "user" &&
    !blocksOf(message).some((block) => block.type === "text" && CONTEXT.test(block.text))
  );
}
