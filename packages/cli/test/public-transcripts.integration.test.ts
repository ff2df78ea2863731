import { dataFile } from "@ctxengine/bench";
import { LONG } from "@ctxengine/test/long";
import { describe, it } from "vitest";
import { BUILT_IN_ENGINES } from "../src/host/load-engine.js";
import { identify } from "../src/transcripts/identify.js";
import { readTranscriptFile } from "../src/transcripts/file.js";
import { expectSoundReplay } from "./support/sessions.js";

let runs = 0;
/** CI gives each transcript and budget the next engine in turn. The long run gives each every engine. */
const nextEngines = () => (LONG ? BUILT_IN_ENGINES : [BUILT_IN_ENGINES[runs++ % BUILT_IN_ENGINES.length]]);

describe.each([
  ["pi-before-compaction.jsonl", [4_000, 32_000]],
  ["claude-code-7acd37a8.jsonl", [4_000]],
  ["claude-code-9e953218.jsonl", [8_000]],
  ["claude-code-40a74bd2.jsonl", [32_000]],
  ["claude-code-71872426.jsonl", [16_000]],
  ["codex-1f941732.jsonl", [32_000]],
  ["codex-be84133e.jsonl", [16_000]],
  ["tau-airline-dev.json", [4_000]],
  ["ja-realpersonachat-dev.json", [8_000]],
  ["zh-kdconv-film-dev.json", [4_000]],
])("%s", (name, budgets) => {
  const path = dataFile(`transcripts/${name}`);
  const cases = budgets.flatMap((budget) => nextEngines().map((engine) => [engine, budget]));

  it.skipIf(!path).each(cases)(
    "replays on %s at %i in valid prompts, with true fates",
    async (engine, budget) => {
      const { format, conversations } = await readTranscriptFile(path);
      // Each dialogue is short; joined, they outgrow every budget.
      const joined = [{ messages: conversations.flatMap(({ messages }) => messages) }];
      await expectSoundReplay((format === "dialogue" ? joined : conversations).map(identify), engine, budget);
    },
  );
});
