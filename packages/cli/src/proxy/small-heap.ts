import { PerformanceObserver } from "node:perf_hooks";
import { getHeapSpaceStatistics, setFlagsFromString } from "node:v8";

/** With less, too much survives each collection, which costs a quarter more CPU. */
const YOUNG_GENERATION_BYTES = 6 * 2 ** 20;
/** The old generation may always grow to this size before it is collected, and beyond it by a share of what is alive. */
const OLD_GENERATION = { bytes: 64 * 2 ** 20, growthPercent: 25 };

function spaces(): { young: number; old: number } {
  const all = getHeapSpaceStatistics();
  const young = all.find((space) => space.space_name === "new_space")?.space_size ?? 0;
  const old = all.filter((space) => !space.space_name.startsWith("new_"));
  return { young, old: old.reduce((sum, space) => sum + space.space_used_size, 0) };
}

/**
 * The proxy keeps little alive and makes much garbage. Left alone, V8 lets its heap grow to five times what is in
 * use, in a process that runs beside an agent all day.
 */
export function keepHeapSmall(): void {
  // Inlining, and optimizing the HTTP client's parser, take the compiler more memory and time than they save here.
  setFlagsFromString("--no-turbo-inlining");
  setFlagsFromString("--no-wasm-tier-up");
  setFlagsFromString("--no-wasm-dynamic-tiering");
  // A running process cannot set the young generation's limit, but it can stop its growth.
  // Loading modules would double it several times before the observer gets its first turn.
  setFlagsFromString("--semi-space-growth-factor=1");
  new PerformanceObserver(() => {
    const { young, old } = spaces();
    const percent = Math.max(
      OLD_GENERATION.growthPercent,
      Math.round((OLD_GENERATION.bytes / old - 1) * 100),
    );
    setFlagsFromString(`--semi-space-growth-factor=${young < YOUNG_GENERATION_BYTES ? 2 : 1}`);
    setFlagsFromString(`--heap-growing-percent=${percent}`);
  }).observe({ entryTypes: ["gc"] });
}
