import { fairShares, sum } from "../helpers/shares.js";
import { checkTokens } from "./hooks.js";
import type { Claim, Stage } from "./stage.js";
import type { Window } from "./window.js";

const FIELDS = ["digest", "inject", "tail", "requests", "journal", "headroom"];
/** Below this, a share of the budget may really be less than a token. */
const SMALL_BUDGET = 1_000;
const DEFAULT_SHARE = 0.1;
const REQUESTS = { share: 0.05, mostTokens: 4_000 };
const MIN_DEFAULT_TAIL_SHARE = 0.2;
/** The rest is for the conversation to grow into, or one cut would follow another. */
const RESERVABLE_SHARE = 0.9;

type Shared = "digest" | "inject";
export type Reservations = ReadonlyMap<Stage, number>;

/** How a budget is divided, in tokens. */
export interface Allocation {
  /** What each stage would like. */
  digests: Reservations;
  injects: Reservations;
  /** For all digests together. */
  digestTokens: number;
  /** For the journal, which holds only the user's words unless a stage reserves more. */
  journalTokens: number;
  scope: "all" | "user";
  tail: number;
  headroom: number;
}

function reservationOf(stage: Stage, window: Window): Claim & Record<Shared, number> {
  const { hooks, cutBudget: budget, messages } = window;
  const reservation = hooks.sync(stage, "reserve", (context) => {
    const given = stage.reserve!(budget, {
      ...context,
      messages: [...messages],
      digest: window.digestOf(stage),
    });
    if (given instanceof Promise) throw new Error("it has to answer at once");
    const fields = typeof given === "object" ? given : { digest: given, inject: given };
    for (const [field, tokens] of Object.entries(fields)) {
      if (!FIELDS.includes(field)) throw new Error(`"${field}" is none of ${FIELDS.join(", ")}`);
      if (checkTokens(tokens)! > 0 && tokens < 1 && budget >= SMALL_BUDGET)
        throw new Error(`expected tokens, got ${tokens}. For a share, return budget * ${tokens}`);
    }
    return fields;
  });
  const usual = budget * DEFAULT_SHARE;
  return { ...reservation, digest: reservation?.digest ?? usual, inject: reservation?.inject ?? usual };
}

export function allocate(window: Window): Allocation {
  const { stages, cutBudget: budget } = window;
  const reservations = stages.map((stage) => ({ stage, ...reservationOf(stage, window) }));
  const all = (field: keyof Claim): number[] =>
    reservations.flatMap((reservation) => reservation[field] ?? []);
  const byStage = (field: Shared, uses: (stage: Stage) => boolean): Reservations =>
    new Map(
      reservations
        .filter(({ stage }) => uses(stage))
        .map((reservation) => [reservation.stage, Math.min(budget, reservation[field])]),
    );

  const digests = byStage("digest", (stage) => !!stage.onCut);
  const injects = byStage("inject", (stage) => !!(stage.inject ?? stage.afterRound));
  const usualRequests = Math.min(budget * REQUESTS.share, REQUESTS.mostTokens);
  const journal = Math.max(0, ...all("journal"));
  const journalTokens =
    journal || (all("requests").length > 0 ? Math.max(...all("requests")) : usualRequests);
  const reserved = [...digests.values(), ...injects.values(), journalTokens];
  const usualTail = Math.max((budget - sum(reserved, Number)) / 2, budget * MIN_DEFAULT_TAIL_SHARE);
  const tail = all("tail").length > 0 ? Math.min(...all("tail")) : usualTail;

  // The cap on any one reservation, so that all of them fit.
  const share = Math.max(...fairShares([...reserved, tail], budget * RESERVABLE_SHARE));
  return {
    digests,
    injects,
    digestTokens: sum(digests.values(), (tokens) => Math.min(tokens, share)),
    journalTokens: Math.min(journalTokens, share),
    scope: journal > 0 ? "all" : "user",
    tail: Math.min(tail, share),
    headroom: Math.max(0, ...all("headroom")),
  };
}

/** Serves the smallest reservation first, so that what a stage leaves goes to those that want more. Returns the tokens left. */
export async function distribute(
  reservations: Iterable<readonly [Stage, number]>,
  room: number,
  use: (stage: Stage, room: number) => Promise<number>,
): Promise<number> {
  const waiting = [...reservations].sort(([, one], [, other]) => one - other);
  for (const [index, [stage, reservation]] of waiting.entries()) {
    room -= await use(stage, Math.max(0, Math.floor(Math.min(reservation, room / (waiting.length - index)))));
  }
  return room;
}
