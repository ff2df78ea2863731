import { basename } from "node:path";
import type { InspectorData } from "../inspector/data.js";
import { Recorder } from "../inspector/recorder.js";
import { engineIdOf } from "../load-engine.js";
import { openOutput } from "../output-file.js";
import { engineOf, loadSetup } from "../setup.js";
import { readTranscriptFile } from "../transcript-file.js";
import { identify } from "./conversation.js";
import { replayEngine } from "./engine.js";
import { createSharedCounter } from "./model-call.js";
import { withProgress } from "./progress.js";
import { sampleTranscript } from "./sample/index.js";
import type { EngineTotals } from "./totals.js";

export interface ReplayOptions {
  /** Default: the sample conversation. */
  file?: string;
  engines: readonly string[];
  budget: number;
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
  budget: number;
  notes: string[];
  engines: EngineTotals[];
}

export async function runReplay(options: ReplayOptions): Promise<ReplayResult> {
  const { file, budget } = options;
  const transcript = file === undefined ? sampleTranscript() : await readTranscriptFile(file);
  const setup = await loadSetup(options.config);
  const engines = await Promise.all(options.engines.map((spec) => engineOf(setup, spec)));

  const source = file === undefined ? "Sample conversation" : basename(file);
  const conversations = transcript.conversations.map(identify);
  const messages = conversations.flatMap((conversation) => conversation.messages);
  const replies = messages.filter(({ role }) => role === "assistant").length;
  const counter = createSharedCounter();
  // Counting first also spares the first engine's time the tokenizer's warm-up.
  for (const message of messages) counter.countMessage(message);

  await using prompts = options.prompts === undefined ? undefined : await openOutput(options.prompts, file);
  await using report = options.report === undefined ? undefined : await openOutput(options.report, file);
  const recorders = report ? conversations.map((conversation) => new Recorder(conversation, counter)) : [];

  const totals: EngineTotals[] = [];
  for (const engine of engines) {
    const runs = recorders.map((recorder) => recorder.startRun(engineIdOf(engine)));
    const replayed = await withProgress(engineIdOf(engine), replies, (step) =>
      replayEngine(conversations, {
        engine,
        budget,
        setup,
        counter,
        async onCall(call, conversation) {
          const { systemPrompt, messages, tokens, engine } = call.prompt;
          await prompts?.writeFile(`${JSON.stringify({ systemPrompt, messages, tokens, engine })}\n`);
          runs[conversation]?.(call);
          step();
        },
      }),
    );
    totals.push(replayed);
  }

  const { format, notes } = transcript;
  if (report) {
    const { renderPage } = await import("../inspector/html.js");
    const data: InspectorData = {
      version: 1,
      title: source,
      budget,
      notes: [REPLAYED, ...notes],
      conversations: recorders.map((recorder) => recorder.toData()),
    };
    await report.writeFile(renderPage(data));
  }
  return {
    version: 1,
    source,
    format,
    conversations: conversations.length,
    messages: messages.length,
    budget,
    notes,
    engines: totals,
  };
}

const REPLAYED =
  "A replay: these are the prompts that each engine makes for the recorded messages, with no model to write summaries.";
