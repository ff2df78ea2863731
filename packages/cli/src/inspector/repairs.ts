import type { RepairKind } from "@ctxengine/core";

/** The page's explanation of each repair that removes a message from the prompt. */
export const REMOVALS: Partial<Record<RepairKind, string>> = {
  "orphan-result": "The guard removed it: the call that it answers is not in the prompt.",
  "duplicate-result": "The guard removed it: its call already has a result.",
  "empty-message": "The guard removed it: it is empty, or holds only thinking.",
  "trailing-reply": "The guard removed it: the engine put it after the request.",
};

/** The page's explanation of each repair, for a message that is still in the prompt. */
export const REPAIRS: Record<RepairKind, string> = {
  "orphan-result": "The guard removed a copy of it that followed no call.",
  "duplicate-result": "The guard removed a second result of its call.",
  "moved-result": "The guard moved it next to its call.",
  "missing-result": "A call of it has no result, so the guard added one that says so.",
  "renamed-call": "Its call id was taken or not allowed, so the guard gave it another.",
  "broken-link": "A block was left out, since what it refers to is gone.",
  "reordered-result": "A result was put in the order of the calls.",
  "empty-result": "An empty result was given a text.",
  "broken-call": "It has a malformed call, which the guard repaired.",
  "empty-message": "The guard removed an empty copy of it.",
  "empty-block": "The guard removed an empty block from it.",
  "misplaced-block": "The guard removed a block that its role cannot hold.",
  "ill-formed-text": "The guard replaced ill-formed Unicode in it.",
  "stale-thinking": "Its thinking was signed for another prompt, so the guard removed that.",
  "opening-message": "A prompt must open on a user message, so the guard put one first.",
  "trailing-reply": "A prompt cannot end on a reply, so the guard repaired the end.",
  "duplicate-message": "The engine proposed it twice, and the guard removed the copy.",
  "restored-task": "The engine left out or changed the current task, so the guard put it back.",
  "refused-media": "The provider refused its media, so the guard removed that.",
};
