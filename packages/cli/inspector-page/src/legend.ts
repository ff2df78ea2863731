import type { Call, CallEvent } from "../../src/inspector/data.js";

/** The parts of a prompt, from the bottom of a chart up. Each key is also a colour in the style sheet. */
export const PARTS: readonly { key: keyof Call["breakdown"]; label: string }[] = [
  { key: "system", label: "System" },
  { key: "tools", label: "Tools" },
  { key: "summaries", label: "Summaries" },
  { key: "recalled", label: "Recalled" },
  { key: "messages", label: "Tail" },
];

interface Mark {
  kind: CallEvent["kind"];
  label: string;
  glyph: string;
}

const MARKS: readonly Mark[] = [
  { kind: "blind", label: "Blind step", glyph: "●" },
  { kind: "compaction", label: "Compaction", glyph: "▼" },
  { kind: "cache-break", label: "Cache break", glyph: "◆" },
  { kind: "fallback", label: "Fallback", glyph: "✕" },
];
const RECORDED_MARKS: readonly Mark[] = [
  ...MARKS,
  { kind: "tool-step", label: "Tool step", glyph: "■" },
  { kind: "refusal", label: "Refusal", glyph: "▲" },
];

export const isRecorded = (calls: readonly Call[]): boolean => calls[0]?.recorded !== undefined;

/** The kinds of event that these calls can have. */
export const marksOf = (calls: readonly Call[]): readonly Mark[] =>
  isRecorded(calls) ? RECORDED_MARKS : MARKS;

export function hasEvent({ events }: Call, kind: CallEvent["kind"]): boolean {
  return events.some((event) => event.kind === kind);
}
