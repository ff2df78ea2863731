import type { Llm } from "../../contract/runtime.js";

/** Three quarters of OpenClaw's time for a compaction, so that the engine can still fall back. */
const TIMEOUT_MS = 135_000;

/** The same model, with a deadline that starts now. */
export function withDeadline(llm: Llm): Llm {
  const deadline = AbortSignal.timeout(TIMEOUT_MS);
  return {
    complete: (params) =>
      llm.complete({
        ...params,
        signal: AbortSignal.any([deadline, ...(params.signal ? [params.signal] : [])]),
      }),
  };
}
