import type { PromptContents } from "./prompt-contents.js";

export type CountText = (text: string) => number;

/** What a digest or a note is written for: the tokens that it may take, and what the prompt around it holds. */
export interface WriteContext {
  room: number;
  visible: PromptContents;
  count: CountText;
}
