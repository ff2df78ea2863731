import type { Command } from "commander";
import type { Finding } from "../doctor/finding.js";
import { divertStdout } from "../output/divert-stdout.js";
import { oneLine } from "../output/format.js";

interface Options {
  config?: string;
  engine?: string;
  store?: string;
  json?: boolean;
}

async function doctor(
  file: string | undefined,
  { config = file, engine, store, json }: Options,
): Promise<void> {
  const { examineConfig } = await import("../doctor/config.js");
  const { examineStore } = await import("../doctor/store.js");
  const findings: Finding[] = [];
  await divertStdout(async () => {
    for await (const finding of examineConfig(config, engine)) findings.push(finding);
  });
  if (store !== undefined) findings.push(...(await examineStore(store)));

  const ok = findings.every(({ status }) => status !== "problem");
  if (!ok) process.exitCode = 1;
  if (json) return console.log(JSON.stringify({ version: 1, ok, findings }, null, 2));
  for (const { status, subject, message } of findings)
    console.log(`${status.padEnd(8)} ${subject.padEnd(7)} ${oneLine(message)}`);
  if (config === undefined) console.log("No config was checked; name one with --config.");
  if (store === undefined) console.log("No store was checked; name one with --store.");
}

export function registerDoctor(program: Command): void {
  program
    .command("doctor")
    .description("check a config, its plugins and a store")
    .argument("[config]", "the same as --config")
    .option("-c, --config <file>", "a host config, in JSON or JSON5")
    .option("-e, --engine <id>", "the engine to try (default: the config's)")
    .option("--store <store>", "a folder, or a postgres:// URL")
    .option("--json", "print the findings as JSON")
    .addHelpText("after", "\nExample:\n  ctxengine doctor --config ctxengine.json5 --store .context")
    .action(doctor);
}
