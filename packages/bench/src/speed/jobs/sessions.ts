import { standardWorkload } from "../../workload.js";
import type { EngineName, StoreSpec } from "../contestants/contestant.js";
import { liveMegabytes } from "./meters.js";

const AT_ONCE = 16;

export interface SessionsSetup {
  engine: EngineName;
  store: StoreSpec;
  maxOpenSessions: number;
  close: boolean;
  /** Memory is measured when this many sessions have been served. Ascending. */
  checkpoints: number[];
}

/** Serves a turn to each of many sessions. Gives the growth of live memory at each checkpoint, in megabytes. */
export async function serveSessions({
  engine,
  store,
  maxOpenSessions,
  close,
  checkpoints,
}: SessionsSetup): Promise<number[]> {
  const { createHost } = await import("../contestants/engines.js");
  const host = createHost(engine, store, { maxOpenSessions });
  const workload = standardWorkload();
  let served = 0;

  async function serveUpTo(checkpoint: number): Promise<void> {
    while (served < checkpoint) {
      const session = await host.session(`chat-${served++}`);
      await session.append(workload.turn());
      await session.assemble();
      await session.endTurn();
      await (close ? session.close() : session.idle());
    }
  }

  const before = await liveMegabytes();
  const growth: number[] = [];
  for (const checkpoint of checkpoints) {
    await Promise.all(Array.from({ length: AT_ONCE }, () => serveUpTo(checkpoint)));
    growth.push((await liveMegabytes()) - before);
  }
  await host.dispose();
  return growth;
}
