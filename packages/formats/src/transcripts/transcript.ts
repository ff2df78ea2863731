import type { Message, ToolDefinition } from "@ctxengine/plugin-sdk";
import type { Located } from "./located.js";

export type MessageShape = "openai" | "openai-responses" | "anthropic" | "ai-sdk" | "ctxengine";

/** Where the log has them, a reply has the `model` and the `usage` of its call. */
export type RecordedMessage = Message & {
  /** The client had compacted its history since the reply before. */
  afterCompaction?: true;
};

export interface RecordedConversation {
  systemPrompt?: string;
  tools?: ToolDefinition[];
  /** The model that wrote most of the replies, if the file names it. */
  model?: string;
  messages: RecordedMessage[];
}

export type TranscriptFormat =
  | "claude-code"
  | "codex"
  | "copilot-cli"
  | "pi"
  | "droid"
  | "opencode"
  | "gemini-cli"
  | "openhands"
  | "swe-agent"
  | "atif"
  | "chatgpt"
  | "ai-sdk-ui"
  | "langchain"
  | "gemini"
  | "dialogue"
  | MessageShape;

export const UNKNOWN_FORMAT =
  "unknown format. Known are the sessions of Claude Code, Codex, opencode, pi, OpenClaw, Gemini CLI, Droid, " +
  "Copilot CLI, Cline, OpenHands and SWE-agent, ATIF, ChatGPT's conversations.json, and the messages of OpenAI, Anthropic, Gemini, " +
  "the AI SDK, LangChain and ctxengine";

export interface Transcript {
  format: TranscriptFormat;
  /** At least one, and each has a message. */
  conversations: RecordedConversation[];
  /** What the file holds that is not in the conversations, a sentence each. */
  notes: string[];
}

export type Reading = Omit<Transcript, "notes">;

/** Reads one tool's files. */
export interface Reader {
  format: TranscriptFormat;
  /** Whether the records show something that only this tool writes. */
  detects: (records: Located[]) => boolean;
  read: (records: Located[], leftOut: LeftOut) => RecordedConversation[];
}

export const ABANDONED = "messages on abandoned branches";
export const NOT_SENT = "events and settings, which the model is not sent";
export const EARLIER_COMPACTIONS = "earlier compactions, whose original messages are read instead";

/** Counts the records that a reader passes over, by the reason. */
export class LeftOut {
  private readonly counts = new Map<string, number>();
  private firstInvalidUsage: string | undefined;

  add(what: string, count = 1): void {
    if (count > 0) this.counts.set(what, (this.counts.get(what) ?? 0) + count);
  }

  unknown(type: unknown): void {
    this.add(`records of the unknown type ${JSON.stringify(type)}`);
  }

  /** All are counted under the location of the first. */
  invalidUsage(usage: Located, fault: string): void {
    this.firstInvalidUsage ??= usage.error(fault).message;
    this.add(`usage that is no number (${this.firstInvalidUsage})`);
  }

  notes(): string[] {
    return [...this.counts].map(([what, count]) => `Left out ${what}: ${count}.`);
  }
}
