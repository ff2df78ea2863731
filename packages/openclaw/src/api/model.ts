import { ContextError } from "@ctxengine/core";
import type { Llm } from "@ctxengine/plugin-sdk";
import { callContext } from "@ctxengine/plugin-sdk/internal";
import { currentCall } from "../engine/call.js";

/** Stands for the host's own model. A plugin that finds no model named does not summarize. */
export const HOST_MODEL = { provider: "ctxengine", model: "default" } as const;
export const HOST_MODEL_NAME = `${HOST_MODEL.provider}/${HOST_MODEL.model}`;

/** The model of the session whose call is running, else the one that was given to the loader. */
export function currentLlm(fallback: Llm | undefined): Llm | undefined {
  const llm = callContext().getStore()?.services?.llm ?? fallback;
  return llm && withHostModelAliases(llm);
}

export function requireLlm(fallback: Llm | undefined, part: string): Llm {
  const llm = currentLlm(fallback);
  if (llm) return llm;
  throw new ContextError(
    "SERVICE_UNAVAILABLE",
    `${part} has no model here. Give the host an llm, or the command --url and --model. ` +
      "To use it outside the engine's calls and tools, give loadOpenClawPlugin an llm too.",
  );
}

/** No provider knows our names for the host's model, so a request that uses one is sent without it. */
function withHostModelAliases(llm: Llm): Llm {
  return {
    async complete({ model, ...params }) {
      const isAlias =
        !model ||
        model === HOST_MODEL.model ||
        model === currentCall.getStore()?.model ||
        model.startsWith(`${HOST_MODEL.provider}/`);
      const answer = await llm.complete(isAlias ? params : { ...params, model });
      return { ...HOST_MODEL, agentId: "main", usage: {}, ...answer };
    },
  };
}
