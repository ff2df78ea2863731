import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { startStrictProvider } from "@ctxengine/conformance/providers";
import { fromAnthropic, fromOpenAIResponses } from "@ctxengine/formats";
import { blocksOf } from "@ctxengine/plugin-sdk";
import { toPromptMessage } from "@ctxengine/plugin-sdk/internal";
import { tempFolder } from "@ctxengine/test/files";
import { outputOf, usageOf } from "@ctxengine/test/provider/output";
import { chromium } from "playwright-core";
import { expect, it, onTestFinished, vi } from "vitest";
import { promptAt } from "../src/inspector/data.js";

const BIN = fileURLToPath(new URL("../dist/bin.js", import.meta.url));
const { CTXENGINE_CLIENTS: CLIENTS = "", CI } = process.env;
const TASK = "Go through every <module>.";
const ROUNDS = 14;

const AGENTS = {
  claude: {
    budgets: ["24k", "40k"],
    runs: [[TASK], ["And the rest?", "--continue"]].map((args) => [
      "-p",
      ...args,
      "--allowedTools",
      "Bash(cat:*)",
    ]),
    connect: (url) => ({
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: "none",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    }),
    read: ({ system, messages }) => fromAnthropic(messages, system.slice(1)),
  },
  codex: {
    budgets: ["20k", "40k"],
    runs: [[TASK], ["resume", "--last", "And the rest?"]].map((args) => [
      "exec",
      "--skip-git-repo-check",
      "--sandbox",
      "read-only",
      ...args,
    ]),
    connect(url, home) {
      mkdirSync(join(home, ".codex"), { recursive: true });
      const provider = `[model_providers.own]\nname = "own"\nbase_url = "${url}/v1"\nwire_api = "responses"\n`;
      writeFileSync(join(home, ".codex/config.toml"), `model = "gpt-5"\nmodel_provider = "own"\n${provider}`);
    },
    read: ({ instructions, input }) => ({
      ...fromOpenAIResponses([{ role: "system", content: instructions }, ...input]),
    }),
  },
};

const tokensOf = (text) => Math.round(text.length / 4);

async function startProvider(options) {
  const provider = await startStrictProvider({
    ...options,
    usage: ({ api, text }) => usageOf(api, tokensOf(text)),
  });
  onTestFinished(() => provider.close());
  return provider;
}

async function startProxy(home, upstream, budget) {
  const flags = ["--upstream", upstream, "--port", "0", "--store", join(home, "store"), "--budget", budget];
  const child = spawn(process.execPath, [BIN, "proxy", ...flags], { env: { HOME: home } });
  onTestFinished(() => child.kill("SIGKILL"));
  const [inspector, url] = /(http:\/\/[\d.:]+)\/t\/\S+/.exec((await once(child.stdout, "data"))[0]);
  return { inspector, url, stop: () => child.kill() && once(child, "exit") };
}

/** What the format of Messages puts between messages: the announcement of a late tool, and filler. */
const isFraming = (block) =>
  JSON.stringify(block).includes("tool_addition") || block.text === "[Earlier messages are not shown.]";

/** All that a model reads of some messages, in order. A provider's format may join or split them. */
function wordsIn(messages) {
  return messages.flatMap((message) =>
    blocksOf(toPromptMessage(message))
      .filter((block) => !isFraming(block))
      .map(({ text, thinking, name, arguments: input }) => [
        message.toolCallId,
        text ?? thinking ?? [name, input],
      ]),
  );
}

