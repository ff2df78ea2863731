import { expect, it } from "vitest";
import { extractiveSummary } from "../src/index.js";

const FINDING = "The lock is never released.";

it.each([
  ["prose with tags of its own", `${FINDING}\n<details><summary>Log</summary>None.</details>`],
  [
    "opencode's wrapper",
    `<task id="s" state="completed">\n<summary>Done</summary>\n<task_result>\n${FINDING}\n</task_result>\n</task>`,
  ],
  [
    "Claude Code's wrapper",
    `<retrieval_status>success</retrieval_status>\n<task_id>b</task_id>\n<output>\n${FINDING}\n</output>`,
  ],
])("keeps what an agent found, from a report in %s", (_, content) => {
  const summary = extractiveSummary({
    messages: [
      { role: "assistant", content: [{ type: "toolCall", id: "a", name: "task", arguments: {} }] },
      { role: "toolResult", toolCallId: "a", toolName: "task", content },
    ],
    maxTokens: 1_000,
    countText: (text) => text.length / 4,
  });
  expect(summary).toContain(FINDING);
  expect(summary).not.toMatch(/<task|<output/);
});
