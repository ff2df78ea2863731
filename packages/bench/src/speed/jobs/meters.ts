import { monitorEventLoopDelay } from "node:perf_hooks";
import { setTimeout as sleep } from "node:timers/promises";

const TICK_MS = 1;

/** The longest time for which `work` kept a 1 ms timer from running. */
export async function longestStall(work: () => Promise<void>): Promise<number> {
  const delays = monitorEventLoopDelay({ resolution: TICK_MS });
  delays.enable();
  // A delay is recorded between two ticks, so one is needed on each side.
  await sleep(2 * TICK_MS);
  await work();
  await sleep(2 * TICK_MS);
  delays.disable();
  return delays.max / 1e6;
}

/** Megabytes of objects and buffers that a full collection leaves. */
export async function liveMegabytes(): Promise<number> {
  gc!();
  // Buffers are freed after the collection that finds them dead.
  await sleep(10);
  gc!();
  const { heapUsed, external } = process.memoryUsage();
  return (heapUsed + external) / 1e6;
}
