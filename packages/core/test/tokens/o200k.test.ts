import fc from "fast-check";
import vocabulary from "gpt-tokenizer/bpeRanks/o200k_base";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { O200K_TOKEN_SPLIT_REGEX } from "gpt-tokenizer/encodingParams/constants";
import { expect, it } from "vitest";
import { countedInSteps, withTextsCounted } from "../../src/tokens/long-texts.js";
import { countO200k } from "../../src/tokens/o200k/count.js";
import { countInWindows, Merger } from "../../src/tokens/o200k/merge.js";
import { END_OF_TEXT, pieceEnd } from "../../src/tokens/o200k/pieces.js";

const reference = (text: string) => countTokens(text, { disallowedSpecial: new Set() });
const words = vocabulary.filter((token) => typeof token === "string");

// One of each class that the splitting pattern tells apart, and the letters of its contractions.
const fragment = fc.constantFrom(
  ...Array.from(
    "aZéÉǅʰ語ー\u0301\u0903\u200d1٣½ \t\n\r\u00a0\u0085\u2028\u3000\ufeff\0!/'😀𝐀𝐚𠀀sSſdmtKlLvre",
  ),
  ..."'s 'LL 've 'Re 'ſ \ud800 \udc00 \u{323b0} \u0295 <|endoftext|>".split(" "),
);
const word = fc.nat(words.length - 1).map((rank) => words[rank]!);
const anyCharacter = fc.string({ unit: "binary", minLength: 1, maxLength: 1 });
const mixed = fc.string({
  unit: fc.oneof({ arbitrary: fragment, weight: 5 }, word, anyCharacter),
  maxLength: 24,
});

it("splits text where the o200k pattern does", () => {
  const splits = fc.property(mixed, (text) => {
    const bytes = Buffer.concat([Buffer.from(text), Buffer.of(END_OF_TEXT)]);
    let start = 0;
    for (const piece of text.match(O200K_TOKEN_SPLIT_REGEX) ?? []) {
      const end = start + Buffer.byteLength(piece);
      if (pieceEnd(bytes, start) !== end) return false;
      start = end;
    }
    return true;
  });
  fc.assert(splits, { seed: 1, numRuns: 10_000 });
});

it("counts mixed text as gpt-tokenizer does", () => {
  const agrees = fc.property(mixed, (text) => countO200k(text) === reference(text));
  fc.assert(agrees, { seed: 2, numRuns: 5_000 });
});

it("counts the whole vocabulary as gpt-tokenizer does", () => {
  const text = words.join("");
  expect(countO200k(text)).toBe(reference(text));
});

it("counts unbroken runs longer than a merge window as gpt-tokenizer does", () => {
  const alphabet = fc.constantFrom("ab", "etaoinshr", "AB", " \t", " \n", "=-", "*/", "語日本の", "😀🎉");
  const run = alphabet.chain((letters) =>
    fc.string({ unit: fc.constantFrom(...Array.from(letters)), minLength: 1, maxLength: 5 }),
  );
  const agrees = fc.property(run, run, fc.nat(9_000), (first, second, length) => {
    const text = first.repeat(length / first.length) + second.repeat(5_000 / second.length);
    return countO200k(text) === reference(text);
  });
  fc.assert(agrees, { seed: 3, numRuns: 40 });
});

it("widens windows whose seams disagree", () => {
  const letters = fc.string({
    unit: fc.constantFrom("inter", "nation", "al", "e", "s"),
    minLength: 1,
    size: "medium",
  });
  const agrees = fc.property(letters, (text) => {
    return countInWindows(Buffer.from(text), 0, text.length, new Merger(16)) === reference(text);
  });
  fc.assert(agrees, { seed: 4, numRuns: 500 });
});

it("counts a run that overflows the stack of the o200k pattern", () => {
  expect(countO200k("語".repeat(5_000_000))).toBe(5_000 * reference("語".repeat(1_000)));
});

it("counts a long text in steps to the same number", async () => {
  const text = fc.sample(mixed, { seed: 3, numRuns: 4_000 }).join("").repeat(14);
  expect(text.length).toBeGreaterThan(500_000);
  expect(await withTextsCounted([text], () => countedInSteps.get(text))).toBe(countO200k(text));
});
