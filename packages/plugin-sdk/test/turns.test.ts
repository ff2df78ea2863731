import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { chooseCut, type Message } from "../src/index.js";
import { carriedOver } from "../src/internal.js";

/** `u3` is a user message of three tokens; `a` an assistant's, `t` a tool's, `s` a summary; `!` pins. */
function history(spec: string): Message[] {
  return spec.split(" ").map((word, index) => {
    const base = { id: `${index}`, content: "x".repeat(parseInt(word.slice(1))), pinned: word.endsWith("!") };
    if (word[0] === "s") return { ...base, role: "compactionSummary", summary: base.content };
    if (word[0] === "t") return { ...base, role: "toolResult", toolCallId: "call" };
    return { ...base, role: word[0] === "u" ? "user" : "assistant" };
  });
}

const countMessage = (message: Message) => (message as { content: string }).content.length;
const ids = (messages: Message[]) => messages.map(({ id }) => id).join(" ");

function cutOf(spec: string, keepTokens: number, mostTokens?: number) {
  const { evicted, carried, tail } = chooseCut(history(spec), { keepTokens, mostTokens, countMessage });
  return `${ids(evicted)} | ${ids(carried)} | ${ids(tail)}`.trim();
}

describe("chooseCut", () => {
  it.each([
    ["keeps whole turns", "u5 a5 u5 a5 u5 a5", 25, "0 1 |  | 2 3 4 5"],
    ["cuts nothing that fits", "s9 u5 a5 u5 a5", 20, "|  | 1 2 3 4"],
    ["carries a pinned result with its call", "u5 a1 t1! t1 a5 u5 a5", 14, "0 4 | 1 2 3 | 5 6"],
    [
      "cuts a long turn between rounds, and carries its request",
      "u2 a1 t9 a1 t9 a1 t9",
      25,
      "1 2 | 0 | 3 4 5 6",
    ],
    ["keeps the end of a long turn before a short one", "u2 a1 t30 a1 t9 a5 u2", 20, "0 1 2 |  | 3 4 5 6"],
    ["keeps the newest round whatever it costs", "u5 a5 u2 a1 t90", 20, "0 1 |  | 2 3 4"],
  ])("%s", (_, spec, keepTokens, expected) => {
    expect(cutOf(spec, keepTokens)).toBe(expected);
  });

  it("carries the call of a pinned result that does not follow it at once", () => {
    const messages = history("u5 a1 u1 t1! a5 u5 a5");
    messages[1] = {
      id: "1",
      role: "assistant",
      content: [{ type: "toolCall", id: "call", name: "read", arguments: {} }],
    };
    const { carried } = chooseCut(messages, { keepTokens: 13, countMessage });
    expect(ids(carried)).toBe("1 2 3");
    expect(carriedOver(messages, 5)).toEqual(carried);
  });

  it("goes up to mostTokens to keep a turn whole", () => {
    expect(cutOf("u5 a5 u2 a1 t9 a1 t9", 15, 25)).toBe("0 1 |  | 2 3 4 5 6");
  });

  it("accounts for every message, and never parts a call from its results", () => {
    const word = fc
      .tuple(fc.constantFrom("u", "a", "a", "t"), fc.nat(40), fc.constantFrom("", "", "", "", "!"))
      .map((parts) => parts.join(""));
    const property = fc.property(fc.array(word, { maxLength: 30 }), fc.nat(200), (words, keepTokens) => {
      const messages = history(["u1", ...words].join(" "));
      const { evicted, carried, tail, tokens } = chooseCut(messages, { keepTokens, countMessage });
      const kept = [...carried, ...tail];
      expect(evicted.length + kept.length).toBe(messages.length);
      expect(tokens).toBe(kept.reduce((sum, message) => sum + countMessage(message), 0));
      expect(tail).toEqual(messages.slice(-tail.length));
      expect(carriedOver(messages, messages.length - tail.length)).toEqual(carried);
      expect(kept).toContain(messages.findLast(({ role, content }) => role === "user" && content !== ""));
      for (const [index, message] of messages.entries()) {
        if (message.pinned) expect(kept).toContain(message);
        if (message.role === "toolResult")
          expect(kept.includes(message)).toBe(kept.includes(messages[index - 1]!));
      }
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });
});
