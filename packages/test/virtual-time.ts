import FakeTimers from "@sinonjs/fake-timers";
// The host loads this on first use. The clock cannot see a module load, and would jump to a deadline meanwhile.
import "@ctxengine/core/compaction/native";

const realImmediate = setImmediate;
/** Turns of the event loop without a timer, and without an end, that count as a deadlock. */
const PATIENCE = 2_000;
const LONGEST_RUN_MS = 3_600_000;

export function sleep(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** A test whose deadlines pass only when something hangs, however slow the machine is. */
export function onVirtualClock<Args extends unknown[]>(test: (...args: Args) => Promise<void>) {
  return (...args: Args): Promise<void> => inVirtualTime(() => test(...args));
}

/** Runs `work` on a clock that jumps to the next timer whenever nothing else can run. */
export async function inVirtualTime<Result>(work: () => Promise<Result>): Promise<Result> {
  const clock = FakeTimers.install({
    toFake: ["setTimeout", "clearTimeout", "setInterval", "clearInterval", "Date", "performance"],
  });
  try {
    let settled = false;
    const outcome = work().finally(() => (settled = true));
    outcome.catch(() => undefined);
    for (let idle = 0; ; idle++) {
      await new Promise(realImmediate);
      if (settled) return await outcome;
      if (idle > PATIENCE || clock.now > LONGEST_RUN_MS) throw new Error("The schedule never ends.");
      if (clock.countTimers() === 0 || process.getActiveResourcesInfo().includes("Immediate")) continue;
      clock.next();
      idle = 0;
    }
  } finally {
    clock.uninstall();
  }
}
