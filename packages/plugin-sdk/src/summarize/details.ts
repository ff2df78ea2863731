import type { Message } from "../contract/messages.js";
import { isUserRequest, textOf, toolCallsOf } from "../helpers/content.js";
import {
  ACKNOWLEDGEMENT,
  ASKS_A_FAVOUR,
  GENERAL,
  NAMES_SOMETHING,
  NARRATION,
  ORDER,
  PLEASANTRY,
  POINTS_AHEAD,
  POINTS_BACK,
  PREFERENCE,
  QUESTION,
  RULE,
  WISH,
} from "./wording.js";
import { bodyOf, LINE_BREAK } from "./transcript.js";

const SENTENCE_END =
  /[.!?…؟।](?=\s)(?<!\b(?:e\.g|i\.e|vs|Mrs?|Ms|Dr|St)\.|^\s{0,8}\d{1,2}\.)|[。！？](?![」』”）])|[\n\v\f\r\u0085\u2028\u2029]/gm;

/** The head and the tail of a text that is longer than `length` characters. */
export function ends(text: string, length: number, gap: string): string {
  if (text.length <= length) return text;
  return (text.slice(0, length * 0.7) + gap + text.slice(-length * 0.3)).toWellFormed();
}

export function sentencesOf(text: string): string[] {
  const sentences: string[] = [];
  for (let start = 0; start < text.length;) {
    SENTENCE_END.lastIndex = start;
    const end = SENTENCE_END.test(text) ? SENTENCE_END.lastIndex : text.length;
    const sentence = text.slice(start, text[end - 1] === "\u0085" ? end - 1 : end).trim();
    if (sentence) sentences.push(sentence);
    start = end;
  }
  return sentences;
}

/** Sentences or identifiers that differ only in their numbers have one shape. */
export function shapeOf(text: string): string {
  return text.replace(/[a-f]{0,7}\d[\da-f]*/gi, "0");
}

export type InstructionKind = "rule" | "preference";

function isQuestion(sentence: string): boolean {
  return QUESTION.test(sentence) && !ASKS_A_FAVOUR.test(sentence);
}

function isDirective(sentence: string): boolean {
  return ORDER.test(sentence) || WISH.test(sentence);
}

/** Whether a sentence of the user's reads like something that should hold in later turns. */
export function instructionKind(sentence: string): InstructionKind | undefined {
  if (RULE.test(sentence) && RULE.test(sentence.replace(NARRATION, ""))) return "rule";
  if (isQuestion(sentence)) return undefined;
  return PREFERENCE.test(sentence) || (GENERAL.test(sentence) && isDirective(sentence))
    ? "preference"
    : undefined;
}

const LONGEST_IDENTIFIER = 300;
/** Latin and Cyrillic letters with the signs of paths and URLs. Other scripts end an identifier. */
const PART = String.raw`[\w\u00c0-\u024f\u0400-\u04ff@~./\\:#?=&%+$-]`;
/** Something that a plain word lacks. Looking for this first lets prose go by quickly. */
const HINT = String.raw`[\d_@/\\]|[.-][\w-]|[a-z][A-Z]|E[A-Z]{5}`;
const CANDIDATE = new RegExp(String.raw`\x60([^\x60\s]{2,80})\x60|(?:${HINT})${PART}*(?<=(${PART}+))`, "g");
const IDENTIFIER_FORMS = [
  /^#\d+$|^\+?\d[\d-]{3,}$|^\d+(?:\.\d+){2,}/, // ticket, long number, version or IP address
  /\w:\/\/./, // URL
  /^(?:~|\.{1,2}|\w:)?[/\\][\w.]|\w[/\\][^/\\]+[/\\]\w/, // path
  /\w\w[.@][a-zA-Z]\w/, // file, host, address or member
  /^(?=.*\d)(?!\d+(?:\.\d+)?-?[a-z]{1,7}$)(?=.*[a-zA-Z]).{4,}/, // letters with digits, but not "250ms"
  /\w_\w|[a-z]{2}[A-Z][a-z]/, // snake_case or camelCase
  /^E[A-Z]{5,}$|^[A-Z]{2,}-[A-Z]{2,}|^\w+(?:-\w+){2,}$|^--[a-z]/, // error code, key, slug or flag
];
const IDENTIFIER = new RegExp(IDENTIFIER_FORMS.map(({ source }) => source).join("|"));

