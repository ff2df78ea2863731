import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { isAbsolute, join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import type { Plugin } from "@ctxengine/plugin-sdk";
import { reasonOf } from "@ctxengine/plugin-sdk/internal";
import { resolve as resolveImport } from "import-meta-resolve";
import { ContextError } from "../errors.js";
import type { HostConfig } from "./config.js";

export interface LoadOptions {
  /** The folder that paths and package names are resolved from. Default: the working directory. */
  from?: string;
}

export function isPlugin(value: unknown): value is Plugin {
  const { id, register } = (value ?? {}) as Partial<Plugin>;
  return typeof id === "string" && id.trim() !== "" && typeof register === "function";
}

function packageUrl(name: string, folder: string): string {
  return resolveImport(name, pathToFileURL(join(folder, "package.json")).href);
}

async function urlOf(specifier: string, from: string): Promise<string> {
  const path = resolve(from, specifier);
  if (!specifier.startsWith(".") && !isAbsolute(specifier) && !existsSync(path))
    return packageUrl(specifier, from);
  if (!existsSync(path)) throw new Error(`there is no file or folder ${path}`);
  const manifest = join(path, "package.json");
  const { name, exports } = (existsSync(manifest) ? JSON.parse(await readFile(manifest, "utf8")) : {}) as {
    name?: string;
    exports?: unknown;
  };
  return name && exports ? packageUrl(name, path) : pathToFileURL(createRequire(manifest).resolve(path)).href;
}

/** Imports a plugin from a file, a folder or a package: the module's default export. */
export async function loadPlugin(
  specifier: string,
  { from = process.cwd() }: LoadOptions = {},
): Promise<Plugin> {
  try {
    const url = await urlOf(specifier, resolve(from));
    if (url.startsWith("file:") && !existsSync(new URL(url)))
      throw new Error(`its entry ${fileURLToPath(url)} is missing. Build the package first`);
    const { default: plugin } = (await import(/* @vite-ignore */ /* webpackIgnore: true */ url)) as {
      default?: unknown;
    };
    if (isPlugin(plugin)) return plugin;
    throw new Error(
      "its default export is not an object with an id and a register function. " +
        "To make one of a stage: export default windowEngine({ id, stages: [stage] })",
    );
  } catch (cause) {
    throw new ContextError("CONFIG_INVALID", `Plugin "${specifier}" did not load: ${reasonOf(cause)}`, {
      cause,
    });
  }
}

/** The plugins of `plugins.load.paths`, for a host's `plugins`. `load` replaces `loadPlugin`. */
export async function loadPlugins(
  config: HostConfig,
  {
    from,
    load = (specifier) => loadPlugin(specifier, { from }),
  }: LoadOptions & { load?: (specifier: string) => Promise<Plugin> } = {},
): Promise<Plugin[]> {
  const plugins: Plugin[] = [];
  if (config.plugins?.enabled === false) return plugins;
  for (const specifier of config.plugins?.load?.paths ?? []) plugins.push(await load(specifier));
  return plugins;
}
