import type { LogEntry } from "@ctxengine/core";
import { currentBranch } from "./oracle.js";
import type { Delivery, World } from "./world.js";

/** After any of these the host cannot know that a delivery arrived, and must repeat it. */
const DOUBT = /^fault (?:store|engine)|crash|abort/;

function committedTurns(log: readonly LogEntry[], branchAt: (seq: number) => LogEntry[]): string[] {
  return log.flatMap((turn) => {
    if (turn.type !== "turn" || turn.status !== "committed") return [];
    const own = branchAt(turn.seq).filter(({ type, seq }) => type === "message" && seq >= turn.firstSeq);
    return own.length > 0 ? [own.map(({ id }) => id).join()] : [];
  });
}

function judgeCommits(world: World, commits: readonly Delivery[], log: readonly LogEntry[]): void {
  const branchAt = (seq: number): LogEntry[] => currentBranch(log.slice(0, seq));
  const turns = committedTurns(log, branchAt);
  const owed = committedTurns(currentBranch(log), branchAt);
  const turnOfKey = new Map<string | undefined, string>();
  const accepted: string[] = [];

  for (const { key, ids, accepted: taken } of commits) {
    const turn = ids.join();
    world.demand(turns.includes(turn), `commitTurn got ${turn}, which is not a committed turn.`);
    const known = turnOfKey.has(key) ? turnOfKey.get(key) === turn : ![...turnOfKey.values()].includes(turn);
    world.demand(known, `The turn ${turn} has no advancementKey of its own.`);
    turnOfKey.set(key, turn);
    if (!taken) continue;
    if (accepted.includes(turn))
      world.demand(world.happened(DOUBT), `The turn ${turn} was committed again for no reason.`);
    else accepted.push(turn);
  }
  world.demand(
    owed.every((turn) => accepted.includes(turn)),
    "A committed turn never reached the engine.",
  );
  const inLogOrder = turns.filter((turn) => accepted.includes(turn));
  world.demand(accepted.join(" ") === inLogOrder.join(" "), "Turns were committed out of order.");
}

function judgeIngests(world: World, ingests: readonly Delivery[], log: readonly LogEntry[]): void {
  const idsOf = (entries: readonly LogEntry[]): string[] =>
    entries.flatMap(({ type, id }) => (type === "message" ? [id] : []));
  const taken = ingests.flatMap(({ ids, accepted }) => (accepted ? ids : []));
  const once = new Set(taken);
  world.demand(
    once.size === taken.length || world.happened(DOUBT),
    "A message was ingested again for no reason.",
  );
  world.demand(
    idsOf(currentBranch(log)).every((id) => once.has(id)),
    "A message never reached the engine.",
  );
  world.demand(
    [...once].join() ===
      idsOf(log)
        .filter((id) => once.has(id))
        .join(),
    "Messages were ingested out of order.",
  );
}

/** Once all is healed, the engine has had each turn, or each message, once and in order. */
export function judgeDeliveries(world: World, session: string, log: readonly LogEntry[]): void {
  const { deliveries } = world.ledgers.get(session)!;
  const commits = deliveries.filter(({ key }) => key !== undefined);
  world.demand(
    commits.length === 0 || commits.length === deliveries.length,
    "The engine got both commits and ingests.",
  );
  // The others may read the log themselves in bootstrap, and are then owed less.
  if (world.settings.engine !== "own") return;
  if (world.settings.delivery === "commitTurn") judgeCommits(world, commits, log);
  else judgeIngests(world, deliveries, log);
}
