import type { ContextEngine, ContextEngineFactory, EngineTool, Llm, Logger } from "@ctxengine/plugin-sdk";
import { ContextError } from "@ctxengine/core";
import { createApi } from "../api/api.js";
import { createSdk } from "../api/sdk.js";
import { Subagents } from "../api/subagents.js";
import { ForeignEngine } from "../engine/foreign-engine.js";
import { toEngineTools, type ToolRegistration } from "../engine/tools.js";
import type { PluginEntry } from "../package/import.js";
import type { PluginPackage } from "../package/locate.js";
import { environmentFor } from "./environment.js";
import { makeFolders, type Folders } from "./folders.js";

/** What every copy of one plugin in one host shares. */
export interface Setting {
  found: PluginPackage;
  importEntries(sdk: Record<string, unknown>): PluginEntry[];
  config: object;
  pluginConfig: Record<string, unknown>;
  logger: Required<Logger>;
  llm: Llm | undefined;
}

export interface RunningEngine {
  /** As the plugin made it. */
  engine: ContextEngine;
  foreign: ForeignEngine;
  tools: EngineTool[];
}

/** Plugins share one connection for each folder, so what closes it waits for the last host that uses it. */
const inUse = new Map<string, { homes: number; stops: (() => unknown)[] }>();

/** One running copy of a plugin, with its own modules and folders: what an OpenClaw would be to it. */
export class Home {
  readonly inactive = new Set<string>();
  readonly factories = new Map<string, ContextEngineFactory>();
  readonly subagents: Subagents;
  /** Runs the plugin's code. */
  readonly enter: <Result>(work: () => Result) => Result;
  private readonly engines = new Map<string, Promise<RunningEngine>>();
  private readonly registrations: ToolRegistration[] = [];
  private listed: EngineTool[] = [];

  constructor(
    private readonly setting: Setting,
    readonly folders: Folders,
  ) {
    makeFolders(folders);
    this.enter = environmentFor(folders.stateDir);
    this.subagents = new Subagents({
      tools: () => this.listed,
      llm: setting.llm,
      onDeleted: async (childSessionKey) => {
        for (const running of this.engines.values())
          await (await running).engine.onSubagentEnded?.({ childSessionKey, reason: "deleted" });
      },
    });
    const use = inUse.get(folders.stateDir) ?? { homes: 0, stops: [] };
    const onEngine = (id: string, factory: ContextEngineFactory): { ok: true } => {
      this.factories.set(id, factory);
      return { ok: true };
    };
    const api = createApi(setting.found, {
      ...setting,
      folders,
      subagents: this.subagents,
      onEngine,
      onTool: (tool) => this.registrations.push(tool),
      onStop: (stop) => use.stops.push(stop),
      onInactive: (part) => this.inactive.add(part),
    });
    this.enter(() => {
      const sdk = createSdk({ logger: () => setting.logger, registerContextEngine: onEngine });
      for (const entry of setting.importEntries(sdk)) entry.register(api);
    });
    use.homes += 1;
    inUse.set(folders.stateDir, use);
  }

  /** The host's workspace, if it has one, takes the place of ours. */
  engine(id: string, workspaceDir = this.folders.workspaceDir): Promise<RunningEngine> {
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
    const isLast = --use.homes === 0;
    if (isLast) inUse.delete(stateDir);
    this.subagents.forget();
    const disposals = [...this.engines.values()].map(
      (running) => async () => (await running).engine.dispose?.(),
    );
    for (const stop of [...disposals, ...(isLast ? use.stops : [])]) {
      try {
        await this.enter(stop);
      } catch (error) {
        this.setting.logger.error(`Stopping failed: ${String(error)}`);
      }
    }
  }

  private async create(id: string, folders: Folders): Promise<RunningEngine> {
    const { config, logger, llm } = this.setting;
    const factory = this.factories.get(id);
    if (!factory) throw new ContextError("CONFIG_INVALID", `The plugin did not register "${id}" this time.`);
    const context = { config, agentDir: folders.agentDir, workspaceDir: folders.workspaceDir };
    return this.enter(async () => {
      const engine = await factory(context);
      this.listed = toEngineTools(this.registrations, context, logger);
      return { engine, foreign: new ForeignEngine(engine, { folders, config, llm }), tools: this.listed };
    });
  }
}
