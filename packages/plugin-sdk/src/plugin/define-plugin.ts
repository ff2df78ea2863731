import type { z } from "zod";
import type { ContextEngine, ContextEngineFactoryContext, Rewrite } from "../contract/engine.js";
import type { MemoryProvider, Plugin } from "../contract/plugin.js";
import { describeIssues } from "../contract/schemas.js";
import { reasonOf } from "../helpers/values.js";
import { registerInAnyHost } from "../standalone/register.js";

export interface EnginePluginDefinition<Schema extends z.ZodType> {
  /** The id of the plugin and of its engine. */
  id: string;
  name: string;
  description?: string;
  /** Checks the plugin's config, which is `{}` where the host has none. */
  configSchema: Schema;
  createEngine(
    config: z.output<Schema>,
    context: ContextEngineFactoryContext,
  ): ContextEngine | Promise<ContextEngine>;
  /** Rewrites each message before the engine, the host's compaction or a provider sees it. */
  createRewrite?(config: z.output<Schema>): Rewrite | undefined;
  /** Whether `assemble` puts synthetic messages after tool rounds. OpenClaw 2026.9 needs a hook of its own for those. */
  addsRoundNotes?(config: z.output<Schema>): boolean;
  /** Lets the plugin serve the memory slot too. */
  createMemory?(config: z.output<Schema>): MemoryProvider | undefined;
}

export interface EnginePlugin<Config = unknown> extends Plugin {
  kind: "context-engine";
  /** Its input type is what a host takes as `engineConfig`. */
  engineConfigSchema: z.ZodType<unknown, Config>;
}

/** A host refuses to start on this code. Any other failure has legacy stand in, which would rewrite nothing. */
function configError(message: string, cause?: unknown): TypeError {
  return Object.assign(new TypeError(message, { cause }), { code: "CONFIG_INVALID" });
}

export function parseConfig<Schema extends z.ZodType>(
  schema: Schema,
  config: unknown,
  id: string,
): z.output<Schema> {
  const parsed = schema.safeParse(config ?? {});
  if (!parsed.success) throw configError(describeIssues(parsed.error, `plugins.entries.${id}.config`));
  return parsed.data;
}

/**
 * Makes a plugin whose config is checked when it registers. Its engine gets ids, services and stored
 * compactions also where no ctxengine host runs it: in OpenClaw, or called directly.
 */
export function defineEnginePlugin<Schema extends z.ZodType>(
  definition: EnginePluginDefinition<Schema>,
): EnginePlugin<z.input<Schema>> {
  const { id, name, description, configSchema } = definition;
  if (typeof configSchema?.safeParse !== "function")
    throw new TypeError(`Plugin "${id}" needs a zod configSchema. For no settings, pass z.object({}).`);
  return {
    id,
    name,
    description,
    kind: "context-engine",
    engineConfigSchema: configSchema as z.ZodType<unknown, z.input<Schema>>,
    register(api) {
      const config = parseConfig(configSchema, api.pluginConfig, id);
      let rewrite: Rewrite | undefined;
      try {
        rewrite = definition.createRewrite?.(config);
      } catch (cause) {
        throw configError(reasonOf(cause), cause);
      }
      const turnHooks = { rewrite, roundNotes: definition.addsRoundNotes?.(config) };
      registerInAnyHost(api, id, (context) => definition.createEngine(config, context), turnHooks);
      const memory = definition.createMemory?.(config);
      if (memory) api.registerMemory?.(memory);
    },
  };
}
