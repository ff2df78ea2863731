import { existsSync, statSync } from "node:fs";
import { basename, delimiter, join } from "node:path";
import { parseEnv } from "node:util";
import { parse as parseToml } from "smol-toml";
import { agentFolders } from "../../agent-folders.js";
import { hidesLoopback } from "../network.js";
import {
  type Env,
  hasFlag,
  type Invocation,
  OPENAI,
  type Plan,
  readSettings,
  requireUpstream,
  textOf,
  valuesOf,
  withOptions,
} from "./client.js";

const CHATGPT = "https://chatgpt.com/backend-api/codex";
const SYSTEM = process.platform === "win32" ? "C:\\ProgramData\\OpenAI\\Codex" : "/etc/codex";
/** Its commands that call no model. */
const NO_MODEL =
  `completion debug doctor features help login logout mcp plugin sandbox update archive unarchive
  delete -h --help -V --version`.split(/\s+/);
const MANAGED_FILES = ["managed_config.toml", "requirements.toml", "cloud-config-bundle-cache.json"];
const MAX_SCRIPT_BYTES = 100_000;
/** A workspace of any other plan may have a backend of its own. */
const PERSONAL_PLAN = /^(?:free|go|plus|pro)/;

interface Config {
  model_provider: string;
  model_providers: Record<string, { base_url?: string }>;
  openai_base_url: string;
  chatgpt_base_url: string;
  cli_auth_credentials_store: string;
}
type Setting = (read: (layer: Partial<Config>) => string | undefined) => string | undefined;

interface Login {
  auth_mode: string;
  OPENAI_API_KEY: string;
  tokens: { id_token?: string };
}

function parseOverride(pair: string): Partial<Config> {
  try {
    return parseToml(pair);
  } catch {
    // As in Codex, a value that is no TOML is a string.
    return parseToml(pair.replace(/=([^]*)/, (_, value: string) => `=${JSON.stringify(value.trim())}`));
  }
}

function planOf(idToken = ""): string | undefined {
  const claims = Buffer.from(idToken.split(".")[1] ?? "", "base64url").toString();
  return /"chatgpt_plan_type":\s*"(\w+)"/.exec(claims)?.[1];
}

/** Where the built-in provider goes when it is given no address depends on the login. */
function addressOfLogin(invocation: Invocation, home: string, setting: Setting): string {
  const { args, env, upstream } = invocation;
  // Only the path of this address counts then.
  if (upstream) return /\/codex\/?$/.test(upstream) ? CHATGPT : OPENAI;
  if (env.OPENAI_BASE_URL) requireUpstream(invocation, "only some of its versions read OPENAI_BASE_URL");
  if (env.CODEX_API_KEY && hasFlag(args, "exec", "e")) return OPENAI;
  if (env.CODEX_ACCESS_TOKEN || (setting((layer) => layer.cli_auth_credentials_store) ?? "file") !== "file")
    requireUpstream(invocation, `its login is not in auth.json, and may be for ${OPENAI} or ${CHATGPT}`);
  const login = readSettings<Login>(join(home, "auth.json"));
  const mode = login.auth_mode ?? (login.OPENAI_API_KEY ? "apikey" : login.tokens && "chatgpt");
  if (mode === "apikey") return OPENAI;
  if (mode !== "chatgpt")
    requireUpstream(invocation, 'it has no login with a key or with ChatGPT (see "codex login")');
  if (
    setting((layer) => layer.chatgpt_base_url) ||
    !PERSONAL_PLAN.test(planOf(login.tokens?.id_token) ?? "free")
  )
    requireUpstream(invocation, `a ChatGPT workspace may have another backend than ${CHATGPT}`);
  return CHATGPT;
}

/** The files that may choose its provider in a way that we cannot follow: a managed config, or a wrapper script. */
function opaqueSources({ command, env }: Invocation, home: string): string[] {
  const onPath = (env.PATH ?? "").split(delimiter).map((folder) => join(folder, command));
  const program = (basename(command) === command ? onPath : [command]).find(existsSync);
  const isScript = program && statSync(program).size < MAX_SCRIPT_BYTES && /^#!.*sh\b/.test(textOf(program));
  const managed = [SYSTEM, home].flatMap((folder) => MANAGED_FILES.map((name) => join(folder, name)));
  return [
    ...managed.filter((file) => /base_url|model_provider/.test(textOf(file))),
    ...(isScript && /base_url|model_provider|CODEX_HOME|--profile| -p /.test(textOf(program))
      ? [program]
      : []),
  ];
}

/** Codex is routed with `-c` overrides. A project's own config cannot set a provider, so it is not read. */
export function codex(invocation: Invocation): Plan {
  const { args, upstream } = invocation;
  if (NO_MODEL.includes(args[0]!)) return {};
  if (hasFlag(args, "--remote", "--cloud", "--oss", "--local-provider"))
    return { notCovered: ["Codex with --remote, --cloud or --oss"] };
  const home = agentFolders(invocation.env).codex;
  const dotenv = readSettings<Env>(join(home, ".env"), parseEnv);
  if (hidesLoopback(dotenv)) return { notCovered: [`Codex, until NO_PROXY in ${home}/.env lists 127.0.0.1`] };
  const env = { ...invocation.env, ...dotenv };
  for (const file of opaqueSources(invocation, home))
    requireUpstream(invocation, `${file} has a say in its provider`);
  const files = [
    join(SYSTEM, "config.toml"),
    ...(hasFlag(args, "--ignore-user-config") ? [] : [join(home, "config.toml")]),
    ...valuesOf(args, "-p", "--profile")
      .slice(-1)
      .map((name) => join(home, `${name}.config.toml`)),
  ];
  const layers = [
    ...files.map((file) => readSettings<Config>(file, parseToml)),
    ...valuesOf(args, "-c", "--config").map(parseOverride),
  ];
  const setting: Setting = (read) => layers.map(read).findLast(Boolean);
  const chosen = setting((layer) => layer.model_provider) ?? "openai";
  // A resumed session may keep the provider that it began with, so each one gets its own route.
  const others = upstream ? [] : layers.flatMap((layer) => Object.keys(layer.model_providers ?? {}));
  const addresses = new Map<string, string>();
  for (const name of new Set([chosen, ...others])) {
    const address = setting((layer) => layer.model_providers?.[name]?.base_url);
    // Its overrides split a key at every dot.
    if (address && !/[.=]/.test(name)) addresses.set(`model_providers.${name}.base_url`, address);
  }
  if (chosen === "openai") {
    const address =
      setting((layer) => layer.openai_base_url) ?? addressOfLogin({ ...invocation, env }, home, setting);
    addresses.set("openai_base_url", address);
  } else if (!addresses.has(`model_providers.${chosen}.base_url`)) {
    return { notCovered: [`Codex's provider ${chosen}, which has no base_url that can be replaced`] };
  }
  return {
    env: { SSL_CERT_FILE: env.CODEX_CA_CERTIFICATE, ...env },
    async launch(route) {
      const options: string[] = [];
      for (const [key, address] of addresses)
        options.push("-c", `${key}=${JSON.stringify(await route(address))}`);
      return { args: withOptions(args, options), env: {} };
    },
  };
}
