import type { Llm, TokenCounter } from "@ctxengine/plugin-sdk";
import type { Budget } from "../arguments.js";
import { loggedCalls } from "../bill/logged-calls.js";
import { SimulatedProvider } from "../bill/simulated-provider.js";
import { paidForInput } from "../bill/spending.js";
import { engineIdOf, type LoadedEngine } from "../host/load-engine.js";
import { openHost, type Setup } from "../host/setup.js";
import { CallMeter, type MeasuredCall } from "../measure/calls.js";
import type { IdentifiedConversation } from "../transcripts/identify.js";
import { replayConversation } from "./conversation.js";
import { SimulatedClient } from "./simulated-client.js";
import { Tally, type EngineTotals } from "./totals.js";

export interface EngineReplay {
  engine: LoadedEngine;
  budget: Budget;
  /** The transcript's format, which tells which agent wrote it. */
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
  let client: SimulatedClient | undefined;
  await using host = await openHost(setup, engine, {
    llm,
    tokenBudget: budget,
    now: () => client?.now ?? Date.now(),
    logger: { info() {}, warn, error: (message) => warn(`It logged an error: ${message}`) },
  });

  const ids = conversations.map((_, index) => `conversation-${index + 1}`);
  const started = performance.now();
  let measuringMs = 0;
  for (const [index, conversation] of conversations.entries()) {
    const session = await host.session(ids[index]!);
    const { messages } = conversation;
    const meter = new CallMeter(conversation, counter);
    const provider = new SimulatedProvider(messages, await loggedCalls(messages), counter);
    tally.dollars.recorded += paidForInput(provider.calls);
    client =
      typeof budget === "number" ? undefined : new SimulatedClient(conversation, replay.format, provider);
    for await (const assembled of replayConversation(conversation, session, client)) {
      const paused = performance.now();
      const call = meter.measure(assembled);
      tally.add(call, index);
      tally.dollars.withEngine += provider.charge(
        call.prompt.messages,
        call.historyLength,
        call.missing.length > 0,
      );
      await replay.onCall?.(call, index);
      measuringMs += performance.now() - paused;
    }
    await session.close();
  }
  const totals = tally.totals(host.health(), performance.now() - started - measuringMs);
  // A plugin with files of its own would meet these sessions again at the next budget.
  for (const id of ids) await host.deleteSession(id);
  return totals;
}
