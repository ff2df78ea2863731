import type { Message } from "../contract/messages.js";
import { textOf } from "../helpers/content.js";
import { passagesOf } from "../helpers/speakers.js";
import { endsTurn } from "../helpers/turns.js";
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

/** Where each sentence or line ends, with the white space after it. */
export function sentenceEnds(text: string): number[] {
  const ends: number[] = [];
  for (let end = 0; end < text.length; ends.push(end)) {
    SENTENCE_END.lastIndex = end;
    end = SENTENCE_END.test(text) ? SENTENCE_END.lastIndex : text.length;
    while (/\s/.test(text[end] ?? "")) end++;
  }
  return ends;
}

function sentencesOf(text: string): string[] {
  return sentenceEnds(text).flatMap((end, index, all) => text.slice(all[index - 1], end).trim() || []);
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
function instructionKind(sentence: string): InstructionKind | undefined {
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
  // `matchAll` copies the pattern, which takes longer than searching a sentence.
  for (let match; (match = CANDIDATE.exec(plain));) {
    const [, quoted, run = ""] = match;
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

/** In a longer request, an acknowledgement does not say which sentence it is for. */
const MOST_ACKNOWLEDGED = 3;
const REPLY_OPENING = 200;

/** Whether a reply takes the request before it for something to keep to, as "Noted" does. */
export function acknowledges(reply: Message | undefined): boolean {
  return endsTurn(reply) && ACKNOWLEDGEMENT.test(textOf(reply!).slice(0, REPLY_OPENING));
}

/** The user's sentences, by how much each reads like a standing instruction. */
export function sentenceDetails(text: string, isAcknowledged: boolean): Detail[] {
  const sentences = detailsOfRequest(ends(text, READ_CHARACTERS.user, "\n"));
  if (!isAcknowledged || sentences.length > MOST_ACKNOWLEDGED) return sentences;
  return sentences.map((sentence) =>
    sentence.kind === "rule" ? sentence : { ...sentence, kind: "preference" },
  );
}

/**
 * A message's identifiers, and what the user says in it, sorted by how much it reads like a standing
 * instruction. `next` is the message after it: a reply such as "Noted" tells what the wording may not.
 */
export function findDetails(message: Message, next?: Message): Detail[] {
  const said = passagesOf(message).flatMap(({ speaker, text }) => (speaker === "user" ? text : []));
  const most = READ_CHARACTERS[said.length > 0 ? "user" : "other"];
  return [
    ...sentenceDetails(said.join("\n"), said.length > 0 && acknowledges(next)),
    ...findIdentifiers(ends(bodyOf(message), most, "\n")).map((text): Detail => ({
      kind: "identifier",
      text,
    })),
  ];
}
