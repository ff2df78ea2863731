// The process that `run` and `open` start on demand. It serves all their runs, and exits when none is left.
import { once } from "node:events";
import { createServer, type Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { keepHeapSmall } from "../small-heap.js";
import { type ProxyMethods, rpcOver, type RunListener } from "./channel.js";
import { HostedRun } from "./hosted-run.js";

const SWEEP_MS = 3_000;
const runs = new Map<string, HostedRun>();
let starting = 0;

keepHeapSmall();

function runOf(id: string): HostedRun {
  const run = runs.get(id);
  if (!run) throw new Error("That run is over.");
  return run;
}

function serve(socket: Socket): void {
  const hungUp = new Promise((resolve) => socket.once("close", resolve));
  const methods: ProxyMethods = {
    async start(request) {
      const run = new HostedRun(request, {
        warn: command.warn.asEvent,
        listening: command.listening.asEvent,
      });
      starting++;
      const inspectorUrl = await run.start().finally(() => starting--);
      runs.set(request.id, run);
      hungUp.then(() => run.finish()).catch(() => {});
      return inspectorUrl;
    },
    route: (id, address) => runOf(id).route(address),
    async finish(id) {
      await runOf(id).finish();
      return runOf(id).status();
    },
    list: async () => Array.from(runs.values(), (run) => run.status()),
    inspect: async (id) => runOf(id).inspect(),
  };
  const command = rpcOver<RunListener>(socket, methods);
}

async function closeRun(id: string): Promise<void> {
  const run = runOf(id);
  runs.delete(id);
  await run.close().catch(() => {});
}

process.title = "ctxengine proxy";
// One run's stray failure must not end the others.
process.on("unhandledRejection", () => {});
const server = createServer(serve);
await once(server.listen(process.argv[2]), "listening");
process.disconnect?.();

const stop = new AbortController();
for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => stop.abort());
do {
  await sleep(SWEEP_MS, undefined, { signal: stop.signal }).catch(() => {});
  for (const [id, run] of runs) if (await run.isOver().catch(() => false)) await closeRun(id);
} while (!stop.signal.aborted && runs.size + starting > 0);
server.close();
await Promise.all([...runs.keys()].map(closeRun));
process.exit();
