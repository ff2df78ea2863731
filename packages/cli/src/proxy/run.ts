import { once } from "node:events";
import { constants } from "node:os";
import spawn from "cross-spawn";
import { describeError } from "../output/errors.js";
import { oneLine } from "../output/format.js";
import { AttachedRun } from "./background/attached-run.js";
import type { RunStatus } from "./background/channel.js";
import { randomId } from "./background/connect.js";
import { type Env, shellQuote } from "./clients/client.js";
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

function sayClosingLines(command: string, args: string[], { totals, state }: RunStatus): void {
  const { requests, cuts, last } = totals;
  if (state === "background") say('the proxy stays on for what is still running; see "ctxengine status"');
  else if (requests === 0) say("if the command did call a model, it takes its address from elsewhere.");
  // The client keeps its whole history, which may no longer fit without the proxy.
  const resume = clientOf(command).resume?.(last?.clientSession);
  const typed = process.argv.slice(2, process.argv.length - args.length);
  if (resume && (cuts > 0 || (last && last.whole > last.sent)))
    say(`resume with: ${["ctxengine", ...typed, ...resume].map(shellQuote).join(" ")}`);
  console.error(describeTotals(totals));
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
  const notes = (plan.notCovered ?? []).map((part) => `not covered, and so not fitted: ${part}`);
  if (notes.length > 0 && (await (await import("./rewrites.js")).rewritesMessages(settings)))
    throw new Error(
      `The engine rewrites messages, and would not see those of ${plan.notCovered!.join("; ")}.`,
    );
  notes.forEach(say);
  // The command may take over the terminal. These notes are then repeated when it ends, and warnings are held until
  // then.
  const held = process.stderr.isTTY ? notes : [];
  if (!plan.launch) return exitCodeOf(command, args, process.env).finally(() => held.forEach(say));

  let ownsTerminal = false;
  const request = { id, token: randomId(), client: client.name, folder: process.cwd(), settings };
  const run = new AttachedRun({ ...request, claude: plan.claude }, plan.env ?? process.env, (warning) =>
    ownsTerminal ? held.push(warning) : say(warning),
  );
  say(`inspector at ${await run.start()}`);
  let code: number;
  let status: RunStatus | undefined;
  try {
    const launch = await plan.launch(run.route);
    const env = { ...process.env, ...bypassForLoopback(process.env), CTXENGINE_RUN: id, ...launch.env };
    ownsTerminal = process.stderr.isTTY;
    code = await exitCodeOf(command, launch.args, env);
  } finally {
    // The command's exit code matters more than our figures.
    status = await run.finish().catch((error: unknown) => void held.push(describeError(error)));
    held.forEach(say);
  }
  if (status) sayClosingLines(command, args, status);
  return code;
}
