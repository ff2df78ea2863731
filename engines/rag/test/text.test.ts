import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { periodsIn, splitStamp } from "../src/text/dates.js";
import { sourceOf, splitIntoPassages } from "../src/text/passages.js";
import { tokenize } from "../src/text/terms.js";

function sharesAWord(query, text) {
  const terms = new Set(tokenize(text).map(({ term }) => term));
  return tokenize(query).some(({ term, partial }) => !partial && terms.has(term));
}

describe("terms", () => {
  it.each([
    ["painting", "She painted it"],
    ["buy", "I bought two"],
    ["children", "my child"],
    ["cafe", "at the Café"],
    ["theme", "call loadThemeFile()"],
    ["parser", "XMLParser"],
    ["retries", "MAX_RETRY_COUNT"],
    ["theme.ts", "src/modes/theme.ts:12"],
    ["abc", "ＡＢＣ"],
    ["京都", "来月は京都へ行きます"],
    ["导演", "这部电影的导演是谁"],
    ["서울", "서울에서 만나요"],
    ["iphone", "新しいiPhoneを買った"],
  ])("finds %s in %s", (query, text) => expect(sharesAWord(query, text)).toBe(true));

  it.each([
    ["what is the", "what is the point"],
    ["京都", "東京の都心"],
  ])("does not find %s in %s", (query, text) => expect(sharesAWord(query, text)).toBe(false));
});

describe("passages", () => {
  it("make up the whole text, and split no character", () => {
    const pieces = fc.array(fc.oneof(fc.string({ unit: "grapheme" }), fc.constant("😀".repeat(400))), {
      maxLength: 30,
    });
    fc.assert(
      fc.property(pieces, (parts) => {
        const text = parts.join("");
        const source = sourceOf({ role: "toolResult", toolName: "read", content: text, timestamp: 0 });
        const passages = [...splitIntoPassages(source)].map(({ start, end }) => text.slice(start, end));
        expect(passages.join("")).toBe(text);
        expect(passages.every((passage) => passage.isWellFormed() && passage.length <= 600)).toBe(true);
      }),
      { seed: 7 },
    );
  });
});

describe("dates", () => {
  const now = Date.UTC(2024, 2, 15, 12);
  const days = (text) =>
    periodsIn(text, now).map(({ from, to }) =>
      [from, to].map((time) => new Date(time).toISOString().slice(0, 10)).join(),
    );

  it.each([
    ["on 8 May, 2023", "2023-05-08,2023-05-09"],
    ["in May 2023", "2023-05-01,2023-06-01"],
    ["back in June", "2022-06-01,2022-07-01"],
    ["yesterday", "2024-03-14,2024-03-15"],
    ["2023年5月8日に", "2023-05-08,2023-05-09"],
  ])("reads %s", (text, period) => expect(days(text)).toContain(period));

  it.each(["fix it now", "may I ask", "wait for 5 seconds"])("finds none in %s", (text) =>
    expect(days(text)).toEqual([]),
  );

  it("takes a date, and nothing else, from brackets before a message", () => {
    expect(splitStamp("[1:56 pm on 8 May, 2023] Hi")).toEqual({
      time: Date.UTC(2023, 4, 8, 13, 56),
      rest: "Hi",
    });
    expect(splitStamp("[ticket 1234] Hi")).toEqual({ rest: "[ticket 1234] Hi" });
  });
});
