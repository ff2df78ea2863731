import type { Message, ToolCallBlock } from "../../contract/messages.js";
import { blocksOf, toolCallsOf } from "../../helpers/content.js";
import { isMedia } from "../../helpers/pricing.js";
import { rulesOf } from "../../helpers/rules.js";
import { type Passage, passagesOf } from "../../helpers/speakers.js";
import { endsTurn, isUserRequest, roundsOf } from "../../helpers/turns.js";
import { stringsIn } from "../../helpers/values.js";
import { acknowledges, ends } from "../details.js";
import { lineOf, outline, reportIn, unwrapped } from "./calls.js";
import { type Entry, GAP, type Kind, KINDS, MOST_CHARACTERS } from "./entry.js";

const LONGEST_LIST = 240;
const SKIMMED_CHARACTERS = 200;

export type SeqOf = (message: Message) => number | undefined;

function entryOf(kind: Kind, text: string, seq: number | undefined): Entry[] {
  const most = /call$|^result$/.test(KINDS[kind].label) ? MOST_CHARACTERS.calls : MOST_CHARACTERS.words;
  return text.trim() ? [{ kind, text: ends(text.trim(), most, ` ${GAP} `), seq }] : [];
}

function joined(passages: readonly Passage[], speaker: Passage["speaker"]): string {
  return passages.flatMap((passage) => (passage.speaker === speaker ? passage.text : [])).join("\n");
}

/** What others than a tool say in a message. Clients' notices are for their moment, and are left out. */
function wordsIn(message: Message, seq: number | undefined, next?: Message): Entry[] {
  const passages = passagesOf(message);
  const attachments = isUserRequest(message) ? blocksOf(message).filter(isMedia) : [];
  const said = [joined(passages, "user"), ...attachments.map(({ type }) => `(${type})`)].join(" ");
  const isInterruption = message.role !== "toolResult" && rulesOf(message).verdict === "refused";
  return [
    ...entryOf("note", isInterruption ? "The user interrupted the work." : "", seq),
    ...entryOf("summary", joined(passages, "summary"), seq),
    ...entryOf("user", said, seq).map((entry) => ({
      ...entry,
      name: message.name,
      noted: acknowledges(next) || undefined,
    })),
    ...entryOf("instructions", joined(passages, "instructions"), seq),
    ...entryOf("report", reportIn(joined(passages, "agent")), seq),
  ];
}

function callEntries(call: ToolCallBlock, result: Message | undefined, seqOf: SeqOf): Entry[] {
  const seq = result && seqOf(result);
  const { kind, tool, subject, result: resultKind } = lineOf(call, seq !== undefined);
  const line = `${tool}: ${ends(subject, MOST_CHARACTERS.calls, ` ${GAP} `).replace(/\s*\n\s*/g, " ↵ ")}`;
  if (result?.role !== "toolResult") return entryOf(kind, `${line} (no result)`, seq);
  const { verdict } = rulesOf(result);
  const words = wordsIn(result, seq);
  const { text, failed } = unwrapped(joined(passagesOf(result), "tool"));
  if (verdict === "refused") return [...entryOf("refused", line, seq), ...words];
  if (verdict === "approved") {
    // The result has the plan where the user edited it, or where the call names only its file.
    const plan = /^#+ Approved Plan.*\n([^]+)/m.exec(text)?.[1] ?? stringsIn(call.arguments).join("\n");
    return [...entryOf("plan", plan || text, seq), ...words];
  }
  // An answer such as "the second" means nothing without the choices that were offered.
  if (words.some((entry) => entry.kind === "user"))
    return [...entryOf("answer", outline(call.arguments), seq), ...words];
  // A search that finds nothing has not failed in any way that matters later.
  if (result.isError || (failed && kind !== "read"))
    return [...entryOf("failed", line, seq), ...entryOf("outcome", text, seq), ...words];
  const output = resultKind ? entryOf(resultKind, resultKind === "report" ? reportIn(text) : text, seq) : [];
  return [...entryOf(kind, line, seq), ...output, ...words];
}

function roundEntries([message, ...results]: Message[], next: Message | undefined, seqOf: SeqOf): Entry[] {
  const seq = seqOf(message!);
  const passages = passagesOf(message!);
  const said = joined(passages, "assistant");
  // An agent that calls tools in text gets their results as messages.
  const isAnswer = endsTurn(message) && (!next || rulesOf(next).speakers?.[0]?.[0] !== "tool");
  const entries = [
    ...entryOf(isAnswer ? "answer" : "remark", said, seq).map((entry) => ({
      ...entry,
      name: message!.name,
    })),
    ...wordsIn(message!, seq, next),
    ...entryOf(
      message!.role === "toolResult" && message!.isError ? "outcome" : "output",
      joined(passages, "tool"),
      seq,
    ),
  ];
  for (const call of toolCallsOf(message!)) {
    const index = results.findIndex((one) => one.role === "toolResult" && one.toolCallId === call.id);
    entries.push(...callEntries(call, index < 0 ? undefined : results.splice(index, 1)[0], seqOf));
  }
  return [...entries, ...results.flatMap((stray) => roundEntries([stray], undefined, seqOf))];
}

/**
 * What was said and done in these messages, in order. Reads or edits in a row make one entry, which names a
 * file once.
 */
export function entriesOf(messages: readonly Message[], seqOf: SeqOf): Entry[] {
  const rounds = roundsOf(messages);
  const named = new Set<string>();
  const entries: Entry[] = [];
  let said = "";
  for (const entry of rounds.flatMap((round, index) => roundEntries(round, rounds[index + 1]?.[0], seqOf))) {
    const { kind, text } = entry;
    // After a command, the same edit again is news.
    if (kind === "user" || kind === "call" || kind === "action" || kind === "failed") named.clear();
    const isResent = kind === "user" && text.length > LONGEST_LIST && text === said;
    if (kind === "user") said = text;
    if (isResent) entries.push({ kind: "note", text: "The user sent that message again." });
    else if (kind !== "read" && kind !== "edit") entries.push(entry);
    else if (!named.has(text)) {
      named.add(text);
      const last = entries.at(-1);
      const tool = text.slice(0, text.indexOf(": ") + 2);
      const joins =
        last?.kind === kind && last.text.startsWith(tool) && last.text.length + text.length < LONGEST_LIST;
      if (joins) last.text += `; ${text.slice(tool.length)}`;
      else entries.push(entry);
    }
  }
  return entries;
}

/** Only what the user said. */
export function userEntriesOf(messages: readonly Message[]): Entry[] {
  return messages
    .flatMap((message, index) =>
      isUserRequest(message) || rulesOf(message).speakers
        ? wordsIn(message, undefined, messages[index + 1])
        : [],
    )
    .filter(({ kind }) => kind === "user");
}

/** A long entry, such as a pasted file, that much more text follows. */
export function withoutMiddle(entry: Entry): Entry {
  return { ...entry, text: ends(entry.text, MOST_CHARACTERS.calls, ` ${GAP} `) };
}

/** An entry as little as lasts of it in a very long journal: the start of an answer, and no lesser step. */
export function skimmed(entry: Entry): Entry[] {
  const { kind, text } = entry;
  if (kind === "remark" || KINDS[kind].weight < KINDS.action.weight) return [];
  if ((kind !== "answer" && kind !== "action") || text.length <= SKIMMED_CHARACTERS) return [entry];
  return [{ ...entry, text: `${text.slice(0, SKIMMED_CHARACTERS).replace(/\S*$/, "")}${GAP}` }];
}
