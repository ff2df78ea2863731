import { countTokens } from "gpt-tokenizer";

export const SUMMARY = "SUMMARY: the user looked up many orders.";

/** An answer of the provider that is not a reply. */
export class Refusal extends Error {
  constructor(
    readonly body,
    readonly status = 400,
  ) {
    super(JSON.stringify(body));
  }
}

const counts = new Map();

export function tokensIn(texts) {
  return texts.reduce((total, text) => {
    if (!counts.has(text)) counts.set(text, countTokens(text, { disallowedSpecial: new Set() }));
    return total + counts.get(text);
  }, 0);
}

export function textIn(content) {
  if (!Array.isArray(content)) return content ?? "";
  return content.map((part) => part.text ?? "").join("\n");
}

/**
 * The scripted model. `said` is the prompt as `{ from: "user" | "model" | "tool", text }`.
 * "look up A and B" calls `lookup` twice at once, "call NAME {…}" calls that tool, and "say X" says X.
 * A prompt that offers no tools and holds no such request is a summarizer's.
 */
export function decide(said, offersTools) {
  const place = said.findLastIndex(({ from, text }) => from === "user" && /^(Turn \d+|Please)/m.test(text));
  const request = place < 0 ? "" : said[place].text.match(/^(?:Turn \d+|Please).*/gm).at(-1);
  if (!offersTools && !request.startsWith("Please")) return { text: SUMMARY, calls: [] };

  const results = said.slice(place).filter(({ from }) => from === "tool");
  if (results.length > 0)
    return { text: `Found: ${results.map(({ text }) => text.slice(0, 40)).join("; ")}`, calls: [] };
  const keys = /look up (\w+(?: and \w+)*)/.exec(request)?.[1].split(" and ");
  if (keys)
    return {
      text: keys.length > 1 ? "Looking." : "",
      calls: keys.map((key) => ({ name: "lookup", input: { key } })),
    };
  const [, name, input] = /call (\w+) (\{.*\})/.exec(request) ?? [];
  if (name) return { text: "", calls: [{ name, input: JSON.parse(input) }] };
  return { text: /say (.*)/.exec(request)?.[1] ?? `Noted: ${request.slice(0, 30)}`, calls: [] };
}

export function halves(text) {
  const middle = Math.ceil(text.length / 2);
  return [text.slice(0, middle), text.slice(middle)].filter(Boolean);
}
