import assert from "node:assert";
import { isDeepStrictEqual } from "node:util";
import type { Rewrite } from "@ctxengine/plugin-sdk";
import { rewriteMessage } from "@ctxengine/plugin-sdk/host";
import { assembleResultSchema } from "@ctxengine/plugin-sdk/internal";
import {
  isWithinEstimate,
  judgeBudget,
  judgePairing,
  judgeTask,
  proposedMarkers,
  proposedSize,
} from "./judge.js";
import type { EngineCase, Proposal } from "./trial.js";

export const contractCase: EngineCase = {
  id: "contract",
  title: "loads, and answers every call in time with a valid result",
  async run(trial) {
    await trial.play();
    await (await trial.session()).compact();
    await trial.stop();
    await trial.propose(await trial.ask());
  },
};

export const budgetCase: EngineCase = {
  id: "budget",
  title: "keeps its proposal within the budget",
  async run(trial) {
    for (const proposal of await trial.play())
      judgeBudget(proposal, trial.engine?.info.ownsCompaction === true);
  },
};

export const pairingCase: EngineCase = {
  id: "pairing",
  title: "keeps each tool call with its result",
  async run(trial) {
    (await trial.play()).forEach(judgePairing);
  },
};

export const taskCase: EngineCase = {
  id: "task",
  title: "keeps the latest request and the newest results, once",
  async run(trial) {
    (await trial.play()).forEach(judgeTask);
  },
};

function judgeSecondPass(first: Proposal, second: Proposal): void {
  assert(
    assembleResultSchema.safeParse(second.result).success,
    "Given its own output, assemble's result is malformed.",
  );
  const [before, after] = [proposedSize(first), proposedSize(second)];
  assert(
    isWithinEstimate(after, before),
    `Given its own output, assemble grew it from ${before} to ${after} tokens.`,
  );
  const kept = proposedMarkers(second);
  const request = proposedMarkers(first).find((marker) => JSON.stringify(first.turn[0]).includes(marker));
  assert(
    !request || kept.includes(request),
    "Given its own output, assemble left out the latest user message.",
  );
}

/** A host rewrites a message again whenever it reads it, and may be handed one that was rewritten before. */
function judgeRewrite({ turn }: Proposal, rewrite: Rewrite): void {
  const fail = (reason: string): never => assert.fail(reason);
  for (const message of structuredClone(turn)) {
    const first = rewriteMessage(message, 0, rewrite, fail);
    const isDeterministic = isDeepStrictEqual(rewriteMessage(message, 0, rewrite, fail), first);
    assert(isDeterministic, "Given the same message twice, rewrite answered differently.");
    assert(
      rewriteMessage(first, 0, rewrite, fail) === first,
      "Given its own output, rewrite changed it again.",
    );
  }
}

export const ownOutputCase: EngineCase = {
  id: "own-output",
  title: "accepts its own output as input",
  async run(trial) {
    const seconds = new Map<Proposal["result"], Proposal["result"]>();
    trial.probes.assemble = async (params, assemble) => {
      const first = await assemble(params);
      seconds.set(first, await assemble({ ...params, messages: [...first.messages] }));
      return first;
    };
    for (const first of await trial.play()) {
      judgeSecondPass(first, { ...first, result: seconds.get(first.result)! });
      if (trial.rewrite) judgeRewrite(first, trial.rewrite);
    }
  },
};
