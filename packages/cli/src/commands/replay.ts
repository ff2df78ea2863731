import type { Command } from "commander";
import { type Budget, collectBudgets, collectList } from "../arguments.js";
import { BUILT_IN_ENGINES } from "../host/load-engine.js";
import { addModelFlags } from "../host/model-flags.js";
import { divertStdout } from "../output/divert-stdout.js";
import { formatGuide } from "../replay/guide.js";
import type { ReplayOptions, ReplayResult } from "../replay/run.js";

export interface ReplayFlags extends Omit<ReplayOptions, "file" | "engines" | "budgets"> {
  engine?: string[];
  budget?: Budget[];
  json?: boolean;
}

const EXAMPLES = `
Examples:
  ctxengine replay
  ctxengine replay --last --engine working-set --budget auto
  ctxengine replay session.jsonl --budget 16k,32k,64k
  ctxengine replay session.jsonl --budget 32k --report report.html
  ctxengine replay session.jsonl --engine rag --engine ./my-engine`;

/** Replays a transcript and prints the totals. `inspect` does the same, with a report. */
export async function printReplay(file: string | undefined, flags: ReplayFlags): Promise<ReplayResult> {
  const { runReplay } = await import("../replay/run.js");
  const { formatResult } = await import("../replay/print.js");
  const result = await divertStdout(() =>
    runReplay({ ...flags, file, engines: flags.engine, budgets: flags.budget }),
  );
  console.log(flags.json ? JSON.stringify(result, null, 2) : formatResult(result));
  return result;
}

async function replay(file: string | undefined, flags: ReplayFlags): Promise<void> {
  const result = await printReplay(file, flags);
  if (flags.json) return;
  if (file === undefined && !flags.last) console.log(`\n${formatGuide(result)}`);
  for (const path of [flags.prompts, flags.report]) if (path) console.log(`Wrote ${path}`);
}

export function registerReplay(program: Command): void {
  const command = program
    .command("replay")
    .description("make the prompt for every model call of a transcript, and compare engines")
    .argument(
      "[file]",
      "an agent's session, or a provider's messages; - for standard input (default: a sample)",
    )
    .option("--last", "read the newest session of Claude Code, Codex, opencode or pi for this folder")
    .option(
      "-e, --engine <id>",
      `a built-in id, a path or a package; may be repeated (default: ${BUILT_IN_ENGINES.join(", ")}; or legacy and the config's)`,
      collectList,
    )
    .option(
      "-b, --budget <tokens>",
      "the most that a prompt may take, such as 32k; auto or window; or a list to compare (default: 8k)",
      collectBudgets,
    )
    .option("-c, --config <file>", "a host config, for plugins and their settings")
    .option("--prompts <file>", "write each prompt as a line of JSON")
    .option("--report <file>", "write the inspector's HTML page")
    .option("--json", "print the totals as JSON");
  addModelFlags(command).addHelpText("after", EXAMPLES).action(replay);
}
