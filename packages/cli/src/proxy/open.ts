import { spawn } from "node:child_process";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { randomId, startRun } from "./background/connect.js";
import { ask, listRuns } from "./background/runs.js";
import { type ProxySettings, USER_FOLDERS } from "./settings.js";

const OPENERS: Partial<Record<NodeJS.Platform, string>> = { darwin: "open", win32: "explorer" };

/** A live run has the newest calls, and with `--no-store` the only copy. */
async function inspectorUrl(settings: ProxySettings, usesLiveRun: boolean): Promise<string> {
  const runs = usesLiveRun ? (await listRuns()).filter(({ client }) => client) : [];
  const run = runs.find(({ folder }) => folder === process.cwd()) ?? runs[0];
  if (run) return ask(run.socket, (proxy) => proxy.inspect(run.id));
  if (settings.store === false)
    throw new Error("No agent is running, and your settings keep no conversations on disk.");
  const id = randomId();
  // Looking must delete nothing, whatever the run that stored a conversation was told to keep.
  const viewing = { ...settings, keepDays: Number.MAX_SAFE_INTEGER };
  const { channel } = await startRun({ id, token: randomId(), folder: process.cwd(), settings: viewing });
  return channel.proxy.inspect(id).finally(() => channel.socket.destroy());
}

/** Other users can read a browser's arguments, so it is given a private file that leads to the address. */
async function openInBrowser(url: string): Promise<void> {
  const page = join(USER_FOLDERS.data, "open.html");
  await mkdir(USER_FOLDERS.data, { recursive: true, mode: 0o700 });
  await writeFile(page, `<!doctype html><meta http-equiv="refresh" content="0;url=${url}">`, { mode: 0o600 });
  spawn(OPENERS[process.platform] ?? "xdg-open", [page], { detached: true, stdio: "ignore" })
    // With no browser here, the printed address serves.
    .on("error", () => {})
    .unref();
}

export async function openInspector(settings: ProxySettings, usesLiveRun: boolean): Promise<void> {
  const url = await inspectorUrl(settings, usesLiveRun);
  console.log(url);
  if (process.stdout.isTTY) await openInBrowser(url);
}
