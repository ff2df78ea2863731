import { type Command, InvalidArgumentError } from "commander";

function parseDays(text: string): number {
  if (/^[1-9]\d{0,4}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Expected a whole number of days, such as 30.");
}

async function savings(files: string[], { days, json }: { days: number; json?: boolean }): Promise<void> {
  const [{ runSavings }, { formatSavings }] = await Promise.all([
    import("../savings/run.js"),
    import("../savings/print.js"),
  ]);
  const result = await runSavings(files, days);
  console.log(json ? JSON.stringify(result, null, 2) : formatSavings(result));
}

export function registerSavings(program: Command): void {
  program
    .command("savings")
    .description("show what your agents' sessions cost, and what they would have cost with ctxengine")
    .argument("[files...]", "logs of Claude Code, Codex, opencode or pi (default: all of yours)")
    .option("--days <days>", "how far back to look, where no file is named", parseDays, 30)
    .option("--json", "print every session's figures as JSON")
    .action(savings);
}
