import { existsSync, readdirSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { agentFolders } from "../../agent-folders.js";
import {
  type Env,
  foldersUpFrom,
  gitRoot,
  hasFlag,
  type Invocation,
  readSettings,
  textOf,
  valuesOf,
} from "./client.js";

const MANAGED_FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: "/Library/Application Support/ClaudeCode",
  win32: "C:\\Program Files\\ClaudeCode",
};

export interface ClaudeSettings {
  env?: Env;
  statusLine?: unknown;
  permissions?: Record<string, unknown>;
}

export interface Layer {
  kind: "state" | "user" | "project" | "flag" | "managed";
  /** A file's path, or the JSON that `--settings` was given. */
  source: string;
  settings: ClaudeSettings;
}

export function configDirOf(env: Env): string {
  return resolve(agentFolders(env).claude);
}

function stateFileOf(env: Env): string {
  return join(env.CLAUDE_CONFIG_DIR || homedir(), ".claude.json");
}

/** The checkout that a linked worktree belongs to keeps the local settings for both. */
function mainCheckout(): string | undefined {
  const root = gitRoot();
  return (
    root && resolve(root, /^gitdir: (.+)\/\.git\/worktrees\//.exec(textOf(join(root, ".git")))?.[1] ?? ".")
  );
}

/**
 * A permission rule's path that starts with one slash is relative to its file, so our copy of the file must make it
 * absolute.
 */
function withAbsoluteRules(settings: ClaudeSettings, folder: string): ClaudeSettings {
  const anchor = (rule: unknown): unknown =>
    String(rule).replace(/^(Read|Edit|Write)\(\/(?!\/)/, (_, tool: string) => `${tool}(/${folder}/`);
  const rules = Object.entries(settings.permissions ?? {}).map(([key, value]) => [
    key,
    Array.isArray(value) ? value.map(anchor) : value,
  ]);
  return rules.length > 0 ? { ...settings, permissions: Object.fromEntries(rules) } : settings;
}

/** Only the last `--settings` counts. Ours takes its place, so one that cannot be read must not pass unnoticed. */
function flagLayer(source: string): Layer {
  const isInline = source.trimStart().startsWith("{");
  try {
    const settings = JSON.parse(isInline ? source : textOf(source)) as ClaudeSettings;
    return {
      kind: "flag",
      source,
      settings: withAbsoluteRules(settings, resolve(isInline ? "." : dirname(source))),
    };
  } catch {
    throw new Error(`claude --settings: ${isInline ? "its value" : source} cannot be read as JSON.`);
  }
}

/** The settings that Claude Code will load, from the lowest precedence to the highest. */
export function layersOf({ args, env }: Invocation): Layer[] {
  const listed = valuesOf(args, "--setting-sources").at(-1) ?? "user,project,local";
  const from = (name: string, ...files: string[]): string[] =>
    listed.includes(name) && !hasFlag(args, "--restricted") ? files : [];
  const read = (kind: Layer["kind"], files: string[]): Layer[] =>
    files.map((source) => ({ kind, source, settings: readSettings<ClaudeSettings>(source) }));
  const userFile = join(configDirOf(env), "settings.json");
  const localRoots = [".", mainCheckout() ?? homedir()].filter((root) => root !== homedir());
  const projectFiles = [
    ...from("project", resolve(".claude/settings.json")),
    ...from("local", ...localRoots.map((root) => resolve(root, ".claude/settings.local.json"))),
  ];
  const managed = MANAGED_FOLDERS[process.platform] ?? "/etc/claude-code";
  const dropIns = join(managed, "managed-settings.d");
  return [
    ...read("state", [stateFileOf(env)]),
    ...read("user", from("user", userFile)),
    ...read(
      "project",
      projectFiles.filter((file) => file !== userFile),
    ),
    ...valuesOf(args, "--settings").slice(-1).map(flagLayer),
    ...read("managed", [
      join(managed, "managed-settings.json"),
      ...(existsSync(dropIns) ? readdirSync(dropIns).sort() : []).map((name) => join(dropIns, name)),
    ]),
  ];
}

export function addressIn(files: string[], variable: string): string | undefined {
  return files.map((file) => readSettings<ClaudeSettings>(file).env?.[variable]).findLast(Boolean);
}

/** Claude Code applies a project's variables only once the user trusts the folder, or where it cannot ask. */
export function trustsProject({ args, env }: Invocation): boolean {
  if (hasFlag(args, "-p", "--print") || !process.stdout.isTTY) return true;
  type Projects = Record<string, { hasTrustDialogAccepted?: boolean }>;
  const { projects } = readSettings<{ projects: Projects }>(stateFileOf(env));
  // Trust in a folder does not reach into a repository below it.
  const root = gitRoot() ?? "";
  const folders = foldersUpFrom(process.cwd()).filter((folder) => folder.startsWith(root));
  return [...folders, mainCheckout() ?? ""].some((folder) => projects?.[folder]?.hasTrustDialogAccepted);
}
