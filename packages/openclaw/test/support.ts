import { createContextHost } from "@ctxengine/core";
import { onTestFinished } from "vitest";

/** A host in which a fault of the engine fails the test. */
export function strictHost(engine, options = {}) {
  const warnings = [];
  const logger = { info() {}, warn: (line) => warnings.push(line), error: (line) => warnings.push(line) };
  const llm = { complete: async () => ({ text: "## Goal\nSUMMARY" }) };
  const host = createContextHost({ engine, strict: true, logger, llm, ...options });
  onTestFinished(() => host.dispose());
  return { host, warnings };
}

export const TOOL_ROUND = [
  {
    role: "assistant",
    content: [{ type: "toolCall", id: "c1", name: "read", arguments: { path: "note.txt" } }],
  },
  { role: "toolResult", toolCallId: "c1", toolName: "read", content: "A note." },
];

/** Plays a turn, with an `assemble` before each of the model's replies, and returns the last prompt. */
export function playTurn(session, request, rounds = []) {
  return session.turn({ role: "user", content: request }, async () => {
    for (const round of rounds) {
      await session.assemble();
      await session.append(round);
    }
    const prompt = await session.assemble();
    await session.append({ role: "assistant", content: `Re: ${request}` });
    return prompt;
  });
}
