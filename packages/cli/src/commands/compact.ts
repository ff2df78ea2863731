import { Option, type Command } from "commander";
import { parseBudget } from "../arguments.js";
import { formatOutcome } from "../compact/print.js";
import type { CompactOptions } from "../compact/run.js";
import { addModelFlags } from "../host/model-flags.js";
import { divertStdout } from "../output/divert-stdout.js";

const EXAMPLES = `
Examples:
  ctxengine compact chat-42 --store .context --budget 32k --dry-run
  ctxengine compact chat-42 --store .context --undo`;

export function registerCompact(program: Command): void {
  const command = program
    .command("compact")
    .description("compact a stored session, preview that, or undo it")
    .argument("<session>", "the session's id")
    .requiredOption("--store <store>", "a folder, or a postgres:// URL")
    .option("--dry-run", "work on a copy in memory, and print what would happen")
    .addOption(new Option("--undo", "take back the latest compaction").conflicts("instructions"))
    .option(
      "-e, --engine <id>",
      "a built-in id, a path or a package (default: the config's, else the last to compact)",
    )
    .option(
      "-b, --budget <tokens>",
      "the most that a prompt may take; auto, to cut as deep as the proxy does; or window (default: what a 128k window leaves)",
      parseBudget,
    )
    .option("-c, --config <file>", "a host config, for the engine and its settings")
    .option("--instructions <text>", "what the summary should dwell on")
    .option("--json", "print the outcome as JSON");
  addModelFlags(command)
    .addHelpText("after", EXAMPLES)
    .action(async (id: string, options: CompactOptions & { json?: boolean }) => {
      const { runCompact } = await import("../compact/run.js");
      const outcome = await divertStdout(() => runCompact(id, options));
      console.log(options.json ? JSON.stringify(outcome, null, 2) : formatOutcome(outcome));
    });
}
