import { describe, it } from "vitest";
import { describeFailure, ENGINE_CASES, runCase, skipAfter } from "./kit/check-engine.js";
import type { EngineCaseResult, EngineCheckOptions, EngineUnderTest } from "./kit/types.js";

/** Each engine call has its own deadline, so a case needs none. */
const NO_TIMEOUT = 0;

/** Declares a vitest suite with one test for each case of the engine contract. */
export function describeEngine(
  name: string,
  subject: EngineUnderTest,
  options: EngineCheckOptions = {},
): void {
  describe(`${name} keeps the engine contract`, () => {
    let contract: EngineCaseResult | undefined;
    for (const engineCase of ENGINE_CASES) {
      it(`${engineCase.id}: ${engineCase.title}`, { timeout: NO_TIMEOUT }, async (context) => {
        const result = skipAfter(contract, engineCase) ?? (await runCase(subject, options, engineCase));
        if (result.id === "contract") contract = result;
        if (result.status === "skipped") context.skip(result.reason);
        if (result.status === "failed") throw new Error(describeFailure(result).join("\n"));
      });
    }
  });
}
