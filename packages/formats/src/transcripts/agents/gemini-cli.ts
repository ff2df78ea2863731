import { blocksOf, toolCallsOf, type ContentBlock, type Message } from "@ctxengine/plugin-sdk";
import { z } from "zod";
import { callBlock } from "../../codec/blocks.js";
import { stringOf } from "../../codec/json.js";
import { fromGemini } from "../../shapes/gemini.js";
import { thinkingBlocks } from "../blocks.js";
import { ConversationBuilder } from "../builder.js";
import { geminiParts } from "../lists/gemini-contents.js";
import { convertEach, type Located } from "../located.js";
import { NOT_SENT, type LeftOut, type Reader } from "../transcript.js";

const callSchema = z.looseObject({ id: z.string().optional(), name: z.string() });
const NOTICES = new Set<unknown>(["info", "warning", "error"]);

function isHeader({ fields }: Located): boolean {
  return typeof fields.sessionId === "string" && typeof fields.projectHash === "string";
}

function isReply({ fields }: Located): boolean {
  return fields.type === "gemini";
}

/** Gemini CLI's sessions: one object, or lines that add, replace and take back messages. */
export const geminiCli: Reader = {
  format: "gemini-cli",
  detects: (records) =>
    records.some((each) => isHeader(each) || isReply(each) || each.at("messages").items().some(isReply)),
  read(records, leftOut) {
    return sessionsOf(records, leftOut).map((messages) => {
      const builder = new ConversationBuilder(leftOut);
      for (const message of messages) {
        const { type, timestamp, model } = message.fields;
        builder.setTime(timestamp).setModel(model);
        if (type === "user") addUserMessages(builder, converted(message, "user", message.fields.content));
        else if (type === "gemini") addReply(builder, message);
        else if (NOTICES.has(type)) leftOut.add(NOT_SENT);
        else leftOut.unknown(type);
      }
      return builder.build();
    });
  },
};

function sessionsOf(records: Located[], leftOut: LeftOut): Located[][] {
  const sessions = new Map<unknown, Map<unknown, Located>>();
  let messages = new Map<unknown, Located>();
  const put = (message: Located): void => {
    const id = message.fields.id ?? message;
    if (messages.has(id)) leftOut.add("earlier versions of a message");
    messages.set(id, message);
  };
  const remove = (ids: unknown[]): void =>
    leftOut.add("messages that were rewound", ids.filter((id) => messages.delete(id)).length);

  for (const record of records) {
    const { sessionId, $set, $rewindTo, $patch } = record.fields;
    const isStart = isHeader(record) || "messages" in record.fields;
    if (isStart) messages = sessions.get(sessionId) ?? new Map<unknown, Located>();
    if (isStart || sessions.size === 0) sessions.set(sessionId, messages);

    if (isStart) {
      record.at("messages").items().forEach(put);
    } else if ($set) {
      const replacement = record.at("$set").at("messages");
      if (replacement.value) messages.clear();
      else leftOut.add(NOT_SENT);
      replacement.items().forEach(put);
    } else if ($rewindTo) {
      const ids = [...messages.keys()];
      remove(ids.slice(Math.max(0, ids.indexOf($rewindTo))));
    } else if ($patch) {
      const patch = record.at("$patch");
      for (const { fields } of [patch, ...patch.at("updates").items()]) {
        const known = messages.get(fields.id);
        if (known && fields.content)
          messages.set(fields.id, known.with({ ...known.fields, content: fields.content }));
      }
      remove([patch.fields.removeIds].flat());
    } else {
      put(record);
    }
  }
  return [...sessions.values()].map((session) => [...session.values()]);
}

function converted(source: Located, role: string, content: unknown): Message[] {
  return convertEach([source.with({ role, parts: geminiParts(content) })], fromGemini);
}

/** Newer versions write a result twice: with its call, and as a user message. */
function addUserMessages(builder: ConversationBuilder, messages: Message[]): void {
  for (const message of messages) {
    if (message.role !== "toolResult") builder.user([...blocksOf(message)]);
    else {
      const open = builder.openCalls();
      const call =
        open.find(({ id }) => id === message.toolCallId) ??
        open.find(({ name }) => name === message.toolName);
      if (call) builder.result(call.id, [...blocksOf(message)], message.isError);
    }
  }
}

function addReply(builder: ConversationBuilder, reply: Located): void {
  const thoughts = reply
    .at("thoughts")
    .items()
    .flatMap(({ fields }) =>
      thinkingBlocks([fields.subject, fields.description].map(stringOf).filter(Boolean).join(": ")),
    );
  const messages = converted(reply, "model", reply.fields.content);
  const content: ContentBlock[] = [...thoughts, ...messages.flatMap(blocksOf)];
  const inContent = new Set(messages.flatMap(toolCallsOf).map(({ id }) => id));
  const results = reply
    .at("toolCalls")
    .items()
    .flatMap((call, index) => {
      const {
        id = `call_${builder.messages.length}_${index}`,
        name,
        args,
        result,
        status,
      } = call.check(callSchema);
      if (!inContent.has(id)) content.push(callBlock(id, name, args));
      if (result == null) return [];
      return [
        { id, content: converted(call, "user", result).flatMap(blocksOf), isError: status === "error" },
      ];
    });
  builder.step({ content, results });
}
