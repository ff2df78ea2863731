import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { rmSync, statSync } from "node:fs";
import { BUILT_IN_ENGINES } from "../../host/load-engine.js";
import { entryPath, type Env } from "../clients/client.js";
import { NETWORK_VARIABLE } from "../network.js";
import type { ProxySettings } from "../settings.js";
import { type Channel, openChannel, type RunListener, type RunRequest } from "./channel.js";
import { socketFor } from "./sockets.js";

/** All that a shared proxy gets of the environment, besides the network's variables. No key is among them. */
const PROCESS_VARIABLE = /^(?:HOME|TZ|NODE_(?!ENV$|PATH$)\w+|CTXENGINE_(?!RUN$)\w+)$/;
const ATTEMPTS = 3;

export function randomId(): string {
  return randomBytes(16).toString("hex");
}

/** Plugins, a summary model and PostgreSQL's client may read any variable or file, so their runs share nothing. */
function needsOwnProcess({ engine = "legacy", config, url, store }: ProxySettings): boolean {
  const isBuiltIn = engine.split("+").every((part) => BUILT_IN_ENGINES.includes(part));
  // On Windows any user may take a pipe's name, so it must not be one that can be foreseen.
  return (
    !isBuiltIn || Boolean(config ?? url) || String(store).includes("://") || process.platform === "win32"
  );
}

function pick(env: Env, pattern: RegExp): Env {
  const entries = Object.entries(env).filter(([name, value]) => value && pattern.test(name));
  return Object.fromEntries(entries.sort(([a], [b]) => a.localeCompare(b)));
}

async function startProcess(socket: string, env: Env, cwd: string): Promise<void> {
  const child = spawn(process.execPath, [entryPath("background"), socket], {
    cwd,
    // The clients trust these certificates, and Node does not unless it is told to.
    env: { NODE_USE_SYSTEM_CA: "1", NODE_EXTRA_CA_CERTS: env.SSL_CERT_FILE, ...env },
    detached: true,
    windowsHide: true,
    stdio: ["ignore", "ignore", "ignore", "ipc"],
  });
  // It disconnects once it listens, or has found that another process does.
  await once(child, "disconnect");
  child.unref();
}

/**
 * Starts a run in this user's proxy, and that proxy if there is none. Runs share a process only if they have the
 * same installed code and reach the network in the same way, as `clientEnv` gives it.
 */
export async function startRun(
  request: RunRequest,
  clientEnv: Env = process.env,
  listener?: RunListener,
): Promise<{ channel: Channel; inspectorUrl: string }> {
  const isOwn = needsOwnProcess(request.settings);
  const env = {
    ...pick(process.env, isOwn ? /^(?!CTXENGINE_RUN$)/ : PROCESS_VARIABLE),
    ...pick(clientEnv, NETWORK_VARIABLE),
  };
  const entry = entryPath("background");
  const socket = socketFor(isOwn ? randomId() : [process.execPath, entry, statSync(entry).ctimeMs, env]);
  for (let attempt = 1; ; attempt++) {
    let channel: Channel | undefined;
    try {
      channel = await openChannel(socket, listener).catch(async (error: NodeJS.ErrnoException) => {
        if (error.code === "ECONNREFUSED") rmSync(socket, { force: true });
        await startProcess(socket, env, isOwn ? process.cwd() : "/");
        return openChannel(socket, listener);
      });
      return { channel, inspectorUrl: await channel.proxy.start(request) };
    } catch (error) {
      // An idle proxy may exit just as we connect. Any other failure is about the run's own settings.
      const hasExited = channel?.socket.destroyed ?? true;
      channel?.socket.destroy();
      if (!hasExited || attempt === ATTEMPTS) throw error;
    }
  }
}
