import type { ContextEngineInfo } from "../contract/engine.js";
import type { CompactionRequest } from "../contract/services.js";

const MAX_COMPACTIONS_PER_PROMPT = 3;

export function mergeRequests(
  one: CompactionRequest | undefined,
  other: CompactionRequest,
): CompactionRequest {
  return {
    urgent: one?.urgent || other.urgent === true,
    force: one?.force || other.force === true,
    compactionTarget:
      one?.compactionTarget === "threshold" ? "threshold" : (other.compactionTarget ?? one?.compactionTarget),
    customInstructions:
      typeof other.customInstructions === "string" ? other.customInstructions : one?.customInstructions,
  };
}

/** Whether the prompt during which it was made waits for it. */
export function holdsPrompt(request: CompactionRequest, { turnMaintenanceMode }: ContextEngineInfo): boolean {
  return request.urgent === true || turnMaintenanceMode !== "background";
}

/** Assembles again after each compaction that a prompt waits for, for as long as they get somewhere. */
export async function assembleAndCompact<Ready, Job>(
  assemble: (mayCompact: boolean) => Promise<{ ready: Ready } | { job: Job }>,
  compact: (job: Job) => Promise<boolean>,
): Promise<Ready> {
  for (let left = MAX_COMPACTIONS_PER_PROMPT; ;) {
    const step = await assemble(left > 0);
    if ("ready" in step) return step.ready;
    left = (await compact(step.job)) ? left - 1 : 0;
  }
}
