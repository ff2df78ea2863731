import { blocksOf, type Message, type PromptMessage, type ToolDefinition } from "@ctxengine/plugin-sdk";
import { toPromptMessage } from "@ctxengine/plugin-sdk/internal";
import type { CallFacts, PromptReport } from "../events/events.js";
import type { LogEntry } from "../store/entries.js";
import type { ContextStore, DamageOptions, StateReader } from "../store/store.js";
import {
  type CallSummary,
  type GuardReport,
  KEYS,
  type StoredCall,
  type StoredMessageForm,
} from "./format.js";

const PAGE = 200;
const UNTOUCHED: GuardReport = { repairs: [], clips: [], dropped: { messages: 0, messageIds: [] } };

/** A model call, with all that was sent. Calls share the objects of the messages that they share. */
export interface RecordedCall extends CallFacts, Pick<StoredCall, "head" | "firstKeptSeq"> {
  systemPrompt: string;
  tools: ToolDefinition[];
  messages: PromptMessage[];
  /** The tokens of these messages, and of all that were sent before. */
  tokensOf: ReadonlyMap<Message, number>;
  report: Omit<PromptReport, "projection">;
  /** Some of what was sent is missing, since stored data that it refers to is damaged. */
  isPartial: boolean;
}

async function* rowsUnder(
  state: StateReader,
  prefix: string,
): AsyncGenerator<[name: string, value: unknown]> {
  for (
    let after: string | undefined, page;
    (page = await state.list({ prefix, after, limit: PAGE })).length > 0;
  ) {
    for (const { key, value } of page) yield [key.slice(prefix.length), value];
    after = page.at(-1)!.key;
  }
}

function messageOf(
  { fields, content, aroundSummary, blockLengths }: StoredMessageForm,
  entry?: LogEntry,
): Message | undefined {
  if (aroundSummary) {
    if (entry?.type !== "compaction") return undefined;
    const text = aroundSummary.join(entry.summary);
    let end = -1;
    const blocks = blockLengths?.map((length) => ({
      type: "text",
      text: text.slice(end + 1, (end += length + 1)),
    }));
    return { ...fields, content: blocks ?? text } as Message;
  }
  if (!Array.isArray(content)) return { ...fields, content } as Message;
  const originals = entry?.type === "message" ? blocksOf(entry.message) : [];
  const blocks = content.map((block) => (typeof block === "number" ? originals[block] : block));
  return blocks.includes(undefined) ? undefined : ({ ...fields, content: blocks } as Message);
}

/** The calls that a host with `recordCalls` made, oldest first, up to the end of `entries`, the session's whole log. */
export async function* readCalls(
  store: ContextStore,
  id: string,
  entries: readonly LogEntry[],
  options?: DamageOptions,
): AsyncGenerator<RecordedCall> {
  const log = store.open(id, options);
  const rows: [string, unknown][] = [];
  const blobs = new Map<string, unknown>();
  try {
    // In this order, since a blob is stored no later than the first call that names it.
    for await (const row of rowsUnder(log.state, KEYS.call)) rows.push(row);
    for await (const [name, value] of rowsUnder(log.state, KEYS.blob)) blobs.set(name, value);
  } finally {
    await log.close();
  }

  const bySeq = new Map<number | undefined, LogEntry>(entries.map((entry) => [entry.seq, entry]));
  const resolved = new Map<number | string, PromptMessage | undefined>();
  function resolve(reference: number | string): PromptMessage | undefined {
    if (!resolved.has(reference)) {
      const form = typeof reference === "string" && (blobs.get(reference) as StoredMessageForm | undefined);
      const entry = bySeq.get(form ? form.seq : (reference as number));
      const message = form ? messageOf(form, entry) : entry?.type === "message" && entry.message;
      resolved.set(reference, message ? toPromptMessage(message) : undefined);
    }
    return resolved.get(reference);
  }

  const tokensOf = new Map<Message, number>();
  const writers = new Map<string | undefined, { count: number; sent: (PromptMessage | undefined)[] }>();
  for (const [name, value] of rows) {
    const {
      system,
      tools,
      keep,
      add,
      sizes,
      guard,
      breakdown,
      fallbacks = [],
      degraded = [],
      ...facts
    } = value as StoredCall;
    if (facts.head > (entries.at(-1)?.seq ?? 0)) return;
    const [, writer, count] = name.split("-");
    const before = writers.get(writer);
    const sent = before?.count === Number(count) - 1 ? before.sent : [];
    sent.length = keep;
    for (const added of add) {
      if (typeof added === "string") sent.push(resolve(added));
      else for (let seq = added[0]; seq <= added[1]; seq++) sent.push(resolve(seq));
    }
    for (const [index, message] of sent.slice(keep).entries())
      if (message) tokensOf.set(message, sizes[index]!);
    writers.set(writer, { count: Number(count), sent });

    const messages = sent.filter((message) => message !== undefined);
    const { budget, compactions = [] } = facts;
    const guarded = (guard && (blobs.get(guard) as GuardReport | undefined)) || UNTOUCHED;
    yield {
      ...facts,
      systemPrompt: (blobs.get(system) as string | undefined) ?? "",
      tools: (blobs.get(tools) as ToolDefinition[] | undefined) ?? [],
      messages,
      tokensOf,
      report: { ...guarded, budget, breakdown, compactions, fallbacks, degraded },
      isPartial: messages.length < sent.length || !blobs.has(system) || !blobs.has(tools),
    };
  }
}

/** The totals of a session's recorded calls. Undefined if it has none. */
export async function readCallSummary(
  store: ContextStore,
  id: string,
  options?: DamageOptions,
): Promise<CallSummary | undefined> {
  const log = store.open(id, options);
  return (await log.state.get(KEYS.summary).finally(() => log.close())) as CallSummary | undefined;
}
