import pLimit from "p-limit";
import { standardWorkload } from "../../workload.js";
import type { EngineName, StoreSpec } from "../contestants/contestant.js";

const AT_ONCE = 8;

/** Serves one turn to every second of `count` sessions, from number `first` on. Gives each turn's milliseconds. */
export async function serveHalf(
  engine: EngineName,
  store: StoreSpec,
  count: number,
  first: number,
): Promise<number[]> {
  const { createHost } = await import("../contestants/engines.js");
  const host = createHost(engine, store);
  const workload = standardWorkload();
  const names = Array.from({ length: count / 2 }, (_, index) => `chat-${first + 2 * index}`);
  const times = await pLimit(AT_ONCE).map(names, async (name) => {
    const turn = workload.turn();
    const start = performance.now();
    const session = await host.session(name);
    await session.append(turn);
    await session.assemble();
    await session.endTurn();
    await session.idle();
    return performance.now() - start;
  });
  await host.dispose();
  return times;
}
