import type { Message, ToolCallBlock } from "../../contract/messages.js";
import { blocksOf, toolCallsOf } from "../../helpers/content.js";
import { isMedia } from "../../helpers/pricing.js";
import { rulesOf } from "../../helpers/rules.js";
import { type Passage, passagesOf } from "../../helpers/speakers.js";
import { endsTurn, isUserRequest, roundsOf } from "../../helpers/turns.js";
import { stringsIn } from "../../helpers/values.js";
import { acknowledges } from "../details.js";
import { clipMiddle } from "../text.js";
import { type Entry, GAP, isCall, isResult, type Kind, KINDS, MAX_CHARACTERS } from "./entry.js";
import { describeCall, extractReport, formatQuestions, unwrapResult } from "./tool-calls.js";

/** Of an entry that lists several reads or edits. */
const MAX_LIST_LENGTH = 240;
const OUTLINE_CHARACTERS = 200;

export type SeqOf = (message: Message) => number | undefined;

const clip = (text: string, length: number): string => clipMiddle(text, length, ` ${GAP} `);

/** One entry, or none for a blank text. */
function entryOf(kind: Kind, text: string, seq: number | undefined, fields?: Partial<Entry>): Entry[] {
  const trimmed = text.trim();
  if (!trimmed) return [];
  const length = isCall(kind) || isResult(kind) ? MAX_CHARACTERS.calls : MAX_CHARACTERS.prose;
  return [{ kind, text: clip(trimmed, length), seq, ...fields }];
}

function textBy(speaker: Passage["speaker"], passages: readonly Passage[]): string {
  const own = passages.filter((passage) => passage.speaker === speaker);
  return own.length === 0 ? "" : own.map(({ text }) => text).join("\n");
}

function userEntry(message: Message, passages: Passage[], seq: number | undefined, next?: Message): Entry[] {
  let text = textBy("user", passages);
  if (isUserRequest(message)) for (const { type } of blocksOf(message).filter(isMedia)) text += ` (${type})`;
  return text
    ? entryOf("user", text, seq, { name: message.name, noted: acknowledges(next) || undefined })
    : [];
}

/** The entries for what neither the assistant nor a tool says in a message. A client's notices get none. */
function inputEntries(
  message: Message,
  passages: Passage[],
  seq: number | undefined,
  next?: Message,
): Entry[] {
  const isInterruption = message.role !== "toolResult" && rulesOf(message).verdict === "refused";
  const report = textBy("agent", passages);
  return [
    ...entryOf("note", isInterruption ? "The user interrupted the work." : "", seq),
    ...entryOf("summary", textBy("summary", passages), seq),
    ...userEntry(message, passages, seq, next),
    ...entryOf("instructions", textBy("instructions", passages), seq),
    ...entryOf("report", report && extractReport(report), seq),
  ];
}

function callEntries(call: ToolCallBlock, result: Message | undefined, seqOf: SeqOf): Entry[] {
  const seq = result && seqOf(result);
  const { kind, tool, subject, result: resultKind } = describeCall(call, seq !== undefined);
  const line = `${tool}: ${clip(subject, MAX_CHARACTERS.calls).replace(/\s*\n\s*/g, " ↵ ")}`;
  if (result?.role !== "toolResult") return entryOf(kind, `${line} (no result)`, seq);
  const { verdict } = rulesOf(result);
  const passages = passagesOf(result);
  const input = inputEntries(result, passages, seq);
  const { text, failed } = unwrapResult(textBy("tool", passages));
  if (verdict === "refused") return [...entryOf("refused", line, seq), ...input];
  if (verdict === "approved") {
    // The result has the plan where the user edited it, or where the call names only its file.
    const plan = /^#+ Approved Plan.*\n([^]+)/m.exec(text)?.[1] ?? stringsIn(call.arguments).join("\n");
    return [...entryOf("plan", plan || text, seq), ...input];
  }
  // An answer such as "the second" means nothing without the choices that were offered.
  if (input.some((entry) => entry.kind === "user"))
    return [...entryOf("answer", formatQuestions(call.arguments), seq), ...input];
  // A search that finds nothing has not failed in any way that matters later.
  if (result.isError || (failed && kind !== "read"))
    return [...entryOf("failed", line, seq), ...entryOf("outcome", text, seq), ...input];
  const output = resultKind
    ? entryOf(resultKind, resultKind === "report" ? extractReport(text) : text, seq)
    : [];
  return [...entryOf(kind, line, seq), ...output, ...input];
}

