import { isStageFailure } from "@ctxengine/plugin-sdk/internal";
import { oneLine, budgetName, count, counted, dollars, percent } from "../output/format.js";
import { plainTable } from "../output/table.js";
import type { ReplayResult } from "./run.js";
import type { EngineTotals } from "./totals.js";

const MAX_WARNINGS = 3;

type Column = [head: string, cell: (totals: EngineTotals) => string];

const ENGINE: Column = [
  "engine",
  ({ engine, quarantined, failedCompactions, loggedErrors, warnings }) =>
    oneLine(engine) +
    (quarantined.length + failedCompactions + loggedErrors > 0 || warnings.some(isStageFailure)
      ? " (!)"
      : ""),
];
const BUDGET: Column = ["budget", ({ budget }) => budgetName(budget)];
const FIGURES: Column[] = [
  ["blind\nsteps", ({ blindSteps, steps }) => percent(blindSteps, steps, 1)],
  ["user's\nwords", ({ userKept, userSaid }) => percent(userKept, userSaid)],
  ["model's\nwords", ({ assistantKept, assistantSaid }) => percent(assistantKept, assistantSaid)],
  [
    "bill",
    ({ dollars: real, bill, rawBill }) =>
      real ? percent(real.withEngine, real.recorded) : percent(bill, rawBill),
  ],
  ["tokens\nsent", ({ tokensSent }) => count(tokensSent)],
  ["cache\nreuse", ({ cacheReuse }) => percent(cacheReuse, 1)],
  ["repairs", ({ repairs }) => count(repairs)],
  ["clips", ({ clips }) => count(clips)],
  ["compactions", ({ compactions }) => count(compactions)],
  ["time", ({ milliseconds }) => `${(milliseconds / 1000).toFixed(1)}s`],
];

function tableOf(engines: EngineTotals[], columns: Column[]): string {
  const rows = engines.map((totals) => columns.map(([, cell]) => cell(totals)));
  return plainTable(
    columns.map(([head]) => head),
    rows,
  );
}

function warningsOf(totals: EngineTotals, engine: string): string[] {
  const { prompts, fallbacks, quarantined, warnings, failedCompactions, loggedErrors } = totals;
  const lines = quarantined.map(
    ({ engineId, operation, reason }) => `(!) ${engineId} was quarantined in ${operation}: ${reason}`,
  );
  if (failedCompactions > 0) lines.push(`(!) ${engine} failed ${counted(failedCompactions, "compaction")}.`);
  if (loggedErrors > 0) lines.push(`(!) ${engine} logged ${counted(loggedErrors, "error")}.`);
  if (fallbacks > 0)
    lines.push(`${engine}: legacy made ${count(fallbacks)} of its ${counted(prompts, "prompt")}.`);
  lines.push(...warnings.slice(0, MAX_WARNINGS).map((warning) => `${engine}: ${warning}`));
  if (warnings.length > MAX_WARNINGS)
    lines.push(`${engine}: --json lists ${counted(warnings.length - MAX_WARNINGS, "more warning")}.`);
  return lines.map(oneLine);
}

export function formatResult({
  source,
  format,
  conversations,
  messages,
  notes,
  engines,
}: ReplayResult): string {
  const spread = conversations > 1 ? ` in ${count(conversations)} conversations` : "";
  const { prompts = 0, steps = 0, tokensRaw = 0, largestRaw = 0, dollars: real } = engines[0] ?? {};
  const largest = Math.max(...engines.map(({ largestPrompt }) => largestPrompt));
  const heading = [
    `${oneLine(source)}: ${counted(messages, "message")}${spread} (${format} format)`,
    ...notes.map(oneLine),
  ];
  if (prompts === 0)
    return [...heading, "No prompt was made, since no message is the assistant's."].join("\n");
  const budgets = [...new Set(engines.map(({ budget }) => budget))];
  const isCompared = budgets.length > 1;
  const [budget] = budgets;
  const only = typeof budget === "number" ? `of at most ${count(budget)} tokens` : `at the budget ${budget}`;
  const limit = isCompared ? "at each budget" : only;
  const warnings = engines.flatMap((totals) =>
    warningsOf(totals, isCompared ? `${totals.engine} at ${budgetName(totals.budget)}` : totals.engine),
  );
  return [
    [...heading, `Every engine made ${counted(prompts, "prompt")} ${limit}, one before each reply.`],
    [tableOf(engines, [ENGINE, ...(isCompared ? [BUDGET] : []), ...FIGURES])],
    [
      steps > 0
        ? `A step is a reply whose calls repeat earlier names or lines; there ${steps === 1 ? "is" : "are"} ${count(steps)}.\nIt is blind if its prompt lacks any of them.`
        : "No step can be blind: no tool call repeats an earlier name or line.",
      "Words are the share of all that each had said which the prompts hold word for word.",
      real
        ? `The bill is for input, with one more call for each blind step, against the ${dollars(real.recorded)}\nthat the agent really paid for it, at list prices.`
        : "The file has no usage, so the bill is against sending the whole history, which agents\ndo not do. It compares engines, and is no saving.",
      `With no engine, these calls send ${count(tokensRaw)} tokens, up to ${count(largestRaw)} at once.`,
      `The largest prompt of an engine took ${count(largest)}.`,
      ...new Set(warnings),
    ],
  ]
    .map((lines) => lines.join("\n"))
    .join("\n\n");
}
