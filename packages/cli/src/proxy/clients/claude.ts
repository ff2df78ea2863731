import { mkdir, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import spawn from "cross-spawn";
import { bypassForLoopback, hidesLoopback, NETWORK_VARIABLE } from "../network.js";
import { USER_FOLDERS } from "../settings.js";
import {
  addressIn,
  type ClaudeSettings,
  configDirOf,
  type Layer,
  layersOf,
  trustsProject,
} from "./claude-settings.js";
import {
  shellQuote,
  ANTHROPIC,
  entryPath,
  type Env,
  hasFlag,
  type Invocation,
  type Plan,
  readSettings,
  requireUpstream,
  valuesOf,
  withOptions,
} from "./client.js";

/** Its commands that start no session. Most of them take no `--settings`. */
const NO_SESSION =
  `accept-program attach auth auto-mode daemon doctor gateway import install kill logs mcp plugin
  plugins purge remote-control respawn rm setup-token stop ultrareview update upgrade -h --help -v
  --version`.split(/\s+/);
/** With any of these, its requests do not go to a plain base URL. */
const OTHER_TRANSPORT = new RegExp(
  "^(?:CLAUDE_CODE_(?:USE_(?:BEDROCK|MANTLE|FOUNDRY|GATEWAY|ANTHROPIC_\\w+)|CLIENT_CERT|CUSTOM_OAUTH_URL" +
    "|PROVIDER_MANAGED_BY_HOST)|ANTHROPIC_UNIX_SOCKET)$",
);
const ROUTING_VARIABLE = /^(?:ANTHROPIC_\w*BASE_URL|CLAUDE_CODE_USE_VERTEX|CLOUD_ML_REGION)$/;
const STATUS_MS = 15_000;
const KNOWN_STATUS = /^(?:API key|API provider|Auth token|Login method|Not logged in|Profile)\b/m;

const isOn = (value = ""): boolean => !/^(?:|0|false|no|off)$/i.test(value);

/**
 * What Claude Code itself says of its provider, which shows what the files do not: a wrapper script, a system
 * policy, or a file that it ignores as invalid. Nothing, if this version cannot say.
 */
function askForStatus(
  { command, args, env }: Invocation,
  addressLayer: Layer | undefined,
): string | undefined {
  // It reads no project's settings for this command, unless they are named.
  const settings =
    addressLayer?.kind === "project" ? [addressLayer.source] : valuesOf(args, "--settings").slice(-1);
  const sources = hasFlag(args, "--restricted") ? [""] : valuesOf(args, "--setting-sources").slice(-1);
  const options = [
    ...settings.flatMap((value) => ["--settings", value]),
    ...sources.flatMap((value) => ["--setting-sources", value]),
  ];
  const { stdout } = spawn.sync(command, [...options, "auth", "status", "--text"], {
    env,
    encoding: "utf8",
    stdio: ["ignore", "pipe", "ignore"],
    timeout: STATUS_MS,
  });
  return KNOWN_STATUS.test(stdout ?? "") ? stdout : undefined;
}

function vertexAddress(invocation: Invocation, env: Env, status = ""): string {
  const region = env.CLOUD_ML_REGION ?? /^Default region: (\S+)/m.exec(status)?.[1] ?? "";
  if (!/^[\w-]+$/.test(region) || Object.keys(env).some((name) => name.startsWith("VERTEX_REGION_")))
    requireUpstream(invocation, "Vertex has an address for each region, and it has no single region");
  if (region === "global") return "https://aiplatform.googleapis.com/v1";
  if (region === "us" || region === "eu") return `https://aiplatform.${region}.rep.googleapis.com/v1`;
  return `https://${region}-aiplatform.googleapis.com/v1`;
}

/** With no address in its settings, a sign-in profile or the organization's server may still give it one. */
function anthropicAddress(invocation: Invocation, env: Env, status = ""): string {
  const profile = /^Profile:.* profile (\S+)/m.exec(status)?.[1];
  const profiles =
    env.ANTHROPIC_CONFIG_DIR ?? join(env.XDG_CONFIG_HOME ?? join(homedir(), ".config"), "anthropic");
  const { base_url: address = ANTHROPIC, authentication } = readSettings<{
    base_url: string;
    authentication: object;
  }>(join(profiles, "configs", `${profile}.json`));
  if (profile && (address !== ANTHROPIC || !authentication))
    requireUpstream(invocation, `its profile ${profile} may have an address of its own`);
  const remote = readSettings<ClaudeSettings>(join(configDirOf(env), "remote-settings.json"));
  if (Object.keys(remote.env ?? {}).some((name) => ROUTING_VARIABLE.test(name) || OTHER_TRANSPORT.test(name)))
    requireUpstream(invocation, "your organization's settings choose its provider");
  return ANTHROPIC;
}

/** The environment with the variables of its settings, which override those of the user's shell. */
function environmentOf(invocation: Invocation, layers: Layer[]): Env {
  const env = { ...invocation.env };
  const isTrusted = trustsProject(invocation);
  for (const { kind, source, settings } of layers) {
    for (const [name, value] of Object.entries(settings.env ?? {})) {
      if (kind !== "project" || isTrusted) env[name] = String(value);
      else if (ROUTING_VARIABLE.test(name) || NETWORK_VARIABLE.test(name))
        requireUpstream(invocation, `${source} sets ${name}, which counts only once you trust this folder`);
    }
  }
  return env;
}

/**
 * Claude Code is routed with one more settings file, which overrides all but the managed ones, and which its
 * background sessions inherit.
 */
export function claude(invocation: Invocation): Plan {
  const { args, runId } = invocation;
  if (NO_SESSION.includes(args[0]!)) return {};
  const layers = layersOf(invocation);
  const env = environmentOf(invocation, layers);
  const transport = Object.keys(env).find((name) => OTHER_TRANSPORT.test(name) && isOn(env[name]));
  if (transport) return { notCovered: [`Claude Code with ${transport}`] };

  const isVertex = isOn(env.CLAUDE_CODE_USE_VERTEX);
  const variable = isVertex ? "ANTHROPIC_VERTEX_BASE_URL" : "ANTHROPIC_BASE_URL";
  const addressLayer = layers.findLast(({ settings }) => settings.env?.[variable] !== undefined);
  const managedOverride = layers.find(
    (layer) => layer.kind === "managed" && (layer === addressLayer || hidesLoopback(layer.settings.env)),
  );
  if (managedOverride)
    return { notCovered: [`Claude Code, since ${managedOverride.source} fixes its route`] };

  const status = askForStatus(invocation, addressLayer);
  const provider = /^API provider: (.*)/m.exec(status ?? "")?.[1];
  if (provider && !provider.includes("Vertex")) return { notCovered: [`Claude Code with ${provider}`] };
  const stated = /^(?:Anthropic|Vertex) base URL: (.*)/m.exec(status ?? "")?.[1]?.trim();
  if (status && stated !== (env[variable]?.trim() || undefined))
    requireUpstream(invocation, `its settings and "claude auth status --text" disagree on ${variable}`);
  const address = env[variable] || (isVertex ? vertexAddress : anthropicAddress)(invocation, env, status);

  const ownSettings = layers.find(({ kind }) => kind === "flag")?.settings ?? {};
  const files = layers.flatMap(({ kind, source }) => (kind === "user" || kind === "project" ? source : []));
  const isFixed = invocation.upstream || addressLayer?.kind === "flag";
  const watched = isFixed ? undefined : { files, variable, address: addressIn(files, variable) };
  const settingsFile = join(USER_FOLDERS.data, "runs", `${runId}.json`);
  const command = [process.execPath, entryPath("bin"), "status", "--line"].map(shellQuote).join(" ");
  const addsStatusLine = invocation.statusLine && !layers.some(({ settings }) => settings.statusLine);
  return {
    env,
    claude: { configDir: configDirOf(env), settingsFile, ownSettings, watched },
    async launch(route) {
      const routed = { [variable]: await route(address) };
      const settings = {
        ...ownSettings,
        ...(addsStatusLine && { statusLine: { type: "command", command } }),
        env: { ...ownSettings.env, ...bypassForLoopback(env), ...routed, CTXENGINE_RUN: runId },
      };
      await mkdir(dirname(settingsFile), { recursive: true, mode: 0o700 });
      await writeFile(settingsFile, JSON.stringify(settings), { mode: 0o600 });
      // Its background service would hand our variables on to sessions that were not started by `run`.
      const variables = status ? { CTXENGINE_RUN: undefined } : routed;
      return { args: withOptions(args, ["--settings", settingsFile]), env: variables };
    },
  };
}
