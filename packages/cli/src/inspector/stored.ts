import { readFile } from "node:fs/promises";
import { setImmediate } from "node:timers/promises";
import {
  type ContextStore,
  type LogEntry,
  type RecordedCall,
  readCallSummary,
  type StoredMessage,
} from "@ctxengine/core";
import type { Message } from "@ctxengine/plugin-sdk";
import { engineIdOf } from "../host/load-engine.js";
import { summaryModel, type ModelFlags } from "../host/model-flags.js";
import { openStore } from "../host/open-store.js";
import { loadSetup } from "../host/setup.js";
import { engineFor, loadLog } from "../host/stored-session.js";
import { sumScores } from "../measure/blind-steps.js";
import { createSharedCounter, measuring, type ModelCall } from "../measure/calls.js";
import { counted } from "../output/format.js";
import { withProgress } from "../output/progress.js";
import { titleOf } from "./conversations.js";
import type { ConversationData, InspectorData } from "./data.js";
import { reenact } from "./reconstruct.js";
import { placedCalls, readRecord } from "./recorded-calls.js";
import { Recorder } from "./report-builder.js";

/** The page of a conversation with more messages opens first, and then asks for its measures. */
const MOST_MEASURED_AT_ONCE = 1_000;

/** What a host had, and a log with no recorded calls does not hold. */
interface HostFacts extends ModelFlags {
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
  options: HostFacts & { store: string },
): Promise<InspectorData> {
  const store = await openStore(options.store);
  return inspect(store, id, options, true).finally(() => store.close());
}

async function inspect(
  store: ContextStore,
  id: string,
  facts: HostFacts,
  isMeasured: boolean,
): Promise<InspectorData> {
  const summary = await readCallSummary(store, id);
  const { entries, damage } = await loadLog(store, id);
  const messages = entries.flatMap((entry) => (entry.type === "message" ? [entry.message] : []));
  const awaitsMeasures = summary !== undefined && !isMeasured && messages.length > MOST_MEASURED_AT_ONCE;
  const { notes, conversation } = await (summary
    ? fromRecord(await readRecord(store, id, entries), entries, messages, awaitsMeasures)
    : reconstruct(id, entries, messages, facts));
  if (summary && (facts.engine ?? facts.budget ?? facts.system ?? facts.config) !== undefined)
    notes.push(
      "The record has the engine, budget and system prompt of each call, so those options were not used.",
    );
  const title = (summary?.label && titleOf(messages)) || `Session ${id}`;
  return { title, notes: [...notes, ...damage], conversations: [conversation], awaitsMeasures };
}

async function fromRecord(
  calls: RecordedCall[],
  entries: LogEntry[],
  messages: StoredMessage[],
  awaitsMeasures: boolean,
): Promise<Inspection> {
  const o200k = createSharedCounter();
  const countMessage = (message: Message): number =>
    calls[0]?.tokensOf.get(message) ?? o200k.countMessage(message);
  const counter = { ...o200k, countMessage };
  const recorder = new Recorder({ messages }, counter, { findsQuotes: !awaitsMeasures });
  await recorder.readHistory();
  const record = recorder.startRun("");
  const unmeasured = { lacked: [], score: sumScores([]) };
  const measure = awaitsMeasures
    ? (call: ModelCall) => ({ ...call, ...unmeasured })
    : measuring({ messages });
  let earlier: number | undefined;
  for (const { call, recorded } of placedCalls(calls, entries, counter)) {
    earlier ??= messages.slice(0, call.historyLength).filter(({ role }) => role === "assistant").length;
    record(measure(call), recorded);
    await setImmediate();
  }
  const notes = ["Each call was recorded as it was made."];
  if (earlier)
    notes.push(`The conversation already had ${counted(earlier, "assistant message")} at the first.`);
  return { notes, conversation: await recorder.toData() };
}

async function reconstruct(
  id: string,
  entries: LogEntry[],
  messages: StoredMessage[],
  facts: HostFacts,
): Promise<Inspection> {
  const llm = await summaryModel(facts);
  const setup = await loadSetup(facts.config);
  const systemPrompt = facts.system === undefined ? undefined : await readFile(facts.system, "utf8");
  const engine = await engineFor(entries, setup, facts.engine);
  const compactions = entries.filter((entry) => entry.type === "compaction");
  const budget = facts.budget ?? compactions.findLast(({ madeFor }) => madeFor)?.madeFor?.tokens;
  const replies = messages.filter((message) => message.role === "assistant");
  const conversation = { systemPrompt, messages, model: replies.findLast(({ model }) => model)?.model };
  const counter = createSharedCounter();
  const recorder = new Recorder(conversation, counter);
  await recorder.readHistory();
  const record = recorder.startRun(engineIdOf(engine));
  const measure = measuring(conversation);
  const options = {
    engine,
    setup,
    budget,
    systemPrompt,
    llm,
    counter,
    mayBeResumed: id.startsWith("proxy/"),
  };
  await withProgress(engineIdOf(engine), replies.length + 1, async (step) => {
    for await (const call of reenact(entries, options)) {
      record(measure(call));
      step();
    }
  });

  const notes = [
    `Reconstructed from the log, since no call was recorded: the messages, pins, branches and compactions (${compactions.length}) are the session's own.`,
    `${engineIdOf(engine)} and the guard made the prompts again, ` +
      (facts.budget
        ? "at the given budget."
        : `at the ${budget ? "last compaction's" : "default"} budget (set the real one with --budget).`),
    `The log has no ${systemPrompt === undefined ? "system prompt (inspect takes it with --system), " : ""}tools, pending messages or fallbacks.`,
    "The last call is the prompt that the session would send now.",
  ];
  return { notes, conversation: await recorder.toData() };
}
