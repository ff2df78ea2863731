import assert from "node:assert";
import type { CommitTurnParams } from "@ctxengine/plugin-sdk";
import { markerOf } from "./conversation.js";
import { isWithinEstimate, proposedMarkers, proposedSize, budgetOf } from "./judge.js";
import type { EngineCase, Proposal, Trial } from "./trial.js";

export const commitCase: EngineCase = {
  id: "commit",
  title: "commits a turn once, and knows it again after a restart",
  async run(trial) {
    await trial.playTurn(0);
    // Nothing is delivered to it, and in OpenClaw the SDK commits for it.
    if (trial.engine?.info.readsTranscript) return undefined;
    await trial.reset();

    const failures: string[] = [];
    let previous: CommitTurnParams | undefined;
    trial.probes.commitTurn = async (params, commitTurn) => {
      if (previous) {
        const retry = { ...params, ...previous, runtimeContext: params.runtimeContext };
        if ((await commitTurn(retry)).status !== "duplicate") {
          failures.push("After a restart, commitTurn committed a known advancementKey again.");
        }
      }
      const result = await commitTurn(params);
      if (result.status !== "committed") failures.push("commitTurn called a new advancementKey a duplicate.");
      if ((await commitTurn(params)).status !== "duplicate") {
        failures.push("commitTurn committed the same advancementKey twice.");
      }
      previous = params;
      return result;
    };
    for (const index of trial.conversation.turns.keys()) {
      await trial.playTurn(index);
      if (!previous)
        return "The engine does not declare durable turns, so OpenClaw 2026.9 serves its turns with legacy.";
      if (failures[0]) throw new Error(failures[0]);
      await trial.stop();
    }
    return undefined;
  },
};

/** A new instance may cut elsewhere, but not forget the turn before while that fits its budget. */
function judgeMemory(kept: Proposal, renewed: Proposal, previousTurn: number, when: string): void {
  const marker = markerOf("ann", previousTurn, 0);
  const hasRoom = proposedSize(renewed) < budgetOf(renewed) / 4 && proposedSize(kept) < budgetOf(kept) / 2;
  assert(
    !hasRoom || !proposedMarkers(kept).includes(marker) || proposedMarkers(renewed).includes(marker),
    `${when}, assemble forgot turn ${previousTurn + 1}, which one lasting instance keeps.`,
  );
}

export const restartCase: EngineCase = {
  id: "restart",
  title: "keeps its history and its compactions through a restart",
  async run(trial) {
    await trial.play();
    const turn = await trial.ask();
    const { compacted } = await (await trial.session()).compact();
    const before = await trial.propose(turn);
    await trial.stop();
    const after = await trial.propose(turn);

    judgeMemory(before, after, trial.conversation.turns.length - 1, "After a restart");
    const [was, is] = [proposedSize(before), proposedSize(after)];
    assert(
      !compacted || isWithinEstimate(is, was),
      `A restart undid a compaction: the view went from ${was} to ${is} tokens.`,
    );
  },
};

async function playAll(trial: Trial, betweenTurns?: () => Promise<void>): Promise<Proposal[]> {
  const openings: Proposal[] = [];
  for (const index of trial.conversation.turns.keys()) {
    openings.push(...(await trial.playTurn(index)).slice(0, 1));
    await betweenTurns?.();
  }
  return openings;
}

export const instancePerTurnCase: EngineCase = {
  id: "instance-per-turn",
  title: "works with a new instance for each turn",
  async run(trial) {
    const lasting = await playAll(trial);
    await trial.reset();
    const renewed = await playAll(trial, () => trial.stop());
    for (let index = 1; index < renewed.length; index++) {
      judgeMemory(lasting[index]!, renewed[index]!, index - 1, "With a new instance for each turn");
    }
  },
};

function judgeIsolation(proposal: Proposal, user: string): void {
  const foreign = proposedMarkers(proposal).find((marker) => !marker.startsWith(user));
  assert(!foreign, `A proposal for one session holds "${foreign}", which was said in another.`);
}

export const isolationCase: EngineCase = {
  id: "isolation",
  title: "keeps sessions apart",
  async run(trial) {
    // Both say much the same, under the same message ids, so a search or a cache that ignores the session mixes them up.
    const users = ["ann", "bob"];
    for (const index of trial.conversation.turns.keys()) {
      for (const user of users) {
        for (const proposal of await trial.playTurn(index, user)) judgeIsolation(proposal, user);
      }
    }
    for (const user of users) await (await trial.session(user)).compact();
    for (const user of users) judgeIsolation(await trial.propose(await trial.ask(user), user), user);
  },
};
