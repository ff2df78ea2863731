import { toolCallsOf, type ContentBlock, type ToolCallBlock, type Usage } from "@ctxengine/plugin-sdk";
import type { BilledTokens } from "@ctxengine/plugin-sdk/cost";
import { conversationOf } from "../codec/conversation.js";
import { argumentsOf, isRecord, recordOf, stringOf } from "../codec/json.js";
import { ANY_IMAGE, mediaAt, mediaBlock } from "../codec/media.js";
import { mainModel, timeOf } from "./branch.js";
import type { RecordedConversation, RecordedMessage } from "./transcript.js";

type Content = string | ContentBlock[];

/** One model call's reply, and the results of its calls. */
export interface Step {
  content: ContentBlock[];
  results: { id: string; content: Content; isError: boolean }[];
}

/** Puts a conversation together, for the formats that record events and not a provider's messages. */
export class ConversationBuilder {
  readonly messages: RecordedMessage[] = [];
  private readonly systemParts: string[] = [];
  private readonly models: unknown[] = [];
  private time: { timestamp?: number } = {};
  private model: string | undefined;
  private isCompacted = false;
  /** The first reply since the last `billed`. */
  private unbilled: RecordedMessage | undefined;

  /** Sets the time of the messages that follow. */
  at(timestamp: unknown): this {
    this.time = timeOf(timestamp);
    return this;
  }

  /** Names the model of the replies that follow. */
  by(model: unknown): this {
    this.models.push(model);
    this.model = stringOf(model) || this.model;
    return this;
  }

  /** Gives the usage of the call that has just ended to its reply. */
  billed(tokens: LoggedTokens): void {
    if (this.unbilled) Object.assign(this.unbilled, usageOf(tokens));
    this.unbilled = undefined;
  }

  /** The client compacted here. */
  compacted(): void {
    this.isCompacted = true;
  }

  /** Part of the system prompt at first; once something was said, a message in its place. */
  system(text: string): void {
    if (!text) return;
    if (this.messages.length > 0) this.add({ role: "custom", customType: "system", content: text });
    else if (!this.systemParts.includes(text)) this.systemParts.push(text);
  }

  summary(summary: string): void {
    if (summary) this.add({ role: "compactionSummary", summary });
  }

  user(content: Content): void {
    this.add({ role: "user", content });
  }

  reply(content: ContentBlock[]): void {
    const { model, isCompacted } = this;
    this.add({
      role: "assistant",
      content,
      ...(model && { model }),
      ...(isCompacted && { afterCompaction: true }),
    });
    this.isCompacted = false;
    this.unbilled ??= this.messages.at(-1);
  }

  /** What follows a part of a reply, with nothing between, came from the same model call. */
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
    const place = this.messages.findLastIndex(({ role }) => role !== "toolResult");
    const [reply, ...results] = this.messages.slice(place);
    const answered = new Set(results.map((result) => result.role === "toolResult" && result.toolCallId));
    return reply ? toolCallsOf(reply).filter(({ id }) => !answered.has(id)) : [];
  }

  add(...messages: RecordedMessage[]): void {
    for (const message of messages) this.messages.push({ ...message, ...this.time });
  }

  build(): RecordedConversation {
    const systemPrompt = this.systemParts.join("\n\n");
    const { messages } = conversationOf("", undefined, this.messages);
    return { ...(systemPrompt && { systemPrompt }), ...mainModel(this.models), messages };
  }
}

type LoggedTokens = Partial<Record<keyof BilledTokens, unknown>>;

/** A call's usage, as fields to spread into its reply. Nothing if it counts no input. */
export function usageOf(logged: LoggedTokens): { usage?: Usage } {
  const [input, cacheRead, cacheWrite] = [
    countOf(logged.input),
    countOf(logged.cacheRead),
    countOf(logged.cacheWrite),
  ];
  if (input + cacheRead + cacheWrite === 0) return {};
  const output = countOf(logged.output);
  const cacheWrite1h = Math.min(cacheWrite, countOf(logged.cacheWrite1h));
  const totalTokens = input + cacheRead + cacheWrite + output;
  const cost = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, total: 0 };
  return { usage: { input, output, cacheRead, cacheWrite, cacheWrite1h, totalTokens, cost } };
}

export function countOf(tokens: unknown): number {
  return typeof tokens === "number" && tokens > 0 ? tokens : 0;
}

export function callBlock(id: string, name: string, given: unknown): ContentBlock {
  return { type: "toolCall", id, name, arguments: argumentsOf(given) };
}

/** A file by its address or its data URL. With no type, it is taken for an image. */
export function fileBlock(url: unknown, mimeType?: unknown): ContentBlock {
  return mediaBlock(mediaAt(stringOf(url), stringOf(mimeType) || ANY_IMAGE));
}

export function thinkingBlocks(thinking: unknown): ContentBlock[] {
  return typeof thinking === "string" && thinking ? [{ type: "thinking", thinking }] : [];
}

export function textBlocks(text: unknown): ContentBlock[] {
  return typeof text === "string" && text ? [{ type: "text", text }] : [];
}

/** A string, or parts that are texts and images. Any other part is kept whole. */
export function blocksOfParts(content: unknown): ContentBlock[] {
  if (Array.isArray(content)) return content.flatMap(blocksOfParts);
  if (!isRecord(content)) return textBlocks(content);
  if (typeof content.text === "string") return textBlocks(content.text);
  const image = stringOf(recordOf(content.image_url).url ?? content.image_url);
  return [image ? fileBlock(image) : { type: "opaque", part: content }];
}

export function textOfParts(content: unknown): string {
  return blocksOfParts(content)
    .flatMap((block) => (block.type === "text" ? [block.text] : []))
    .join("\n\n");
}
