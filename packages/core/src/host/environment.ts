import { describeIssues } from "@ctxengine/plugin-sdk/internal";
import { z } from "zod";
import { callable } from "../engines/instance.js";
import { Supervisor } from "../engines/supervisor.js";
import { ContextError } from "../errors.js";
import { Emitter } from "../events/emitter.js";
import { Parts } from "../history/parts.js";
import { DEFAULT_CALL_MS, parseHostConfig, resolveCompactionTimeoutMs } from "../plugins/config.js";
import { registerPlugins } from "../plugins/register.js";
import type { Environment } from "../session/state.js";
import { memoryStore } from "../store/memory.js";
import { Budgets, modelSchema } from "../tokens/budget.js";
import { createCounter } from "../tokens/counter.js";
import type { HostOptions } from "./types.js";

const DEFAULT_LEASE_MS = 30_000;

const positive = z.number().positive().optional();
const amount = z.number().nonnegative().optional();
const duration = z
  .custom((value) => typeof value === "number" && value >= 0, "expected milliseconds")
  .optional();

const optionsSchema = z.looseObject({
  engine: z.union([z.string().min(1), z.looseObject({})], "expected a plugin or an engine's id").optional(),
  plugins: z.array(z.unknown()).optional(),
  model: z.preprocess((model) => (typeof model === "string" ? { id: model } : model), modelSchema.optional()),
  tokenBudget: z
    .union(
      [z.number().positive(), z.enum(["auto", "window"])],
      'expected a positive number, "auto" or "window"',
    )
    .optional(),
  store: z.object({ open: callable }).optional(),
  llm: z.object({ complete: callable }).optional(),
  timeouts: z.strictObject({ callMs: duration, compactMs: duration, leaseMs: duration }).optional(),
  compaction: z
    .strictObject({
      auto: z.boolean().optional(),
      reserveTokens: amount,
      keepRecentTokens: amount,
      summaryTokens: positive,
      summarizerWindow: positive,
      model: z.string().optional(),
      concurrency: z.int().positive().optional(),
    })
    .optional(),
  countTokens: callable.optional(),
  imageTokens: amount,
  retryAfterMs: duration,
  errorRules: z.array(callable).optional(),
  maxOpenSessions: positive,
  maxOpenBytes: positive,
  hooks: z.looseObject({}).optional(),
  onEvent: callable.optional(),
  logger: z.looseObject({}).optional(),
  now: callable.optional(),
  capabilities: z.array(z.string()).optional(),
  requireDurableTurns: z.boolean().optional(),
  recordCalls: z.boolean().optional(),
  strict: z.boolean().optional(),
  agentDir: z.string().optional(),
  workspaceDir: z.string().optional(),
  config: z.unknown().optional(),
  engineConfig: z.unknown().optional(),
} satisfies Record<keyof HostOptions, z.ZodType>);

export function createEnvironment(options: HostOptions): Environment<HostOptions> {
  const { error } = optionsSchema.safeParse(options);
  if (error) throw new ContextError("CONFIG_INVALID", `${describeIssues(error)}.`);

  const { agentDir, workspaceDir, retryAfterMs, tokenBudget, now = () => Date.now() } = options;
  const emitter = new Emitter(options);
  for (const key of Object.keys(options))
    if (!Object.hasOwn(optionsSchema.shape, key))
      emitter.logger.warn(`"${key}" is not an option of the host, and has no effect.`);
  const { table, engineId, memory, deletions, config } = registerPlugins(
    options,
    parseHostConfig(options.config ?? {}),
    emitter,
  );
  const {
    callMs = DEFAULT_CALL_MS,
    compactMs = resolveCompactionTimeoutMs(config),
    leaseMs = DEFAULT_LEASE_MS,
  } = options.timeouts ?? {};
  const { enabled: auto, reserveTokens, keepRecentTokens, model } = config.agents?.defaults?.compaction ?? {};
  const factoryContext = { config, agentDir, workspaceDir };

  return {
    options,
    timeouts: { callMs, compactMs, leaseMs },
    compaction: { auto, reserveTokens, keepRecentTokens, model, ...options.compaction },
    store: options.store ?? memoryStore(),
    supervisor: new Supervisor({
      engineId,
      ownTable: table,
      factoryContext,
      callMs,
      retryAfterMs,
      now,
      emitter,
    }),
    memory,
    deletions,
    budgets: new Budgets(options.model, tokenBudget, (text) => emitter.logger.warn(text)),
    parts: new Parts(createCounter(options.countTokens, options.imageTokens)),
    emitter,
    now,
  };
}
