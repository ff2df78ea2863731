import { PREFERENCE, QUESTION, RULE } from "./wording.js";
import { LINE_BREAK } from "./transcript.js";

const SENTENCE_END =
  /(?<=[.!?…؟।])(?<!\b(?:e\.g|i\.e|vs|mrs?|ms|dr|st|[a-z])\.|^\d{1,2}\.) |(?<=[。！？])(?![」』”）])/i;

export function sentencesOf(text: string): string[] {
  return text
    .split(LINE_BREAK)
    .flatMap((line) => line.replace(/\s+/g, " ").trim().split(SENTENCE_END))
    .map((sentence) => sentence.trim())
    .filter(Boolean);
}

/** Sentences or identifiers that differ only in their numbers have one shape. */
export function shapeOf(text: string): string {
  return text.toLowerCase().replace(/[\da-f]{4,}|\d+/g, (run) => (/\d/.test(run) ? "0" : run));
}

export type InstructionKind = "rule" | "preference";

/** Whether a sentence of the user's reads like something that should hold in later turns. */
export function instructionKind(sentence: string): InstructionKind | undefined {
  if (RULE.test(sentence)) return "rule";
  return !QUESTION.test(sentence) && PREFERENCE.test(sentence) ? "preference" : undefined;
}

const LONGEST_IDENTIFIER = 300;
const CANDIDATE = /`([^`\n]{2,80})`|[\w\p{Script=Latin}\p{Script=Cyrillic}@~./\\:#?=&%+$-]{3,}/gu;
const IDENTIFIER_FORMS = [
  /^[a-z][\w+.-]*:\/\/./i, // URL
  /^(?:~|\.{1,2}|[a-z]:)?[/\\][\w.]|\w[/\\][^/\\]+[/\\]\w/i, // path
  /\w\w[.@][a-z]\w/i, // file, host, address or member
  /^(?=.*\d)(?!\d+(?:\.\d+)?-?[a-z]{1,7}$)(?=.*[a-zA-Z]).{4,}/, // letters with digits, but not "250ms"
  /[a-z\d]_+[a-z\d]/i, // snake_case
  /[a-z]{2}[A-Z][a-z]/, // camelCase
  /^E[A-Z]{5,}$|^[A-Z]{2,}-[A-Z]{2,}|^\w+(?:-\w+){2,}$|^--[a-z]/, // error code, key, slug or flag
  /^#\d+$|^\+?\d[\d-]{3,}$|^\d+(?:\.\d+){2,}/, // ticket, long number, version or IP address
];

/** The paths, URLs, ids, error codes and code names in a text, each once, in order. */
export function findIdentifiers(text: string): string[] {
  const found = new Set<string>();
  for (const [run, quoted] of text.matchAll(CANDIDATE)) {
    if (quoted) found.add(quoted);
    else if (run.length <= LONGEST_IDENTIFIER && !/^[A-Z]?[a-z]+\.?$/.test(run)) {
      const word = run.replace(/^[:?=&]+|[.:?=&\\-]+$/g, "");
      if (IDENTIFIER_FORMS.some((form) => form.test(word))) found.add(word);
    }
  }
  return [...found];
}
