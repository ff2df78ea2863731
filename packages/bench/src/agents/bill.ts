import { readdirSync } from "node:fs";
import { basename } from "node:path";
import {
  createSharedCounter,
  BlindStepMeter,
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
import { sum } from "@ctxengine/plugin-sdk/internal";
import { dataFile } from "../data.js";
import { readData } from "../eval/run.js";
import { table } from "../page.js";
import { cliffPrompts } from "./cliff.js";
import { evidenceIn } from "./handover.js";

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
  /** No number of the rule was chosen on it. */
  isHeldOut: boolean;
  conversation: RecordedConversation;
}

interface Result {
  log: Log;
  paid: number;
  dollars: number;
  steps: number;
  blindSteps: number;
  held: number;
  questions: number;
}

type Contender = (
  log: Log,
  fixedTokens: number,
  take: (prompt: Message[], place: number) => void,
) => Promise<void> | void;

const ours: Contender = async ({ conversation, format }, _, take) => {
  await replayEngine([identify(conversation)], {
    engine: workingSet,
    budget: "auto",
    format,
    setup: { plugins: [] },
    counter,
    onCall: ({ prompt, historyLength }) => take(prompt.messages, historyLength),
  });
};

const cliff =
  (thresholdOf: (log: Log, fixedTokens: number) => number): Contender =>
  (log, fixedTokens, take) => {
    for (const made of cliffPrompts(log.conversation.messages, thresholdOf(log, fixedTokens), fixedTokens))
      take(...made);
  };

const CONTENDERS: Record<string, Contender> = {
  ctxengine: ours,
  "CliffCompaction, as advised": cliff(({ group }) => group.cliffThreshold),
  "CliffCompaction, cutting early": cliff((_, fixedTokens) => fixedTokens + LOW_CLIFF_THRESHOLD),
};

function readLogs(): Log[] {
  const folder = dataFile("sessions");
  if (!folder) throw new Error("CTXENGINE_DATA has no folder sessions.");
  return readdirSync(folder)
    .sort()
    .map((file, index) => {
      const { format, conversations } = readTranscript(readData(`sessions/${file}`));
      const group = GROUPS.find(({ prefix }) => file.startsWith(prefix))!;
      return { file, format, group, isHeldOut: index % 3 === 2, conversation: conversations[0]! };
    });
}

/** The same calls, had the maker's newest model billed them. It bills all that it does not read as a write. */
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
  await contender(log, calls[0]!.tokens, (prompt, place) => {
    dollars += provider.charge(
      prompt,
      place,
      meter.add({ systemPrompt, messages: prompt }, place).length > 0,
    );
    if (place < compaction) handedOver = prompt;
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

function shareOf(
  results: Result[],
  part: (result: Result) => number,
  whole: (result: Result) => number,
): number {
  return (100 * sum(results, part)) / sum(results, whole);
}

function rowOf(name: string, results: Result[]): string[] {
  const billOf = (some: Result[]): number =>
    shareOf(
      some,
      ({ dollars }) => dollars,
      ({ paid }) => paid,
    );
  const cells = GROUPS.map((group) => {
    const own = results.filter(({ log }) => log.group === group);
    const blind = shareOf(
      own,
      ({ blindSteps }) => blindSteps,
      ({ steps }) => steps,
    );
    return `${billOf(own).toFixed(0)}, ${blind.toFixed(1)}`;
  });
  const worst = Math.max(...results.map((result) => billOf([result])));
  const evidence = `${sum(results, ({ held }) => held)} of ${sum(results, ({ questions }) => questions)}`;
  return [name, ...cells, worst.toFixed(0), evidence];
}

/** Claude Code's own first summary of each session. */
function clientsRow(logs: Log[]): string[] {
  const found = logs.map((log) => {
    const line = readData(`sessions/${log.file}`)
      .split("\n")
      .find((text) => text.includes('"isCompactSummary":true'));
    return evidenceIn(
      line ? searchableText(readTranscript(line).conversations[0]!.messages[0]!) : "",
      basename(log.file, ".jsonl"),
    );
  });
  const evidence = `${sum(found, ({ held }) => held)} of ${sum(found, ({ questions }) => questions)}`;
  return ["The agent alone", ...GROUPS.map(() => "100"), "100", evidence];
}

export async function bill(): Promise<{ markdown: string }> {
  const logs = readLogs();
  const tables: string[] = [];
  for (const [title, priced] of [
    ["At the prices paid", logs],
    ["At the newest prices", logs.map(atNewestPrices)],
  ] as const) {
    const rows = [clientsRow(logs)];
    for (const [name, contender] of Object.entries(CONTENDERS)) {
      const results: Result[] = [];
      for (const log of priced) results.push(await measure(log, contender));
      rows.push(rowOf(name, results));
      if (contender === ours)
        rows.push(
          rowOf(
            "… on the held-out sessions",
            results.filter(({ log }) => log.isHeldOut),
          ),
        );
    }
    tables.push(table([title, ...GROUPS.map(({ name }) => name), "Dearest session", "Hand-over"], rows));
  }
  return { markdown: tables.join("\n\n") };
}
