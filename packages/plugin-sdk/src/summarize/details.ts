import type { Message } from "../contract/messages.js";
import { textOf } from "../helpers/content.js";
import { passagesOf } from "../helpers/speakers.js";
import { endsTurn } from "../helpers/turns.js";
import { findIdentifiers } from "./identifiers.js";
import * as phrases from "./phrases.js";
import { clipMiddle, LINE_BREAK, splitSentences } from "./text.js";
import { bodyOf } from "./transcript.js";

type InstructionKind = "rule" | "preference";

/** Something in a message that a summary should not lose or reword. */
export interface Detail {
  /**
   * Only an `identifier` comes from anyone but the user. A `fact` is a sentence that gives one, a
   * `directive` asks for something that may be for one turn only, and a `statement` is anything else.
   */
  kind: InstructionKind | "fact" | "directive" | "statement" | "identifier";
  text: string;
}

/** Of a longer message, only the start and the end are searched. */
const MAX_SEARCHED_CHARACTERS = { user: 50_000, other: 4_000 };
const MAX_SENTENCE_LENGTH = 600;
/** After a longer request, an acknowledgement does not say which sentence it is for. */
const MAX_ACKNOWLEDGED_SENTENCES = 3;
const REPLY_OPENING_LENGTH = 200;
const FENCED_CODE = /^ {0,3}```[^]*?^ {0,3}```/gm;
const LIST_ITEM = /^\s*(?:[-*•・]|\d{1,2}[.)])/;

function isQuestion(sentence: string): boolean {
  return phrases.QUESTION.test(sentence) && !phrases.POLITE_REQUEST.test(sentence);
}

function isDirective(sentence: string): boolean {
  return phrases.IMPERATIVE.test(sentence) || phrases.WISH.test(sentence);
}

/** Whether a sentence of the user's reads like something that should hold in later turns. */
function instructionKind(sentence: string): InstructionKind | undefined {
  const { RULE, NARRATION, PREFERENCE, GENERALIZATION } = phrases;
  if (RULE.test(sentence) && RULE.test(sentence.replace(NARRATION, ""))) return "rule";
  if (isQuestion(sentence)) return undefined;
  return PREFERENCE.test(sentence) || (GENERALIZATION.test(sentence) && isDirective(sentence))
    ? "preference"
    : undefined;
}

/** The kind of a sentence that is no instruction, or nothing if it is not worth keeping. */
function otherKind(sentence: string): Detail["kind"] | undefined {
  if (isQuestion(sentence) || phrases.PLEASANTRY.test(sentence)) return undefined;
  if (phrases.NAMES_SOMETHING.test(sentence)) return "preference";
  if (findIdentifiers(sentence).length > 0) return "fact";
  return isDirective(sentence) || phrases.GENERALIZATION.test(sentence) ? "directive" : "statement";
}

/** For an item of a list, `headingKind` is the kind of the line that introduces the list. */
function classifyLine(line: string, headingKind: InstructionKind | undefined): Detail[] {
  const sentences = splitSentences(line)
    .map((sentence) => clipMiddle(sentence.trim(), MAX_SENTENCE_LENGTH, " … "))
    .filter(Boolean);
  const kinds = sentences.map(instructionKind);
  const isRuleThat = (refers: RegExp, index: number): boolean =>
    kinds[index] === "rule" && refers.test(sentences[index]!);
  const details: Detail[] = [];
  sentences.forEach((text, index) => {
    const isPartOfRule =
      headingKind === "rule" ||
      isRuleThat(phrases.REFERS_BACK, index + 1) ||
      (index > 0 && isRuleThat(phrases.REFERS_AHEAD, index - 1));
    const kind = isPartOfRule ? "rule" : (kinds[index] ?? headingKind ?? otherKind(text));
    if (kind) details.push({ kind, text });
  });
  return details;
}

/** Whether a reply accepts the request before it as a standing instruction, as "Noted" does. */
export function acknowledges(reply: Message | undefined): boolean {
  return endsTurn(reply) && phrases.ACKNOWLEDGEMENT.test(textOf(reply!).slice(0, REPLY_OPENING_LENGTH));
}

/** Classifies the user's sentences by how much each reads like a standing instruction. */
export function classifySentences(text: string, isAcknowledged: boolean): Detail[] {
  const prose = clipMiddle(text, MAX_SEARCHED_CHARACTERS.user, "\n").replace(FENCED_CODE, "");
  const details: Detail[] = [];
  let headingKind: InstructionKind | undefined;
  for (const line of prose.split(LINE_BREAK)) {
    // A quoted line holds someone else's words.
    if (/^\s*(?:>|$)/.test(line)) continue;
    const isItem = LIST_ITEM.test(line);
    if (!isItem) headingKind = /[:：]$/.test(line.trimEnd()) ? instructionKind(line) : undefined;
    for (const detail of classifyLine(line, isItem ? headingKind : undefined)) details.push(detail);
  }
  if (!isAcknowledged || details.length > MAX_ACKNOWLEDGED_SENTENCES) return details;
  return details.map((detail) => (detail.kind === "rule" ? detail : { ...detail, kind: "preference" }));
}

/**
 * A message's identifiers, and what the user says in it, sorted by how much it reads like a standing
 * instruction. `next` is the message after it: a reply such as "Noted" tells what the wording may not.
 */
export function findDetails(message: Message, next?: Message): Detail[] {
  const said = passagesOf(message).flatMap(({ speaker, text }) => (speaker === "user" ? text : []));
  const searched = clipMiddle(
    bodyOf(message),
    MAX_SEARCHED_CHARACTERS[said.length > 0 ? "user" : "other"],
    "\n",
  );
  return [
    ...classifySentences(said.join("\n"), said.length > 0 && acknowledges(next)),
    ...findIdentifiers(searched).map((text): Detail => ({ kind: "identifier", text })),
  ];
}
