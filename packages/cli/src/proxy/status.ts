import { oneLine } from "../describe-error.js";
import { counted } from "../format.js";
import type { RunStatus } from "./background/channel.js";
import { listRuns, ownRun } from "./background/runs.js";
import { describeTotals } from "./totals.js";

const STATES = { running: "running", background: "in the background", closing: "ended" };

function describeRun({ client, folder, startedAt, state, totals, warnings }: RunStatus): string {
  const since = new Date(startedAt).toTimeString().slice(0, 5);
  const details = [describeTotals(totals).replace("ctxengine: ", ""), ...warnings];
  return [`${client} in ${folder}, started ${since}, ${STATES[state]}`, ...details].map(oneLine).join("\n  ");
}

export async function printStatus({ json }: { json?: boolean }): Promise<void> {
  const runs = (await listRuns()).filter(({ client }) => client);
  if (json)
    return console.log(
      JSON.stringify(
        runs.map(({ socket: _socket, ...run }) => run),
        null,
        2,
      ),
    );
  console.log(
    runs.map(describeRun).join("\n") || 'No agent is running. Start one with "ctxengine run claude".',
  );
  console.log('"ctxengine open" shows each call.');
}

/** One line about the run that this process is part of, for a status bar. */
export async function printStatusLine(): Promise<void> {
  const run = await ownRun();
  if (!run) return console.log("ctxengine: off");
  const warnings = run.warnings.length > 0 ? `; ${counted(run.warnings.length, "warning")}` : "";
  console.log(describeTotals(run.totals) + warnings);
}
