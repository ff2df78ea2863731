import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import type { ProxyOptions } from "@ctxengine/proxy";
import type { Command, Option } from "commander";
import envPaths from "env-paths";
import JSON5 from "json5";
import type { ModelFlags } from "../host/model-flags.js";
import { errorAt } from "../output/errors.js";

export const USER_FOLDERS = envPaths("ctxengine", { suffix: "" });
export const SETTINGS_FILE = join(USER_FOLDERS.config, "config.json");
export const DEFAULT_STORE = join(USER_FOLDERS.data, "proxy");
/** A saved `upstream` would send every client's key to one provider, so it is not among them. */
const SAVED_FLAGS = ["budget", "engine", "store", "keepDays", "statusLine", "url", "model", "api", "keyEnv"];
const HOST_CONFIG_KEYS = ["plugins", "agents"];

export interface ProxySettings extends ModelFlags, Pick<ProxyOptions, "budget" | "keepDays"> {
  upstream?: string;
  /** A folder or a URL. With `false`, conversations stay in memory. */
  store: string | false;
  engine?: string;
  /** The file that holds the host's config. */
  config?: string;
  statusLine?: boolean;
}

function readObject(file: string): object {
  try {
    const bytes = readFileSync(file);
    // Windows PowerShell saves UTF-16.
    const parsed: unknown = JSON5.parse(
      bytes.toString(bytes[0] === 0xff ? "utf16le" : "utf8").trim() || "{}",
    );
    if (typeof parsed === "object" && parsed !== null && !Array.isArray(parsed)) return parsed;
    throw new Error("expected an object of settings");
  } catch (cause) {
    throw errorAt(file, cause);
  }
}

/** A saved value is checked as its flag would be. */
function parseValue(value: unknown, options: Option[]): unknown {
  const option = options.find(({ negate }) => !negate);
  const hasNegation = options.some(({ negate }) => negate);
  if (typeof value === "boolean" && hasNegation && !(value && option)) return value;
  if (!option) throw new Error("Expected true or false.");
  if (typeof value !== "string" && !(typeof value === "number" && option.parseArg))
    throw new Error(`Expected a value as for ${option.long}.`);
  return option.parseArg ? option.parseArg(String(value), undefined) : value;
}

function absolute(folder: string, path: string): string {
  return path.includes("://") ? path : resolve(folder, path.replace(/^~(?=[/\\])/, homedir()));
}

function readSettingsFile(file: string, run: Command): Partial<ProxySettings> {
  const settings: Record<string, unknown> = {};
  for (const [key, value] of Object.entries(readObject(file))) {
    try {
      if (HOST_CONFIG_KEYS.includes(key)) settings.config = file;
      else if (!SAVED_FLAGS.includes(key))
        throw new Error(`No such setting. There are: ${[...SAVED_FLAGS, ...HOST_CONFIG_KEYS].join(", ")}.`);
      else
        settings[key] = parseValue(
          value,
          run.options.filter((option) => option.attributeName() === key),
        );
    } catch (cause) {
      throw errorAt(`${file}: ${key}`, cause);
    }
  }
  const { store, engine } = settings as Partial<ProxySettings>;
  if (store) settings.store = absolute(dirname(file), store);
  if (engine)
    settings.engine = engine.replace(/(?<=^|\+)[.~][^+]*/g, (path) => absolute(dirname(file), path));
  return settings;
}

/** The user's settings file, then `--config`, then the flags. The options of `run` define the files' values. */
export function settingsFor(
  command: Command,
  { config, ...flags }: Partial<ProxySettings> = {},
): ProxySettings {
  let program = command;
  while (program.parent) program = program.parent;
  const run = program.commands.find((each) => each.name() === "run")!;
  const files = [...(existsSync(SETTINGS_FILE) ? [SETTINGS_FILE] : []), ...(config ? [resolve(config)] : [])];
  const typed = Object.entries(flags).filter(([key]) => command.getOptionValueSource(key) !== "default");
  return Object.assign(
    { store: DEFAULT_STORE },
    ...files.map((file) => readSettingsFile(file, run)),
    Object.fromEntries(typed),
    // The proxy runs in another folder than the command.
    flags.store && { store: absolute(".", flags.store) },
  );
}
