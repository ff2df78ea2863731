import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { vi } from "vitest";
import { mockModel, WINDOW } from "./mock.js";
import { isolatedNetwork } from "./network.js";
import { localRegistry } from "./registry.js";

export const NEWER = "2026.9.6";
export const OLDER = "2026.6.11";
export const NOTE = "The ferry leaves from pier nine.";

const GATEWAY_PORT = 18_789;

/** Posts its input to the gateway. It runs in OpenClaw's network, and starts far faster than `openclaw agent`. */
const GATEWAY_CLIENT = `
  const [url, headers] = process.argv.slice(1);
  const body = require("node:fs").readFileSync(0);
  fetch(url, { method: "POST", headers: JSON.parse(headers), body }).then(async (response) => {
    if (!response.ok) throw new Error(await response.text());
  });`;

const SWITCHED_OFF = ["OFFLINE", "NO_AUTO_UPDATE", "NO_RESPAWN", "DISABLE_BONJOUR"]
  .concat(["CHANNELS", "CRON", "GMAIL_WATCHER", "CANVAS_HOST"].map((feature) => `SKIP_${feature}`))
  .map((name) => [`OPENCLAW_${name}`, "1"]);

/** The folder whose node_modules holds that release. */
export function releaseFolder(release) {
  const root = process.env.CTXENGINE_OPENCLAW;
  if (!root) throw new Error("OpenClaw is not installed: source .ci/setup/openclaw.sh first.");
  return join(root, release);
}

function configFor(release, folder, url, tools, token) {
  const off = { enabled: false };
  const provider = { baseUrl: `${url}/v1`, apiKey: "unused", api: "openai-completions" };
  return {
    update: { checkOnStart: false, auto: off },
    discovery: { mdns: { mode: "off" } },
    browser: off,
    cron: off,
    ...(release === NEWER && { telemetry: off }),
    logging: { file: join(folder, "openclaw.log") },
    gateway: {
      mode: "local",
      bind: "loopback",
      controlUi: off,
      port: GATEWAY_PORT,
      auth: { mode: "token", token },
      http: { endpoints: { chatCompletions: { enabled: true } } },
    },
    tools: { allow: ["read", ...tools], ...(tools.includes("delegate") && { toolSearch: false }) },
    models: {
      mode: "replace",
      [release === NEWER ? "catalogRefresh" : "pricing"]: off,
      providers: {
        mock: { ...provider, models: [{ id: "m", name: "m", contextWindow: WINDOW, maxTokens: 2_000 }] },
      },
    },
    agents: {
      defaults: {
        model: { primary: "mock/m" },
        workspace: join(folder, "workspace"),
        skipBootstrap: true,
        skills: [],
        heartbeat: { every: "0m" },
        compaction: { mode: "default", keepRecentTokens: 1, memoryFlush: off },
      },
    },
    plugins: { slots: { memory: "none" } },
  };
}

