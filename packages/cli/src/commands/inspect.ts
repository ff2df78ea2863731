import { pathToFileURL } from "node:url";
import type { Command } from "commander";
import { collectBudgets, collectList } from "../arguments.js";
import { addModelFlags } from "../host/model-flags.js";
import { openOutput } from "../output/file.js";
import { oneLine, count } from "../output/format.js";
import { printReplay, type ReplayFlags } from "./replay.js";

interface Options extends ReplayFlags {
  store?: string;
  system?: string;
  output: string;
}

const EXAMPLES = `
Examples:
  ctxengine inspect --last
  ctxengine inspect session.jsonl --engine rag
  ctxengine inspect chat-42 --store .context --budget 32k -o chat.html`;

async function inspectTranscript(file: string | undefined, options: Options): Promise<void> {
  if (options.system !== undefined) throw new Error("--system is for a stored session, and needs --store.");
  await printReplay(file, { ...options, report: options.output });
}

async function inspectSession(id: string | undefined, store: string, options: Options): Promise<void> {
  const [engine, ...others] = options.engine ?? [];
  const [given, ...otherBudgets] = options.budget ?? [];
  // A stored session's cuts are in its log, and so is the window that they were made for.
  const budget = typeof given === "number" ? given : undefined;
  if (options.last) throw new Error("--last finds an agent's transcript, so it does not go with --store.");
  if (id === undefined) throw new Error('Name the session to inspect. "ctxengine sessions" lists them.');
  if (others.length > 0) throw new Error("A stored session takes one --engine: the one that served it.");
  if (otherBudgets.length > 0) throw new Error("A stored session takes one --budget: the one that it had.");
  const { inspectStored } = await import("../inspector/stored.js");
  const { renderPage } = await import("../inspector/html.js");
  const data = await inspectStored(id, { ...options, store, engine, budget });
  await using page = await openOutput(options.output);
  await page.write(await renderPage(data));
  const { steps, blindSteps } = data.conversations[0]!.runs[0]!.score;
  console.log(data.notes.map(oneLine).join("\n"));
  console.log(`\nBlind steps: ${count(blindSteps)} of ${count(steps)}.`);
}

export function registerInspect(program: Command): void {
  const command = program
    .command("inspect")
    .description("write an HTML page that shows every prompt of a transcript or a stored session")
    .argument("[source]", "a transcript file, or with --store a session's id (default: a sample)")
    .option("--last", "read the newest session of Claude Code, Codex, opencode or pi for this folder")
    .option("--store <store>", "a folder, or a postgres:// URL")
    .option(
      "-e, --engine <id>",
      "a built-in id, a path or a package; may be repeated for a transcript",
      collectList,
    )
    .option(
      "-b, --budget <tokens>",
      "the most that a prompt may take, auto or window; a list for a transcript (default: 8k; for a stored session, that of its last compaction)",
      collectBudgets,
    )
    .option("-c, --config <file>", "a host config, for the engine and its settings")
    .option("--system <file>", "the system prompt of a stored session whose calls were not recorded")
    .option("-o, --output <file>", "where to write the page", "inspect.html");
  addModelFlags(command)
    .addHelpText("after", EXAMPLES)
    .action(async (source: string | undefined, options: Options) => {
      await (options.store === undefined
        ? inspectTranscript(source, options)
        : inspectSession(source, options.store, options));
      console.log(`\nOpen ${pathToFileURL(options.output).href}`);
    });
}
