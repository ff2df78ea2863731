import type { Llm, LlmCompleteParams, LlmCompleteResult } from "@ctxengine/plugin-sdk";

/** An error is thrown; a function is called with the request. */
export type ScriptedAnswer =
  | string
  | LlmCompleteResult
  | Error
  | ((request: LlmCompleteParams) => string | LlmCompleteResult | Promise<string | LlmCompleteResult>);

export interface ScriptedModel extends Llm {
  /** Every request so far, in order. */
  readonly calls: readonly LlmCompleteParams[];
}

/** A model that gives `answers` in order, then `otherwise` every time. With neither left it throws. */
export function scriptedModel(
  answers: readonly ScriptedAnswer[] = [],
  { otherwise }: { otherwise?: ScriptedAnswer } = {},
): ScriptedModel {
  const calls: LlmCompleteParams[] = [];
  return {
    calls,
    async complete(request) {
      const answer = answers[calls.length] ?? otherwise;
      calls.push(request);
      request.signal?.throwIfAborted();
      if (answer === undefined) throw new Error(`The scripted model has no answer for call ${calls.length}.`);
      if (answer instanceof Error) throw answer;
      const result = typeof answer === "function" ? await answer(request) : answer;
      return typeof result === "string" ? { text: result, stopReason: "stop" } : result;
    },
  };
}

/** An answer that never comes: it rejects when the request is aborted. */
export function untilAborted({ signal }: { signal?: AbortSignal }): Promise<never> {
  return new Promise((_resolve, reject) => {
    if (signal?.aborted) reject(signal.reason);
    signal?.addEventListener("abort", () => reject(signal.reason), { once: true });
  });
}
