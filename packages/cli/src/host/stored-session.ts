import type { ContextStore, Damage, LogEntry } from "@ctxengine/core";
import { BUILT_IN_ENGINES, type LoadedEngine } from "./load-engine.js";
import { engineOf, type Setup } from "./setup.js";

const PAGE = 200;

/** A session's whole log, page by page. It takes no lease, so a live host is not held up. */
export async function* readLog(
  store: ContextStore,
  id: string,
  onDamage: (damage: Damage) => void,
): AsyncGenerator<LogEntry> {
  const log = store.open(id, { onDamage });
  try {
    let after = 0;
    for (let page; (page = await log.read({ after, limit: PAGE })).length > 0; after = page.at(-1)!.seq)
      yield* page;
    if (after === 0)
      throw new Error(`The store has no session ${JSON.stringify(id)}. "ctxengine sessions" lists them.`);
  } finally {
    await log.close();
  }
}

export interface LoadedLog {
  entries: LogEntry[];
  /** A sentence for each part that could not be read. */
  damage: string[];
}

export async function loadLog(store: ContextStore, id: string): Promise<LoadedLog> {
  const loaded: LoadedLog = { entries: [], damage: [] };
  const onDamage = ({ place, reason }: Damage): void =>
    void loaded.damage.push(`Damaged: ${place}: ${reason}.`);
  for await (const entry of readLog(store, id, onDamage)) loaded.entries.push(entry);
  return loaded;
}

/** The engine that was asked for, else the config's, else the built-in one that last compacted the session. */
export function engineFor(
  entries: readonly LogEntry[],
  setup: Setup,
  spec: string | undefined,
): Promise<LoadedEngine> {
  const last = entries.findLast((entry) => entry.type === "compaction")?.engine;
  // The log is untrusted, so a name in it never makes the command import a package.
  const recorded = BUILT_IN_ENGINES.find((id) => id === last);
  return engineOf(setup, spec ?? setup.config?.plugins?.slots?.contextEngine ?? recorded ?? "legacy");
}
