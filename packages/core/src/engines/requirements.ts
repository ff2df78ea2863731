import type { HostCapability, HostOperation } from "@ctxengine/plugin-sdk";
import { ContextError } from "../errors.js";
import type { EngineInstance } from "./instance.js";

const USUAL_CAPABILITIES: readonly HostCapability[] = [
  "bootstrap",
  "after-turn",
  "maintain",
  "assemble-before-prompt",
  "compact",
];

const MODEL_HINT = "Give the host an llm, or the command --url and --model.";

/** Refuses an engine that needs more for this operation than the host can do. */
export function checkRequirements(
  { id, info }: EngineInstance,
  operation: HostOperation,
  declared: readonly HostCapability[] | undefined,
  has: { llm: boolean; rewrite: boolean },
): void {
  const requirement = info.hostRequirements?.[operation];
  if (!requirement) return;
  const capabilities: string[] = [...(declared ?? USUAL_CAPABILITIES)];
  if (has.llm && !declared) capabilities.push("runtime-llm-complete");
  if (has.rewrite) capabilities.push("rewrite-messages");
  const missing = requirement.requiredCapabilities.filter((capability) => !capabilities.includes(capability));
  if (missing.length === 0) return;
  const problem = `Context engine "${id}" needs ${missing.join(", ")} for ${operation}, which this host lacks.`;
  throw new ContextError(
    "HOST_UNSUPPORTED",
    [problem, missing.includes("runtime-llm-complete") && MODEL_HINT, requirement.unsupportedMessage]
      .filter(Boolean)
      .join(" "),
  );
}
