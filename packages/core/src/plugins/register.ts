import type { EnginePlugin, MemoryProvider, Plugin, PluginApi } from "@ctxengine/plugin-sdk";
import {
  admitEngine,
  createEngineTable,
  DEFAULT_CONTEXT_ENGINE_ID,
  describeIssues,
  type EngineTable,
  reasonOf,
} from "@ctxengine/plugin-sdk/internal";
import { ContextError } from "../errors.js";
import type { Emitter } from "../events/emitter.js";
import { type HostConfig, isEnabled, NO_MEMORY, selectedEngineId } from "./config.js";
import { isPlugin } from "./load.js";

export interface PluginOptions<EngineConfig = unknown> {
  /** A plugin, or the id of a registered engine. Default: the config's slot, then `legacy`. */
  engine?: EnginePlugin<EngineConfig> | Plugin | string;
  engineConfig?: NoInfer<EngineConfig>;
  plugins?: readonly Plugin[];
}

export interface MemorySlot {
  id: string;
  provider: MemoryProvider;
}

export type DeleteListener = Parameters<NonNullable<PluginApi["onDelete"]>>[0];

export interface RegisteredPlugins {
  /** What this host's plugins registered. */
  table: EngineTable;
  engineId: string;
  memory?: MemorySlot;
  deletions: DeleteListener[];
  /** The host's config, with `engine` and `engineConfig` written into it. */
  config: HostConfig;
}

function ownerOf(plugin: Plugin): string {
  return `plugin:${plugin.id}`;
}

function withEngine(config: HostConfig, { engine, engineConfig }: PluginOptions): HostConfig {
  const id = typeof engine === "object" ? engine.id : (engine ?? selectedEngineId(config));
  const plugins = { ...config.plugins };
  if (engine !== undefined) plugins.slots = { ...plugins.slots, contextEngine: id };
  if (engineConfig !== undefined) {
    plugins.entries = {
      ...plugins.entries,
      [id]: { ...plugins.entries?.[id], config: engineConfig as Record<string, unknown> },
    };
  }
  return { ...config, plugins };
}

function listPlugins({ engine, plugins = [] }: PluginOptions): Plugin[] {
  const given = typeof engine === "object" ? [engine, ...plugins] : plugins;
  if (!given.every(isPlugin)) {
    throw new ContextError(
      "CONFIG_INVALID",
      "engine, plugins: a plugin is an object with an id and a register function.",
    );
  }
  return given.filter((plugin, index) => given.findIndex(({ id }) => id === plugin.id) === index);
}

/** A wrong setting is the caller's to fix, so it is an error and no quarantine. */
function checkConfig(plugin: Plugin, pluginConfig: unknown, path: string): void {
  const error = (plugin as Partial<EnginePlugin>).engineConfigSchema?.safeParse(pluginConfig ?? {}).error;
  if (error) throw new ContextError("CONFIG_INVALID", `${describeIssues(error, path)}.`);
}

/** Runs every enabled plugin's `register`, and fills the slots. */
export function registerPlugins(
  options: PluginOptions,
  given: HostConfig,
  emitter: Emitter,
): RegisteredPlugins {
  const config = withEngine(given, options);
  const table = createEngineTable();
  const memories = new Map<string, MemoryProvider>();
  const deletions: DeleteListener[] = [];
  const plugins = listPlugins(options);
  const slot = selectedEngineId(config);

  for (const plugin of plugins.filter(({ id }) => isEnabled(config, id))) {
    const { id } = plugin;
    const owner = ownerOf(plugin);
    const pluginConfig = config.plugins?.entries?.[id]?.config;
    checkConfig(
      plugin,
      pluginConfig,
      id === slot && options.engineConfig !== undefined ? "engineConfig" : `plugins.entries.${id}.config`,
    );
    const api: PluginApi = {
      id,
      config,
      pluginConfig,
      logger: emitter.loggerOf(id),
      registrationMode: "full",
      registerContextEngine(engineId, factory) {
        const result = admitEngine(table, engineId, { factory, owner }, { allowSameOwnerRefresh: true });
        if (!result.ok)
          emitter.fail(
            "register",
            `Plugin "${id}" cannot register "${engineId}", which ${result.existingOwner} owns.`,
          );
        return result;
      },
      registerMemory: (provider) => void memories.set(id, provider),
      onDelete: (listener) => void deletions.push(listener),
    };
    // Its engine gets a factory that fails, so it is quarantined only if it is selected.
    const fail = (error: unknown): void => {
      emitter.fail(`register of "${id}"`, error);
      const factory = (): Promise<never> => Promise.reject(error);
      if (!table.registrations.has(id)) admitEngine(table, id, { factory, owner });
    };
    try {
      const returned: unknown = plugin.register(api);
      if (returned instanceof Promise) returned.catch(fail);
    } catch (error) {
      if (id === slot && Object(error).code === "CONFIG_INVALID")
        throw new ContextError("CONFIG_INVALID", reasonOf(error), { cause: error });
      fail(error);
    }
  }

  const memoryId = config.plugins?.slots?.memory ?? NO_MEMORY;
  const provider = memories.get(memoryId);
  if (!provider && memoryId !== NO_MEMORY && isEnabled(config, memoryId)) {
    emitter.fail("register", `No plugin "${memoryId}" offers memory, so plugins.slots.memory stays empty.`);
  }
  return {
    table,
    config,
    deletions,
    engineId: engineOfSlot(slot, plugins, table, config),
    memory: provider && { id: memoryId, provider },
  };
}

/** The slot may name a plugin whose engine has another id. */
function engineOfSlot(
  slot: string,
  plugins: readonly Plugin[],
  table: EngineTable,
  config: HostConfig,
): string {
  const plugin = plugins.find(({ id }) => id === slot);
  if (!plugin || table.registrations.has(slot)) return slot;
  if (!isEnabled(config, slot)) return DEFAULT_CONTEXT_ENGINE_ID;
  return [...table.registrations].find(([, { owner }]) => owner === ownerOf(plugin))?.[0] ?? slot;
}
