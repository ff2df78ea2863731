import { countCachedPiece } from "./piece-cache.js";
import { END_OF_TEXT, pieceEnd } from "./pieces.js";

const MAX_BYTES_PER_CODE_UNIT = 3;
const scratch = Buffer.alloc(2 ** 16);

/**
 * The number of o200k tokens in a text, with special tokens as plain text. It equals gpt-tokenizer's count, whose
 * vocabulary it uses; that one takes seconds over a megabyte without a break, and keeps such runs in its cache.
 */
export function countO200k(text: string): number {
  const fits = text.length * MAX_BYTES_PER_CODE_UNIT < scratch.length;
  const bytes = fits ? scratch : Buffer.allocUnsafe(Buffer.byteLength(text) + 1);
  const length = bytes.write(text);
  bytes[length] = END_OF_TEXT;

  let tokens = 0;
  for (let start = 0; start < length;) {
    const end = pieceEnd(bytes, start);
    tokens += end - start === 1 ? 1 : countCachedPiece(bytes, start, end);
    start = end;
  }
  return tokens;
}
