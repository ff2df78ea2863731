import { dirname, resolve } from "node:path";
import {
  createContextHost,
  loadHostConfig,
  loadPlugins,
  type ContextHost,
  type HostConfig,
  type HostOptions,
} from "@ctxengine/core";
import type { Logger, Plugin } from "@ctxengine/plugin-sdk";
import { BUILT_IN_ENGINES, engineIdOf, loadEngine, type LoadedEngine } from "./load-engine.js";

/** The options of a host that a `--config` file gives. */
export interface Setup {
  config?: HostConfig;
  plugins: Plugin[];
}

/** Reads a config, and loads the plugins that it lists and the built-in ones that its slots name. */
export async function loadSetup(configPath: string | undefined): Promise<Setup> {
  if (configPath === undefined) return { plugins: [] };
  const config = await loadHostConfig(configPath);
  return { config, plugins: await loadPluginsOf(config, configPath) };
}

export async function loadPluginsOf(config: HostConfig, configPath: string): Promise<Plugin[]> {
  const from = dirname(resolve(configPath));
  const load = async (spec: string): Promise<Plugin> => (await loadEngine(spec, from)) as Plugin;
  const listed = await loadPlugins(config, { from, load });
  const slotted = new Set(Object.values(config.plugins?.slots ?? {}));
  const isBuiltIn = (id = ""): boolean =>
    id.split("+").every((part) => part !== "legacy" && BUILT_IN_ENGINES.includes(part));
  const builtIn = [...slotted].filter(
    (id): id is string => isBuiltIn(id) && !listed.some((plugin) => plugin.id === id),
  );
  return [...listed, ...(await Promise.all(builtIn.map(load)))];
}

/** Like `loadEngine`, but it also knows the config's plugins by their ids. */
export async function engineOf({ plugins }: Setup, spec: string): Promise<LoadedEngine> {
  return plugins.find(({ id }) => id === spec) ?? loadEngine(spec);
}

/**
 * A host for `await using`. It is an error if the config disables the engine: the host would silently use legacy,
 * and the command would show legacy's results under the engine's name.
 */
export async function openHost(
  setup: Setup,
  engine: LoadedEngine,
  options: HostOptions,
): Promise<ContextHost & AsyncDisposable> {
  const host = createContextHost({ ...setup, ...options, engine });
  const id = engineIdOf(engine);
  const health = host.health();
  if (id === "legacy" || health.engine !== "legacy" || health.quarantined.length > 0)
    return Object.assign(host, { [Symbol.asyncDispose]: () => host.dispose() });
  await host.dispose();
  throw new Error(
    `The config switches the plugin "${id}" off. See plugins.enabled, allow, deny and entries.${id}.enabled.`,
  );
}

/** A logger that passes warnings and errors on, or with no argument is silent. */
export function loggerTo(warn: (message: string) => void = () => {}): Logger {
  return { info() {}, warn, error: warn };
}

/** What to compare when no engine is named: legacy and the config's engine, or else every built-in one. */
export function defaultEngines({ config }: Setup): readonly string[] {
  const slot = config?.plugins?.slots?.contextEngine;
  return slot ? [...new Set(["legacy", slot])] : BUILT_IN_ENGINES;
}
