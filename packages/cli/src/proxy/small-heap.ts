import { PerformanceObserver } from "node:perf_hooks";
import { getHeapSpaceStatistics, setFlagsFromString } from "node:v8";

/** With less, too much survives each collection, which costs a quarter more CPU. */
const YOUNG_GENERATION_BYTES = 6 * 2 ** 20;

/**
 * The proxy keeps little alive and makes much garbage. Left alone, V8 lets its heap grow to five times what is in
 * use, in a process that runs beside an agent all day.
 */
export function keepHeapSmall(): void {
  setFlagsFromString("--heap-growing-percent=30");
  // Inlining, and optimizing the HTTP client's parser, take the compiler more memory and time than they save here.
  setFlagsFromString("--no-turbo-inlining");
  setFlagsFromString("--no-wasm-tier-up");
  setFlagsFromString("--no-wasm-dynamic-tiering");
  // A running process cannot set the young generation's limit, but it can stop its growth.
  // Loading modules would double it several times before the observer gets its first turn.
  let factor = 1;
  setFlagsFromString(`--semi-space-growth-factor=${factor}`);
  new PerformanceObserver(() => {
    const size = getHeapSpaceStatistics().find((space) => space.space_name === "new_space")?.space_size ?? 0;
    const wanted = size < YOUNG_GENERATION_BYTES ? 2 : 1;
    if (wanted !== factor) setFlagsFromString(`--semi-space-growth-factor=${(factor = wanted)}`);
  }).observe({ entryTypes: ["gc"] });
}
