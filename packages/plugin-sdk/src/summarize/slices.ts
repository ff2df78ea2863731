import type { AgentMessage } from "../contract/messages.js";
import type { TokenCounter } from "../contract/services.js";
import { mapPaced } from "../helpers/pacing.js";
import { renderTranscript } from "./transcript.js";

/** A high first guess at the length of a piece. One that proves too long is tried again shorter. */
const CHARACTERS_PER_TOKEN = 6;
/** The agent saw at most one budget of a tool result, so a longer one is not worth a call for every slice. */
const MAX_RESULT_BUDGETS = 4;
/** A token is at least a byte. */
const MAX_TOKENS_PER_CHARACTER = 3;
const MAX_WORD_LENGTH = 200;
/**
 * After the first slice, tokens are estimated from samples of the text. A slice this large holds enough samples
 * to be within the margin. If the model refuses one all the same, it gets an extractive summary.
 */
const SAMPLING = { minSliceTokens: 16_000, characters: 40, every: 512, margin: 1.1 };

/** Text for one call of the summarizer, and the messages that it is made from. */
export interface Slice {
  text: string;
  indexes: number[];
}

/** The end of a piece of at most `length`: between words where there are any, and never inside a character. */
function pieceEnd(text: string, start: number, length: number): number {
  const end = start + Math.max(2, length);
  if (end >= text.length) return text.length;
  const lastWord = /\s\S*$/.exec(text.slice(Math.max(start + 1, end - MAX_WORD_LENGTH), end));
  if (lastWord) return end - lastWord[0].length;
  return text.codePointAt(end - 1)! > 0xffff ? end - 1 : end;
}

function sampledTokens(text: string, countText: TokenCounter["countText"]): number {
  let tokens = 0;
  for (let start = 0; start < text.length; start += SAMPLING.every) {
    const interval = Math.min(SAMPLING.every, text.length - start);
    const length = Math.min(SAMPLING.characters, interval);
    const from = start + ((interval - length) >> 1);
    tokens += (countText(text.slice(from, from + length)) * interval) / length;
  }
  return Math.ceil(tokens * SAMPLING.margin);
}

/** Splits a message's text where it is more than a slice. Later pieces are quoted like its later lines. */
function* splitToFit(
  text: string,
  maxTokens: number,
  countText: TokenCounter["countText"],
): Generator<[string, number]> {
  let start = 0;
  let length = maxTokens * CHARACTERS_PER_TOKEN;
  while (start < text.length) {
    const end = pieceEnd(text, start, length);
    const piece = (start > 0 ? "> " : "") + text.slice(start, end);
    const tokens = countText(piece) + 1;
    if (tokens <= maxTokens || end - start <= 2) {
      yield [piece, tokens];
      start = end;
    } else {
      length = Math.floor(((end - start) * maxTokens * 0.95) / tokens);
    }
  }
}

/** Only a tool result is clipped, and only one that may be too long is counted. */
function renderWithin(message: AgentMessage, maxTokens: number, counter: TokenCounter): string {
  const text = renderTranscript(message);
  const mayBeLong = message.role === "toolResult" && text.length * MAX_TOKENS_PER_CHARACTER > maxTokens;
  return mayBeLong && counter.countMessage(message) > maxTokens
    ? renderTranscript(message, maxTokens, counter.countText)
    : text;
}

/** Divides messages into slices, a long one over several. */
export async function sliceUp(
  messages: readonly AgentMessage[],
  { sliceTokens, budget }: { sliceTokens: number; budget: number },
  counter: TokenCounter,
): Promise<Slice[]> {
  const slices: Slice[] = [];
  let tokensLeft = -1;
  const sampled = (text: string): number => sampledTokens(text, counter.countText);
  await mapPaced(messages, (message, index) => {
    const rendered = renderWithin(message, budget * MAX_RESULT_BUDGETS, counter);
    const isSampled = slices.length > 1 && sliceTokens >= SAMPLING.minSliceTokens;
    for (const [text, tokens] of splitToFit(rendered, sliceTokens, isSampled ? sampled : counter.countText)) {
      if (tokens > tokensLeft) {
        slices.push({ text: "", indexes: [] });
        tokensLeft = sliceTokens;
      }
      const slice = slices.at(-1)!;
      slice.text += slice.text ? `\n${text}` : text;
      if (slice.indexes.at(-1) !== index) slice.indexes.push(index);
      tokensLeft -= tokens;
    }
  });
  return slices;
}
