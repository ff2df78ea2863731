import { Argument, Command, Option } from "commander";
import { type EngineName, ENGINES } from "./contestants/contestant.js";
import { adapters } from "./parts/adapters.js";
import { fleet } from "./parts/fleet.js";
import { million } from "./parts/million.js";
import type { Settings } from "./parts/part.js";
import { sessions } from "./parts/sessions.js";
import { start } from "./parts/start.js";
import { file, postgres } from "./parts/stores.js";
import { text } from "./parts/text.js";
import { turns } from "./parts/turns.js";
import { hasPostgres } from "./postgres.js";

export const PARTS = {
  adapters: { run: adapters, needsPeers: false },
  start: { run: start, needsPeers: false },
  turns: { run: turns, needsPeers: true },
  million: { run: million, needsPeers: true },
  file: { run: file, needsPeers: true },
  postgres: { run: postgres, needsPeers: false },
  fleet: { run: fleet, needsPeers: false },
  sessions: { run: sessions, needsPeers: false },
  text: { run: text, needsPeers: false },
};
type PartName = keyof typeof PARTS;
const PART_NAMES = Object.keys(PARTS) as PartName[];

const needsPostgres = (name: PartName): boolean => name === "postgres" || name === "fleet";

const FULL = {
  sizes: { short: 1_000, medium: 10_000, long: 100_000, huge: 1_000_000 },
  rounds: 30,
  reopenings: 5,
  sessions: 10_000,
  textBytes: 1_000_000,
};
const SMOKE: typeof FULL = {
  sizes: { short: 200, medium: 400, long: 800, huge: 1_600 },
  rounds: 1,
  reopenings: 1,
  sessions: 100,
  textBytes: 12_000,
};

/** Ends the process on `--help`, and on anything that would stop the run halfway. */
export function readOptions(): {
  parts: readonly PartName[];
  settings: Omit<Settings, "scratch">;
  write: boolean;
} {
  const command = new Command("pnpm bench")
    .description("Measures speed and memory. The exit code is 1 if a target is missed.")
    .addArgument(new Argument("[part...]", "default: all").choices(PART_NAMES))
    .addOption(new Option("--engine <id>", "only this engine; implies --print").choices(ENGINES))
    .option("--print", "leave docs/performance.md and its plot as they are")
    .option("--smoke", "tiny sizes, to see that it runs; implies --print")
    .exitOverride(({ exitCode }) => process.exit(exitCode && 2))
    .parse();
  const values = command.opts<{ engine?: EngineName; print?: true; smoke?: true }>();
  const positionals = command.args;
  let parts = PART_NAMES.filter((name) => positionals.length === 0 || positionals.includes(name));
  const engines = values.engine ? [values.engine] : ENGINES;
  if (parts.some(needsPostgres) && !hasPostgres()) {
    const problem = "The parts postgres and fleet need PostgreSQL's initdb and pg_ctl on the PATH.";
    if (positionals.length > 0) command.error(problem);
    console.warn(`${problem} They are left out.\n`);
    parts = parts.filter((name) => !needsPostgres(name));
  }
  return {
    parts,
    settings: { ...(values.smoke ? SMOKE : FULL), engines },
    write: !values.print && !values.smoke && !values.engine,
  };
}
