import { resolve } from "node:path";
import type { Llm, Plugin, PluginApi } from "@ctxengine/plugin-sdk";
import { configFor } from "./api/config.js";
import { prefixedLogger } from "./api/runtime.js";
import { createSdk } from "./api/sdk.js";
import { createForeignEngine } from "./foreign-engine.js";
import { environmentFor } from "./instance/environment.js";
import { foldersOf, makeFolders, scratchFolder } from "./instance/folders.js";
import { InstancePool } from "./instance/pool.js";
import { locatePlugin } from "./package/locate.js";

export interface OpenClawPluginOptions {
  /** Where a relative path or a package name is looked up. Default: the working directory. */
  from?: string;
  /** Where the plugin keeps its files, in a folder for each scope. Default: a temporary folder that goes when the process ends. */
  stateDir?: string;
  /** More of OpenClaw's config for the plugin to read, such as `agents.defaults.model`. */
  config?: Record<string, unknown>;
  /** Serves the plugin where the host has no model, and outside its calls. */
  llm?: Llm;
}

export interface OpenClawPlugin extends Plugin {
  readonly stateDir: string;
  /** The hooks and commands of its last registration, which this host accepts and never calls. */
  readonly inactive: readonly string[];
}

/**
 * Loads a context engine plugin that was written for OpenClaw, from a folder or a package.
 * The plugin's code runs in this process, with all its rights.
 */
export async function loadOpenClawPlugin(
  specifier: string,
  options: OpenClawPluginOptions = {},
): Promise<OpenClawPlugin> {
  const found = locatePlugin(specifier, options.from ?? process.cwd());
  const { id, name, description } = found.manifest;
  // The compiler and the validator are large, and most callers of `isOpenClawPlugin` need neither.
  const [{ createConfigReader }, { importEntries }] = await Promise.all([
    import("./package/config.js"),
    import("./package/import.js"),
  ]);
  const readConfig = createConfigReader(found);
  const stateDir = options.stateDir === undefined ? scratchFolder() : resolve(options.stateDir);

  // A trial, so that a plugin which cannot be imported fails here. Each scope's instance is imported anew.
  const trial = foldersOf(scratchFolder(), id, undefined);
  makeFolders(trial);
  const [entry] = environmentFor(trial.stateDir)(() =>
    importEntries(found, createSdk({ logger: () => console, registerContextEngine() {} })),
  );

  const plugin = { id, name, description, stateDir, inactive: [] as string[], register };

  function register(host: PluginApi): void {
    if (entry?.engineConfigSchema) return void entry.register(host);

    const logger = prefixedLogger(() => host.logger, id);
    const pluginConfig = readConfig(host.pluginConfig);
    const pool = new InstancePool(stateDir, {
      found,
      importEntries: (sdk) => importEntries(found, sdk),
      config: configFor(id, pluginConfig, { ...(host.config as object), ...options.config }),
      pluginConfig,
      logger,
      llm: options.llm,
    });
    host.onDelete?.((deleted) => pool.delete(deleted));

    const { inactive, factories } = pool.start(undefined).instance;
    plugin.inactive = [...inactive];
    if (inactive.size > 0) logger.warn(`Inactive outside OpenClaw: ${plugin.inactive.join(", ")}`);
    for (const engineId of factories.keys())
      host.registerContextEngine(engineId, ({ workspaceDir }) =>
        createForeignEngine(pool, engineId, workspaceDir),
      );
  }

  return plugin;
}
