import type { AgentMessage } from "../contract/messages.js";
import type { TokenCounter } from "../contract/services.js";
import { mapPaced } from "../helpers/pacing.js";
import { renderTranscript } from "./transcript.js";

/** A generous first guess, which is cut down where it is too much. */
const CHARACTERS_PER_TOKEN = 6;
/** The agent saw at most one budget of a tool result, so a longer one is not worth a call for every slice. */
const MOST_OUTPUT_BUDGETS = 4;
/** A token is at least a byte. */
const MOST_TOKENS_PER_CHARACTER = 3;
const LONGEST_WORD = 200;
/**
 * Past the first slice of a long import, text is priced by samples. A slice this large holds enough of them
 * to be within the margin, and one that the model refuses all the same is summarized by extraction.
 */
const SAMPLING = { leastSliceTokens: 16_000, characters: 40, every: 512, margin: 1.1 };

/** Text for one call of the summarizer, and the messages that it is made from. */
export interface Slice {
  text: string;
  indexes: number[];
}

/** The end of a piece of at most `length`: between words where there are any, and never inside a character. */
function pieceEnd(text: string, start: number, length: number): number {
  const end = start + Math.max(2, length);
  if (end >= text.length) return text.length;
  const lastWord = /\s\S*$/.exec(text.slice(Math.max(start + 1, end - LONGEST_WORD), end));
  if (lastWord) return end - lastWord[0].length;
  return text.codePointAt(end - 1)! > 0xffff ? end - 1 : end;
}

function sampledTokens(text: string, countText: TokenCounter["countText"]): number {
  let tokens = 0;
  for (let start = 0; start < text.length; start += SAMPLING.every) {
    const stretch = Math.min(SAMPLING.every, text.length - start);
    const length = Math.min(SAMPLING.characters, stretch);
    const from = start + ((stretch - length) >> 1);
    tokens += (countText(text.slice(from, from + length)) * stretch) / length;
  }
  return Math.ceil(tokens * SAMPLING.margin);
}

/** Splits a message's text where it is more than a slice. Later pieces are quoted like its later lines. */
function* piecesOf(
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
  const mayBeLong = message.role === "toolResult" && text.length * MOST_TOKENS_PER_CHARACTER > maxTokens;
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
  let room = -1;
  const sampled = (text: string): number => sampledTokens(text, counter.countText);
  await mapPaced(messages, (message, index) => {
    const rendered = renderWithin(message, budget * MOST_OUTPUT_BUDGETS, counter);
    const isSampled = slices.length > 1 && sliceTokens >= SAMPLING.leastSliceTokens;
    for (const [text, tokens] of piecesOf(rendered, sliceTokens, isSampled ? sampled : counter.countText)) {
      if (tokens > room) {
        slices.push({ text: "", indexes: [] });
        room = sliceTokens;
      }
      const slice = slices.at(-1)!;
      slice.text += slice.text ? `\n${text}` : text;
      if (slice.indexes.at(-1) !== index) slice.indexes.push(index);
      room -= tokens;
    }
  });
  return slices;
}
