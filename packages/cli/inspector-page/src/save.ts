import { promptAt } from "../../src/inspector/data.js";
import { budgetName } from "../../src/output/format.js";
import type { Moment } from "./rows.js";

/** Downloads a call's prompt as `replay --prompts` writes it, with the tools. */
export function savePrompt({ conversation, run, callIndex }: Moment, source: string): void {
  const { systemPrompt, tools, tokens, servedBy } = run.calls[callIndex]!;
  const prompt = {
    systemPrompt: conversation.systemPrompts[systemPrompt],
    tools: conversation.toolLists[tools],
    messages: promptAt(run, callIndex).map((index) => conversation.items[index]!.message),
    tokens,
    engine: servedBy,
  };
  const name = `${source} ${run.engine} ${budgetName(run.budget)} call ${callIndex + 1}`;
  const href = URL.createObjectURL(new Blob([JSON.stringify(prompt, null, 2)], { type: "application/json" }));
  const download = `${name.replace(/[^\p{L}\p{N}+]+/gu, "-")}.json`;
  Object.assign(document.createElement("a"), { href, download }).click();
  URL.revokeObjectURL(href);
}
