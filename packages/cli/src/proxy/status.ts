import type { Totals } from "@ctxengine/proxy";
import { oneLine, counted, dollars } from "../output/format.js";
import type { RunStatus } from "./background/channel.js";
import { listRuns, ownRun } from "./background/runs.js";
import { describeTotals } from "./totals.js";

const STATES = { running: "running", background: "in the background", closing: "ended" };
const rounded = new Intl.NumberFormat("en", { notation: "compact" });

function describeLastPrompt({ last }: Totals): string[] {
  if (!last) return [];
  const [sent, whole] = [last.sent, last.whole].map((tokens) => rounded.format(tokens).replace("K", "k"));
  return [
    last.whole > last.sent ? `last prompt ${sent} tokens, down from ${whole}` : `last prompt ${sent} tokens`,
  ];
}

function describeRun({ client, folder, startedAt, state, totals, warnings }: RunStatus): string {
  const since = new Date(startedAt).toTimeString().slice(0, 5);
  const details = [
    describeTotals(totals).replace("ctxengine: ", ""),
    ...describeLastPrompt(totals),
    ...warnings,
  ];
  return [`${client} in ${folder}, started ${since}, ${STATES[state]}`, ...details].map(oneLine).join("\n  ");
}

export async function printStatus({ json }: { json?: boolean }): Promise<void> {
  const runs = (await listRuns()).filter(({ client }) => client).map(({ socket: _socket, ...run }) => run);
  if (json) return console.log(JSON.stringify(runs, null, 2));
  console.log(
    runs.map(describeRun).join("\n") ||
      'No agent is running. Start one with "ctxengine run claude". A "ctxengine proxy" is not listed here.',
  );
  console.log('"ctxengine open" shows each call.');
}

/** One line about the run that this process is part of, for a status bar. */
export async function printStatusLine(): Promise<void> {
  const run = await ownRun();
  if (!run) return console.log("ctxengine: off");
  const { totals, warnings } = run;
  const alone =
    totals.dollarsAlone === totals.dollars ? "" : ` (about ${dollars(totals.dollarsAlone)} without)`;
  const parts = [
    ...describeLastPrompt(totals),
    counted(totals.cuts, "cut"),
    totals.dollars > 0 && dollars(totals.dollars) + alone,
    warnings.length > 0 && `${counted(warnings.length, "warning")} in "ctxengine status"`,
  ];
  console.log(`ctxengine: ${parts.filter(Boolean).join(" · ")}`);
}
