import type { Plugin } from "@ctxengine/plugin-sdk";
import { describeError } from "./describe-error.js";

/** What `createContextHost` takes as `engine`. */
export type LoadedEngine = Plugin | string;

const BUILT_IN = new Map<string, () => Promise<LoadedEngine>>([
  ["legacy", async () => "legacy"],
  ["rolling-window", async () => (await import("@ctxengine/engine-rolling-window")).default],
  ["summarizing", async () => (await import("@ctxengine/engine-summarizing")).default],
  ["rag", async () => (await import("@ctxengine/engine-rag")).default],
]);

export const BUILT_IN_ENGINES: readonly string[] = [...BUILT_IN.keys()];

export function engineIdOf(engine: LoadedEngine): string {
  return typeof engine === "string" ? engine : engine.id;
}

async function loadAnyPlugin(spec: string, from: string): Promise<Plugin> {
  const { isOpenClawPlugin, loadOpenClawPlugin } = await import("@ctxengine/openclaw");
  if (!isOpenClawPlugin(spec, { from })) return (await import("@ctxengine/core")).loadPlugin(spec, { from });

  const plugin = await loadOpenClawPlugin(spec, { from, stateDir: process.env.OPENCLAW_STATE_DIR });
  // A plugin that finds its folder by itself would otherwise write into the user's real ~/.openclaw.
  process.env.OPENCLAW_STATE_DIR = plugin.stateDir;
  return plugin;
}

/** Loads a built-in engine by its id, or a plugin by its path or package name. */
export async function loadEngine(spec: string, from: string = process.cwd()): Promise<LoadedEngine> {
  const builtIn = BUILT_IN.get(spec.replace(/^@ctxengine\/engine-/, ""));
  if (builtIn) return builtIn();

  try {
    return await loadAnyPlugin(spec, from);
  } catch (cause) {
    // The loader's own message only repeats the name before its cause.
    const reason = describeError((cause as Error).cause ?? cause).replace(/\.$/, "");
    const hint = /^[\w-]+$/.test(spec) ? ` The built-in engines are ${BUILT_IN_ENGINES.join(", ")}.` : "";
    throw new Error(`Cannot load the engine "${spec}": ${reason}.${hint}`, { cause });
  }
}
