import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { HostConfig } from "@ctxengine/core";
import type { Plugin, WindowPlugin } from "@ctxengine/plugin-sdk";
import { describeError } from "../output/errors.js";

/** What `createContextHost` takes as `engine`. */
export type LoadedEngine = Plugin | string;

const BUILT_IN = new Map<string, () => Promise<LoadedEngine>>([
  ["legacy", async () => "legacy"],
  ["rolling-window", async () => (await import("@ctxengine/engine-rolling-window")).default],
  ["summarizing", async () => (await import("@ctxengine/engine-summarizing")).default],
  ["rag", async () => (await import("@ctxengine/engine-rag")).default],
  ["working-set", async () => (await import("@ctxengine/engine-working-set")).default],
]);

export const BUILT_IN_ENGINES: readonly string[] = [...BUILT_IN.keys()];

export function engineIdOf(engine: LoadedEngine): string {
  return typeof engine === "string" ? engine : engine.id;
}

async function loadAnyPlugin(spec: string, from: string): Promise<Plugin> {
  const { isOpenClawPlugin, loadOpenClawPlugin } = await import("@ctxengine/openclaw");
  if (!isOpenClawPlugin(spec, { from })) return (await import("@ctxengine/core")).loadPlugin(spec, { from });

  return loadOpenClawPlugin(spec, { from, stateDir: process.env.CTXENGINE_PLUGIN_DIR || undefined });
}

/** One engine of the stages of several. Each keeps the settings of its own entry in the host's config. */
async function combine(parts: LoadedEngine[]): Promise<Plugin> {
  const { windowEngine } = await import("@ctxengine/plugin-sdk");
  const plugins = parts.map((part) => {
    if (typeof part !== "string" && "stages" in part) return part as WindowPlugin;
    throw new Error(`Cannot combine "${engineIdOf(part)}": only an engine from windowEngine has stages.`);
  });
  const id = plugins.map((plugin) => plugin.id).join("+");
  // Stages that clash are an error now, and no fallback to legacy later.
  windowEngine({ id, stages: plugins.flatMap((plugin) => plugin.stages()) });
  return {
    id,
    register(api) {
      const { entries } = (api.config as HostConfig | undefined)?.plugins ?? {};
      const stages = plugins.flatMap((plugin) => plugin.stages(entries?.[plugin.id]?.config));
      windowEngine({ id, stages }).register(api);
    },
  };
}

/** Loads a built-in engine by its id, a plugin by its path or package name, or several joined by `+`. */
export async function loadEngine(spec: string, from: string = process.cwd()): Promise<LoadedEngine> {
  const builtIn = BUILT_IN.get(spec.replace(/^@ctxengine\/engine-/, ""));
  if (builtIn) return builtIn();
  const parts = spec.split("+");
  if (parts.length > 1 && parts.every(Boolean) && !existsSync(resolve(from, spec)))
    return combine(await Promise.all(parts.map((part) => loadEngine(part, from))));

  try {
    return await loadAnyPlugin(spec, from);
  } catch (cause) {
    // The loader's own message only repeats the name before its cause.
    const reason = describeError((cause as Error).cause ?? cause).replace(/\.$/, "");
    const hint = /^[\w-]+$/.test(spec) ? ` The built-in engines are ${BUILT_IN_ENGINES.join(", ")}.` : "";
    const buildHint = /Unknown file extension/.test(reason)
      ? " Build it, and name the package's folder."
      : "";
    throw new Error(`Cannot load the engine "${spec}": ${reason}.${hint}${buildHint}`, { cause });
  }
}
