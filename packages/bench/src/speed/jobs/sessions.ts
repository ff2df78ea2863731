import { standardWorkload } from "../../workload.js";
import type { EngineName, Place } from "../contestants/contestant.js";
import { liveMegabytes } from "./meters.js";

const AT_ONCE = 16;

export interface Crowd {
  engine: EngineName;
  place: Place;
  maxOpenSessions: number;
  close: boolean;
  /** Memory is measured when this many sessions have been served. Ascending. */
  marks: number[];
}

/** Serves a turn to each of many sessions. Gives the growth of live memory at each mark, in megabytes. */
export async function serveCrowd({ engine, place, maxOpenSessions, close, marks }: Crowd): Promise<number[]> {
  const { createHost } = await import("../contestants/engines.js");
  const host = createHost(engine, place, { maxOpenSessions });
  const workload = standardWorkload();
  let served = 0;

  async function serveUpTo(mark: number): Promise<void> {
    while (served < mark) {
      const session = await host.session(`chat-${served++}`);
      await session.append(workload.turn());
      await session.assemble();
      await session.endTurn();
      await (close ? session.close() : session.idle());
    }
  }

  const before = await liveMegabytes();
  const growth: number[] = [];
  for (const mark of marks) {
    await Promise.all(Array.from({ length: AT_ONCE }, () => serveUpTo(mark)));
    growth.push((await liveMegabytes()) - before);
  }
  await host.dispose();
  return growth;
}
