import type { Message } from "@ctxengine/plugin-sdk";
import { z } from "zod";
import { runPython } from "../paths.js";

const cutsSchema = z.array(
  z.object({ place: z.number(), head: z.number(), summary: z.string(), tail: z.number() }),
);

/** The prompts that CliffCompaction makes, each with the index of its reply. */
export function* cliffPrompts(
  messages: Message[],
  threshold: number,
  fixedTokens: number,
): Generator<[Message[], number]> {
  const output = runPython("cliff.py", [], { messages, threshold, fixedTokens });
  const cuts = new Map(cutsSchema.parse(output).map((cut) => [cut.place, cut]));
  let [opening, tail]: [Message[], number] = [[], 0];
  for (const [index, { role }] of messages.entries()) {
    const cut = cuts.get(index);
    if (cut) {
      opening = [
        ...messages.slice(0, cut.head),
        { role: "user", content: cut.summary, synthetic: { kind: "summary" } },
      ];
      tail = cut.tail;
    }
    if (role === "assistant") yield [[...opening, ...messages.slice(tail, index)], index];
  }
}