it.skipIf(!CLIENTS && !CI).each(Object.keys(AGENTS))(
  "shows each call of %s as the provider received it, across a restart with another budget",
  async (name) => {
    const { budgets, runs, connect, read } = AGENTS[name];
    const home = tempFolder();
    const cwd = join(home, "shop");
    mkdirSync(cwd);
    for (let module = 1; module <= ROUNDS; module++) {
      const line = (_, index) =>
        `def price_${module}_${index}(cart): return cart.total * ${module + index} / 100`;
      writeFileSync(join(cwd, `module${module}.py`), Array.from({ length: 110 }, line).join("\n"));
    }
    let [round, hasOpened] = [0, false];
    const provider = await startProvider({
      extensions: /^(client_metadata|internal_\w+|external_web_access)$/,
      answer({ api, text, body: { tools = [] } }) {
        const call = (number, tool, input) => outputOf(api, { calls: [{ name: tool, input }] }, number);
        const shell = tools.find((tool) => /^(Bash|exec_command)$/.test(tool.name))?.name;
        if (!hasOpened && text.includes('"name":"open_result"') && (hasOpened = true))
          return call(0, "open_result", { query: "price_1_7" });
        if (!shell || round === ROUNDS) return "Finished.";
        const command = `cat module${++round}.py`;
        return call(round, shell, shell === "Bash" ? { command } : { cmd: command });
      },
    });

    let proxy;
    for (const [index, args] of runs.entries()) {
      await proxy?.stop();
      proxy = await startProxy(home, provider.origin, budgets[index]);
      const PATH = [`${CLIENTS}/node_modules/.bin`, dirname(process.execPath), "/usr/bin", "/bin"].join(":");
      const env = { PATH, HOME: home, ...connect(proxy.url, home) };
      const running = promisify(execFile)(name, args, { cwd, env, timeout: 120_000 });
      running.child.stdin.end();
      await running;
    }

    const received = provider.requests.filter(({ body }) => body.tools?.length > 0);
    const list = await (await fetch(proxy.inspector)).text();
    for (const fact of ["Go through every &#60;module&#62;.", received[0].body.model, cwd])
      expect(list).toContain(fact);
    const { items, systemPrompts, toolLists, statuses, calls } = await vi.waitFor(
      async () => {
        const page = await (await fetch(proxy.inspector + /href="([^"]+)/.exec(list)[1])).text();
        const [shown] = JSON.parse(/"application\/json">(.*?)<\/script>/s.exec(page)[1]).conversations;
        expect(shown.runs[0].calls).toHaveLength(received.length);
        return { ...shown, calls: shown.runs[0].calls };
      },
      { timeout: 10_000, interval: 500 },
    );

    for (const [index, { text, body }] of received.entries()) {
      const { systemPrompt, tools, recorded } = calls[index];
      const sent = read(body);
      expect(systemPrompts[systemPrompt]).toBe(sent.systemPrompt);
      expect(toolLists[tools].map((tool) => tool.name)).toEqual(
        body.tools.flatMap((tool) => tool.tools ?? tool).map((tool) => tool.name ?? tool.type),
      );
      expect(wordsIn(promptAt({ calls }, index).map((item) => items[item].message))).toEqual(
        wordsIn(sent.messages),
      );
      expect(recorded).toMatchObject({ model: body.model, usage: { input: tokensOf(text) } });
    }
    expect(calls.flatMap(({ events }) => events.map(({ kind }) => kind))).toEqual(
      expect.arrayContaining(["compaction", "tool-step"]),
    );
    expect(statuses.map(({ fate }) => fate)).toContain("recalled");
    expect(calls[0].budget).toBeLessThan(25_000);
    expect(calls.at(-1).budget).toBeGreaterThan(30_000);
  },
);

it("folds helpers under their conversation, and shows one resumed request as one call beside a refusal", async () => {
  const provider = await startProvider();
  const { url, inspector } = await startProxy(tempFolder(), provider.origin, "8k");
  const tools = [{ name: "Bash", input_schema: { type: "object" } }];
  const post = (body, headers) =>
    fetch(`${url}/v1/messages`, {
      method: "POST",
      headers: { "user-agent": "claude-cli/2", "x-claude-code-session-id": "one", ...headers },
      body: JSON.stringify({ model: "claude-haiku-4-5", max_tokens: 100, ...body }),
    }).then((response) => response.text());
  const user = (content) => ({ role: "user", content });
  const turns = Array.from({ length: 32 }, (_, turn) => [
    { role: "assistant", content: `Answer ${turn}. ${"All is in order. ".repeat(80)}` },
    user(`Question ${turn}`),
  ]);
  const messages = [user("Mend the <b>pump</b>"), ...turns.flat()];
  const format = { type: "json_schema", schema: { type: "object" } };
  await post({ messages: [user("Give this a title")], output_config: { format } });
  await post({ tools, messages, unheard_of: true });
  await post({ tools, messages });
  await post({ tools, messages: [user("Find the valve")] }, { "x-claude-code-agent-id": "a" });

  const browser = await chromium.launch({
    executablePath: process.env.CTXENGINE_CHROMIUM ?? "/usr/bin/chromium",
  });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await expect
    .poll(() => page.goto(inspector).then(() => page.locator("li").allInnerTexts()))
    .toEqual([
      expect.stringMatching(/^Mend the <b>pump<\/b>\s+claude-code\s+claude-haiku-4-5[^]*\s4\s+1\s+\$/),
    ]);
  await page.getByText("With 1 subagent and 1 side call").click();
  await page.getByRole("link", { name: "Find the valve" }).waitFor();

  await page.getByRole("link", { name: "Mend the" }).click();
  await page.getByText("call 2 of 2").waitFor();
  expect(await page.locator(".made").innerText()).toContain("the provider counted");
  await page.getByRole("button", { name: "Next refusal" }).click();
  await page.getByText(/The provider refused this call.*unheard_of/).waitFor();
  expect(await page.locator(".made").innerText()).toContain("reported no usage");
  await page.getByRole("link", { name: "All conversations" }).click();
  await page.getByRole("heading", { name: "Conversations" }).waitFor();

  const long = Array.from({ length: 1_001 }, (_, index) => ({
    role: index % 2 ? "assistant" : "user",
    content: `Entry ${index} of the long ledger is in order.`,
  }));
  await post({ messages: long }, { "x-claude-code-session-id": "two" });
  await expect
    .poll(() => page.reload().then(() => page.locator("li").first().innerText()))
    .toContain("haiku");
  const measuring = page.waitForRequest(/\?measured/);
  await page.getByRole("link", { name: "Entry 0" }).click();
  await measuring;
  await expect.poll(() => page.locator(`td[data-label="User's words kept"]`).innerText()).toMatch(/^\d+%$/);
});
