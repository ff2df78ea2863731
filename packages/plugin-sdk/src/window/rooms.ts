import { fairShares, sum } from "../helpers/shares.js";
import { checkTokens } from "./hooks.js";
import type { Claim, Stage } from "./stage.js";
import type { Window } from "./window.js";

const FIELDS = ["digest", "inject", "tail", "requests", "journal", "headroom"];
const USUAL_SHARE = 0.1;
const REQUESTS = { share: 0.05, mostTokens: 4_000 };
const LEAST_USUAL_TAIL_SHARE = 0.2;
/** The rest is for the conversation to grow into, or one cut would follow another. */
const CLAIMABLE_SHARE = 0.9;

type Shared = "digest" | "inject";
export type Claims = ReadonlyMap<Stage, number>;

/** How a budget is divided, in tokens. */
export interface Rooms {
  /** What each stage would like. */
  digests: Claims;
  injects: Claims;
  /** For all digests together. */
  digestTokens: number;
  /** For the journal, which holds only the user's words unless a stage claims more. */
  requests: number;
  scope: "all" | "user";
  tail: number;
  headroom: number;
}

function claimOf(stage: Stage, window: Window): Claim & Record<Shared, number> {
  const { hooks, budget, messages } = window;
  const claim = hooks.sync(stage, "reserve", (context) => {
    const given = stage.reserve!(budget, {
      ...context,
      messages: [...messages],
      digest: window.digestOf(stage),
    });
    if (given instanceof Promise) throw new TypeError("it has to answer at once");
    const fields = typeof given === "object" ? given : { digest: given, inject: given };
    for (const [field, tokens] of Object.entries(fields)) {
      if (!FIELDS.includes(field)) throw new TypeError(`"${field}" is none of ${FIELDS.join(", ")}`);
      checkTokens(tokens);
    }
    return fields;
  });
  const usual = budget * USUAL_SHARE;
  return { ...claim, digest: claim?.digest ?? usual, inject: claim?.inject ?? usual };
}

export function roomsOf(window: Window): Rooms {
  const { stages, budget } = window;
  const claims = stages.map((stage) => ({ stage, ...claimOf(stage, window) }));
  const all = (field: keyof Claim): number[] => claims.flatMap((claim) => claim[field] ?? []);
  const byStage = (field: Shared, uses: (stage: Stage) => boolean): Claims =>
    new Map(
      claims.filter(({ stage }) => uses(stage)).map((claim) => [claim.stage, Math.min(budget, claim[field])]),
    );

  const digests = byStage("digest", (stage) => !!stage.onCut);
  const injects = byStage("inject", (stage) => !!(stage.inject ?? stage.afterRound));
  const usualRequests = Math.min(budget * REQUESTS.share, REQUESTS.mostTokens);
  const journal = Math.max(0, ...all("journal"));
  const requests = journal || (all("requests").length > 0 ? Math.max(...all("requests")) : usualRequests);
  const claimed = [...digests.values(), ...injects.values(), requests];
  const usualTail = Math.max((budget - sum(claimed, Number)) / 2, budget * LEAST_USUAL_TAIL_SHARE);
  const tail = all("tail").length > 0 ? Math.min(...all("tail")) : usualTail;

  // The most that one claim is sure to get.
  const share = Math.max(...fairShares([...claimed, tail], budget * CLAIMABLE_SHARE));
  return {
    digests,
    injects,
    digestTokens: sum(digests.values(), (tokens) => Math.min(tokens, share)),
    requests: Math.min(requests, share),
    scope: journal > 0 ? "all" : "user",
    tail: Math.min(tail, share),
    headroom: Math.max(0, ...all("headroom")),
  };
}

/** Serves the smallest claim first, so that what a stage leaves goes to those that want more. Gives what is left. */
export async function shareOut(
  claims: Iterable<readonly [Stage, number]>,
  room: number,
  use: (stage: Stage, room: number) => Promise<number>,
): Promise<number> {
  const waiting = [...claims].sort(([, one], [, other]) => one - other);
  for (const [index, [stage, claim]] of waiting.entries()) {
    room -= await use(stage, Math.max(0, Math.floor(Math.min(claim, room / (waiting.length - index)))));
  }
  return room;
}
