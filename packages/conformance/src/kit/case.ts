import type { Trial } from "./trial.js";
import type { EngineCaseId } from "./types.js";

export interface EngineCase {
  id: EngineCaseId;
  title: string;
  /** Throws if the engine breaks the contract. Returns a reason if this conversation could not tell. */
  run(trial: Trial): Promise<string | undefined | void>;
}
