import type { Spending } from "../bill/spending.js";
import { oneLine, count, counted, dollars, percent } from "../output/format.js";
import { plainTable } from "../output/table.js";
import { type Figures, type Savings, sumFigures } from "./run.js";

/** A smaller saving is within the estimate's error. */
const MIN_SAVING = 0.05;

const PARTS: Record<keyof Spending, string> = {
  fixed: "System prompt and tools",
  history: "History, read again at each call",
  lostCaches: "History, written again after a lost cache",
  compactions: "The agent's own compactions",
  fresh: "New messages and tool results",
  output: "Output",
};

const LIMITS = `Money is at list prices; on a subscription, read it as a share of your limits.
The estimate follows each session's recorded sizes and pauses, and charges for reading
again what a cut took away. It assumes that the agent would have taken the same steps:
task success is not measured. For one log, "ctxengine replay FILE -e working-set -b auto"
makes every prompt.`;

function conclusionOf({ paid, withCtxengine }: Figures): string {
  const saved = paid - withCtxengine;
  return saved >= paid * MIN_SAVING
    ? `With ctxengine you would have paid about ${dollars(withCtxengine)}, which is ${percent(saved, paid)} less.`
    : `ctxengine would not have helped: about ${dollars(withCtxengine)}. It saves on long sessions with much tool output.`;
}

export function formatSavings(savings: Savings): string {
  const { sessions, days, paid, spending, calls } = savings;
  const notes = savings.notes.map(oneLine);
  const period = days === undefined ? "" : ` in the last ${counted(days, "day")}`;
  if (sessions.length === 0)
    return [
      `No session of Claude Code, Codex, opencode or pi with a bill was found${period}.`,
      ...notes,
    ].join("\n");

  const groupOf = ({ format, model = "" }: (typeof sessions)[number]): string =>
    oneLine(`${format} ${model}`);
  const groups = [...new Set(sessions.map(groupOf))].sort().map((name) => {
    const own = sessions.filter((session) => groupOf(session) === name);
    const figures = sumFigures(own);
    const { withCtxengine } = figures;
    return [
      name,
      count(own.length),
      dollars(figures.paid),
      dollars(withCtxengine),
      percent(withCtxengine, figures.paid),
    ];
  });
  const parts = Object.entries(PARTS).map(([part, name]) => {
    const spent = spending[part as keyof Spending];
    return [name, dollars(spent), percent(spent, paid)];
  });
  return [
    `You paid ${dollars(paid)} for ${counted(calls, "call")} in ${counted(sessions.length, "session")}${period}.`,
    plainTable(["where it went", "", ""], parts),
    plainTable(["agent and model", "sessions", "paid", "with ctxengine", ""], groups),
    conclusionOf(savings),
    [LIMITS, ...notes].join("\n"),
  ].join("\n\n");
}
