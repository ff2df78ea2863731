import type { RecordedConversation, Transcript } from "@ctxengine/formats";
import { sum } from "@ctxengine/plugin-sdk/internal";
import { estimateCalls } from "../bill/estimate.js";
import { loggedCalls, autoPromptLimit } from "../bill/logged-calls.js";
import { inputSpending, NO_SPENDING, type Spending, spendingOf } from "../bill/spending.js";
import { sumFields } from "../measure/sums.js";
import { describeError } from "../output/errors.js";
import { counted } from "../output/format.js";
import { withProgress } from "../output/progress.js";
import { findAgentLogs, readAgentLog } from "../transcripts/agent-logs.js";
import { readTranscriptFile } from "../transcripts/file.js";

const DAY_MS = 86_400_000;
/** The reader's note on calls that are missing from the bill. */
const AFFECTS_BILL = /^Left out usage /;

/** Money is in US dollars, at the providers' list prices. */
export interface Figures {
  calls: number;
  paid: number;
  spending: Spending;
  /** An estimate, with the same output. */
  withCtxengine: number;
  cuts: number;
}

export interface SessionSavings extends Figures {
  source: string;
  format: string;
  model: string | undefined;
}

/** What `--json` prints. */
export interface Savings extends Figures {
  version: 1;
  /** Absent where files were named. */
  days?: number;
  sessions: SessionSavings[];
  notes: string[];
}

interface Log {
  path: string;
  read(): Promise<Transcript | undefined>;
}

export function sumFigures(all: readonly Figures[]): Figures {
  return {
    calls: sum(all, ({ calls }) => calls),
    paid: sum(all, ({ paid }) => paid),
    spending: sumFields(
      NO_SPENDING,
      all.map(({ spending }) => spending),
    ),
    withCtxengine: sum(all, ({ withCtxengine }) => withCtxengine),
    cuts: sum(all, ({ cuts }) => cuts),
  };
}

/** With no files, it reads the logs of the user's agents, and leaves out with a note any that it cannot read. */
export async function runSavings(files: readonly string[], days: number): Promise<Savings> {
  const isNamed = files.length > 0;
  const since = isNamed ? -Infinity : Date.now() - days * DAY_MS;
  const logs: Log[] = isNamed
    ? files.map((path) => ({ path, read: () => readTranscriptFile(path) }))
    : (await findAgentLogs({ since }))
        .reverse()
        .map((log) => ({ path: log.path, read: () => readAgentLog(log) }));
  const sessions: SessionSavings[] = [];
  const notes: string[] = [];
  const seen = new Set<string>();
  let unpriced = 0;

  await withProgress("Reading logs", logs.length, async (step) => {
    for (const log of logs) {
      const transcript = await log.read().catch((cause: unknown) => {
        if (isNamed) throw cause;
        notes.push(`Left out ${describeError(cause)}`);
      });
      for (const note of transcript?.notes ?? [])
        if (AFFECTS_BILL.test(note)) notes.push(`${log.path}: ${note}`);
      for (const conversation of transcript?.conversations ?? []) {
        const { format } = transcript!;
        const figures = await figuresOf(conversation, format, since, seen);
        if (!figures) unpriced += Number(conversation.messages.some(({ role }) => role === "assistant"));
        else if (figures.calls > 0)
          sessions.push({ source: log.path, format, model: conversation.model, ...figures });
      }
      step();
    }
  });
  if (unpriced > 0)
    notes.push(
      `Left out ${counted(unpriced, "session")} with no usage in the log, or no known price for the model.`,
    );
  return { version: 1, ...(!isNamed && { days }), ...sumFigures(sessions), sessions, notes };
}

/** A resumed or forked session repeats the calls of the one before it, which `seen` keeps from counting twice. */
async function figuresOf(
  { messages }: RecordedConversation,
  format: string,
  since: number,
  seen: Set<string>,
): Promise<Figures | undefined> {
  const calls = await loggedCalls(messages);
  if (calls.length === 0) return undefined;
  const estimates = estimateCalls(messages, calls, await autoPromptLimit(format, calls));
  const each = spendingOf(calls).flatMap((spending, index): Figures[] => {
    const { at, tokens, usage } = calls[index]!;
    const key = [at, tokens, usage.output].join();
    if (at !== undefined && (at < since || seen.has(key))) return [];
    seen.add(key);
    const { dollars = inputSpending(spending), isCut } = estimates[index]!;
    const { output } = spending;
    return [
      {
        calls: 1,
        paid: inputSpending(spending) + output,
        spending,
        withCtxengine: dollars + output,
        cuts: Number(isCut),
      },
    ];
  });
  return sumFigures(each);
}
