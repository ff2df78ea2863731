import { describe, it } from "vitest";
import { dataFile } from "../../bench/src/data.js";
import { BUILT_IN_ENGINES } from "../src/load-engine.js";
import { identify } from "../src/replay/conversation.js";
import { readTranscriptFile } from "../src/transcript-file.js";
import { expectSoundReplay } from "./support/sessions.js";

const cases = BUILT_IN_ENGINES.flatMap((engine) => [4_000, 8_000, 32_000].map((budget) => [engine, budget]));

describe.each([
  "pi-before-compaction.jsonl",
  "claude-code-7acd37a8.jsonl",
  "claude-code-9e953218.jsonl",
  "tau-airline-dev.json",
  "ja-realpersonachat-dev.json",
  "zh-kdconv-film-dev.json",
])("%s", (name) => {
  const path = dataFile(`transcripts/${name}`);

  it.skipIf(!path).each(cases)("replays on %s at %i in valid prompts that fit", async (engine, budget) => {
    const { format, conversations } = await readTranscriptFile(path);
    // Each dialogue is short; joined, they outgrow every budget.
    const joined = [{ messages: conversations.flatMap(({ messages }) => messages) }];
    await expectSoundReplay((format === "dialogue" ? joined : conversations).map(identify), engine, budget);
  });
});
