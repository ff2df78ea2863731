import Table from "cli-table3";
import { oneLine } from "../describe-error.js";
import type { ReplayResult } from "./run.js";
import type { EngineTotals } from "./totals.js";

const MOST_WARNINGS = 3;

const count = (value: number): string => value.toLocaleString("en");
const percent = (share: number): string =>
  `${(100 * (share || 0)).toFixed(share > 0 && share < 0.1 ? 1 : 0)}%`;
const counted = (value: number, noun: string): string => `${count(value)} ${noun}${value === 1 ? "" : "s"}`;

const COLUMNS: [head: string, cell: (totals: EngineTotals) => string][] = [
  ["engine", ({ engine, quarantined }) => oneLine(engine) + (quarantined.length > 0 ? " (!)" : "")],
  ["prompts", ({ prompts }) => count(prompts)],
  ["tokens\nsent", ({ tokensSent }) => count(tokensSent)],
  ["of\nraw", ({ tokensSent, tokensRaw }) => percent(tokensSent / tokensRaw)],
  ["cache\nreuse", ({ cacheReuse }) => percent(cacheReuse)],
  ["repairs", ({ repairs }) => count(repairs)],
  ["clips", ({ clips }) => count(clips)],
  ["compactions", ({ compactions }) => count(compactions)],
  ["time", ({ milliseconds }) => `${(milliseconds / 1000).toFixed(1)}s`],
];

function tableOf(engines: EngineTotals[]): string {
  const edges =
    "top top-mid top-left top-right bottom bottom-mid bottom-left bottom-right left left-mid mid mid-mid right right-mid";
  const table = new Table({
    chars: { ...Object.fromEntries(edges.split(" ").map((edge) => [edge, ""])), middle: "  " },
    style: { border: [], "padding-left": 0, "padding-right": 0 },
    colAligns: COLUMNS.map((_, index) => (index === 0 ? "left" : "right")),
  });
  table.push(
    COLUMNS.map(([content]) => ({ content, vAlign: "bottom" as const })),
    ...engines.map((totals) => COLUMNS.map(([, cell]) => cell(totals))),
  );
  return table.toString().replace(/ +$/gm, "");
}

function troublesOf({ engine, prompts, fallbacks, quarantined, warnings }: EngineTotals): string[] {
  const lines = quarantined.map(
    ({ engineId, operation, reason }) => `(!) ${engineId} was quarantined in ${operation}: ${reason}`,
  );
  if (fallbacks > 0)
    lines.push(`${engine}: legacy made ${count(fallbacks)} of its ${counted(prompts, "prompt")}.`);
  lines.push(...warnings.slice(0, MOST_WARNINGS).map((warning) => `${engine}: ${warning}`));
  if (warnings.length > MOST_WARNINGS)
    lines.push(`${engine}: --json lists ${counted(warnings.length - MOST_WARNINGS, "more warning")}.`);
  return lines.map(oneLine);
}

export function formatResult({
  source,
  format,
  conversations,
  messages,
  budget,
  notes,
  engines,
}: ReplayResult): string {
  const spread = conversations > 1 ? ` in ${count(conversations)} conversations` : "";
  const { prompts = 0, tokensRaw = 0, largestRaw = 0 } = engines[0] ?? {};
  const largest = Math.max(...engines.map(({ largestPrompt }) => largestPrompt));
  const heading = [
    `${oneLine(source)}: ${counted(messages, "message")}${spread} (${format} format)`,
    ...notes,
  ];
  if (prompts === 0)
    return [...heading, "No prompt was made, since no message is the assistant's."].join("\n");
  return [
    [...heading, `Before each reply, every engine made a prompt of at most ${count(budget)} tokens.`],
    [tableOf(engines)],
    [
      `With no engine, these calls send ${count(tokensRaw)} tokens, up to ${count(largestRaw)} at once.`,
      `The largest prompt of an engine took ${count(largest)}.`,
      ...engines.flatMap(troublesOf),
    ],
  ]
    .map((lines) => lines.join("\n"))
    .join("\n\n");
}
