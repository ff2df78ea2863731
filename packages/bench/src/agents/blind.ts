import { type BlindSteps, BlindStepMeter } from "@ctxengine/cli/measure";
import type { HostOptions } from "@ctxengine/core";
import type { RecordedConversation } from "@ctxengine/formats";
import { sum } from "@ctxengine/plugin-sdk/internal";
import { sizeName, table } from "../page.js";
import { conversationsIn, ENGINES, HELD_OUT, promptsOf, TUNING } from "./sessions.js";

const CODING_BUDGETS = [16_000, 32_000, 64_000];
const SUPPORT_BUDGETS = [2_000, 3_000, 4_000];

async function blindnessOf(
  conversation: RecordedConversation,
  options: HostOptions,
  budget: number,
): Promise<BlindSteps> {
  const meter = new BlindStepMeter(conversation);
  for await (const [prompt, reply] of promptsOf(conversation, options, budget)) meter.add(prompt, reply);
  return meter.counts;
}

async function tableOf(
  title: string,
  conversations: RecordedConversation[],
  budgets: number[],
): Promise<string> {
  const rows: string[][] = [];
  let steps = 0;
  for (const [name, options] of Object.entries(ENGINES)) {
    const row = [name];
    for (const budget of budgets) {
      const each: BlindSteps[] = [];
      for (const conversation of conversations) each.push(await blindnessOf(conversation, options, budget));
      steps = sum(each, (one) => one.steps);
      row.push(((100 * sum(each, ({ blindSteps }) => blindSteps)) / steps).toFixed(1));
    }
    rows.push(row);
  }
  return table([`${title} (${steps} steps)`, ...budgets.map(sizeName)], rows);
}

export async function blind(): Promise<{ markdown: string }> {
  const conversations = [...TUNING, ...HELD_OUT].flatMap((name) => conversationsIn(`${name}.jsonl`));
  return { markdown: await tableOf("Seven coding sessions", conversations, CODING_BUDGETS) };
}

export async function support(): Promise<{ markdown: string }> {
  return {
    markdown: await tableOf("tau-bench airline", conversationsIn("tau-airline-dev.json"), SUPPORT_BUDGETS),
  };
}
