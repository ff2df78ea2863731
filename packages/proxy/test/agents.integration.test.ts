import { execFile } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { startStrictProvider } from "@ctxengine/conformance/providers";
import { createO200kCounter, fileStore, lookUpModel, readUsage } from "@ctxengine/core";
import { costOf } from "@ctxengine/plugin-sdk/cost";
import { tempFolder } from "@ctxengine/test/files";
import { LONG } from "@ctxengine/test/long";
import { expect, it, onTestFinished } from "vitest";
import { AGAIN, NEXT, objectsIn, printingModel, ROUNDS, RULE, scriptedModel, TASK } from "./agent-model.js";
import { SESSIONS } from "./agent-sessions.js";
import { promptCache } from "./prompt-cache.js";

const CLI = fileURLToPath(new URL("../../cli/dist/bin.js", import.meta.url));
const AGENT = fileURLToPath(new URL("agent.py", import.meta.url));
const { CTXENGINE_CLIENTS: CLIENTS = "", CI } = process.env;
const PATH = [
  `${CLIENTS}/node_modules/.bin`,
  `${CLIENTS}/python/bin`,
  dirname(process.execPath),
  "/usr/bin",
  "/bin",
].join(":");
/** What the agents send beyond the SDKs' types. */
const EXTENSIONS = /^(client_metadata|internal_\w+|external_web_access|agent_message)$/;
const WINDOW = 32_000;
const INSTRUCTIONS = "Indent with three spaces.";

/** It asks a package registry for its plugin kit in any case, so that is the provider too. */
function offlineOpencode(origin) {
  const off = ["MODELS_FETCH", "AUTOUPDATE", "DEFAULT_PLUGINS"].map((part) => [
    `OPENCODE_DISABLE_${part}`,
    "1",
  ]);
  return { ...Object.fromEntries(off), npm_config_registry: origin };
}

/**
 * Each agent as a user with a gateway at `origin` has it, on its default model. `run` does the task in one turn.
 * A coding agent also has a `session` of several turns, and a command to `resume` that with.
 */
const AGENTS = {
  claude: (origin) => ({
    effort: "max",
    loads: ["NotebookEdit", "WebFetch"],
    run: ["claude", "-p", TASK, "--allowedTools", "Bash(cat:*)"],
    session: SESSIONS.claude,
    resume: (id) => [
      "claude",
      "-p",
      AGAIN,
      "--resume",
      id,
      "--effort",
      "max",
      "--allowedTools",
      "Bash(cat:*)",
    ],
    env: {
      ANTHROPIC_BASE_URL: origin,
      ANTHROPIC_API_KEY: "none",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    },
  }),
  codex(origin, home) {
    mkdirSync(join(home, ".codex"));
    // Only to a provider of this name does it send a change of effort as an item.
    const provider = `[model_providers.gateway]\nname = "OpenAI"\nbase_url = "${origin}/v1"\nwire_api = "responses"\n`;
    writeFileSync(
      join(home, ".codex/config.toml"),
      `model_provider = "gateway"\ncheck_for_update_on_startup = false\nanalytics.enabled = false\nfeatures.plugins = false\n${provider}`,
    );
    const exec = ["codex", "exec", "--skip-git-repo-check", "--sandbox", "read-only"];
    return {
      effort: "xhigh",
      // Its models find tools in a list that their scripts read.
      finds: /apply_patch,[\w,]*exec_command/,
      run: [...exec, TASK],
      session: SESSIONS.codex,
      resume: (id) => [...exec, "-c", "model_reasoning_effort=xhigh", "resume", id, AGAIN],
    };
  },
  opencode(origin, home) {
    const anthropic = { options: { baseURL: `${origin}/v1`, apiKey: "none" } };
    const config = { enabled_providers: ["anthropic"], provider: { anthropic } };
    writeFileSync(join(home, "shop/opencode.json"), JSON.stringify(config));
    return {
      flags: ["--upstream", origin],
      run: ["opencode", "run", "--variant", "high", TASK],
      session: SESSIONS.opencode,
      resume: (id) => ["opencode", "run", "--variant", "high", "--session", id, AGAIN],
      env: offlineOpencode(origin),
    };
  },
  "opencode on Chat Completions"(origin, home) {
    const gateway = {
      npm: "@ai-sdk/openai-compatible",
      options: { baseURL: `${origin}/v1`, apiKey: "none" },
      models: { "deepseek-v4-pro": { reasoning: true } },
    };
    writeFileSync(
      join(home, "shop/opencode.json"),
      JSON.stringify({ model: "gateway/deepseek-v4-pro", provider: { gateway } }),
    );
    return {
      session: SESSIONS.opencode,
      resume: (id) => ["opencode", "run", "--session", id, AGAIN],
      env: offlineOpencode(origin),
    };
  },
  "Python's anthropic": (origin) => ({
    run: ["python", AGENT, "anthropic", TASK],
    env: { ANTHROPIC_BASE_URL: origin, ANTHROPIC_API_KEY: "none" },
  }),
  "Python's openai": (origin) => ({
    run: ["python", AGENT, "openai", TASK],
    env: { OPENAI_BASE_URL: `${origin}/v1`, OPENAI_API_KEY: "none" },
  }),
};

