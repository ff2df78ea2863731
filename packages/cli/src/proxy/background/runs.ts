import { type Channel, openChannel, type RunStatus } from "./channel.js";
import { allSockets } from "./sockets.js";

export type FoundRun = RunStatus & { socket: string };

/** Makes one call, or a few, on a connection of their own. */
export async function ask<Result>(
  path: string,
  work: (proxy: Channel["proxy"]) => Promise<Result>,
): Promise<Result> {
  const { proxy, socket } = await openChannel(path);
  return work(proxy).finally(() => socket.destroy());
}

/** The runs of all this user's proxies, newest first. It starts none. */
export async function listRuns(): Promise<FoundRun[]> {
  const lists = allSockets().map(async (socket) => {
    // A proxy that was killed leaves its socket behind.
    const runs = await ask(socket, (proxy) => proxy.list()).catch(() => []);
    return runs.map((run) => ({ ...run, socket }));
  });
  return (await Promise.all(lists)).flat().sort((a, b) => b.startedAt - a.startedAt);
}

/** The run that this process is part of. */
export async function ownRun(): Promise<FoundRun | undefined> {
  return (await listRuns()).find(({ id }) => id === process.env.CTXENGINE_RUN);
}
