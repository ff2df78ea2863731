import {
  readTranscript,
  TranscriptError,
  type RecordedConversation,
  type Transcript,
} from "@ctxengine/formats";
import { sum } from "@ctxengine/plugin-sdk/internal";
import { project } from "../bill/estimate.js";
import {
  inputSpending,
  mostTokensFor,
  recordedCalls,
  type Spending,
  spendingOf,
  sumSpending,
} from "../bill/logged-calls.js";
import { causeOf } from "../output/errors.js";
import { counted } from "../output/format.js";
import { withProgress } from "../output/progress.js";
import { findSessions } from "../transcripts/agent-logs.js";
import { readTranscriptFile } from "../transcripts/file.js";

const DAY_MS = 86_400_000;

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
    spending: sumSpending(all.map(({ spending }) => spending)),
    withCtxengine: sum(all, ({ withCtxengine }) => withCtxengine),
    cuts: sum(all, ({ cuts }) => cuts),
  };
}

/** With no files: the logs of the user's agents. One that cannot be read is then left out with a note. */
export async function runSavings(files: readonly string[], days: number): Promise<Savings> {
  const isNamed = files.length > 0;
  const since = isNamed ? -Infinity : Date.now() - days * DAY_MS;
  const logs = isNamed
    ? files.map((path) => ({ path, read: () => readTranscriptFile(path) }))
    : await ownLogs(since);
  const sessions: SessionSavings[] = [];
  const notes: string[] = [];
  const seen = new Set<string>();
  let unpriced = 0;

  await withProgress("Reading logs", logs.length, async (step) => {
    for (const log of logs) {
      const transcript = await log.read().catch((cause: unknown) => {
        if (isNamed) throw cause;
        // An agent that was opened and closed leaves a file with no message.
        if (!(cause instanceof TranscriptError) || cause.line !== undefined)
          notes.push(`Left out ${log.path}: ${causeOf(cause)}`);
      });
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

async function ownLogs(since: number): Promise<Log[]> {
  const found = await findSessions({ since });
  return found.reverse().map((candidate) => ({
    path: candidate.path,
    async read() {
      const text = await candidate.read();
      return text === undefined ? undefined : readTranscript(text);
    },
  }));
}

/** A resumed or forked session repeats the calls of the one before it, which `seen` keeps from counting twice. */
async function figuresOf(
  { messages }: RecordedConversation,
  format: string,
  since: number,
  seen: Set<string>,
): Promise<Figures | undefined> {
  const calls = await recordedCalls(messages);
  if (calls.length === 0) return undefined;
  const projected = project(messages, calls, await mostTokensFor(format, calls));
  const each = spendingOf(calls).flatMap((spending, index): Figures[] => {
    const { at, tokens, usage } = calls[index]!;
    const key = [at, tokens, usage.output].join();
    if (at !== undefined && (at < since || seen.has(key))) return [];
    seen.add(key);
    const { dollars = inputSpending(spending), isCut } = projected[index]!;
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
