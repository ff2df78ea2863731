import { InvalidArgumentError, type Command } from "commander";
import { wholeNumber } from "../arguments.js";
import { engineIdOf, loadEngine } from "../host/load-engine.js";
import { divertStdout } from "../output/divert-stdout.js";
import { describeError } from "../output/errors.js";

interface CheckOptions {
  engineConfig?: unknown;
  seed?: number;
  runs?: number;
  timeout?: number;
  json?: boolean;
}

const parsePositiveInteger = wholeNumber(1, 999_999_999);

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new InvalidArgumentError(`Expected JSON: ${describeError(error)}`);
  }
}

async function check(spec: string, { engineConfig, seed, runs, timeout, json }: CheckOptions): Promise<void> {
  const engine = await divertStdout(() => loadEngine(spec));
  const { checkEngine, formatEngineReport } = await import("@ctxengine/conformance");
  const report = await divertStdout(() =>
    checkEngine(engine, { engineConfig, seed, runs, timeoutMs: timeout }),
  );
  const id = engineIdOf(engine);
  console.log(
    json ? JSON.stringify({ engine: id, ...report }, null, 2) : `${id}\n\n${formatEngineReport(report)}`,
  );
  if (!report.ok) process.exitCode = 1;
}

export function registerCheck(program: Command): void {
  program
    .command("check")
    .description("test whether an engine keeps the contract")
    .argument("<plugin>", "a path, a package name or the id of a built-in engine")
    .option("--engine-config <json>", "the engine's config", parseJson)
    .option("--seed <number>", "the seed of the random conversations (default: 1)", parsePositiveInteger)
    .option("--runs <number>", "conversations for each case (default: 8)", parsePositiveInteger)
    .option("--timeout <ms>", "the deadline of each engine call (default: 10000)", parsePositiveInteger)
    .option("--json", "print the report as JSON")
    .action(check);
}
