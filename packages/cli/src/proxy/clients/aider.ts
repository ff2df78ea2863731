import { homedir } from "node:os";
import { join } from "node:path";
import { parseEnv } from "node:util";
import { bypassForLoopback, hidesLoopback } from "../network.js";
import {
  type Env,
  gitRoot,
  type Invocation,
  type Plan,
  readSettings,
  requireUpstream,
  valuesOf,
  withOptions,
} from "./client.js";
import { PROVIDERS, routeVariables, uncoveredIn } from "./sdk.js";

const OPTION = "AIDER_OPENAI_API_BASE";
/** The variables that LiteLLM falls back on last, so that a setting which we have not seen still overrides ours. */
const LAST_READ = ["ANTHROPIC_BASE_URL", "OPENAI_API_BASE"];

/** The variables that its YAML config sets, as `openai-api-base` or in `set-env`. */
function parseConfig(text: string): Env {
  const lines = text
    .replace(/(?:^|\s)#.*/g, "")
    .replace(/^["']?openai-api-base["']?:\s*["']?/m, `${OPTION}=`);
  const pairs = Array.from(lines.matchAll(/(\w+)=([^\s"',\]]+)/g), ([, name, value]) => [name, value]);
  return Object.fromEntries(pairs);
}

/** Aider's files override the environment, and its options override both. */
export function aider(invocation: Invocation): Plan {
  const { args, env, upstream } = invocation;
  const usualFiles = (name: string): string[] =>
    [homedir(), gitRoot() ?? ".", "."].map((folder) => join(folder, name));
  const configs = valuesOf(args, "-c", "--config");
  const envFiles = [...usualFiles(".env"), env.AIDER_ENV_FILE ?? "", ...valuesOf(args, "--env-file")];
  const layers: Env[] = [
    { [OPTION]: env[OPTION] },
    ...[...usualFiles(".aider.conf.yml"), ...configs].map((file) => readSettings<Env>(file, parseConfig)),
    ...envFiles.map((file) => readSettings<Env>(file, parseEnv)),
    ...valuesOf(args, "--set-env").map((pair) => parseEnv(pair) as Env),
    { [OPTION]: valuesOf(args, "--openai-api-base").at(-1) },
  ];
  const providers = PROVIDERS.map(({ usual, variables }, index) => {
    const lastRead = LAST_READ[index]!;
    const names = [...variables, ...(lastRead === "OPENAI_API_BASE" ? [OPTION] : [])];
    const addressesIn = (layer: Env): string[] => names.flatMap((name) => layer[name] || []);
    const addresses = [...new Set([env, ...layers].flatMap(addressesIn))];
    if (addresses.length > 1) requireUpstream(invocation, `its settings name ${addresses.join(" and ")}`);
    const needsOptions = Boolean(upstream) || layers.some((layer) => addressesIn(layer).length > 0);
    return { names, lastRead, needsOptions, address: addresses[0] ?? usual };
  });
  const merged: Env = Object.assign({}, env, ...layers);
  const bypass = layers.some(hidesLoopback) ? Object.entries(bypassForLoopback(merged)) : [];
  return {
    env: merged,
    notCovered: uncoveredIn(merged),
    async launch(route) {
      const added: Env = {};
      const options = bypass.map(([name, list]) => `--set-env=${name}=${list}`);
      for (const { names, lastRead, needsOptions, address } of providers) {
        const routed = await route(address);
        Object.assign(added, await routeVariables(env, names, route), { [lastRead]: routed });
        for (const name of needsOptions ? names : [])
          options.push(name === OPTION ? `--openai-api-base=${routed}` : `--set-env=${name}=${routed}`);
      }
      return { args: withOptions(args, options), env: added };
    },
  };
}
