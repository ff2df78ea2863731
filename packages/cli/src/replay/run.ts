import { basename, resolve } from "node:path";
import type { Transcript } from "@ctxengine/formats";
import type { TokenCounter } from "@ctxengine/plugin-sdk";
import { type Budget, DEFAULT_REPLAY_BUDGET } from "../arguments.js";
import { engineIdOf } from "../host/load-engine.js";
import { summaryModel, type ModelFlags } from "../host/model-flags.js";
import { defaultEngines, engineOf, loadSetup } from "../host/setup.js";
import type { InspectorData } from "../inspector/data.js";
import { ReportBuilder } from "../inspector/report-builder.js";
import { createSharedCounter } from "../measure/calls.js";
import { openOutput } from "../output/file.js";
import { count } from "../output/format.js";
import { withProgress } from "../output/progress.js";
import { readTranscriptFile, STANDARD_INPUT } from "../transcripts/file.js";
import { identify } from "../transcripts/identify.js";
import { replayEngine } from "./engine.js";
import { sampleTranscript } from "./sample/index.js";
import type { EngineTotals } from "./totals.js";

export interface ReplayOptions extends ModelFlags {
  /** Default: the sample conversation. */
  file?: string;
  /** In place of a file: the newest session that an agent had in the working directory. */
  last?: boolean;
  /** Default: legacy and the config's engine, or else every built-in one. */
  engines?: readonly string[];
  budgets?: readonly Budget[];
  config?: string;
  /** The file that takes each prompt as a line. */
  prompts?: string;
  /** The file that takes the inspector's page. */
  report?: string;
}

/** What `--json` prints. */
export interface ReplayResult {
  version: 1;
  source: string;
  format: string;
  conversations: number;
  messages: number;
  /** The first one, where several are compared. */
  budget: Budget;
  notes: string[];
  /** Every engine at the first budget, then at the next. */
  engines: EngineTotals[];
}

export async function runReplay(options: ReplayOptions): Promise<ReplayResult> {
  const llm = await summaryModel(options);
  const { path: file, transcript } = await chosenTranscript(options);
  const setup = await loadSetup(options.config);
  const engines = await Promise.all(
    (options.engines ?? defaultEngines(setup)).map((spec) => engineOf(setup, spec)),
  );

  const source = sourceOf(file);
  const conversations = transcript.conversations.map(identify);
  const messages = conversations.flatMap((conversation) => conversation.messages);
  const replies = messages.filter(({ role }) => role === "assistant").length;
  const counter = createSharedCounter();
  // Counting first also spares the first engine's time the tokenizer's warm-up.
  for (const message of messages) counter.countMessage(message);
  const { format, notes } = transcript;
  const budgets = options.budgets ?? [defaultBudget(transcript, counter)];
  if (!options.budgets && budgets[0] !== DEFAULT_REPLAY_BUDGET)
    notes.push(
      `The system prompt is long, so the budget has ${count(DEFAULT_REPLAY_BUDGET)} tokens besides it.`,
    );

  if (options.prompts && options.report && resolve(options.prompts) === resolve(options.report))
    throw new Error("--prompts and --report name the same file.");
  await using prompts = options.prompts === undefined ? undefined : await openOutput(options.prompts, file);
  await using report = options.report === undefined ? undefined : await openOutput(options.report, file);
  const builders = report
    ? conversations.map((conversation) => new ReportBuilder(conversation, counter))
    : [];

  const totals: EngineTotals[] = [];
  for (const { engine, budget } of budgets.flatMap((budget) =>
    engines.map((engine) => ({ engine, budget })),
  )) {
    const runs = builders.map((builder) =>
      builder.startRun(engineIdOf(engine), typeof budget === "number" ? budget : undefined),
    );
    const replayed = await withProgress(engineIdOf(engine), replies, (step) =>
      replayEngine(conversations, {
        engine,
        budget,
        format,
        setup,
        counter,
        llm,
        async onCall(call, conversation) {
          const { systemPrompt, messages, tokens, engine } = call.prompt;
          await prompts?.write(`${JSON.stringify({ systemPrompt, messages, tokens, engine })}\n`);
          runs[conversation]?.(call);
          step();
        },
      }),
    );
    totals.push(replayed);
  }

  // With no prompt, the file must not keep an earlier run's.
  await prompts?.write("");

  if (report) {
    const { renderPage } = await import("../inspector/html.js");
    const data: InspectorData = {
      title: source,
      notes: [describeReplay(options), ...notes],
      conversations: await Promise.all(builders.map((builder) => builder.toData())),
    };
    await report.write(await renderPage(data));
  }
  return {
    version: 1,
    source,
    format,
    conversations: conversations.length,
    messages: messages.length,
    budget: budgets[0]!,
    notes,
    engines: totals,
  };
}

function defaultBudget({ conversations }: Transcript, { countText }: TokenCounter): number {
  const fixed = conversations.reduce(
    (most, { systemPrompt = "", tools = [] }) =>
      Math.max(most, countText(systemPrompt + JSON.stringify(tools))),
    0,
  );
  return DEFAULT_REPLAY_BUDGET + (fixed > DEFAULT_REPLAY_BUDGET / 2 ? fixed : 0);
}

async function chosenTranscript({
  file,
  last,
}: ReplayOptions): Promise<{ path?: string; transcript: Transcript }> {
  if (last && file !== undefined) throw new Error("Name a file or pass --last, not both.");
  if (last) return (await import("../transcripts/agent-logs.js")).findLastSession(process.cwd());
  return { path: file, transcript: file === undefined ? sampleTranscript() : await readTranscriptFile(file) };
}

function sourceOf(file: string | undefined): string {
  if (file === undefined) return "Sample conversation";
  return file === STANDARD_INPUT ? "Standard input" : basename(file);
}

function describeReplay({ model = "no model" }: ModelFlags): string {
  return `A replay: these are the prompts that each engine makes for the recorded messages, with ${model} to write summaries.`;
}
