import { once } from "node:events";
import { constants } from "node:os";
import spawn from "cross-spawn";
import { describeError, oneLine } from "../describe-error.js";
import { shellQuote } from "./shell.js";
import { AttachedRun } from "./background/attached-run.js";
import type { RunStatus } from "./background/channel.js";
import { randomId } from "./background/connect.js";
import type { Env } from "./clients/client.js";
import { clientOf } from "./clients/index.js";
import { bypassForLoopback } from "./network.js";
import type { ProxySettings } from "./settings.js";
import { describeTotals } from "./totals.js";

function say(text: string): void {
  console.error(`ctxengine: ${oneLine(text)}`);
}

async function exitCodeOf(command: string, args: string[], env: Env): Promise<number> {
  const child = spawn(command, args, { env, stdio: "inherit" });
  // The terminal sends Ctrl-C to the command too, which may only stop a reply.
  process.on("SIGINT", () => {}).on("SIGTERM", () => child.kill("SIGTERM"));
  const [code, signal] = (await once(child, "exit").catch((cause: unknown) => {
    throw new Error(`Cannot run ${JSON.stringify(command)}: ${describeError(cause)}`);
  })) as [number | null, NodeJS.Signals];
  return code ?? 128 + constants.signals[signal];
}

/** The client keeps its whole history, which may no longer fit without the proxy. */
function sayHowToResume(command: string, args: string[], { totals }: RunStatus): void {
  const resume = clientOf(command).resume?.(undefined);
  if (!resume || totals.cuts === 0) return;
  const typed = process.argv.slice(2, process.argv.length - args.length);
  say(`resume with: ${["ctxengine", ...typed, ...resume].map(shellQuote).join(" ")}`);
}

/** Runs a command behind the user's proxy, and returns its exit code. */
export async function runBehindProxy(
  command: string,
  args: string[],
  settings: ProxySettings,
): Promise<number> {
  const { upstream, statusLine = true } = settings;
  const [id, client] = [randomId(), clientOf(command)];
  const plan = client.plan({ command, args, env: process.env, upstream, statusLine, runId: id });
  for (const part of plan.notCovered ?? []) say(`not covered, and so not fitted: ${part}`);
  if (!plan.launch) return exitCodeOf(command, args, process.env);

  // The command may be drawing on the whole terminal. Warnings then wait for its end, and show in `status`.
  const held: string[] = [];
  let isDrawing = false;
  const request = { id, token: randomId(), client: client.name, folder: process.cwd(), settings };
  const run = new AttachedRun({ ...request, claude: plan.claude }, plan.env ?? process.env, (warning) =>
    isDrawing ? held.push(warning) : say(warning),
  );
  say(`inspector at ${await run.start()}`);
  let code: number;
  let status: RunStatus | undefined;
  try {
    const launch = await plan.launch(run.route);
    const env = { ...process.env, ...bypassForLoopback(process.env), CTXENGINE_RUN: id, ...launch.env };
    isDrawing = process.stderr.isTTY;
    code = await exitCodeOf(command, launch.args, env);
  } finally {
    // The command's exit code matters more than our figures.
    status = await run.finish().catch((error: unknown) => void held.push(describeError(error)));
    held.forEach(say);
  }
  if (!status) return code;
  console.error(describeTotals(status.totals));
  if (status.state === "background")
    say('the proxy stays on for what is still running; see "ctxengine status"');
  else if (status.totals.requests > 0) sayHowToResume(command, args, status);
  else
    say(
      "no conversation came through. If the command did call a model, it takes its address from elsewhere.",
    );
  return code;
}
