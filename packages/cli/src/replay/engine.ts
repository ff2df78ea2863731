import { createContextHost } from "@ctxengine/core";
import type { Llm, TokenCounter } from "@ctxengine/plugin-sdk";
import type { Budget } from "../arguments.js";
import { inputSpending, recordedCalls, spendingOf, sumSpending } from "../bill/logged-calls.js";
import { ReplayedProvider } from "../bill/simulated-provider.js";
import { engineIdOf, type LoadedEngine } from "../host/load-engine.js";
import { requireEnabled, type Setup } from "../host/setup.js";
import { measuring, type MeasuredCall } from "../measure/calls.js";
import { replayConversation, type IdentifiedConversation } from "./conversation.js";
import { RecordedClient } from "./simulated-client.js";
import { Tally, type EngineTotals } from "./totals.js";

export interface EngineReplay {
  engine: LoadedEngine;
  budget: Budget;
  /** Of the transcript, which tells the client that wrote it. */
  format?: string;
  setup: Setup;
  counter: TokenCounter;
  llm?: Llm;
  onCall?(call: MeasuredCall, conversation: number): void | Promise<void>;
}

/** Replays each conversation as a session of one host, in memory. */
export async function replayEngine(
  conversations: readonly IdentifiedConversation[],
  replay: EngineReplay,
): Promise<EngineTotals> {
  const { engine, budget, setup, counter, llm } = replay;
  const tally = new Tally(engineIdOf(engine), budget);
  const warn = (message: string): void => void tally.warnings.add(message);
  let client: RecordedClient | undefined;
  const host = createContextHost({
    ...setup,
    engine,
    llm,
    tokenBudget: budget,
    now: () => client?.now ?? Date.now(),
    logger: { info() {}, warn, error: (message) => warn(`It logged an error: ${message}`) },
  });

  const ids = conversations.map((_, index) => `conversation-${index + 1}`);
  const started = performance.now();
  let observingMs = 0;
  try {
    requireEnabled(host, engine);
    for (const [index, conversation] of conversations.entries()) {
      const session = await host.session(ids[index]!);
      const { messages } = conversation;
      const measure = measuring(conversation);
      const provider = new ReplayedProvider(messages, await recordedCalls(messages), counter);
      const charge = provider.startBill();
      tally.dollars.recorded += inputSpending(sumSpending(spendingOf(provider.calls)));
      client =
        typeof budget === "number" ? undefined : new RecordedClient(conversation, replay.format, provider);
      for await (const made of replayConversation(conversation, session, counter, client)) {
        const paused = performance.now();
        const call = measure(made);
        tally.add(call, index);
        tally.dollars.withEngine += charge(call.prompt.messages, call.historyLength, call.lacked.length > 0);
        await replay.onCall?.(call, index);
        observingMs += performance.now() - paused;
      }
      await session.close();
    }
    const totals = tally.totals(host.health(), performance.now() - started - observingMs);
    // A plugin with files of its own would meet these sessions again at the next budget.
    for (const id of ids) await host.deleteSession(id);
    return totals;
  } finally {
    await host.dispose();
  }
}
