import { isUserRequest, type MemoryHit, type MemoryNote, textOf } from "@ctxengine/plugin-sdk";
import type { LogEntry, TurnEntry } from "../store/entries.js";
import type { ContextStore, SessionLog } from "../store/store.js";
import type { LogWriter } from "./log-writer.js";
import { loggedMessage, messagesOfTurn, readAbandoned, readEntries } from "./read.js";

/** What people said in a turn. Tool output is not trusted beyond its own session. */
export async function notesOfTurn(writer: LogWriter, turn: TurnEntry, source: string): Promise<MemoryNote[]> {
  return (await messagesOfTurn(writer, turn)).flatMap((entry) => {
    const { message, seq } = loggedMessage(writer, entry);
    const text = message.role === "assistant" || isUserRequest(message) ? textOf(message).trim() : "";
    const timestamp = Number(message.timestamp) || entry.timestamp;
    return text ? { text: `${message.name ?? message.role}: ${text}`, source, seq, timestamp } : [];
  });
}

/** Whether a note with no `seq` is of this entry. A date in brackets before a message was the time of its note. */
function quotes({ text, timestamp }: MemoryHit, entry: LogEntry): boolean {
  if (entry.type !== "message") return false;
  const { message } = entry;
  const said = textOf(message);
  const sameTime =
    timestamp === new Date(message.timestamp ?? entry.timestamp).getTime() || /^[[(]/.test(said);
  return sameTime && `${message.name ?? message.role}: ${said}`.includes(text);
}

async function abandonedHits(log: SessionLog, hits: MemoryHit[]): Promise<MemoryHit[]> {
  const withoutSeq = hits.filter(({ seq }) => seq === undefined);
  const abandoned: MemoryHit[] = [];
  for (const [from, to] of await readAbandoned(log)) {
    abandoned.push(...hits.filter(({ seq = 0 }) => from <= seq && seq <= to));
    if (withoutSeq.length === 0) continue;
    for await (const entry of readEntries(log, { after: from - 1, before: to + 1 }))
      abandoned.push(...withoutSeq.filter((hit) => quotes(hit, entry)));
  }
  return abandoned;
}

/** Leaves out the hits that quote what a user has edited away or rewound, in whichever session. */
export async function liveHits(store: ContextStore, hits: MemoryHit[]): Promise<MemoryHit[]> {
  const traceable = hits.filter(({ seq, timestamp }) => (seq ?? timestamp) !== undefined);
  const abandoned: MemoryHit[] = [];
  for (const source of new Set(traceable.map((hit) => hit.source))) {
    if (source === undefined) continue;
    const log = store.open(source);
    const own = traceable.filter((hit) => hit.source === source);
    abandoned.push(...(await abandonedHits(log, own).finally(() => log.close())));
  }
  return hits.filter((hit) => !abandoned.includes(hit));
}