/** A value in compact JSON. */
const JSON_STRING = /(?<=":)"(?:[^"\\\n]|\\.)*/g;

/** The paths, URLs, ids, error codes and code names in a text, each once, in order. */
export function findIdentifiers(text: string): string[] {
  const found = new Set<string>();
  // In JSON, such as a call's arguments, an escape would join two names. A Windows path has its own doubled.
  const plain = text.replace(JSON_STRING, (json) =>
    json.replace(/\\(.)/g, (_, sign) => (sign === "\\" || sign === "/" ? sign : " ")),
  );
  for (const [, quoted, run = ""] of plain.matchAll(CANDIDATE)) {
    if (quoted) found.add(quoted);
    else if (run.length >= 3 && run.length <= LONGEST_IDENTIFIER) {
      const word = run.replace(/^[:?=&]+|[.:?=&\\-]+$/g, "");
      if (IDENTIFIER.test(word)) found.add(word);
    }
  }
  return [...found];
}

/** Something in a message that a summary should not lose or reword. */
export interface Detail {
  /**
   * Only an `identifier` comes from anyone but the user. A `fact` is a sentence that gives one, a
   * `directive` asks for something that may be for one turn only, and a `statement` is anything else.
   */
  kind: InstructionKind | "fact" | "directive" | "statement" | "identifier";
  text: string;
  /** The white space between this sentence and the detail before it, where nothing else lies between. */
  gap?: string;
}

const READ_CHARACTERS = { user: 50_000, other: 4_000 };
const LONGEST_SENTENCE = 600;
const FENCED_CODE = /^ {0,3}```[^]*?^ {0,3}```/gm;
const LIST_ITEM = /^\s*(?:[-*•・]|\d{1,2}[.)])/;

function plainKind(sentence: string): Detail["kind"] {
  if (findIdentifiers(sentence).length > 0) return "fact";
  return isDirective(sentence) || GENERAL.test(sentence) ? "directive" : "statement";
}

function detailsOfLine(line: string, listKind: InstructionKind | undefined): Detail[] {
  const sentences = sentencesOf(line).map((sentence) => ends(sentence, LONGEST_SENTENCE, " … "));
  const kinds = sentences.map(instructionKind);
  const leans = (index: number, pointer: RegExp): boolean =>
    kinds[index] === "rule" && pointer.test(sentences[index]!);
  return sentences.flatMap((text, index): Detail[] => {
    const isLeanedOn = leans(index + 1, POINTS_BACK) || leans(index - 1, POINTS_AHEAD);
    const kind = isLeanedOn || listKind === "rule" ? "rule" : (kinds[index] ?? listKind);
    if (kind) return [{ kind, text }];
    if (isQuestion(text) || PLEASANTRY.test(text)) return [];
    return [{ kind: NAMES_SOMETHING.test(text) ? "preference" : plainKind(text), text }];
  });
}

function withGaps(sentences: Detail[], text: string): Detail[] {
  let end = 0;
  return sentences.map((sentence, index) => {
    // Only the opening is looked for, since a long sentence has lost its middle.
    const start = text.indexOf(sentence.text.slice(0, LONGEST_SENTENCE / 2), end);
    if (start < 0) return sentence;
    const gap = text.slice(end, start);
    end = start + sentence.text.length;
    return index > 0 && /^\s{0,8}$/.test(gap) ? { ...sentence, gap } : sentence;
  });
}

function detailsOfRequest(text: string): Detail[] {
  let heading: InstructionKind | undefined;
  const lines = text.replace(FENCED_CODE, "").split(LINE_BREAK);
  const sentences = lines.flatMap((line) => {
    // A quoted line holds someone else's words.
    if (/^\s*(?:>|$)/.test(line)) return [];
    if (LIST_ITEM.test(line)) return detailsOfLine(line, heading);
    heading = /[:：]$/.test(line.trimEnd()) ? instructionKind(line) : undefined;
    return detailsOfLine(line, undefined);
  });
  return withGaps(sentences, text);
}

/** In a longer request, an acknowledgement does not say which sentence it is for. */
const MOST_ACKNOWLEDGED = 3;
const REPLY_OPENING = 200;

function acknowledged(sentences: Detail[], reply: Message | undefined): Detail[] {
  if (reply?.role !== "assistant" || sentences.length > MOST_ACKNOWLEDGED || toolCallsOf(reply).length > 0)
    return sentences;
  if (!ACKNOWLEDGEMENT.test(textOf(reply).slice(0, REPLY_OPENING))) return sentences;
  return sentences.map((sentence) =>
    sentence.kind === "rule" ? sentence : { ...sentence, kind: "preference" },
  );
}

/**
 * A message's identifiers, and what the user says in it, sorted by how much it reads like a standing
 * instruction. `next` is the message after it: a reply such as "Noted" tells what the wording may not.
 */
export function findDetails(message: Message, next?: Message): Detail[] {
  const isUser = isUserRequest(message);
  const text = isUser
    ? ends(textOf(message), READ_CHARACTERS.user, "\n")
    : ends(bodyOf(message), READ_CHARACTERS.other, "\n");
  const identifiers = findIdentifiers(text).map((found): Detail => ({ kind: "identifier", text: found }));
  return isUser ? [...acknowledged(detailsOfRequest(text), next), ...identifiers] : identifiers;
}
