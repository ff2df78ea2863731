import { readdirSync } from "node:fs";
import { basename } from "node:path";
import {
  createSharedCounter,
  BlindStepMeter,
  type BlindSteps,
  identify,
  loggedCalls,
  paidForInput,
  replayEngine,
  searchableText,
  SimulatedProvider,
} from "@ctxengine/cli/measure";
import workingSet from "@ctxengine/engine-working-set";
import { readTranscript, type RecordedConversation } from "@ctxengine/formats";
import type { Message } from "@ctxengine/plugin-sdk";
import { readData, requireData } from "../data.js";
import { table } from "../page.js";
import { percentOf, totalOf } from "../statistics.js";
import { cliffPrompts } from "./cliff.js";
import { type Evidence, evidenceIn } from "./handover.js";
import { mapInOrder } from "./in-order.js";

/** By the start of a file's name. `cliffThreshold` is what CliffCompaction's README advises for the window. */
const GROUPS = [
  { prefix: "claude-200k", name: "Claude Code, 200k", newest: "claude-opus-5-5", cliffThreshold: 100_000 },
  { prefix: "claude-1m", name: "Claude Code, 1M", newest: "claude-opus-5-5", cliffThreshold: 200_000 },
  { prefix: "codex", name: "Codex", newest: "gpt-6.1-sol", cliffThreshold: 100_000 },
];
/** A threshold that cuts about as often as we do, beyond the system prompt and the tools. */
const LOW_CLIFF_THRESHOLD = 40_000;

const counter = createSharedCounter();

interface Log {
  file: string;
  format: string;
  group: (typeof GROUPS)[number];
  /** No parameter of `--budget auto` was tuned on it. */
  isHeldOut: boolean;
  conversation: RecordedConversation;
}

interface Result extends BlindSteps, Evidence {
  log: Log;
  paid: number;
  dollars: number;
}

/** Makes the prompt before each reply of a log. `fixedTokens` is the size of the system prompt and the tools. */
type Contender = (
  log: Log,
  fixedTokens: number,
  onPrompt: (prompt: Message[], replyIndex: number) => void,
) => Promise<void> | void;

const ours: Contender = async ({ conversation, format }, _, onPrompt) => {
  const { fallbacks } = await replayEngine([identify(conversation)], {
    engine: workingSet,
    budget: "auto",
    format,
    setup: { plugins: [] },
    counter,
    onCall: ({ prompt, historyLength }) => onPrompt(prompt.messages, historyLength),
  });
  if (fallbacks > 0)
    throw new Error(`legacy made ${fallbacks} of the prompts, so they are not the working set's.`);
};

const cliff =
  (thresholdOf: (log: Log, fixedTokens: number) => number): Contender =>
  (log, fixedTokens, onPrompt) => {
    for (const made of cliffPrompts(log.conversation.messages, thresholdOf(log, fixedTokens), fixedTokens))
      onPrompt(...made);
  };

const CONTENDERS: Record<string, Contender> = {
  ctxengine: ours,
  "CliffCompaction, as advised": cliff(({ group }) => group.cliffThreshold),
  "CliffCompaction, cutting early": cliff((_, fixedTokens) => fixedTokens + LOW_CLIFF_THRESHOLD),
};

function readLogs(): Log[] {
  return readdirSync(requireData("sessions"))
    .sort()
    .map((file, index) => {
      const { format, conversations } = readTranscript(readData(`sessions/${file}`));
      const group = GROUPS.find(({ prefix }) => file.startsWith(prefix))!;
      return { file, format, group, isHeldOut: index % 3 === 2, conversation: conversations[0]! };
    });
}

/** The same calls at the prices of the provider's newest model, which bills all uncached input as a cache write. */
function atNewestPrices(log: Log): Log {
  const messages = log.conversation.messages.map((message) => {
    if (message.role !== "assistant") return message;
    const { usage } = message;
    const written = usage &&
      log.format === "codex" && { usage: { ...usage, input: 0, cacheWrite: usage.input } };
    return { ...message, model: log.group.newest, ...written };
  });
  return { ...log, conversation: { ...log.conversation, messages } };
}

async function measure(log: Log, contender: Contender): Promise<Result> {
  const { messages, systemPrompt } = log.conversation;
  const calls = await loggedCalls(messages);
  const provider = new SimulatedProvider(messages, calls, counter);
  const meter = new BlindStepMeter(log.conversation);
  const compaction = messages.findIndex(({ afterCompaction }) => afterCompaction);
  let dollars = 0;
  let handedOver: Message[] = [];
  await contender(log, calls[0]!.tokens, (prompt, replyIndex) => {
    dollars += provider.charge(
      prompt,
      replyIndex,
      meter.add({ systemPrompt, messages: prompt }, replyIndex).length > 0,
    );
    if (replyIndex < compaction) handedOver = prompt;
  });
  const paid = paidForInput(calls);
  return {
    log,
    paid,
    dollars,
    ...meter.counts,
    ...evidenceIn(handedOver.map(searchableText).join("\n"), basename(log.file, ".jsonl")),
  };
}

function describeEvidence(found: Evidence[]): string {
  return `${totalOf(found, "held")} of ${totalOf(found, "questions")}`;
}

function rowOf(name: string, results: Result[]): string[] {
  const cells = GROUPS.map((group) => {
    const own = results.filter(({ log }) => log.group === group);
    return `${percentOf(own, "dollars", "paid").toFixed(0)}, ${percentOf(own, "blindSteps", "steps").toFixed(1)}`;
  });
  const worst = Math.max(...results.map((result) => percentOf([result], "dollars", "paid")));
  return [name, ...cells, worst.toFixed(0), describeEvidence(results)];
}

/** Claude Code's own first summary of each session. */
function agentAloneRow(logs: Log[]): string[] {
  const found = logs.map((log) => {
    const line = readData(`sessions/${log.file}`)
      .split("\n")
      .find((text) => text.includes('"isCompactSummary":true'));
    return evidenceIn(
      line ? searchableText(readTranscript(line).conversations[0]!.messages[0]!) : "",
      basename(log.file, ".jsonl"),
    );
  });
  return ["The agent alone", ...GROUPS.map(() => "100"), "100", describeEvidence(found)];
}

export async function bill(): Promise<{ markdown: string }> {
  const logs = readLogs();
  const tables: string[] = [];
  for (const [title, priced] of [
    ["At the prices paid", logs],
    ["At the newest prices", logs.map(atNewestPrices)],
  ] as const) {
    const rows = [agentAloneRow(logs)];
    for (const [name, contender] of Object.entries(CONTENDERS)) {
      const results = await mapInOrder(priced, (log) => measure(log, contender));
      const heldOut = results.filter(({ log }) => log.isHeldOut);
      rows.push(rowOf(name, results));
      if (contender === ours) rows.push(rowOf("… on the held-out sessions", heldOut));
    }
    tables.push(table([title, ...GROUPS.map(({ name }) => name), "Dearest session", "Hand-over"], rows));
  }
  return { markdown: tables.join("\n\n") };
}
