import {
  type AgentMessage,
  type HostServices,
  syntheticMessage,
  textOf,
  type UserMessage,
  type ViewContext,
} from "@ctxengine/plugin-sdk";
import type { Span } from "../corpus/corpus.js";
import { readPassages } from "../corpus/transcript-index.js";
import type { Models } from "../models/resolve.js";
import { searchSession } from "../search/search.js";
import { fitSpans, quote, renderPassages } from "./quote.js";

/** The message's framing, its tags and its first line. */
const BLOCK_TOKENS = 28;
const MAX_NOTES = 8;
const NOTES_SHARE = 0.25;

/** The message for the passages and notes, the best first, less the last ones if it would not fit. */
async function renderRecall(
  services: HostServices,
  spans: Span[],
  notes: string[],
  room: number,
): Promise<UserMessage | undefined> {
  const passages = await readPassages(services, spans);
  while (passages.length + notes.length > 0) {
    const sources = [
      ...new Set(passages.toSorted((a, b) => a.seq - b.seq).map(({ messageId }) => messageId)),
    ];
    const message = syntheticMessage({ kind: "recall", sources }, renderPassages(passages, notes));
    const tokens = services.countMessage(message);
    if (tokens <= room) return message;
    for (let excess = tokens - room; excess > 0 && passages.length + notes.length > 0;) {
      const passage = passages.pop();
      excess -= services.countText(passage ? quote(passage) : notes.pop()!);
    }
  }
  return undefined;
}

/** What the memory slot has from outside this session. */
async function notesFor(services: HostServices, text: string, room: number): Promise<string[]> {
  const hits = text.trim() ? await services.searchMemory(text, { limit: MAX_NOTES }) : [];
  const notes: string[] = [];
  for (const hit of hits) {
    const cost = services.countText(hit.text);
    if (hit.source === services.sessionKey || cost > room) continue;
    room -= cost;
    notes.push(hit.text);
  }
  return notes;
}

/** Finds what bears on the request and is not in `view`. */
export async function recallFor(
  models: Models,
  view: readonly AgentMessage[],
  room: number,
  { host, request: { text, message } }: ViewContext,
): Promise<UserMessage | undefined> {
  if (room <= BLOCK_TOKENS) return undefined;
  const notes = await notesFor(host, text, room * NOTES_SHARE);
  const said = view.filter(
    (one) => one !== message && !one.synthetic && (one.role === "user" || one.role === "assistant"),
  );
  const found = await searchSession(host, models, {
    text,
    context: said.slice(-2).map(textOf).join("\n"),
    time: Number(message?.timestamp) || Date.now(),
    shown: new Set(view.flatMap((one) => host.transcript.seqOf(one) ?? [])),
    openUntil: (message && host.transcript.seqOf(message)) ?? Infinity,
  });
  return renderRecall(
    host,
    fitSpans(found, room - BLOCK_TOKENS - host.countText(notes.join("\n"))),
    notes,
    room,
  );
}
