// Replays recorded sessions, request by request, through this proxy and through CliffCompaction. Linux only.
// node run.mjs --cliff PATH_OF_cliff FILE...
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { request } from "undici";
import { requestsOf } from "./requests.mjs";

const BUDGET = "64000";
const MS_PER_TICK = 10;
const { values: flags, positionals: files } = parseArgs({
  allowPositionals: true,
  options: {
    cliff: { type: "string" },
    bin: { type: "string", default: fileURLToPath(new URL("../../cli/dist/bin.js", import.meta.url)) },
    times: { type: "string", default: "1" },
    last: { type: "string", default: "Infinity" },
  },
});
if (files.length === 0) throw new Error("Name the logs of Claude Code or Codex to replay.");
const folder = mkdtempSync(join(tmpdir(), "ctxengine-proxy-bench-"));
const store = join(folder, "store");

async function listening(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server.address().port;
}

let answering;
const provider = createServer(async (incoming, response) => {
  const { length } = await buffer(incoming);
  answering.contestant.sent += length;
  const events = answering.events({ input_tokens: Math.ceil(length / 4), output_tokens: 100 });
  response.writeHead(200, { "content-type": "text/event-stream" });
  response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(""));
});
const upstream = `http://127.0.0.1:${await listening(provider)}`;

async function start(name, command, args) {
  const spare = createServer();
  const port = await listening(spare);
  await once(spare.close(), "close");
  const env = { ...process.env, HOME: folder, NO_PROXY: "127.0.0.1" };
  const child = spawn(command, [...args, "--port", port], { env, stdio: ["ignore", "ignore", "pipe"] });
  process.on("exit", () => child.kill());
  let log = "";
  child.stderr.on("data", (chunk) => (log += chunk));
  const cpu = () => {
    const fields = readFileSync(`/proc/${child.pid}/stat`, "latin1").split(") ")[1].split(" ");
    return (Number(fields[11]) + Number(fields[12])) * MS_PER_TICK;
  };
  const peak = () =>
    Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, "latin1"))[1]) / 1024;
  const hexPort = port.toString(16).toUpperCase().padStart(4, "0");
  while (!readFileSync("/proc/net/tcp", "latin1").includes(`:${hexPort} 00000000:0000 0A`)) {
    if (child.exitCode !== null) throw new Error(`${name} did not start: ${log}`);
    await setTimeout(100);
  }
  return { name, child, url: `http://127.0.0.1:${port}`, cpu, peak, startCpu: cpu(), firstCpu: 0, sent: 0 };
}

const ours = await start("ctxengine", process.execPath, [
  flags.bin,
  "proxy",
  "--upstream",
  upstream,
  "--budget",
  BUDGET,
  "--store",
  store,
]);
const cliff =
  flags.cliff &&
  (await start("CliffCompaction", flags.cliff, [
    "serve",
    "--threshold",
    BUDGET,
    "--anthropic-upstream",
    upstream,
    "--openai-upstream",
    upstream,
  ]));
const contestants = cliff ? [ours, cliff] : [ours];

let [requests, conversationBytes] = [0, 0];
for (const [index, file] of files.entries()) {
  const headers = {
    "content-type": "application/json",
    "x-api-key": "none",
    "session-id": `session-${index}`,
  };
  let size = 0;
  for (const { path, body, events } of requestsOf(file, {
    times: Number(flags.times),
    last: Number(flags.last),
  })) {
    for (const contestant of contestants) {
      answering = { contestant, events };
      const before = size === 0 && contestant.cpu();
      const answer = await request(contestant.url + path, { method: "POST", headers, body });
      const text = await answer.body.text();
      if (answer.statusCode !== 200)
        throw new Error(`${contestant.name} answered ${answer.statusCode}: ${text}`);
      if (size === 0) contestant.firstCpu += contestant.cpu() - before;
    }
    requests++;
    size = body.length;
  }
  conversationBytes += size;
}

const rows = contestants.map(({ name, cpu, peak, startCpu, firstCpu, sent }) => ({
  name,
  "CPU, ms": cpu() - startCpu,
  "of it first requests": firstCpu,
  "start, ms": startCpu,
  "peak, MB": Math.round(peak()),
  "sent, MB": Math.round(sent / 2 ** 20),
}));
await Promise.all(contestants.map(({ child }) => (child.kill(), once(child, "exit"))));
const disk = readdirSync(store, { recursive: true })
  .map((name) => statSync(join(store, name)))
  .reduce((sum, stats) => sum + (stats.isFile() ? stats.size : 0), 0);
console.log(
  `${requests} requests; the conversations end at ${(conversationBytes / 2 ** 20).toFixed(1)} MB in all`,
);
console.table(rows);
if (cliff)
  console.log(`CPU: ${(rows[0]["CPU, ms"] / rows[1]["CPU, ms"]).toFixed(2)} times CliffCompaction's`);
console.log(`Disk: ${(disk / conversationBytes).toFixed(2)} times the conversations' size`);
rmSync(folder, { recursive: true });
process.exit();
