import { readTranscript, type RecordedConversation } from "@ctxengine/formats";
import { readData } from "../data.js";

/** The coding sessions on which the working set's weights were first chosen. */
export const TUNING = [
  "pi-before-compaction",
  "claude-code-7acd37a8",
  "claude-code-40a74bd2",
  "codex-1f941732",
  "codex-be84133e",
];
export const HELD_OUT = ["claude-code-9e953218", "claude-code-71872426"];

export function conversationsIn(file: string): RecordedConversation[] {
  return readTranscript(readData(`transcripts/${file}`)).conversations;
}
