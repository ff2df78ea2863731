import {
  type AgentMessage,
  type HostServices,
  syntheticMessage,
  textOf,
  type UserMessage,
} from "@ctxengine/plugin-sdk";
import { z } from "zod";
import type { Span } from "../corpus/corpus.js";
import { readPassages } from "../corpus/transcript-index.js";
import type { Models } from "../models/resolve.js";
import { searchSession } from "../search/search.js";
import { fitSpans, quote, renderPassages } from "./quote.js";
import type { Turn } from "./turn.js";

/** The message's framing, its tags and its first line. */
const BLOCK_TOKENS = 28;
const MOST_NOTES = 8;
const NOTES_SHARE = 0.25;

/** What was chosen, the best first. */
export interface Choice {
  spans: Span[];
  notes: string[];
}

export interface Recall extends Choice {
  message?: UserMessage;
  tokens: number;
}

export const NO_RECALL: Recall = { spans: [], notes: [], tokens: 0 };

/** The `details` of a compaction inside a turn. They let any process show the same passages until it ends. */
const detailsSchema = z.object({
  rag: z.object({
    version: z.literal(1),
    requestSeq: z.int(),
    spans: z.array(z.object({ seq: z.int(), start: z.int(), end: z.int() })),
    notes: z.array(z.string()),
  }),
});

export function toDetails(requestSeq: number, { spans, notes }: Choice): z.input<typeof detailsSchema> {
  return { rag: { version: 1, requestSeq, spans, notes } };
}

export function storedChoice({ summary, requestSeq }: Turn): Choice | undefined {
  const stored =
    summary?.details === undefined ? undefined : detailsSchema.safeParse(summary.details).data?.rag;
  return stored?.requestSeq === requestSeq ? stored : undefined;
}

/** The message for a choice, less its last passages if it would not fit. */
export async function renderRecall(services: HostServices, choice: Choice, room: number): Promise<Recall> {
  const passages = await readPassages(services, choice.spans);
  const notes = [...choice.notes];
  while (passages.length + notes.length > 0) {
    const sources = [
      ...new Set(passages.toSorted((a, b) => a.seq - b.seq).map(({ messageId }) => messageId)),
    ];
    const message = syntheticMessage({ kind: "recall", sources }, renderPassages(passages, notes));
    const tokens = services.countMessage(message);
    const spans = passages.map(({ seq, start, end }) => ({ seq, start, end }));
    if (tokens <= room) return { spans, notes, message, tokens };
    for (let excess = tokens - room; excess > 0 && passages.length + notes.length > 0;) {
      const passage = passages.pop();
      excess -= services.countText(passage ? quote(passage) : notes.pop()!);
    }
  }
  return NO_RECALL;
}

/** What the memory slot has from outside this session. */
async function notesFor(services: HostServices, text: string, room: number): Promise<string[]> {
  const hits = text.trim() ? await services.searchMemory(text, { limit: MOST_NOTES }) : [];
  const notes: string[] = [];
  for (const hit of hits) {
    const cost = services.countText(hit.text);
    if (hit.source === services.sessionKey || cost > room) continue;
    room -= cost;
    notes.push(hit.text);
  }
  return notes;
}

/** Finds what bears on the turn and is not in `window`. */
export async function recallFor(
  services: HostServices,
  models: Models,
  turn: Turn,
  window: readonly AgentMessage[],
  room: number,
): Promise<Recall> {
  if (room <= BLOCK_TOKENS) return NO_RECALL;
  const notes = await notesFor(services, turn.text, room * NOTES_SHARE);
  const before = turn.request
    ? turn.messages.slice(0, turn.messages.lastIndexOf(turn.request))
    : turn.messages;
  const found = await searchSession(services, models, {
    text: turn.text,
    context: before
      .filter(({ role }) => role === "user" || role === "assistant")
      .slice(-2)
      .map(textOf)
      .join("\n"),
    time: Number(turn.request?.timestamp) || Date.now(),
    shown: new Set(window.flatMap((message) => services.transcript.seqOf(message) ?? [])),
    openUntil: turn.requestSeq ?? Infinity,
  });
  const spans = fitSpans(found, room - BLOCK_TOKENS - services.countText(notes.join("\n")));
  return renderRecall(services, { spans, notes }, room);
}
