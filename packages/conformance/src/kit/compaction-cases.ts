import assert from "node:assert";
import { setTimeout as sleep } from "node:timers/promises";
import type { CompactResult } from "@ctxengine/plugin-sdk";
import { scriptedModel, untilAborted } from "../fakes/scripted-model.js";
import { proposedSize, sizeOf } from "./judge.js";
import type { EngineCase } from "./trial.js";

/** Long enough for the engine to have started work, if it has any. */
const ABORT_AFTER_MS = 10;
const ABORT_GRACE_MS = 2_000;

export const compactionCase: EngineCase = {
  id: "compaction",
  title: "really shrinks the view when it says that it compacted",
  async run(trial) {
    await trial.play();
    const turn = await trial.ask();
    const before = await trial.propose(turn);
    const session = await trial.session();
    await session.idle();

    let reported = undefined as CompactResult | undefined;
    trial.probes.compact = async (params, compact) => {
      const result = await compact(params);
      reported ??= result;
      return result;
    };
    await session.compact();
    trial.throwIfEngineFailed();
    if (!reported?.compacted) {
      return `A forced compact never compacted${reported?.reason ? ` (${reported.reason})` : ""}, so only the guard can recover from an overflow.`;
    }

    const after = await trial.propose(turn);
    const [was, is] = [proposedSize(before), proposedSize(after)];
    // Recall may use up the tokens that a shorter active history has freed.
    const historyShrank = sizeOf(after.params.messages) < sizeOf(before.params.messages);
    assert(
      is < was || historyShrank,
      `compact said that it compacted, but the view went from ${was} to ${is} tokens.`,
    );
    return undefined;
  },
};

export const abortCase: EngineCase = {
  id: "abort",
  title: "stops compacting when its signal aborts",
  async run(trial) {
    await trial.play();
    const turn = await trial.ask();
    const session = await trial.session();
    await session.idle();

    const { llm } = trial;
    const caller = new AbortController();
    let work: Promise<unknown> | undefined;
    trial.llm = scriptedModel([], { otherwise: untilAborted });
    trial.probes.compact = (params, compact) => {
      const result = Promise.resolve(compact(params));
      work ??= result.catch(() => undefined);
      return result;
    };
    // The host rejects with the abort; what matters here is the engine's own promise.
    const compaction = session.compact({ signal: caller.signal }).catch(() => undefined);
    await sleep(ABORT_AFTER_MS);
    caller.abort();
    await compaction;

    const grace = new AbortController();
    const stopped = await Promise.race([
      Promise.resolve(work).then(() => true),
      sleep(ABORT_GRACE_MS, false, { signal: grace.signal }),
    ]);
    grace.abort();
    assert(stopped, `compact was still running ${ABORT_GRACE_MS} ms after its abortSignal aborted.`);
    trial.llm = llm;
    await trial.propose(turn);
  },
};
