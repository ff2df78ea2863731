import { join } from "node:path";
import { agentFolders } from "../../agent-folders.js";
import { entryPath, type Invocation, type Plan, readSettings } from "./client.js";

const SUBCOMMANDS = ["auth", "config", "install", "list", "mcp", "remove", "uninstall", "update"];

/** pi reads no variable for an address. An extension asks for a route at each request, so nothing is guessed. */
export function pi({ args, env }: Invocation): Plan {
  if (SUBCOMMANDS.includes(args[0]!)) return {};
  const { httpProxy } = readSettings<{ httpProxy: string }>(join(agentFolders(env).pi, "settings.json"));
  return {
    env: { HTTP_PROXY: httpProxy, HTTPS_PROXY: httpProxy, ...env },
    launch: async () => ({ args: ["--extension", entryPath("pi-extension"), ...args], env: {} }),
  };
}
