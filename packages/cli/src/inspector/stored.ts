import { readFile } from "node:fs/promises";
import { setImmediate } from "node:timers/promises";
import { type ContextStore, type LogEntry, readCallSummary, type StoredMessage } from "@ctxengine/core";
import type { Message, TokenCounter } from "@ctxengine/plugin-sdk";
import { engineIdOf } from "../host/load-engine.js";
import { summaryModel, type ModelFlags } from "../host/model-flags.js";
import { openStore } from "../host/open-store.js";
import { loadSetup } from "../host/setup.js";
import { engineFor, loadLog } from "../host/stored-session.js";
import { CallMeter, createSharedCounter, type ModelCall } from "../measure/calls.js";
import { counted } from "../output/format.js";
import { withProgress } from "../output/progress.js";
import type { IdentifiedConversation } from "../transcripts/identify.js";
import { titleOf } from "./conversations.js";
import type { ConversationData, InspectorData } from "./data.js";
import { reconstructCalls } from "./reconstruct.js";
import { readRecord, recordedCalls } from "./recorded-calls.js";
import { ReportBuilder } from "./report-builder.js";

/** With more messages than this, the page opens first and fetches its measures afterwards. */
const MAX_MEASURED_AT_ONCE = 1_000;

/** The host's settings, which a log with no recorded calls does not contain. */
interface HostFlags extends ModelFlags {
  engine?: string;
  budget?: number;
  config?: string;
  /** A file that holds the system prompt. */
  system?: string;
}

interface Inspection {
  notes: string[];
  conversation: ConversationData;
}

/**
 * The inspector's page for a session of an open store. It takes no lease, so a host may be writing, and it
 * works in short slices, so a server goes on serving.
 */
export async function renderStoredSession(
  store: ContextStore,
  id: string,
  isMeasured = false,
): Promise<string> {
  const { renderPage } = await import("./html.js");
  return renderPage({ ...(await inspect(store, id, {}, isMeasured)), hasList: true });
}

/** The page's data, from the options of `inspect --store`. */
export async function inspectStored(
  id: string,
  options: HostFlags & { store: string },
): Promise<InspectorData> {
  await using store = await openStore(options.store);
  return await inspect(store, id, options, true);
}

async function inspect(
  store: ContextStore,
  id: string,
  flags: HostFlags,
  isMeasured: boolean,
): Promise<InspectorData> {
  const summary = await readCallSummary(store, id);
  const { entries, damage } = await loadLog(store, id);
  const messages = entries.flatMap((entry) => (entry.type === "message" ? [entry.message] : []));
  const awaitsMeasures = summary !== undefined && !isMeasured && messages.length > MAX_MEASURED_AT_ONCE;
  const { notes, conversation } = await (summary
    ? fromRecord(store, id, entries, messages, awaitsMeasures)
    : fromLog(id, entries, messages, flags));
  if (summary && (flags.engine ?? flags.budget ?? flags.system ?? flags.config) !== undefined)
    notes.push(
      "The record has the engine, budget and system prompt of each call, so those options were not used.",
    );
  const title = (summary?.label && titleOf(messages)) || `Session ${id}`;
  return { title, notes: [...notes, ...damage], conversations: [conversation], awaitsMeasures };
}

/** Measures one engine's calls and builds the page's data, yielding to the event loop after each call. */
async function buildData(
  conversation: IdentifiedConversation,
  calls: Iterable<ModelCall> | AsyncIterable<ModelCall>,
  options: { counter: TokenCounter; readsText?: boolean; engine?: string; onCall?: () => void },
): Promise<ConversationData> {
  const { counter, readsText = true, engine, onCall } = options;
  const builder = new ReportBuilder(conversation, counter, { findsQuotes: readsText });
  await builder.readHistory();
  const addCall = builder.startRun(engine);
  const meter = new CallMeter(conversation, counter, readsText);
  for await (const call of calls) {
    addCall(meter.measure(call));
    onCall?.();
    await setImmediate();
  }
  return builder.toData();
}

async function fromRecord(
  store: ContextStore,
  id: string,
  entries: LogEntry[],
  messages: StoredMessage[],
  awaitsMeasures: boolean,
): Promise<Inspection> {
  const records = await readRecord(store, id, entries);
  const o200k = createSharedCounter();
  const countMessage = (message: Message): number =>
    records[0]?.tokensOf.get(message) ?? o200k.countMessage(message);
  const conversation = await buildData({ messages }, recordedCalls(records, entries), {
    counter: { ...o200k, countMessage },
    readsText: !awaitsMeasures,
  });
  const beforeFirstCall = messages.slice(0, conversation.runs[0]!.calls[0]?.historyLength ?? 0);
  const earlier = beforeFirstCall.filter(({ role }) => role === "assistant").length;
  const notes = ["Each call was recorded as it was made."];
  if (earlier)
    notes.push(`The conversation already had ${counted(earlier, "assistant message")} at the first.`);
  return { notes, conversation };
}

async function fromLog(
  id: string,
  entries: LogEntry[],
  messages: StoredMessage[],
  flags: HostFlags,
): Promise<Inspection> {
  const llm = await summaryModel(flags);
  const setup = await loadSetup(flags.config);
  const systemPrompt = flags.system === undefined ? undefined : await readFile(flags.system, "utf8");
  const engine = await engineFor(entries, setup, flags.engine);
  const compactions = entries.filter((entry) => entry.type === "compaction");
  const budget = flags.budget ?? compactions.findLast(({ madeFor }) => madeFor)?.madeFor?.tokens;
  const replies = messages.filter((message) => message.role === "assistant");
  const model = replies.findLast((reply) => reply.model)?.model;
  const calls = reconstructCalls(entries, {
    engine,
    setup,
    budget,
    systemPrompt,
    llm,
    mayBeResumed: id.startsWith("proxy/"),
  });
  const engineId = engineIdOf(engine);
  const conversation = await withProgress(engineId, replies.length + 1, (onCall) =>
    buildData({ systemPrompt, messages, model }, calls, {
      counter: createSharedCounter(),
      engine: engineId,
      onCall,
    }),
  );

  const notes = [
    `Reconstructed from the log, since no call was recorded: the messages, pins, branches and compactions (${compactions.length}) are the session's own.`,
    `${engineId} and the guard made the prompts again, ` +
      (flags.budget
        ? "at the given budget."
        : `at the ${budget ? "last compaction's" : "default"} budget (set the real one with --budget).`),
    `The log has no ${systemPrompt === undefined ? "system prompt (inspect takes it with --system), " : ""}tools, pending messages or fallbacks.`,
    "The last call is the prompt that the session would send now.",
  ];
  return { notes, conversation };
}
