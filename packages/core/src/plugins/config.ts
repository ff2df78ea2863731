import { readFile } from "node:fs/promises";
import { DEFAULT_CONTEXT_ENGINE_ID, describeIssues, reasonOf } from "@ctxengine/plugin-sdk/internal";
import JSON5 from "json5";
import { z } from "zod";
import { ContextError } from "../errors.js";

export const DEFAULT_CALL_MS = 10_000;
export const DEFAULT_COMPACT_MS = 180_000;
export const NO_MEMORY = "none";

const ids = z.array(z.string());
const tokens = z.number().nonnegative();

// Loose wherever an OpenClaw config has keys of its own, so that one file can serve both.
const schema = z.looseObject({
  plugins: z
    .looseObject({
      enabled: z.boolean().optional().describe("False turns every plugin off."),
      allow: ids.optional().describe("If it lists any, only these plugins are enabled."),
      deny: ids.optional(),
      load: z
        .looseObject({ paths: ids.optional().describe("Paths or package names of plugins.") })
        .optional(),
      slots: z
        .strictObject({
          contextEngine: z.string().optional().describe("The id of the engine that serves. Default: legacy."),
          memory: z.string().optional().describe("The id of the memory plugin. Default: none."),
        })
        .optional(),
      entries: z
        .record(
          z.string(),
          z.looseObject({
            enabled: z.boolean().optional(),
            config: z.record(z.string(), z.unknown()).optional(),
          }),
        )
        .optional(),
    })
    .optional(),
  agents: z
    .looseObject({
      defaults: z
        .looseObject({
          compaction: z
            .looseObject({
              enabled: z.boolean().optional().describe("False turns automatic compaction off."),
              timeoutSeconds: z.number().positive().optional(),
              reserveTokens: tokens.optional(),
              keepRecentTokens: tokens.optional(),
              model: z.string().optional(),
            })
            .optional(),
        })
        .optional(),
    })
    .optional(),
});

export type HostConfig = z.infer<typeof schema>;

/** For editors, and for tools that generate configs. */
export function hostConfigJsonSchema(): Record<string, unknown> {
  return z.toJSONSchema(schema);
}

export function parseHostConfig(config: unknown, source = "config"): HostConfig {
  const { data, error } = schema.safeParse(config);
  if (error) throw new ContextError("CONFIG_INVALID", `${source}: ${describeIssues(error)}.`);
  return data;
}

/** Reads a config in JSON or JSON5. */
export async function loadHostConfig(path: string): Promise<HostConfig> {
  let config: unknown;
  try {
    config = JSON5.parse(await readFile(path, "utf8"));
  } catch (cause) {
    throw new ContextError("CONFIG_INVALID", `${path}: ${reasonOf(cause)}`, { cause });
  }
  return parseHostConfig(config, path);
}

export function resolveCompactionTimeoutMs(config?: HostConfig): number {
  const seconds = config?.agents?.defaults?.compaction?.timeoutSeconds;
  return typeof seconds === "number" && seconds > 0 && Number.isFinite(seconds)
    ? Math.ceil(seconds * 1_000)
    : DEFAULT_COMPACT_MS;
}

function isSwitchedOff({ plugins }: HostConfig, id: string): boolean {
  return (
    plugins?.enabled === false ||
    plugins?.entries?.[id]?.enabled === false ||
    (plugins?.deny?.includes(id) ?? false)
  );
}

export function isEnabled(config: HostConfig, pluginId: string): boolean {
  const allow = config.plugins?.allow ?? [];
  return !isSwitchedOff(config, pluginId) && (allow.length === 0 || allow.includes(pluginId));
}

const SLOT_DEFAULTS = { contextEngine: DEFAULT_CONTEXT_ENGINE_ID, memory: NO_MEMORY };

/** What fills a slot of `plugins.slots` that names no plugin. */
export function defaultSlotIdForKey(key: keyof typeof SLOT_DEFAULTS): string {
  if (Object.hasOwn(SLOT_DEFAULTS, key)) return SLOT_DEFAULTS[key];
  throw new ContextError(
    "CONFIG_INVALID",
    `There is no slot "${key}". The slots are contextEngine and memory.`,
  );
}

/** The slot's engine. An empty slot, or one whose plugin is switched off, selects legacy. */
export function selectedEngineId(config: HostConfig = {}): string {
  const slot = config.plugins?.slots?.contextEngine?.trim();
  return slot && !isSwitchedOff(config, slot) ? slot : defaultSlotIdForKey("contextEngine");
}

/** The config without a plugin. A slot that it filled goes back to its default. */
export function removePlugin(
  config: HostConfig,
  pluginId: string,
  { engineIds = [pluginId] }: { engineIds?: readonly string[] } = {},
): HostConfig {
  const plugins = structuredClone(config.plugins ?? {});
  delete plugins.entries?.[pluginId];
  // An empty list would allow every plugin, so a last entry stays.
  if (plugins.allow?.some((id) => id !== pluginId))
    plugins.allow = plugins.allow.filter((id) => id !== pluginId);
  const { slots = {} } = plugins;
  if (slots.contextEngine && engineIds.includes(slots.contextEngine))
    slots.contextEngine = defaultSlotIdForKey("contextEngine");
  if (slots.memory === pluginId) slots.memory = defaultSlotIdForKey("memory");
  return { ...config, plugins };
}
