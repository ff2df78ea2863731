import { createContextHost } from "@ctxengine/core";
import type { TokenCounter } from "@ctxengine/plugin-sdk";
import { engineIdOf, type LoadedEngine } from "../load-engine.js";
import { requireEnabled, type Setup } from "../setup.js";
import { replayConversation, type IdentifiedConversation } from "./conversation.js";
import type { ModelCall } from "./model-call.js";
import { Tally, type EngineTotals } from "./totals.js";

export interface EngineReplay {
  engine: LoadedEngine;
  budget: number;
  setup: Setup;
  counter: TokenCounter;
  onCall?(call: ModelCall, conversation: number): void | Promise<void>;
}

/** Replays each conversation as a session of one host, in memory. */
export async function replayEngine(
  conversations: readonly IdentifiedConversation[],
  replay: EngineReplay,
): Promise<EngineTotals> {
  const { engine, budget, setup, counter } = replay;
  const tally = new Tally(engineIdOf(engine));
  const warn = (message: string): void => void tally.warnings.add(message);
  const host = createContextHost({
    ...setup,
    engine,
    tokenBudget: budget,
    logger: { info() {}, warn, error: warn },
  });

  const started = performance.now();
  let observingMs = 0;
  try {
    requireEnabled(host, engine);
    for (const [index, conversation] of conversations.entries()) {
      const session = await host.session(`conversation-${index + 1}`);
      for await (const call of replayConversation(conversation, session, counter)) {
        const paused = performance.now();
        tally.add(call, index);
        await replay.onCall?.(call, index);
        observingMs += performance.now() - paused;
      }
      await session.close();
    }
    return tally.totals(host.health().quarantined, performance.now() - started - observingMs);
  } finally {
    await host.dispose();
  }
}