/** A real OpenClaw with a home of its own, whose only reachable address is the mock's. */
export async function startOpenClaw(release, { tools = [] } = {}) {
  const folder = mkdtempSync(join(tmpdir(), "ctxengine-live-"));
  for (const name of ["state", "workspace", "tmp"]) mkdirSync(join(folder, name));
  writeFileSync(join(folder, "workspace", "note.txt"), NOTE);

  const network = await isolatedNetwork();
  const model = await mockModel(network.listener);
  const serveDependenciesOf = (packageFolder) => {
    model.provider.onOtherPath = localRegistry(packageFolder, network.url);
  };

  const configFile = join(folder, "state", "openclaw.json");
  const token = randomUUID();
  writeFileSync(configFile, JSON.stringify(configFor(release, folder, network.url, tools, token)));

  function launch(args) {
    const script = join(releaseFolder(release), "node_modules", "openclaw", "openclaw.mjs");
    const child = network.spawn([process.execPath, script, ...args], {
      cwd: folder,
      stdio: ["ignore", "pipe", "pipe"],
      timeout: 900_000,
      // Nothing of the caller's, so no key or proxy reaches OpenClaw.
      env: {
        ...Object.fromEntries(SWITCHED_OFF),
        PATH: `${dirname(process.execPath)}:${process.env.PATH}`,
        HOME: folder,
        TMPDIR: join(folder, "tmp"),
        OPENCLAW_STATE_DIR: join(folder, "state"),
        NODE_COMPILE_CACHE: join(releaseFolder(release), "compile-cache"),
        DO_NOT_TRACK: "1",
        npm_config_registry: network.url,
      },
    });
    const running = { child, output: "", exited: once(child, "close") };
    for (const stream of [child.stdout, child.stderr]) stream.on("data", (data) => (running.output += data));
    return running;
  }

  async function run(...args) {
    const running = launch(args);
    const [code] = await running.exited;
    if (code !== 0) throw new Error(`openclaw ${args[0]} exited with ${code}:\n${running.output}`);
    return running.output;
  }

  function editPlugins(edit) {
    const config = JSON.parse(readFileSync(configFile, "utf8"));
    edit(config.plugins);
    writeFileSync(configFile, JSON.stringify(config));
  }

  async function postToGateway(message) {
    const url = `http://127.0.0.1:${GATEWAY_PORT}/v1/chat/completions`;
    const headers = {
      authorization: `Bearer ${token}`,
      "content-type": "application/json",
      "x-openclaw-session-key": sessionKey,
    };
    const client = network.spawn([process.execPath, "-e", GATEWAY_CLIENT, url, JSON.stringify(headers)], {
      env: { PATH: process.env.PATH },
    });
    client.stdin.end(JSON.stringify({ model: "openclaw", messages: [{ role: "user", content: message }] }));
    const [errors, [code]] = await Promise.all([text(client.stderr), once(client, "close")]);
    if (code !== 0) throw new Error(`The gateway refused a turn:\n${errors}\n${gateway.output}`);
  }

  let sessionKey = "agent:main:test";
  let gateway;
  async function stopGateway() {
    gateway?.child.kill();
    await gateway?.exited;
    gateway = undefined;
  }

  return {
    folder,
    model,
    stopGateway,
    run,
    serveDependenciesOf,

    /** Packs the package and installs the tarball, as a user would. */
    async install(id, packageFolder) {
      const tarball = join(folder, "plugin.tgz");
      execFileSync("pnpm", ["pack", "--out", tarball], { cwd: packageFolder, stdio: "pipe" });
      serveDependenciesOf(packageFolder);
      // Given a bare tarball, the older release also resolves its devDependencies, and the SDK is not served.
      const source =
        release === NEWER ? [tarball, "--force", "--accept-capabilities"] : [`npm-pack:${tarball}`];
      await run("plugins", "install", ...source);
      editPlugins((plugins) => (plugins.slots.contextEngine = id));
    },

    link(id, pluginFolder, config = {}) {
      editPlugins((plugins) => {
        plugins.load = { paths: [pluginFolder] };
        plugins.slots.contextEngine = id;
        plugins.entries = { [id]: { enabled: true, config } };
      });
    },

    async startGateway() {
      gateway = launch(["gateway", "run"]);
      const isReady = () => /\[gateway\] ready/.test(gateway.output) || gateway.child.exitCode !== null;
      await vi.waitUntil(isReady, { timeout: 400_000, interval: 250 });
      if (gateway.child.exitCode !== null) throw new Error(`The gateway stopped:\n${gateway.output}`);
    },

    /** Runs a turn, in the gateway if there is one, and returns the requests that the model got for it. */
    async say(message, ...script) {
      model.script = script;
      const before = model.requests.length;
      if (gateway) await postToGateway(message);
      else await run("agent", "--local", "--session-key", sessionKey, "--message", message, "--json");
      return model.requests.slice(before);
    },

    startSession: () => void (sessionKey = `agent:main:${randomUUID()}`),

    compact: () => run("sessions", "compact", sessionKey, "--json"),

    async close() {
      await stopGateway();
      model.provider.close();
      network.close();
      if (!process.env.CTXENGINE_KEEP_LOGS) rmSync(folder, { recursive: true, force: true });
    },
  };
}
