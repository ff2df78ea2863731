import type { ContextEngineFactory, EngineTool, Llm, Logger } from "@ctxengine/plugin-sdk";
import { ContextError } from "@ctxengine/core";
import { createApi } from "../api/api.js";
import { createSdk } from "../api/sdk.js";
import { Subagents } from "../api/subagents.js";
import type { PluginEngine } from "../engine/invoke.js";
import { toEngineTools, type ToolRegistration } from "../engine/tools.js";
import type { PluginEntry } from "../package/import.js";
import type { PluginPackage } from "../package/locate.js";
import { environmentFor } from "./environment.js";
import { makeFolders, type Folders } from "./folders.js";

/** What every instance of one plugin in one host shares. */
export interface PluginSetup {
  found: PluginPackage;
  importEntries(sdk: Record<string, unknown>): PluginEntry[];
  config: object;
  pluginConfig: Record<string, unknown>;
  logger: Required<Logger>;
  llm: Llm | undefined;
}

/** By state folder. Instances may share a database connection there, so stop hooks run when the last one stops. */
const inUse = new Map<string, { instances: number; stops: (() => unknown)[] }>();

/** One running instance of a plugin, with its own modules and folders, as if in an OpenClaw of its own. */
export class PluginInstance {
  readonly inactive = new Set<string>();
  readonly factories = new Map<string, ContextEngineFactory>();
  readonly subagents: Subagents;
  /** Runs the plugin's code with its own environment variables. */
  readonly run: <Result>(work: () => Result) => Result;
  private readonly engines = new Map<string, Promise<PluginEngine>>();
  private readonly toolRegistrations: ToolRegistration[] = [];
  private tools: EngineTool[] = [];

  constructor(
    private readonly setup: PluginSetup,
    readonly folders: Folders,
  ) {
    makeFolders(folders);
    this.run = environmentFor(folders.stateDir);
    this.subagents = new Subagents({
      tools: () => this.tools,
      llm: setup.llm,
      onDeleted: async (childSessionKey) => {
        for (const running of this.engines.values())
          await (await running).engine.onSubagentEnded?.({ childSessionKey, reason: "deleted" });
      },
    });
    const use = inUse.get(folders.stateDir) ?? { instances: 0, stops: [] };
    const onEngine = (id: string, factory: ContextEngineFactory): { ok: true } => {
      this.factories.set(id, factory);
      return { ok: true };
    };
    const api = createApi(setup.found, {
      ...setup,
      folders,
      subagents: this.subagents,
      onEngine,
      onTool: (tool) => this.toolRegistrations.push(tool),
      onStop: (stop) => use.stops.push(stop),
      onInactive: (part) => this.inactive.add(part),
    });
    this.run(() => {
      const sdk = createSdk({ logger: () => setup.logger, registerContextEngine: onEngine });
      for (const entry of setup.importEntries(sdk)) entry.register(api);
    });
    use.instances += 1;
    inUse.set(folders.stateDir, use);
  }

  /** The host's workspace, if it has one, takes the place of ours. */
  engine(id: string, workspaceDir = this.folders.workspaceDir): Promise<PluginEngine> {
    let engine = this.engines.get(id);
    if (!engine) {
      this.engines.set(id, (engine = this.create(id, { ...this.folders, workspaceDir })));
      engine.catch(() => this.engines.delete(id));
    }
    return engine;
  }

  async stop(): Promise<void> {
    const { stateDir } = this.folders;
    const use = inUse.get(stateDir)!;
    const isLast = --use.instances === 0;
    if (isLast) inUse.delete(stateDir);
    this.subagents.forget();
    const disposals = [...this.engines.values()].map(
      (running) => async () => (await running).engine.dispose?.(),
    );
    for (const stop of [...disposals, ...(isLast ? use.stops : [])]) {
      try {
        await this.run(stop);
      } catch (error) {
        this.setup.logger.error(`Stopping failed: ${String(error)}`);
      }
    }
  }

  private async create(id: string, folders: Folders): Promise<PluginEngine> {
    const { config, logger, llm } = this.setup;
    const factory = this.factories.get(id);
    if (!factory) throw new ContextError("CONFIG_INVALID", `The plugin did not register "${id}" this time.`);
    const context = { config, agentDir: folders.agentDir, workspaceDir: folders.workspaceDir };
    return this.run(async () => {
      const engine = await factory(context);
      this.tools = toEngineTools(this.toolRegistrations, context, logger);
      return { engine, tools: this.tools, folders, config, llm };
    });
  }
}
