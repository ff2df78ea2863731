import { statSync } from "node:fs";
import { join } from "node:path";
import spawn from "cross-spawn";
import JSON5 from "json5";
import { agentFolders } from "../../agent-folders.js";
import {
  ANTHROPIC,
  hasFlag,
  type Invocation,
  OPENAI,
  type Plan,
  readSettings,
  requireUpstream,
  valuesOf,
} from "./client.js";
import { routeVariables } from "./sdk.js";

interface Config {
  model?: string;
  provider?: Record<string, { api?: string; npm?: string; options?: { baseURL?: string } }>;
}

/** Its built-in providers that read a variable. Each other one takes its address from opencode's catalogue. */
const BUILT_IN = new Map([
  ["anthropic", { variable: "ANTHROPIC_BASE_URL", usual: `${ANTHROPIC}/v1` }],
  ["openai", { variable: "OPENAI_BASE_URL", usual: OPENAI }],
]);
const VARIABLES = Array.from(BUILT_IN.values(), ({ variable }) => variable);

/** Its config has many layers, some of them remote, so it is asked for the result. */
function mergedConfig(invocation: Invocation): Config {
  const { command, args, env } = invocation;
  const isFolder = (arg: string): boolean =>
    arg.length < 256 && Boolean(statSync(arg, { throwIfNoEntry: false })?.isDirectory());
  const cwd = args.includes("run") ? valuesOf(args, "--dir").at(-1) : args.find(isFolder);
  const { stdout } = spawn.sync(command, ["debug", "config"], {
    cwd,
    env,
    encoding: "utf8",
    stdio: ["ignore", "pipe", "ignore"],
    maxBuffer: Infinity,
  });
  try {
    // With no output at all the command is missing, which starting it will say.
    return JSON.parse(stdout ?? "{}") as Config;
  } catch {
    requireUpstream(invocation, '"opencode debug config" failed');
    return {};
  }
}

/**
 * Configured addresses are overridden by one more config layer. Default ones are overridden by environment variables,
 * which have the lowest precedence.
 */
export function opencode(invocation: Invocation): Plan {
  const { args, env } = invocation;
  if (args[0] === "attach" || hasFlag(args, "--attach"))
    return { notCovered: ["the server that opencode attaches to; start that one with ctxengine run"] };
  const config = mergedConfig(invocation);
  const logins = readSettings<Record<string, { type: string }>>(
    join(agentFolders(env).opencode, "auth.json"),
  );
  const addresses = new Map<string, string>();
  for (const name of new Set([...BUILT_IN.keys(), ...Object.keys(config.provider ?? {})])) {
    const own = config.provider?.[name];
    // Any other setting or login of a provider may hold an address that takes precedence over the variable.
    const address =
      own?.options?.baseURL ?? (own || logins[name] ? "" : env[BUILT_IN.get(name)?.variable ?? ""]);
    // Bedrock signs the address, so a request that was made for ours would be refused.
    if (address && !`${name} ${own?.npm}`.includes("amazon-bedrock")) addresses.set(name, address);
  }
  const chosen = (valuesOf(args, "-m", "--model").at(-1) ?? config.model)?.split("/")[0];
  const isCovered = (name: string): boolean =>
    addresses.has(name) ||
    (BUILT_IN.has(name) &&
      !config.provider?.[name]?.api &&
      !(name === "openai" && logins[name]?.type === "oauth"));
  return {
    notCovered: (chosen ? [chosen] : Object.keys(logins))
      .filter((name) => !isCovered(name))
      .map((name) => `opencode's provider ${name}`),
    async launch(route) {
      const layer = JSON5.parse<Config>(env.OPENCODE_CONFIG_CONTENT || "{}");
      const provider = { ...layer.provider };
      for (const [name, address] of addresses) {
        const options = { ...provider[name]?.options, baseURL: await route(address) };
        provider[name] = { ...provider[name], options };
      }
      const given = Array.from(BUILT_IN.values(), ({ variable, usual }) => [
        variable,
        env[variable] || usual,
      ]);
      const variables = await routeVariables(Object.fromEntries(given), VARIABLES, route);
      return { args, env: { ...variables, OPENCODE_CONFIG_CONTENT: JSON.stringify({ ...layer, provider }) } };
    },
  };
}
