import type { Command } from "commander";
import { wholeNumber } from "../arguments.js";

async function savings(files: string[], { days, json }: { days: number; json?: boolean }): Promise<void> {
  const { runSavings } = await import("../savings/run.js");
  const { formatSavings } = await import("../savings/print.js");
  const result = await runSavings(files, days);
  console.log(json ? JSON.stringify(result, null, 2) : formatSavings(result));
}

export function registerSavings(program: Command): void {
  program
    .command("savings")
    .description("show what your agents' sessions cost, and what they would have cost with ctxengine")
    .argument("[files...]", "logs of Claude Code, Codex, opencode or pi (default: all of yours)")
    .option("--days <days>", "how far back to look, where no file is named", wholeNumber(1, 99_999), 30)
    .option("--json", "print every session's figures as JSON")
    .action(savings);
}
