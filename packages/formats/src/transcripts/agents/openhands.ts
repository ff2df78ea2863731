import type { ContentBlock } from "@ctxengine/plugin-sdk";
import { callBlock, textBlocks } from "../../codec/blocks.js";
import { isRecord, recordOf, stringOf, type Wire } from "../../codec/json.js";
import { blocksOfParts, fileBlock, textOfParts, thinkingBlocks } from "../blocks.js";
import { ConversationBuilder } from "../builder.js";
import { settingsOf } from "../lists/message-list.js";
import type { Located } from "../located.js";
import {
  EARLIER_COMPACTIONS,
  NOT_SENT,
  type LeftOut,
  type Reader,
  type RecordedConversation,
} from "../transcript.js";

const LIST_FIELDS = ["items", "events", "history", "trajectory"];
const BOOKKEEPING = new Set<unknown>([
  "ConversationStateUpdateEvent",
  "ConversationErrorEvent",
  "PauseEvent",
  "TokenEvent",
]);

function isEvent({ fields }: Located): boolean {
  if (fields.kind === "MessageEvent") return isRecord(fields.llm_message);
  if (fields.kind === "ActionEvent") return "tool_name" in fields;
  return typeof fields.action === "string" && typeof fields.source === "string" && isRecord(fields.args);
}

function eventsIn(record: Located): Located[] {
  return LIST_FIELDS.map((field) => record.at(field).items()).find((list) => list.some(isEvent)) ?? [];
}

/** OpenHands' events: the SDK's, which have a `kind`, and the older actions and observations. */
export const openHands: Reader = {
  format: "openhands",
  detects: (records) => records.some((record) => isEvent(record) || eventsIn(record).length > 0),
  read: (records, leftOut) =>
    (records.some(isEvent) ? [records] : records.map(eventsIn)).map((events) =>
      new EventReader(leftOut).read(events),
    ),
};

function contentOf(parts: unknown): ContentBlock[] {
  return [parts].flat().flatMap((part) => {
    const { image_urls: images } = recordOf(part);
    return Array.isArray(images) ? images.map((url) => fileBlock(url)) : blocksOfParts(part);
  });
}

class EventReader {
  private readonly builder: ConversationBuilder;
  /** By the id of the action's event. */
  private readonly callIds = new Map<unknown, string>();
  private readonly replies = new Map<unknown, ContentBlock[]>();
  private settings: Partial<RecordedConversation> = {};

  constructor(private readonly leftOut: LeftOut) {
    this.builder = new ConversationBuilder(leftOut);
  }

  read(events: Located[]): RecordedConversation {
    for (const event of events) {
      const { kind, action, timestamp } = event.fields;
      this.builder.setTime(timestamp);
      if (kind !== undefined) this.readEvent(event);
      else if (action !== undefined) this.readAction(event);
      else this.readObservation(event.fields);
    }
    return { ...this.settings, ...this.builder.build() };
  }

  private readEvent(event: Located): void {
    const { builder } = this;
    const { fields } = event;
    switch (fields.kind) {
      case "SystemPromptEvent":
        this.settings = settingsOf(event);
        return builder.system(textOfParts([fields.system_prompt, fields.dynamic_context]));
      case "MessageEvent": {
        const { role, content, reasoning_content: reasoning } = recordOf(fields.llm_message);
        const blocks = contentOf([content, fields.extended_content].flat());
        const isReply = role ? role === "assistant" : fields.source === "agent";
        return isReply ? builder.reply([...thinkingBlocks(reasoning), ...blocks]) : builder.user(blocks);
      }
      case "ActionEvent": {
        const call = recordOf(recordOf(fields.tool_call).function ?? fields.tool_call);
        const { kind, ...action } = recordOf(fields.action);
        const blocks = [...thinkingBlocks(fields.reasoning_content), ...contentOf(fields.thought)];
        const name = fields.tool_name ?? call.name;
        return this.call(fields.id, fields.llm_response_id, blocks, {
          id: fields.tool_call_id,
          name,
          given: call.arguments ?? action,
        });
      }
      case "ObservationEvent": {
        const { kind, is_error: isError, ...observed } = recordOf(fields.observation);
        const output = observed.content ?? observed.output ?? JSON.stringify(observed);
        return this.result(fields, contentOf([output, fields.extended_content].flat()), isError === true);
      }
      case "UserRejectObservation":
      case "AgentErrorEvent":
        return this.result(fields, textBlocks(fields.rejection_reason ?? fields.error), true);
      default:
        if (stringOf(fields.kind).startsWith("Condensation")) return this.leftOut.add(EARLIER_COMPACTIONS);
        return BOOKKEEPING.has(fields.kind) ? this.leftOut.add(NOT_SENT) : this.leftOut.unknown(fields.kind);
    }
  }

  private readAction(event: Located): void {
    const { id, source, action, message, tool_call_metadata: metadata } = event.fields;
    const { content, image_urls, thought, final_thought: last, ...args } = event.at("args").fields;
    if (action === "system") {
      this.settings = settingsOf(event.at("args"));
      this.builder.system(stringOf(content));
    } else if (action === "message" || action === "finish") {
      const blocks = contentOf([thought, content ?? last ?? message, { image_urls: image_urls ?? [] }]);
      if (source === "user") this.builder.user(blocks);
      else this.builder.reply(blocks);
    } else if (stringOf(action).startsWith("condensation")) {
      this.leftOut.add(EARLIER_COMPACTIONS);
    } else if (source !== "agent" || action === "recall" || action === "change_agent_state") {
      this.leftOut.add(NOT_SENT);
    } else {
      const { tool_call_id: callId, function_name: name = action } = recordOf(metadata);
      const response = event.at("tool_call_metadata").at("model_response");
      const calls = response.at("choices").items()[0]?.at("message").at("tool_calls").items();
      const asked = calls?.find(({ fields }) => fields.id === callId)?.at("function").fields.arguments;
      this.builder.setModel(response.fields.model);
      this.call(id, response.fields.id, textBlocks(thought), {
        id: callId,
        name,
        given: asked ?? { content, ...args },
      });
    }
  }

  private readObservation({ observation, cause, content, tool_call_metadata: metadata }: Wire): void {
    const answered = { action_id: cause, tool_call_id: recordOf(metadata).tool_call_id };
    if (this.callIds.has(cause) || answered.tool_call_id)
      this.result(answered, textBlocks(content), observation === "error");
    else this.leftOut.add("observations that answer no call");
  }

  /** Parallel calls are events of their own, with the id of the response that made them. */
  private call(
    eventId: unknown,
    responseId: unknown,
    blocks: ContentBlock[],
    call: { id: unknown; name: unknown; given: unknown },
  ): void {
    const id = stringOf(call.id) || `call_${this.callIds.size}`;
    this.callIds.set(eventId ?? id, id);
    const block = callBlock(id, stringOf(call.name) || "unknown", call.given);
    const known = responseId == null ? undefined : this.replies.get(responseId);
    if (known) return void known.push(block);
    const content = [...blocks, block];
    this.replies.set(responseId, content);
    this.builder.reply(content);
  }

  private result(event: Wire, content: ContentBlock[], isError: boolean): void {
    const id = this.callIds.get(event.action_id) ?? stringOf(event.tool_call_id);
    if (id) this.builder.result(id, content, isError);
    else this.leftOut.add("observations that answer no call");
  }
}
