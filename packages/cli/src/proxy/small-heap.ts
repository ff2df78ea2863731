import { setFlagsFromString } from "node:v8";

/**
 * The proxy keeps little alive and makes much garbage. Left alone, V8 lets its heap grow to five times what is in use,
 * for a process that runs beside an agent all day. These two settings are read at each collection.
 */
export function keepHeapSmall(): void {
  setFlagsFromString("--semi-space-growth-factor=1");
  setFlagsFromString("--heap-growing-percent=30");
}
