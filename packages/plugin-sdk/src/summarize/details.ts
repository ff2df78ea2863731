import type { Message } from "../contract/messages.js";
import { isUserRequest, textOf } from "../helpers/content.js";
import { NARRATION, PREFERENCE, QUESTION, RULE } from "./wording.js";
import { bodyOf, LINE_BREAK } from "./transcript.js";

const SENTENCE_END =
  /(?<=[.!?…؟।])(?<!\b(?:e\.g|i\.e|vs|mrs?|ms|dr|st|[a-z])\.|^\d{1,2}\.) |(?<=[。！？])(?![」』”）])/i;

/** The head and the tail of a text that is longer than `length` characters. */
export function ends(text: string, length: number, gap: string): string {
  if (text.length <= length) return text;
  return (text.slice(0, length * 0.7) + gap + text.slice(-length * 0.3)).toWellFormed();
}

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
  if (RULE.test(sentence)) return RULE.test(sentence.replace(NARRATION, "")) ? "rule" : "preference";
  return !QUESTION.test(sentence) && PREFERENCE.test(sentence) ? "preference" : undefined;
}

const LONGEST_IDENTIFIER = 300;
const CANDIDATE = /`([^`\s]{2,80})`|[\w\p{Script=Latin}\p{Script=Cyrillic}@~./\\:#?=&%+$-]{3,}/gu;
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

/** Something in a message that a summary should not lose or reword. */
export interface Detail {
  /** Only an `identifier` comes from anyone but the user. A `statement` is any other thing that the user told. */
  kind: InstructionKind | "statement" | "identifier";
  text: string;
}

const READ_CHARACTERS = { user: 50_000, other: 4_000 };
const LONGEST_SENTENCE = 600;
/** A line this short is kept whole for a rule in it, which often leans on the sentence next to it. */
const SHORT_LINE = 280;
const FENCED_CODE = /^ {0,3}```[^]*?^ {0,3}```/gm;
const LIST_ITEM = /^\s*(?:[-*•・]|\d{1,2}[.)])/;

function detailsOfLine(line: string, listKind: InstructionKind | undefined): Detail[] {
  const details = sentencesOf(line).flatMap((sentence): Detail[] => {
    const kind = instructionKind(sentence) ?? listKind;
    if (!kind && QUESTION.test(sentence)) return [];
    return [{ kind: kind ?? "statement", text: ends(sentence, LONGEST_SENTENCE, " … ") }];
  });
  const isShortRule = line.length <= SHORT_LINE && details.some(({ kind }) => kind === "rule");
  return isShortRule ? [{ kind: "rule", text: line.trim() }] : details;
}

function detailsOfRequest(text: string): Detail[] {
  let heading: InstructionKind | undefined;
  const lines = text.replace(FENCED_CODE, "").split(LINE_BREAK);
  return lines.flatMap((line) => {
    // A quoted line holds someone else's words.
    if (/^\s*(?:>|$)/.test(line)) return [];
    if (LIST_ITEM.test(line)) return detailsOfLine(line, heading);
    heading = /[:：]$/.test(line.trimEnd()) ? instructionKind(line) : undefined;
    return detailsOfLine(line, undefined);
  });
}

/** A message's identifiers, and what the user says in it, sorted by how much it reads like a standing instruction. */
export function findDetails(message: Message): Detail[] {
  const isUser = isUserRequest(message);
  const text = isUser
    ? ends(textOf(message), READ_CHARACTERS.user, "\n")
    : ends(bodyOf(message), READ_CHARACTERS.other, "\n");
  const identifiers = findIdentifiers(text).map((found): Detail => ({ kind: "identifier", text: found }));
  return isUser ? [...detailsOfRequest(text), ...identifiers] : identifiers;
}
