import { execFile } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { tempFolder } from "@ctxengine/test/files";
import { expect, it, onTestFinished, vi } from "vitest";
import { snapshot } from "./support/command.js";

const BIN = fileURLToPath(new URL("../dist/bin.js", import.meta.url));
const PATIENT = { timeout: 30_000, interval: 100 };
/** What each agent's script may use. */
const PRELUDE = `
  import { execFileSync, spawn } from "node:child_process";
  import { existsSync } from "node:fs";
  const ctxengine = (...args) => execFileSync(process.execPath, [${JSON.stringify(BIN)}, ...args]).toString();
  const until = async (check) => { while (!(await check())) await new Promise((done) => setTimeout(done, 50)); };
  const messages = Array.from({ length: 41 }, (_, i) => ({ role: i % 2 ? "assistant" : "user", content: i + " tiger".repeat(300) }));
  const tools = [{ type: "function", function: { name: "read", parameters: { type: "object" } } }];
  const ask = (base = process.env.OPENAI_BASE_URL) =>
    fetch(base + "/chat/completions", { method: "POST", body: JSON.stringify({ model: "gpt-4o", messages, tools }) })
      .then(async (response) => (await response.text(), response.status));`;

async function provider() {
  const requests = [];
  const server = createServer(async (request, response) => {
    requests.push({ url: request.url, size: (await text(request)).length });
    const usage = { prompt_tokens: Math.round(requests.at(-1).size / 6), completion_tokens: 2 };
    response.end(JSON.stringify({ choices: [{ message: { role: "assistant", content: "Done." } }], usage }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { origin: `http://127.0.0.1:${server.address().port}`, requests };
}

/** A user with a home, a provider and a folder for sockets of their own. */
async function user(saved) {
  const [home, own] = [tempFolder(), await provider()];
  const sockets = join(home, `ctxengine-${process.getuid()}`);
  if (saved) {
    mkdirSync(join(home, "ctxengine"));
    writeFileSync(join(home, "ctxengine/config.json"), saved);
  }
  const env = {
    HOME: home,
    XDG_CONFIG_HOME: home,
    CTXENGINE_TMPDIR: home,
    ANTHROPIC_BASE_URL: own.origin,
    OPENAI_BASE_URL: `${own.origin}/v1`,
  };
  const ctxengine = (args, more) =>
    new Promise((resolve) => {
      execFile(
        process.execPath,
        [BIN, ...args],
        { cwd: home, env: { ...env, ...more } },
        (error, stdout, stderr) => resolve({ code: error?.code ?? 0, stdout, stderr }),
      );
    });
  const status = async () => JSON.parse((await ctxengine(["status", "--json"])).stdout);
  const run = (flags, script, more) =>
    ctxengine(["run", ...flags, process.execPath, "--input-type=module", "-e", PRELUDE + script], more);
  onTestFinished(async () => {
    if (!existsSync(sockets) || readdirSync(sockets).length === 0) return;
    const pids = new Set((await status()).map(({ pid }) => pid));
    for (const pid of pids) process.kill(pid);
    for (const pid of pids) await vi.waitUntil(() => !isAlive(pid), PATIENT);
  });
  return { ...own, home, sockets, ctxengine, status, run };
}

function isAlive(pid) {
  try {
    return process.kill(pid, 0) && !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

it("serves runs with other upstreams and budgets from one process, and one with another network from its own", async () => {
  const [ann, other, office] = await Promise.all([user(), provider(), provider()]);
  const script = `await ask(); await until(() => existsSync("stop"));`;
  const runs = [
    ann.run(["--budget", "4k"], script),
    ann.run(["--upstream", other.origin], script),
    ann.run(["--budget", "4k"], `console.log(process.env.no_proxy); ${script}`, {
      HTTP_PROXY: office.origin,
      NO_PROXY: ".corp",
      NODE_USE_ENV_PROXY: "1",
    }),
  ];
  await vi.waitUntil(() => ann.requests.length + other.requests.length === 3, PATIENT);
  const listed = await ann.status();
  writeFileSync(join(ann.home, "stop"), "");
  const ended = await Promise.all(runs);

  expect([listed.length, new Set(listed.map(({ pid }) => pid)).size]).toEqual([3, 2]);
  expect(ann.requests.map(({ size }) => size < 30_000)).toEqual([true, true]);
  expect(other.requests).toEqual([
    { url: "/v1/chat/completions", size: expect.toSatisfy((size) => size > 70_000) },
  ]);
  expect([office.requests, ended[2].stdout]).toEqual([[], ".corp,127.0.0.1\n"]);
  for (const { stderr } of ended) expect(stderr).toMatch(/^ctxengine: 1 request\b/m);
}, 60_000);

it("stays for a process that the command leaves behind, and leaves after it", async () => {
  const ann = await user();
  const later = `${PRELUDE} await until(() => existsSync("go")); await ask();`;
  const { stderr } = await ann.run(
    [],
    `spawn(process.execPath, ["--input-type=module", "-e", ${JSON.stringify(later)}], { detached: true, stdio: "ignore" }).unref();`,
  );
  const [{ state, pid }] = await ann.status();
  writeFileSync(join(ann.home, "go"), "");
  expect([state, stderr]).toEqual(["background", expect.stringContaining("stays on")]);
  await vi.waitUntil(() => !isAlive(pid), PATIENT);
  expect([ann.requests.length, readdirSync(ann.sockets)]).toEqual([1, []]);
}, 60_000);

it("serves no one without the run's token, and comes back on the same address if it is killed", async () => {
  const ann = await user();
  const { code, stdout, stderr } = await ann.run(
    [],
    `console.log(await ask(new URL(process.env.OPENAI_BASE_URL).origin + "/v1"));
     process.kill(JSON.parse(ctxengine("status", "--json"))[0].pid, "SIGKILL");
     await until(() => ask().catch(() => false));
     console.log(ctxengine("status", "--line"));
     process.exit(7);`,
  );
  expect([code, ann.requests.length]).toEqual([7, 1]);
  expect(stdout).toMatch(/^401\nctxengine: (?!off)/);
  expect(stderr).toContain("was started again");
}, 60_000);

it("refuses a folder for sockets that others can write to", async () => {
  const ann = await user();
  mkdirSync(ann.sockets);
  chmodSync(ann.sockets, 0o777);
  expect(await ann.run([], "await ask()")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("not yours alone"),
  });
});

it("finds its store for sessions and for the inspector, after the run", async () => {
  const ann = await user('\uFEFF{ budget: "4k", store: "kept" } // saved\r\n');
  await ann.run([], "await ask()");
  const [{ sessionKey }] = JSON.parse((await ann.ctxengine(["sessions", "--json"])).stdout);
  const inspector = (await ann.ctxengine(["open"])).stdout.trim();
  expect(ann.requests[0].size).toBeLessThan(30_000);
  expect(existsSync(join(ann.home, "ctxengine/kept"))).toBe(true);
  expect(await (await fetch(inspector)).text()).toContain(sessionKey);
}, 60_000);

it("writes no text to disk when it is told not to store, and still has its status", async () => {
  const ann = await user("{ store: false }");
  writeFileSync(join(ann.home, "more.json"), '{ "budget": 4000 }');
  const { stdout } = await ann.run(
    ["--config", "more.json"],
    'await ask(); console.log(ctxengine("status", "--line"))',
  );
  expect(stdout).toMatch(/^ctxengine: last prompt [\d.]+k? tokens, down from 1[23]k · 1 cut/);
  expect(ann.requests[0].size).toBeLessThan(30_000);
  expect(
    Object.keys(snapshot(ann.home))
      .map((path) => path.slice(ann.home.length))
      .sort(),
  ).toEqual(["/ctxengine/config.json", "/more.json"]);
}, 60_000);

it.each([
  ["{ tokenBudget: 8000 }", /config\.json: tokenBudget: No such setting\. There are: budget, /],
  ["{ model: { contextWindow: 12000 } }", /config\.json: model: Expected a value as for --model/],
  ["{ keepDays: 0 }", /config\.json: keepDays: Expected a whole number/],
  ["{ budget: ", /config\.json: JSON5: invalid end of input at 1:10/],
])("refuses the settings %s", async (saved, message) => {
  const ann = await user(saved);
  expect(await ann.run([], "await ask()")).toMatchObject({ code: 1, stderr: expect.stringMatching(message) });
});

it("routes each conversation that pi sends, to whichever provider it was for", async () => {
  const [ann, other] = await Promise.all([user(), provider()]);
  const extension = JSON.stringify(new URL("../dist/pi-extension.js", import.meta.url));
  await ann.run(
    ["--budget", "4k"],
    `(await import(${extension})).default(); await ask("${other.origin}/api/v3");`,
  );
  expect(other.requests).toEqual([
    { url: "/api/v3/chat/completions", size: expect.toSatisfy((size) => size < 30_000) },
  ]);
}, 60_000);

it("sends nothing on once Claude Code's settings name another provider, whose key it would then use", async () => {
  const ann = await user();
  const script = `${PRELUDE} import { writeFileSync } from "node:fs";
    if (process.argv.includes("auth")) process.exit(1);
    const before = await ask(process.env.ANTHROPIC_BASE_URL);
    writeFileSync("settings.json", JSON.stringify({ env: { ANTHROPIC_BASE_URL: "http://127.0.0.1:1" } }));
    console.log(before, await ask(process.env.ANTHROPIC_BASE_URL));`;
  writeFileSync(join(ann.home, "agent.mjs"), script);
  writeFileSync(join(ann.home, "claude"), `#!/bin/sh\nexec "${process.execPath}" agent.mjs "$@"`, {
    mode: 0o700,
  });
  const { stdout, stderr } = await ann.ctxengine(["run", "--budget", "4k", "./claude", "-p"], {
    CLAUDE_CONFIG_DIR: ann.home,
  });
  expect([stdout, ann.requests.length]).toEqual(["200 400\n", 1]);
  expect(stderr).toContain("resume with: ctxengine run --budget 4k ./claude --continue");
  // Claude Code's own resume command names this file.
  const retired = Object.values(snapshot(join(ann.home, ".local/share/ctxengine/runs")));
  expect(retired.map(atob)).toEqual(["{}"]);
}, 60_000);

it("runs a stage that rewrites before the default engine, and starts no client that would go round it", async () => {
  const { home, run, ctxengine, requests } = await user();
  const sdk = new URL("../../plugin-sdk/dist/index.js", import.meta.url).href;
  writeFileSync(join(home, "package.json"), '{"name":"hide","type":"module","main":"index.js"}');
  writeFileSync(
    join(home, "index.js"),
    `import { mapText, windowEngine } from "${sdk}";
     const rewrite = (message) => mapText(message, (text) => text.replaceAll(" tiger", ""));
     export default windowEngine({ id: "hide", stages: [{ id: "hide", rewrite }] });`,
  );
  const flags = ["--engine", ".+working-set"];
  expect(await run(flags, "console.log(await ask())")).toMatchObject({ code: 0, stdout: "200\n" });
  // The words that it removes are 73,800 characters.
  expect(requests[0].size).toBeLessThan(5_000);
  expect(await ctxengine(["run", ...flags, "--", "codex", "--oss"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("The engine rewrites messages, and would not see those of Codex"),
  });
});
