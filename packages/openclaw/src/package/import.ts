import { readFileSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { join, sep } from "node:path";
import { ContextError } from "@ctxengine/core";
import { createJiti } from "jiti/static";
import type { PluginPackage } from "./locate.js";

export interface PluginEntry {
  register(api: unknown): unknown;
  /** Marks a plugin that was made with our SDK. */
  engineConfigSchema?: unknown;
}

function toEntry(exported: unknown, file: string): PluginEntry {
  const module = exported as { default?: unknown } | undefined;
  const value = (module?.default ?? module) as
    Partial<PluginEntry & { activate: PluginEntry["register"] }> | undefined;
  if (typeof value === "function") return { register: value };
  if (typeof value?.register === "function") return value as PluginEntry;
  if (typeof value?.activate === "function") return { register: (api) => value.activate!(api) };
  throw new ContextError(
    "CONFIG_INVALID",
    `${file} must export a function, or an object with register(api).`,
  );
}

/** Node itself loads the plugin's CommonJS files, and would hand every instance the same ones. */
function forgetModules(folder: string): void {
  const { cache } = createRequire(join(folder, "index.js"));
  for (const path of Object.keys(cache))
    if (
      path.startsWith(folder + sep) &&
      !path.startsWith(join(folder, "node_modules")) &&
      !path.endsWith(".node")
    )
      delete cache[path];
}

/**
 * Runs the plugin's entries, TypeScript or JavaScript, with `sdk` in place of OpenClaw's modules.
 * Its own files are rewritten for that, so that an import which it makes later is served too.
 */
export function importEntries(
  { folder, entries, packageJson }: PluginPackage,
  sdk: Record<string, unknown>,
): PluginEntry[] {
  forgetModules(realpathSync(folder));
  return entries.map((filename) => {
    const jiti = createJiti(filename, {
      virtualModules: sdk,
      moduleCache: false,
      transformModules: packageJson.name ? [packageJson.name] : [],
      nativeModules: Object.keys(packageJson.dependencies),
    });
    return toEntry(
      jiti.evalModule(readFileSync(filename, "utf8"), { filename, forceTranspile: true }),
      filename,
    );
  });
}
