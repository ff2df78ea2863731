import { BlindStepMeter } from "@ctxengine/cli/measure";
import type { RecordedConversation } from "@ctxengine/formats";
import { sizeName, table } from "../page.js";
import { percentOf, totalOf } from "../statistics.js";
import { AGENT_ENGINES } from "./engines.js";
import { mapInOrder } from "./in-order.js";
import { openSession, replay } from "./session.js";
import { conversationsIn, HELD_OUT, TUNING } from "./transcripts.js";

const CODING_BUDGETS = [16_000, 32_000, 64_000];
const SUPPORT_BUDGETS = [2_000, 3_000, 4_000];

async function compare(
  title: string,
  conversations: RecordedConversation[],
  budgets: number[],
): Promise<{ markdown: string }> {
  const rows: string[][] = [];
  let steps = 0;
  for (const [name, engine] of Object.entries(AGENT_ENGINES)) {
    const row = [name];
    for (const budget of budgets) {
      const counts = await mapInOrder(conversations, async (conversation) => {
        const meter = new BlindStepMeter(conversation);
        await using session = await openSession(engine, budget);
        await replay(session, conversation, (prompt, replyIndex) => meter.add(prompt, replyIndex));
        return meter.counts;
      });
      steps = totalOf(counts, "steps");
      row.push(percentOf(counts, "blindSteps", "steps").toFixed(1));
    }
    rows.push(row);
  }
  return { markdown: table([`${title} (${steps} steps)`, ...budgets.map(sizeName)], rows) };
}

export function blind(): Promise<{ markdown: string }> {
  const conversations = [...TUNING, ...HELD_OUT].flatMap((name) => conversationsIn(`${name}.jsonl`));
  return compare("Seven coding sessions", conversations, CODING_BUDGETS);
}

export function support(): Promise<{ markdown: string }> {
  return compare("tau-bench airline", conversationsIn("tau-airline-dev.json"), SUPPORT_BUDGETS);
}