function roundEntries(
  [message, ...results]: [Message, ...Message[]],
  next: Message | undefined,
  seqOf: SeqOf,
): Entry[] {
  const seq = seqOf(message);
  const passages = passagesOf(message);
  // An agent that calls tools in text gets their results as messages.
  const isAnswer = endsTurn(message) && (!next || rulesOf(next).speakers?.[0]?.[0] !== "tool");
  const isFailure = message.role === "toolResult" && message.isError;
  const entries = [
    ...entryOf(isAnswer ? "answer" : "remark", textBy("assistant", passages), seq, { name: message.name }),
    ...inputEntries(message, passages, seq, next),
    ...entryOf(isFailure ? "outcome" : "output", textBy("tool", passages), seq),
  ];
  for (const call of toolCallsOf(message)) {
    const index = results.findIndex((one) => one.role === "toolResult" && one.toolCallId === call.id);
    entries.push(...callEntries(call, index < 0 ? undefined : results.splice(index, 1)[0], seqOf));
  }
  for (const unpaired of results) entries.push(...roundEntries([unpaired], undefined, seqOf));
  return entries;
}

/**
 * What was said and done in these messages, in order. Reads or edits in a row make one entry, which names a
 * file once.
 */
export function entriesOf(messages: readonly Message[], seqOf: SeqOf): Entry[] {
  const rounds = roundsOf(messages);
  const listed = new Set<string>();
  const entries: Entry[] = [];
  let lastRequest = "";
  for (const entry of rounds.flatMap((round, index) => roundEntries(round, rounds[index + 1]?.[0], seqOf))) {
    const { kind, text } = entry;
    // After a request or a command, a repeated read or edit is listed again.
    if (kind === "user" || kind === "call" || kind === "action" || kind === "failed") listed.clear();
    const isResent = kind === "user" && text.length > MAX_LIST_LENGTH && text === lastRequest;
    if (kind === "user") lastRequest = text;
    if (isResent) entries.push({ kind: "note", text: "The user sent that message again." });
    else if (kind !== "read" && kind !== "edit") entries.push(entry);
    else if (!listed.has(text)) {
      listed.add(text);
      const last = entries.at(-1);
      const tool = text.slice(0, text.indexOf(": ") + 2);
      const joins =
        last?.kind === kind && last.text.startsWith(tool) && last.text.length + text.length < MAX_LIST_LENGTH;
      if (joins) last.text += `; ${text.slice(tool.length)}`;
      else entries.push(entry);
    }
  }
  return entries;
}

/** Only what the user said. */
export function userEntriesOf(messages: readonly Message[]): Entry[] {
  const entries: Entry[] = [];
  messages.forEach((message, index) => {
    if (isUserRequest(message) || rulesOf(message).speakers)
      entries.push(...userEntry(message, passagesOf(message), undefined, messages[index + 1]));
  });
  return entries;
}

/** For the older part of a long import: a long entry, such as a pasted file, keeps only its start and end. */
export function withoutMiddle(entry: Entry): Entry {
  return { ...entry, text: clip(entry.text, MAX_CHARACTERS.calls) };
}

/** For the older part of a long import: minor entries are dropped, and answers and actions keep only their start. */
export function outlineOf(entries: readonly Entry[]): Entry[] {
  return entries
    .filter(({ kind }) => kind !== "remark" && KINDS[kind].weight >= KINDS.action.weight)
    .map((entry) => {
      const { kind, text } = entry;
      if ((kind !== "answer" && kind !== "action") || text.length <= OUTLINE_CHARACTERS) return entry;
      return { ...entry, text: `${text.slice(0, OUTLINE_CHARACTERS).replace(/\S*$/, "")}${GAP}` };
    });
}
