import { readFile } from "node:fs/promises";
import type { LogEntry } from "@ctxengine/core";
import { engineIdOf } from "../load-engine.js";
import { openStore } from "../open-store.js";
import { createSharedCounter } from "../replay/model-call.js";
import { withProgress } from "../replay/progress.js";
import { loadSetup } from "../setup.js";
import { engineFor, loadLog } from "../stored-session.js";
import type { InspectorData } from "./data.js";
import { Recorder } from "./recorder.js";
import { reenact } from "./reenact.js";

export interface StoredInspection {
  store: string;
  engine?: string;
  budget?: number;
  config?: string;
  /** A file that holds the system prompt. */
  system?: string;
}

/** Reads a session's log, and rebuilds its prompts in memory. */
export async function inspectStored(id: string, options: StoredInspection): Promise<InspectorData> {
  const setup = await loadSetup(options.config);
  const systemPrompt = options.system === undefined ? undefined : await readFile(options.system, "utf8");
  const store = await openStore(options.store);
  const { entries, damage } = await loadLog(store, id).finally(() => store.close());
  const engine = await engineFor(entries, setup, options.engine);

  const messages = entries.flatMap((entry) => (entry.type === "message" ? [entry.message] : []));
  const counter = createSharedCounter();
  const recorder = new Recorder({ messages }, counter);
  const record = recorder.startRun(engineIdOf(engine));
  const replies = messages.filter(({ role }) => role === "assistant").length;
  let budget = 0;
  await withProgress(engineIdOf(engine), replies + 1, async (step) => {
    for await (const call of reenact(entries, {
      engine,
      setup,
      budget: options.budget,
      systemPrompt,
      counter,
    })) {
      budget = call.prompt.report.budget;
      record(call);
      step();
    }
  });

  const notes = [...describeReconstruction(entries, engineIdOf(engine), options), ...damage];
  return { version: 1, title: `Session ${id}`, budget, notes, conversations: [recorder.toData()] };
}

function describeReconstruction(
  entries: LogEntry[],
  engine: string,
  { budget, system }: StoredInspection,
): string[] {
  const compactions = entries.filter(({ type }) => type === "compaction").length;
  return [
    `Reconstructed from the log: the messages, pins, branches and compactions (${compactions}) are the session's own.`,
    `Prompts are not stored, so ${engine} and the guard made them again, ` +
      (budget === undefined
        ? "at the default budget (set the real one with --budget)."
        : "at the given budget."),
    system === undefined
      ? "The log has no system prompt (give it with --system), tools, pending messages or fallbacks."
      : "The log has no tools, pending messages or fallbacks.",
    "The last call is the prompt that the session would send now.",
  ];
}
