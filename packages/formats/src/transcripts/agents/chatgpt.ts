import type { ContentBlock } from "@ctxengine/plugin-sdk";
import { z } from "zod";
import { callBlock, textBlocks } from "../../codec/blocks.js";
import { isRecord, recordOf, stringOf, type Wire } from "../../codec/json.js";
import { fileBlock, textOfParts, thinkingBlocks } from "../blocks.js";
import { ConversationBuilder } from "../builder.js";
import type { Located } from "../located.js";
import { ABANDONED, NOT_SENT, type LeftOut, type Reader, type RecordedConversation } from "../transcript.js";

const messageSchema = z.looseObject({
  author: z.looseObject({ role: z.string() }),
  content: z.looseObject({ content_type: z.string() }),
});

function nodesOf(conversation: Located): Map<unknown, Located> {
  const mapping = conversation.at("mapping");
  return new Map(Object.keys(mapping.fields).map((id) => [id, mapping.at(id)]));
}

/** The `conversations.json` of ChatGPT's data export, or one of its items. */
export const chatGpt: Reader = {
  format: "chatgpt",
  detects: (records) =>
    records.some((each) => [...nodesOf(each).values()].some((node) => node.at("message").fields.author)),
  read: (records, leftOut) => records.map((conversation) => readConversation(conversation, leftOut)),
};

function readConversation(conversation: Located, leftOut: LeftOut): RecordedConversation {
  const nodes = nodesOf(conversation);
  const timeOf = (node: Located): number => Number(node.at("message").fields.create_time ?? 0);
  const path = new Set<Located>();
  let node =
    nodes.get(conversation.fields.current_node) ??
    [...nodes.values()].sort((a, b) => timeOf(a) - timeOf(b)).at(-1);
  for (; node && !path.has(node); node = nodes.get(node.fields.parent)) path.add(node);
  leftOut.add(ABANDONED, [...nodes.values()].filter((each) => each.fields.message && !path.has(each)).length);

  const builder = new ConversationBuilder(leftOut);
  for (const each of [...path].reverse())
    if (each.fields.message) addMessage(builder, each.at("message"), leftOut);
  return builder.build();
}

function contentOf({ parts, text, result, content }: Wire): ContentBlock[] {
  return [parts ?? text ?? result ?? content].flat().flatMap((part) => {
    if (!isRecord(part)) return textBlocks(part);
    const isImage = part.content_type === "image_asset_pointer";
    return isImage ? [fileBlock(part.asset_pointer)] : textBlocks(part.text);
  });
}

function addMessage(builder: ConversationBuilder, message: Located, leftOut: LeftOut): void {
  const { id, author, content, recipient, metadata, create_time: seconds } = message.check(messageSchema);
  const { model_slug: model, user_context_message_data: profile } = recordOf(metadata);
  builder.setTime(Math.round(Number(seconds ?? NaN) * 1000)).setModel(model);
  const blocks = contentOf(content);

  if (author.role === "system" || content.content_type.endsWith("_editable_context")) {
    const given = textOfParts([
      content.user_profile,
      content.user_instructions,
      content.model_set_context,
      blocks,
    ]);
    const text = given || textOfParts(Object.values(recordOf(profile)));
    return text ? builder.system(text) : leftOut.add("system messages whose text the export lacks");
  }
  if (author.role === "user") return builder.user(blocks);
  if (author.role === "tool") {
    const [call] = builder.openCalls();
    if (call) return builder.result(call.id, blocks);
    if (blocks.length === 0) return leftOut.add(NOT_SENT);
    return builder.add({ role: "custom", customType: stringOf(author.name) || "tool", content: blocks });
  }
  if (content.content_type === "reasoning_recap") return leftOut.add(NOT_SENT);

  let reply = blocks;
  if (content.content_type === "thoughts") {
    reply = [content.thoughts].flat().flatMap((thought) => thinkingBlocks(recordOf(thought).content));
  } else if (typeof recipient === "string" && recipient !== "all") {
    reply = [callBlock(stringOf(id) || `call_${builder.messages.length}`, recipient, textOfParts(blocks))];
  }
  // Thoughts are a message of their own, before the reply that they led to.
  const last = builder.messages.at(-1);
  const followsThoughts =
    last?.role === "assistant" && Array.isArray(last.content) && last.content.at(-1)?.type === "thinking";
  if (followsThoughts) builder.extendReply(reply);
  else builder.reply(reply);
}
