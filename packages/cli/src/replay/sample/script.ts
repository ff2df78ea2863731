import type { Message, ToolCallBlock } from "@ctxengine/plugin-sdk";

type ToolName = "read_file" | "edit_file" | "search" | "run" | "sql";

export interface ToolUse {
  name: ToolName;
  arguments: Record<string, unknown>;
  /** Absent where the user interrupted the call. */
  result?: string;
  isError?: boolean;
}

/** A string is what the user says. */
export type Step = string | { reply: string; uses: ToolUse[] };

export const reply = (text: string, ...uses: ToolUse[]): Step => ({ reply: text, uses });

export const read = (path: string, result: string): ToolUse => ({
  name: "read_file",
  arguments: { path },
  result,
});

export const edit = (path: string, find: string, replace: string): ToolUse => ({
  name: "edit_file",
  arguments: { path, find, replace },
  result: `Edited ${path}.`,
});

export const search = (pattern: string, result: string): ToolUse => ({
  name: "search",
  arguments: { pattern },
  result,
});

export const run = (command: string, result?: string): ToolUse => ({
  name: "run",
  arguments: { command },
  result,
});

export const sql = (query: string, result: string): ToolUse => ({
  name: "sql",
  arguments: { query },
  result,
});

export const failing = (use: ToolUse): ToolUse => ({ ...use, isError: true });

const START = Date.UTC(2026, 2, 9, 9);
const MS_PER_MESSAGE = 45_000;

export function toMessages(steps: Step[]): Message[] {
  let calls = 0;
  const messages = steps.flatMap((step): Message[] => {
    if (typeof step === "string") return [{ role: "user", content: step }];
    const uses = step.uses.map((use) => ({ ...use, id: `call_${++calls}` }));
    const blocks = uses.map(({ id, name, arguments: args }): ToolCallBlock => ({
      type: "toolCall",
      id,
      name,
      arguments: args,
    }));
    const results = uses.flatMap(({ id, name, result, isError = false }): Message[] =>
      result === undefined
        ? []
        : [{ role: "toolResult", toolCallId: id, toolName: name, content: result, isError }],
    );
    return [
      {
        role: "assistant",
        content: [{ type: "text", text: step.reply }, ...blocks],
        ...(results.length < uses.length && { stopReason: "aborted" }),
      },
      ...results,
    ];
  });
  return messages.map((message, index) => ({ ...message, timestamp: START + index * MS_PER_MESSAGE }));
}
