export type RepairKind =
  | "orphan-result"
  | "duplicate-result"
  | "moved-result"
  | "reordered-result"
  | "missing-result"
  | "renamed-call"
  | "broken-call"
  | "broken-link"
  | "empty-message"
  | "empty-block"
  | "empty-result"
  | "misplaced-block"
  | "ill-formed-text"
  | "stale-thinking"
  | "opening-message"
  | "trailing-reply"
  | "duplicate-message"
  | "restored-task"
  | "refused-media";

/** A change that the guard made to keep the prompt valid. */
export interface Repair {
  kind: RepairKind;
  messageId?: string;
}

export interface Clip {
  target: "message" | "systemPromptAddition";
  messageId?: string;
  tokensBefore: number;
  tokensAfter: number;
}

/** What the guard did to make one prompt. */
export interface GuardReport {
  /** Where the prompt's tokens go. */
  breakdown: { system: number; tools: number; summaries: number; recalled: number; messages: number };
  repairs: Repair[];
  clips: Clip[];
  /** What the engine proposed and the guard left out for lack of room. */
  dropped: { messages: number; messageIds: string[] };
}
