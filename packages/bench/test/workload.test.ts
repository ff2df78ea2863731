import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { expect, it } from "vitest";
import { costOf } from "../src/eval/cost.js";
import { zipfSentences } from "../src/vocabulary.js";
import { billedText, standardWorkload } from "../src/workload.js";

it("gives the same turns for a seed, and others for another", () => {
  expect(standardWorkload("en", 1).turn()).toEqual(standardWorkload("en", 1).turn());
  expect(standardWorkload("en", 1).turn()).not.toEqual(standardWorkload("en", 2).turn());
});

it("averages five messages and about 550 tokens to an English turn", () => {
  const workload = standardWorkload();
  const messages = Array.from({ length: 1_000 }, () => workload.turn()).flat();
  const tokens = messages.reduce((sum, message) => sum + countTokens(billedText(message)) + 4, 0);
  expect(messages.length / 1_000).toBeCloseTo(5, 0);
  expect(tokens / 1_000).toBeCloseTo(550, -2);
});

it("has a vocabulary that grows three to six times in ten times the text", () => {
  const distinct = (sentences: number) =>
    new Set(Array.from({ length: sentences }, zipfSentences()).join(" ").match(/\w+/g)).size;
  const growth = distinct(10_000) / distinct(1_000);
  expect(growth).toBeGreaterThan(3);
  expect(growth).toBeLessThan(6);
});

it("counts as reused the messages that a prompt shares with the one before", async () => {
  const messages = ["user", "assistant", "user", "assistant"].map((role) => ({
    role,
    content: "Same length",
  }));
  // The prompts have one message and three, and share the first.
  expect((await costOf({}, 8_000, messages)).reuse).toBe(25);
});