function makeProject(folder, modules = ROUNDS) {
  mkdirSync(folder);
  for (const name of ["AGENTS.md", "CLAUDE.md"]) writeFileSync(join(folder, name), `${INSTRUCTIONS}\n`);
  for (let module = 1; module <= modules; module++) {
    const lines = Array.from(
      { length: 80 },
      (_, line) => `def price_${module}_${line}(cart): return cart.total * ${module + line} / 100`,
    );
    writeFileSync(join(folder, `module${module}.py`), lines.join("\n"));
  }
}

/** Codex's notes for the server are not shown to the model. */
const METADATA = /^(client_metadata|internal_\w+)$/;

function textsIn(value) {
  if (typeof value === "string") return [value];
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([field, child]) => (METADATA.test(field) ? [] : textsIn(child)));
}

async function jsonFrom(home, ...words) {
  const options = { cwd: join(home, "shop"), env: { HOME: home } };
  return JSON.parse((await promisify(execFile)(process.execPath, [CLI, ...words, "--json"], options)).stdout);
}

it.skipIf(!CLIENTS && !CI).each(Object.keys(AGENTS))(
  "lets %s think, search for tools, run a subagent, take a second turn and resume, for 40 rounds in a 32k window",
  async (name) => {
    const home = tempFolder();
    const [cwd, store] = [join(home, "shop"), join(home, "store")];
    const isCodingAgent = !name.startsWith("Python");
    const provider = await startStrictProvider({
      extensions: EXTENSIONS,
      answer: scriptedModel({ pauses: isCodingAgent }),
    });
    onTestFinished(() => provider.close());
    makeProject(cwd);
    const {
      run,
      session,
      resume,
      env,
      effort,
      finds,
      loads = [],
      flags = [],
    } = AGENTS[name](provider.origin, home);
    const reports = [];
    async function behindProxy(command, talk?) {
      const args = [CLI, "run", ...flags, "--budget", String(WINDOW), "--store", store, "--", ...command];
      const running = promisify(execFile)(process.execPath, args, {
        cwd,
        env: { PATH, HOME: home, ...env },
        maxBuffer: 2 ** 26,
        timeout: 240_000,
      });
      const talking = Promise.resolve(talk?.(running.child, [TASK, NEXT], cwd)).finally(() =>
        running.child.stdin.end(),
      );
      const [{ stderr }, id] = await Promise.all([running, talking]).finally(() =>
        expect(provider.requests.flatMap(({ refusals }) => refusals)).toEqual([]),
      );
      reports.push(
        ...stderr.split("\n").filter((line) => /^ctxengine: (?!inspector|resume with)/.test(line)),
      );
      return id;
    }
    if (session) await behindProxy(resume(await behindProxy(session.command.split(" "), session.talk)));
    else await behindProxy(run);

    expect(reports).toEqual(Array(session ? 2 : 1).fill(expect.stringMatching(/requests, \d+ cuts?\b/)));
    const steps = provider.requests.filter(({ round }) => round !== undefined);
    expect(new Set(steps.map(({ round }) => round)).size).toBe(ROUNDS + 1);
    expect(provider.requests.some(({ isSubagent }) => isSubagent)).toBe(isCodingAgent);
    const objectsAfter = (round) => objectsIn(steps.findLast((step) => step.round === round).body);
    // The model gets what it asked of the engine's tool, alone and beside one of the agent's.
    for (const round of [30, 34]) {
      const asked = objectsAfter(round).filter(
        (each) => each.name === "open_result" && (each.input ?? each.arguments),
      );
      expect(asked).toHaveLength(1);
    }
    const { messages, input } = steps.at(-1).body;
    const last = objectsIn(messages ?? input);
    if (effort) expect(last.findLast((each) => each.effort).effort).toBe(effort);
    expect(last.flatMap((each) => each.tool_name ?? [])).toEqual(loads);
    if (finds) expect(steps.find(({ round }) => round === 26).text).toMatch(finds);
    const isThought = (each) => /^(thinking|reasoning)$/.test(each.type) || each.reasoning_content;
    if (isCodingAgent) expect(last.some(isThought)).toBe(true);
    const { countText } = createO200kCounter();
    for (const { text, body } of steps) {
      for (const standing of [RULE, INSTRUCTIONS, cwd]) expect(text).toContain(standing);
      expect(countText(textsIn(body).join(" "))).toBeLessThan(WINDOW);
    }
    const openings = steps.map(({ body }) =>
      textsIn(body.input ?? body.messages)
        .filter((text) => text.length > 30)
        .join(),
    );
    const breaks = openings.filter(
      (opening, index) => index > 0 && !opening.startsWith(openings[index - 1]),
    ).length;
    expect(breaks).toBeLessThan(ROUNDS / 3);
    const entries = (await fileStore(store).list()).reduce((total, session) => total + session.entries, 0);
    expect(entries).toBeLessThan(ROUNDS * 4);
    if (isCodingAgent) {
      const { engines } = await jsonFrom(home, "replay", "--last", "--engine", "rolling-window");
      expect(engines[0].prompts, "the replies in the agent's own log").toBeGreaterThan(ROUNDS);
    }
    console.log(
      `${name} on ${steps[0].body.model}: the prefix changed ${breaks} times; ${entries} entries; ${reports.join("; ")}`,
    );
  },
);

