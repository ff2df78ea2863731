import type { Llm } from "@ctxengine/plugin-sdk";
import { EngineCall } from "./call.js";

/** The rest of the time is the engine's, to fall back in. */
const MODEL_SHARE = 0.75;

/** The host's model as one call gets it: aborted with that call, and given up on well before its deadline. */
export function boundLlm(llm: Llm, call: EngineCall, compactMs: number): Llm {
  return {
    complete(params) {
      const spentMs = call.ended ? 0 : performance.now() - call.startedAt;
      const ms = compactMs * MODEL_SHARE - spentMs;
      const signal = params.signal ? AbortSignal.any([params.signal, call.signal]) : call.signal;
      const request = new EngineCall("llm.complete", { ms }, signal);
      return call.awaitModel(async () => {
        if (ms <= 0) throw new Error("No time is left for another model call.");
        const answer = await request.run(() => llm.complete({ ...params, signal: request.signal }));
        // Passed on, it would make the engine's own result malformed.
        if (typeof answer?.text !== "string") throw new TypeError("llm.complete answered with no text.");
        return answer;
      });
    },
  };
}
