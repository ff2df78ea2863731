import { z } from "zod";
import type { ContextEngine, EngineTool, Rewrite } from "../contract/engine.js";
import { DURABLE_TURNS } from "../helpers/durable-turns.js";
import { reasonOf } from "../helpers/values.js";
import { checkedRewrite } from "../hosting/rewrite.js";
import { hostServices } from "../runtime/call-context.js";
import { defineEnginePlugin, type EnginePlugin, parseConfig } from "../plugin/define-plugin.js";
import { assemble, cutAfterTurn } from "./assemble.js";
import { checkStages } from "./check-stages.js";
import { compact } from "./compact.js";
import { servicesOf, withServices } from "./hooks.js";
import type { Stage } from "./stage.js";
import { type Pipeline, Window } from "./window.js";

export interface WindowDefinition<Schema extends z.ZodType> {
  /** The id of the plugin and of its engine. */
  id: string;
  name?: string;
  description?: string;
  /** Checks the plugin's config. Default: no settings. */
  configSchema?: Schema;
  /** Their digests and notes stand in this order. */
  stages: readonly Stage[] | ((config: z.output<Schema>) => readonly Stage[]);
}

export interface WindowPlugin<Config = unknown> extends EnginePlugin<Config> {
  /** Its stages under a config, to combine with others. */
  stages(config?: Config): readonly Stage[];
}

/** Each stage's `rewrite`, in their order. */
function rewriteOf(stages: readonly Stage[]): Rewrite | undefined {
  const rewriting = stages.filter((stage) => stage.rewrite !== undefined);
  if (rewriting.length === 0) return undefined;
  return (original) =>
    rewriting.reduce((message, stage) => {
      try {
        return checkedRewrite(message, (given) => stage.rewrite!(given));
      } catch (cause) {
        throw new Error(`the stage "${stage.id}": ${reasonOf(cause)}`, { cause });
      }
    }, original);
}

function toolsOf({ id, stages }: Pipeline): EngineTool[] {
  return stages.flatMap((stage) =>
    (stage.tools ?? []).map((tool): EngineTool => ({
      ...tool,
      execute: (...args) => withServices(servicesOf(stage, id, hostServices()), () => tool.execute(...args)),
    })),
  );
}

function createEngine(pipeline: Pipeline, name: string): ContextEngine {
  const { id, stages } = pipeline;
  const tools = toolsOf(pipeline);
  const maintain: ContextEngine["maintain"] = async (params) => {
    const { hooks } = new Window(pipeline, { ...params, tokenBudget: params.runtimeContext?.tokenBudget });
    await Promise.all(
      stages.map((stage) => hooks.wait(stage, "maintain", async (context) => stage.maintain!(context))),
    );
    return { changed: false, bytesFreed: 0, rewrittenEntries: 0 };
  };
  return {
    info: {
      id,
      name,
      ownsCompaction: true,
      turnMaintenanceMode: stages.some((stage) => stage.background) ? "background" : "foreground",
      transcriptSemantics: DURABLE_TURNS,
      readsTranscript: true,
    },
    ...(tools.length > 0 && { tools }),
    ...(stages.some((stage) => stage.maintain !== undefined) && { maintain }),
    // The log is the only copy of a turn. In a foreign host the standalone layer keeps it, and knows a repeat.
    ingest: async () => ({ ingested: false }),
    commitTurn: async () => ({ status: "committed" }),
    async assemble(params) {
      const window = new Window(pipeline, {
        ...params,
        runtimeContext: { billing: params.runtimeContext?.billing },
      });
      Object.assign(window.memo, { budget: params.tokenBudget, tools: params.availableTools ?? new Set() });
      return assemble(window, params.prompt);
    },
    afterTurn: async (params) => cutAfterTurn(new Window(pipeline, params)),
    compact: async (params) => compact(new Window(pipeline, params), params),
  };
}

/** Makes a plugin of stages. The driver owns the budget, the cut, the order of the prompt and the stored state. */
export function windowEngine<Schema extends z.ZodType = z.ZodObject<{}>>(
  definition: WindowDefinition<Schema>,
): WindowPlugin<z.input<Schema>> {
  const { id, name = id, description, stages } = definition;
  if (typeof id !== "string" || !id.trim())
    throw new TypeError("windowEngine needs an id that is not blank.");
  const configSchema = (definition.configSchema ?? z.strictObject({})) as Schema;
  const stagesOf = (config: z.output<Schema>): readonly Stage[] =>
    checkStages(id, typeof stages === "function" ? stages(config) : stages);
  if (typeof stages !== "function") checkStages(id, stages);
  const plugin = defineEnginePlugin({
    id,
    name,
    description,
    configSchema,
    createEngine: (config) => createEngine({ id, stages: stagesOf(config) }, name),
    createRewrite: (config) => rewriteOf(stagesOf(config)),
    addsRoundNotes: (config) => stagesOf(config).some((stage) => stage.afterRound !== undefined),
    createMemory: (config) => stagesOf(config).find((stage) => stage.memory)?.memory,
  });
  return { ...plugin, stages: (config) => stagesOf(parseConfig(configSchema, config, id)) };
}
