import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import type { Message } from "@ctxengine/plugin-sdk";
import { z } from "zod";
import { benchFile } from "../paths.js";

const cutsSchema = z.array(
  z.object({ place: z.number(), head: z.number(), summary: z.string(), tail: z.number() }),
);

/** The prompts that CliffCompaction makes, each with the place of its reply. */
export function* cliffPrompts(
  messages: Message[],
  threshold: number,
  fixedTokens: number,
): Generator<[Message[], number]> {
  const output = execFileSync(
    process.env.CTXENGINE_PYTHON ?? "python3",
    [fileURLToPath(benchFile("cliff.py"))],
    {
      input: JSON.stringify({ messages, threshold, fixedTokens }),
      maxBuffer: 2 ** 28,
    },
  );
  const cuts = new Map(cutsSchema.parse(JSON.parse(String(output))).map((cut) => [cut.place, cut]));
  let [opening, tail]: [Message[], number] = [[], 0];
  for (const [place, { role }] of messages.entries()) {
    const cut = cuts.get(place);
    if (cut) {
      opening = [
        ...messages.slice(0, cut.head),
        { role: "user", content: cut.summary, synthetic: { kind: "summary" } },
      ];
      tail = cut.tail;
    }
    if (role === "assistant") yield [[...opening, ...messages.slice(tail, place)], place];
  }
}
