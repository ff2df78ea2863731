import { mkdirSync } from "node:fs";
import { join, resolve } from "node:path";
import type { ContextEngineFactory, Llm, Logger, Plugin, PluginApi } from "@ctxengine/plugin-sdk";
import { createApi } from "./api/api.js";
import { configFor } from "./api/config.js";
import { type Folders, prefixedLogger } from "./api/runtime.js";
import { createSdk } from "./api/sdk.js";
import { adaptEngine } from "./engine/adapt.js";
import { toEngineTools, type ToolRegistration } from "./engine/tools.js";
import { locatePlugin } from "./package/locate.js";
import { scratchFolder, withStateDir } from "./package/state-dir.js";

export interface OpenClawPluginOptions {
  /** Where a relative path or a package name is looked up. Default: the working directory. */
  from?: string;
  /** Where the plugin keeps its files. Default: a temporary folder that goes when the process ends. */
  stateDir?: string;
  /** More of OpenClaw's config for the plugin to read, such as `agents.defaults.model`. */
  config?: Record<string, unknown>;
  /** Serves `api.runtime.llm` in the calls to which the host offers no model. */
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

  let hostLogger: Logger = console;
  const factories = new Map<string, ContextEngineFactory>();
  const onEngine = (engineId: string, factory: ContextEngineFactory): { ok: true } => {
    factories.set(engineId, factory);
    return { ok: true };
  };
  const sdk = createSdk({ logger: () => hostLogger, registerContextEngine: onEngine });
  const entries = withStateDir(stateDir, () => importEntries(found, sdk));

  const plugin = { id, name, description, stateDir, inactive: [] as string[], register };

  function register(host: PluginApi): void {
    if (entries[0]?.engineConfigSchema) return void entries[0].register(host);

    hostLogger = host.logger;
    const logger = prefixedLogger(() => host.logger, id);
    const pluginConfig = readConfig(host.pluginConfig);
    const config = configFor(id, pluginConfig, { ...(host.config as object), ...options.config });
    const defaults: Folders = {
      stateDir,
      agentDir: join(stateDir, "agents", "main", "agent"),
      workspaceDir: join(stateDir, "workspace"),
    };
    for (const folder of Object.values(defaults) as string[]) mkdirSync(folder, { recursive: true });

    const tools: ToolRegistration[] = [];
    const inactive = new Set<string>();
    const api = createApi(found, {
      config,
      pluginConfig,
      logger,
      folders: defaults,
      llm: options.llm,
      onEngine,
      onTool: (tool) => tools.push(tool),
      onInactive: (part) => inactive.add(part),
    });
    for (const entry of entries) withStateDir(stateDir, () => entry.register(api));

    plugin.inactive = [...inactive];
    if (inactive.size > 0) logger.warn(`Inactive outside OpenClaw: ${plugin.inactive.join(", ")}`);

    for (const [engineId, factory] of factories) {
      host.registerContextEngine(
        engineId,
        async ({ agentDir = defaults.agentDir, workspaceDir = defaults.workspaceDir }) => {
          const context = { config, agentDir, workspaceDir };
          const engine = await withStateDir(stateDir, () => factory(context));
          return adaptEngine(engine, toEngineTools(tools, context, logger), {
            stateDir,
            agentDir,
            workspaceDir,
          });
        },
      );
    }
  }

  return plugin;
}
