import type { Llm } from "../../contract/runtime.js";

/** Three quarters of OpenClaw's time for a compaction, so that the engine can still fall back. */
const GIVE_UP_MS = 135_000;

/** The same model, which gives up in time, counted from now. */
export function withDeadline(llm: Llm): Llm {
  const deadline = AbortSignal.timeout(GIVE_UP_MS);
  return {
    complete: (params) =>
      llm.complete({
        ...params,
        signal: AbortSignal.any([deadline, ...(params.signal ? [params.signal] : [])]),
      }),
  };
}