const LONG_ROUNDS = 100;

/** The provider's bill for one long task, at the list prices of the agent's default model. */
async function billFor(name, isBehindProxy) {
  const home = tempFolder();
  const cwd = join(home, "shop");
  const usageOf = promptCache();
  const provider = await startStrictProvider({
    extensions: EXTENSIONS,
    answer: printingModel(LONG_ROUNDS),
    usage: (request) => (request.usage = usageOf(request)),
  });
  onTestFinished(() => provider.close());
  makeProject(cwd, LONG_ROUNDS);
  const { run, env, flags = [] } = AGENTS[name](provider.origin, home);
  const [command, ...args] = [
    ...(isBehindProxy ? [process.execPath, CLI, "run", ...flags, "--"] : []),
    ...run,
  ];
  const running = promisify(execFile)(command, args, {
    cwd,
    env: { PATH, HOME: home, PWD: cwd, ...env },
    maxBuffer: 2 ** 26,
    timeout: 500_000,
  });
  running.child.stdin.end();
  const { stderr } = await running;
  expect(provider.requests.flatMap(({ refusals }) => refusals)).toEqual([]);
  expect(provider.requests.at(-1).text).toContain(`price_${LONG_ROUNDS}_79`);
  expect(provider.requests.at(-1).text).toContain(RULE);
  let dollars = 0;
  for (const { body, usage } of provider.requests)
    dollars += costOf(readUsage(usage), (await lookUpModel(body.model)).prices);
  return { dollars, stderr, home };
}

it.skipIf(!CLIENTS && !CI).each(LONG ? ["claude", "codex", "opencode"] : ["claude"])(
  "costs %s at most 0.8 of the same work alone with no flag, says so within 10 points, and reads its log",
  async (name) => {
    const [alone, ours] = await Promise.all([billFor(name, false), billFor(name, true)]);
    const share = ours.dollars / alone.dollars;
    const [line, said] = /ctxengine: .* about (\d+)% of .*/.exec(ours.stderr) ?? [ours.stderr];
    console.log(`${name}: ${share.toFixed(2)} of the bill. ${line}`);
    expect(share).toBeLessThanOrEqual(0.8);
    expect(Math.abs(Number(said) - 100 * share)).toBeLessThanOrEqual(10);

    // The log that the agent wrote tells the same bill, but for a call that only names the session.
    expect((await jsonFrom(alone.home, "savings")).paid / alone.dollars).toBeCloseTo(1, 2);
    const { engines } = await jsonFrom(alone.home, "replay", "--last", "--engine", "rolling-window");
    expect(engines[0].prompts).toBe(LONG_ROUNDS + 1);
  },
);
