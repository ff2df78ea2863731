import { seededIntegers, standardWorkload } from "../../workload.js";
import { longestStall } from "./meters.js";

const between = seededIntegers(1);

function drawn(length: number, first: number, last: number): string {
  return Array.from({ length }, () => String.fromCodePoint(between(first, last))).join("");
}

/** Each makes a text of about this many bytes. */
export const TEXTS = {
  "English prose": (bytes) => standardWorkload().prose(bytes / 64),
  "one letter, repeated": (bytes) => "a".repeat(bytes),
  "one word of random letters": (bytes) => drawn(bytes, 0x61, 0x7a),
  "Chinese with no punctuation": (bytes) => drawn(bytes / 3, 0x4e00, 0x59ff),
  emoji: (bytes) => drawn(bytes / 4, 0x1f600, 0x1f64f),
  base64: (bytes) => Buffer.from(drawn(bytes * 0.75, 0, 0xff), "latin1").toString("base64"),
  spaces: (bytes) => `[${" ".repeat(bytes)}]`,
} satisfies Record<string, (bytes: number) => string>;

export interface TextCost {
  countMs: number;
  libraryMs: number;
  /** In a turn whose tool result is this text. */
  stallMs: number;
}

function timed(count: () => number): { tokens: number; ms: number } {
  const start = performance.now();
  return { tokens: count(), ms: performance.now() - start };
}

export async function timeTokenizer(kind: keyof typeof TEXTS, bytes: number): Promise<TextCost> {
  const { createO200kCounter } = await import("@ctxengine/core");
  const { countTokens } = await import("gpt-tokenizer/encoding/o200k_base");
  const { createHost } = await import("../contestants/engines.js");
  const counter = createO200kCounter();
  const warmUp = standardWorkload("ja").prose(1_000) + standardWorkload("en", 1).prose(5_000);
  counter.countText(warmUp);
  countTokens(warmUp);

  const text = TEXTS[kind](bytes);
  const ours = timed(() => counter.countText(text));
  const library = timed(() => countTokens(text));
  if (ours.tokens !== library.tokens)
    throw new Error(`${kind}: ${ours.tokens} tokens, not ${library.tokens}.`);

  const host = createHost("legacy", { kind: "memory" });
  const session = await host.session("chat");
  // Not the text above, whose count is remembered.
  const content = `Result: ${text}`;
  const stallMs = await longestStall(async () => {
    await session.append([
      { role: "user", content: "Read the file." },
      { role: "assistant", content: [{ type: "toolCall", id: "call", name: "read", arguments: {} }] },
      { role: "toolResult", toolCallId: "call", content },
    ]);
    await session.assemble();
    await session.endTurn();
  });
  await host.dispose();
  return { countMs: ours.ms, libraryMs: library.ms, stallMs };
}
