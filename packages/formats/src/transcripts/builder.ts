import { toolCallsOf, type ContentBlock, type ToolCallBlock } from "@ctxengine/plugin-sdk";
import { stringOf } from "../codec/json.js";
import { mainModel, timeOf } from "./branch.js";
import type { Located } from "./located.js";
import {
  EARLIER_COMPACTIONS,
  type LeftOut,
  type RecordedConversation,
  type RecordedMessage,
} from "./transcript.js";
import { usageOf } from "./usage.js";

type Content = string | ContentBlock[];

/** One model call's reply, and the results of its calls. */
export interface Step {
  content: ContentBlock[];
  results: { id: string; content: Content; isError: boolean }[];
}

/** Builds a conversation from the events of an agent's log. */
export class ConversationBuilder {
  readonly messages: RecordedMessage[] = [];
  private readonly systemParts: string[] = [];
  private readonly models: unknown[] = [];
  private time: { timestamp?: number } = {};
  private model: string | undefined;
  private isCompacted = false;
  /** The first reply since the last `setUsage`. */
  private unbilled: RecordedMessage | undefined;

  constructor(readonly leftOut: LeftOut) {}

  /** Sets the time of the messages that follow. */
  setTime(timestamp: unknown): this {
    this.time = timeOf(timestamp);
    return this;
  }

  /** Names the model of the replies that follow. */
  setModel(model: unknown): this {
    this.models.push(model);
    this.model = stringOf(model) || this.model;
    return this;
  }

  /** Gives the usage of the call that has just ended to its reply. */
  setUsage(usage: Located): void {
    if (this.unbilled) Object.assign(this.unbilled, usageOf(usage, this.leftOut));
    this.unbilled = undefined;
  }

  /** The agent compacted here. Its summary is used only if the log lacks the messages that it replaced. */
  compaction(summary: string): void {
    if (this.messages.length > 0) {
      this.isCompacted = true;
      this.leftOut.add(EARLIER_COMPACTIONS);
    } else if (summary) this.add({ role: "compactionSummary", summary });
  }

  /** Adds to the system prompt, or once the conversation has begun, adds a system message. */
  system(text: string): void {
    if (!text) return;
    if (this.messages.length > 0) this.add({ role: "custom", customType: "system", content: text });
    else if (!this.systemParts.includes(text)) this.systemParts.push(text);
  }

  user(content: Content): void {
    this.add({ role: "user", content });
  }

  reply(content: ContentBlock[]): void {
    const { model } = this;
    this.add({ role: "assistant", content, ...(model && { model }) });
    this.unbilled ??= this.messages.at(-1);
  }

  /** For logs with one event for each block: adds to the last message if that is a reply, and else starts one. */
  extendReply(content: ContentBlock[]): void {
    const last = this.messages.at(-1);
    if (last?.role === "assistant" && Array.isArray(last.content)) last.content.push(...content);
    else this.reply(content);
  }

  result(toolCallId: string, content: Content, isError = false): void {
    this.add({ role: "toolResult", toolCallId, content, isError });
  }

  step({ content, results }: Step): void {
    this.reply(content);
    for (const { id, content: output, isError } of results) this.result(id, output, isError);
  }

  /** The calls of the last reply that have no result yet, if only results followed it. */
  openCalls(): ToolCallBlock[] {
    const start = this.messages.findLastIndex(({ role }) => role !== "toolResult");
    const [reply, ...results] = this.messages.slice(start);
    const answered = new Set(results.map((result) => result.role === "toolResult" && result.toolCallId));
    return reply ? toolCallsOf(reply).filter(({ id }) => !answered.has(id)) : [];
  }

  add(...messages: RecordedMessage[]): void {
    for (const message of messages) {
      const afterCompaction = this.isCompacted && message.role === "assistant";
      if (afterCompaction) this.isCompacted = false;
      this.messages.push({ ...message, ...(afterCompaction && { afterCompaction }), ...this.time });
    }
  }

  build(): RecordedConversation {
    const systemPrompt = this.systemParts.join("\n\n");
    return { ...(systemPrompt && { systemPrompt }), ...mainModel(this.models), messages: this.messages };
  }
}
