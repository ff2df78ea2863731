import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const ANTHROPIC = "https://api.anthropic.com";
export const OPENAI = "https://api.openai.com/v1";

export type Env = NodeJS.ProcessEnv;
/** Returns the proxy's address that forwards to a provider's. */
export type Route = (address: string) => Promise<string>;

/** A command as the user typed it. */
export interface Invocation {
  command: string;
  args: string[];
  env: Env;
  upstream?: string;
  /** Whether to fill the client's status bar, if the user has nothing there. */
  statusLine: boolean;
  runId: string;
}

export interface Launch {
  args: string[];
  /** The variables to add. */
  env: Env;
}

/** What the proxy needs to follow Claude Code's settings, and its sessions into the background. */
export interface ClaudeHandover {
  configDir: string;
  /** The file that is given with `--settings`. */
  settingsFile: string;
  /** The user's own `--settings`, which replace ours in that file once the run is over. */
  ownSettings: object;
  /** The settings files that name the address which we replaced, from the lowest precedence to the highest. */
  watched?: { files: string[]; variable: string; address: string | undefined };
}

/** How one client is pointed at the proxy. Making a plan starts nothing and changes none of the user's files. */
export interface Plan {
  /** The environment as the client will see it, where its settings add to the user's. */
  env?: Env;
  /** What will not pass through the proxy. */
  notCovered?: string[];
  claude?: ClaudeHandover;
  /** Left out if nothing can be covered. The command then runs as it was typed. */
  launch?: (route: Route) => Promise<Launch>;
}

/** A wrong guess would send the key to another server, so the user has to settle it. */
export function requireUpstream({ command, upstream }: Invocation, doubt: string): void {
  if (upstream) return;
  throw new Error(
    `Cannot tell where ${command} sends its requests: ${doubt}. Name its provider with --upstream URL, before the command.`,
  );
}

/** Where the options end. */
function endOfOptions(args: string[]): number {
  return args.includes("--") ? args.indexOf("--") : args.length;
}

/** Of two equal options the later one counts, so ours go last. */
export function withOptions(args: string[], options: string[]): string[] {
  return args.toSpliced(endOfOptions(args), 0, ...options);
}

export function hasFlag(args: string[], ...names: string[]): boolean {
  return args.slice(0, endOfOptions(args)).some((arg) => names.includes(arg.split("=")[0]!));
}

/** The values of an option, given as `--name value`, `--name=value` or `-nvalue`. */
export function valuesOf(args: string[], ...names: string[]): string[] {
  return args.slice(0, endOfOptions(args)).flatMap((arg, index) => {
    if (names.includes(arg)) return args[index + 1] ?? [];
    const name = names.find((each) => arg.startsWith(each.startsWith("--") ? `${each}=` : each));
    return name ? arg.slice(name.length).replace(/^=/, "") : [];
  });
}

export function shellQuote(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** Empty for a file that cannot be read. */
export function textOf(path: string): string {
  try {
    return readFileSync(path, "utf8").replace(/^\uFEFF/, "");
  } catch {
    return "";
  }
}

/** A file that is missing or broken reads as empty: the client ignores it too, or refuses to start. */
export function readSettings<Settings extends object>(
  path: string,
  parse: (text: string) => unknown = JSON.parse,
): Partial<Settings> {
  try {
    return Object(parse(textOf(path)));
  } catch {
    return {};
  }
}

/** A folder and those above it, nearest first. */
export function foldersUpFrom(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...foldersUpFrom(dirname(folder))];
}

export function gitRoot(): string | undefined {
  return foldersUpFrom(process.cwd()).find((folder) => existsSync(join(folder, ".git")));
}

/** The path of one of this package's entries. The build puts them all beside its chunks. */
export function entryPath(name: "bin" | "background" | "pi-extension"): string {
  return fileURLToPath(new URL(`${name}.js`, import.meta.url));
}
