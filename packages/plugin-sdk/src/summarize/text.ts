export const LINE_BREAK = /\r\n|[\n\v\f\r\u0085\u2028\u2029]/g;

const SENTENCE_END =
  /[.!?…؟।](?=\s)(?<!\b(?:e\.g|i\.e|vs|Mrs?|Ms|Dr|St)\.|^\s{0,8}\d{1,2}\.)|[。！？](?![」』”）])|[\n\v\f\r\u0085\u2028\u2029]/gm;

/** Shortens a text that is longer than `length` characters to its start and its end, with `marker` between. */
export function clipMiddle(text: string, length: number, marker: string): string {
  if (text.length <= length) return text;
  return (text.slice(0, length * 0.7) + marker + text.slice(-length * 0.3)).toWellFormed();
}

/** The sentences and lines of a text. Each keeps the white space after it, so that they add up to the text. */
export function splitSentences(text: string): string[] {
  const sentences: string[] = [];
  for (let start = 0, end; start < text.length; start = end) {
    SENTENCE_END.lastIndex = start;
    end = SENTENCE_END.test(text) ? SENTENCE_END.lastIndex : text.length;
    while (end < text.length && /\s/.test(text[end]!)) end++;
    sentences.push(text.slice(start, end));
  }
  return sentences;
}

/** Replaces each decimal or hexadecimal number by 0, so that texts which differ only in those become equal. */
export function maskNumbers(text: string): string {
  return /\d/.test(text) ? text.replace(/[a-f]{0,7}\d[\da-f]*/gi, "0") : text;
}
