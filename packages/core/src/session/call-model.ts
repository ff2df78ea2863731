import { noteAnswer, noteCall } from "../calls/recorder.js";
import { takeBack } from "../history/edits.js";
import type { CallOptions, Prompt } from "./types.js";
import { learnFromUsage } from "./learn.js";
import { Recovery } from "./recover.js";
import { abortable } from "../timing.js";
import { factsOf, filledWindow, saysNothing } from "../tokens/usage.js";
import type { SessionRuntime } from "./runtime.js";

/** Assembles, asks, and asks again with a mended prompt for as long as that can help. */
export async function callModel<Reply>(
  runtime: SessionRuntime,
  ask: (prompt: Prompt) => Reply | Promise<Reply>,
  options: CallOptions,
  throwIfDisposed: () => void,
): Promise<Reply> {
  const { state, assembler, upkeep } = runtime;
  const { signal, lowerOutputCap = false, within } = options;
  const order = await assembler.order(options);
  const recovery = new Recovery(state, assembler, upkeep, order, lowerOutputCap);
  const step = <T>(work: () => Promise<T>): Promise<T> =>
    state.activity.track(within ? () => within(work) : work);
  const prepare = (work: () => Promise<Prompt>): Promise<Prompt> => abortable(step(work), signal);

  async function converse(first: Prompt): Promise<Reply> {
    for (let prompt = first; ;) {
      const sent = prompt;
      let reply: Reply;
      let facts: ReturnType<typeof factsOf>;
      try {
        reply = await ask(sent);
        facts = factsOf(reply);
        if (filledWindow(facts) && saysNothing(facts))
          throw new Error(
            `The context window was exceeded: the model stopped with ${String(facts.stopReason)}.`,
          );
      } catch (error) {
        noteCall(sent, signal?.aborted ? { outcome: "interrupted" } : { error });
        if (signal?.aborted) throw error;
        throwIfDisposed();
        state.generation.noteFailedCall();
        prompt = await prepare(() => runtime.settled(() => recovery.after(error, sent), signal));
        continue;
      }
      noteAnswer(sent, facts);
      recovery.succeeded(sent);
      learnFromUsage(sent, facts.usage, facts);
      return reply;
    }
  }

  const prompt = await prepare(() => runtime.assemble(order));
  try {
    // Nothing in this process waits for the model, but another host's turn must not come into an open one.
    const isInTurn = !within && state.journal.active.turnFirstSeq !== undefined;
    return await (isInTurn ? state.journal.hold(() => converse(prompt), signal) : converse(prompt));
  } catch (error) {
    recovery.failed();
    if (recovery.cuts.length > 0)
      await step(() => runtime.edit(() => takeBack(state.journal, recovery.cuts))).catch((cause: unknown) =>
        state.fail("undoCompaction", cause),
      );
    throw error;
  }
}
