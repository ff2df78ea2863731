import type { LlmCompleteParams } from "@ctxengine/plugin-sdk";

/** Stands for the host's own model. A plugin that finds no model in the config does not summarize. */
export const HOST_MODEL = { provider: "ctxengine", model: "default" } as const;
const HOST_MODEL_NAME = `${HOST_MODEL.provider}/${HOST_MODEL.model}`;

interface Config {
  agents?: { defaults?: object };
  plugins?: { slots?: object; entries?: Record<string, object> };
}

/** The config as OpenClaw would have it with this plugin selected. */
export function configFor(id: string, pluginConfig: object, given: Config): object {
  const { agents, plugins } = given;
  return {
    ...given,
    agents: { ...agents, defaults: { model: { primary: HOST_MODEL_NAME }, ...agents?.defaults } },
    plugins: {
      ...plugins,
      slots: { contextEngine: id, ...plugins?.slots },
      entries: {
        ...plugins?.entries,
        [id]: { ...plugins?.entries?.[id], enabled: true, config: pluginConfig },
      },
    },
  };
}

/** No provider knows the name that stands for the host's model. */
export function withoutHostModel({ model, ...params }: LlmCompleteParams): LlmCompleteParams {
  return model === undefined || model === HOST_MODEL_NAME ? params : { ...params, model };
}
