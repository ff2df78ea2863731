import { isDeepStrictEqual } from "node:util";
import type { Rewrite } from "@ctxengine/plugin-sdk";
import { rewriteMessage } from "@ctxengine/plugin-sdk/host";
import { assembleResultSchema } from "@ctxengine/plugin-sdk/internal";
import type { EngineCase } from "./case.js";
import {
  demand,
  isAbout,
  judgeBudget,
  judgePairing,
  judgeTask,
  proposedMarks,
  proposedSize,
} from "./judge.js";
import type { Proposal } from "./trial.js";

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
  demand(
    assembleResultSchema.safeParse(second.result).success,
    "Given its own output, assemble's result is malformed.",
  );
  const [before, after] = [proposedSize(first), proposedSize(second)];
  demand(isAbout(after, before), `Given its own output, assemble grew it from ${before} to ${after} tokens.`);
  const kept = proposedMarks(second);
  const request = proposedMarks(first).find((mark) => JSON.stringify(first.turn[0]).includes(mark));
  demand(
    !request || kept.includes(request),
    "Given its own output, assemble left out the latest user message.",
  );
}

/** A host rewrites a message again whenever it reads it, and may be handed one that was rewritten before. */
function judgeRewrite({ turn }: Proposal, rewrite: Rewrite): void {
  const fail = (reason: string): void => demand(false, reason);
  for (const message of structuredClone(turn)) {
    const first = rewriteMessage(message, 0, rewrite, fail);
    const isSteady = isDeepStrictEqual(rewriteMessage(message, 0, rewrite, fail), first);
    demand(isSteady, "Given the same message twice, rewrite answered differently.");
    demand(
      rewriteMessage(first, 0, rewrite, fail) === first,
      "Given its own output, rewrite changed it again.",
    );
  }
}

export const ownOutputCase: EngineCase = {
  id: "own-output",
  title: "bears its own output as input",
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
