import type { Message, ToolDefinition } from "@ctxengine/plugin-sdk";

export type MessageShape = "openai" | "openai-responses" | "anthropic" | "ai-sdk" | "ctxengine";

export interface RecordedConversation {
  systemPrompt?: string;
  tools?: ToolDefinition[];
  /** In the order in which they were said. */
  messages: Message[];
}

export interface Transcript {
  format: "pi" | "claude-code" | "dialogue" | MessageShape;
  /** At least one, and each has a message. */
  conversations: RecordedConversation[];
  /** What the file holds that is not in the conversations, a sentence each. */
  notes: string[];
}

export class TranscriptError extends Error {
  override readonly name = "TranscriptError";
  /** From 1. Absent where the fault is the whole file's. */
  readonly line: number | undefined;

  constructor(reason: string, line?: number) {
    super(line === undefined ? reason : `line ${line}: ${reason}`);
    this.line = line;
  }
}

/** A note for each kind of thing that a reader passed over at least once. */
export function leftOut(counts: Record<string, number>): string[] {
  return Object.entries(counts).flatMap(([what, count]) =>
    count > 0 ? [`Left out ${what}: ${count}.`] : [],
  );
}
