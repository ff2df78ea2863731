import {
  type AgentMessage,
  type CompactionSummaryMessage,
  type HostServices,
  isUserRequest,
  textOf,
} from "@ctxengine/plugin-sdk";
import { hashOf } from "../text/terms.js";

/** The active history, taken apart. */
export interface Turn {
  /** From the last compaction. Ours have no text, but one that another engine made may. */
  summary?: CompactionSummaryMessage;
  /** Everything else but text that was recalled before. */
  messages: AgentMessage[];
  /** The latest user message. Absent where the host gives only its text. */
  request?: AgentMessage;
  requestSeq?: number;
  text: string;
  /** Tells this request from one with other words. */
  digest: number;
  /** Whether the model has already been asked, and has called a tool. */
  inToolLoop: boolean;
}

export function readTurn(services: HostServices, given: readonly AgentMessage[], prompt?: string): Turn {
  const summary = given[0]?.role === "compactionSummary" ? given[0] : undefined;
  const messages = given.filter((message) => message !== summary && message.synthetic?.kind !== "recall");
  const latest = messages.findLast(isUserRequest);
  const last = messages.at(-1);
  const isAnswered = last?.role === "assistant" && last.stopReason !== "toolUse";
  const isOutside = !!prompt && (!latest || (isAnswered && textOf(latest) !== prompt));

  const request = isOutside ? undefined : latest;
  const text = prompt || (request ? textOf(request) : "");
  return {
    summary,
    messages,
    request,
    requestSeq: request && services.transcript.seqOf(request),
    text,
    digest: hashOf(text),
    inToolLoop:
      !!request && messages.slice(messages.lastIndexOf(request)).some(({ role }) => role === "toolResult"),
  };
}
