import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { startStrictProvider } from "@ctxengine/conformance/providers";
import { describe, expect, it, onTestFinished, vi } from "vitest";

const BIN = fileURLToPath(new URL("../dist/bin.js", import.meta.url));
const { CTXENGINE_CLIENTS: CLIENTS = "", CI } = process.env;
const PATIENT = { timeout: 60_000, interval: 300 };
const codexProvider = (origin) => `[model_providers.gateway]\nname = "gateway"\nbase_url = "${origin}/v1"\n`;

/** Each client has `right` in the setting that counts, and `wrong` in one that does not. */
const SETUPS = {
  claude: (right, wrong) => ({
    args: ["-p", "Hello", "--settings", "gateway.json"],
    files: {
      "shop/gateway.json": JSON.stringify({ env: { ANTHROPIC_BASE_URL: right } }),
      ".claude/settings.json": JSON.stringify({ env: { ANTHROPIC_BASE_URL: wrong, NO_PROXY: ".corp" } }),
    },
  }),
  codex: (right, wrong) => ({
    args: ["exec", "--skip-git-repo-check", "--profile", "work", "Hello"],
    files: {
      ".codex/config.toml": `model = "gpt-5"\nmodel_provider = "gateway"\nanalytics.enabled = false\nfeatures.plugins = false\n${codexProvider(wrong)}`,
      ".codex/work.config.toml": codexProvider(right),
    },
  }),
  opencode: (right) => ({
    args: ["run", "--model", "anthropic/claude-sonnet-4-5", "Hello"],
    env: { ANTHROPIC_BASE_URL: `${right}/v1` },
  }),
};

/** A server that refuses all, and keeps each address that it was asked for. */
async function bystander() {
  const seen = [];
  const server = createServer((request, response) => {
    seen.push(request.url);
    response.writeHead(403).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { origin: `http://127.0.0.1:${server.address().port}`, seen };
}

async function office(name) {
  const provider = await startStrictProvider({
    extensions: /^(client_metadata|internal_\w+|external_web_access)$/,
    answer: () => "Finished.",
  });
  const wrong = await bystander();
  const home = realpathSync(mkdtempSync(join(tmpdir(), "ctxengine-run-")));
  onTestFinished(() => {
    provider.close();
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  });
  const { args, files, env } = SETUPS[name](provider.origin, wrong.origin);
  for (const [path, text] of Object.entries({ "shop/README.md": "A shop.", ...files })) {
    mkdirSync(dirname(join(home, path)), { recursive: true });
    writeFileSync(join(home, path), text);
  }
  const variables = {
    PATH: `${CLIENTS}/node_modules/.bin:${dirname(process.execPath)}:/usr/bin:/bin`,
    HOME: home,
    HTTP_PROXY: wrong.origin,
    ANTHROPIC_BASE_URL: wrong.origin,
    OPENAI_BASE_URL: wrong.origin,
    ANTHROPIC_API_KEY: "none",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    OPENCODE_DISABLE_MODELS_FETCH: "1",
    OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
    ...env,
  };
  function ctxengine(...words) {
    const options = { cwd: join(home, "shop"), env: variables, timeout: 120_000 };
    const running = promisify(execFile)(process.execPath, [BIN, ...words], options);
    running.child.stdin.end();
    return running;
  }
  return { provider, wrong, home, args, ctxengine };
}

describe.skipIf(!CLIENTS && !CI)("in an office with an HTTP proxy", () => {
  it.each(Object.keys(SETUPS))("%s reaches its own provider, through ours alone", async (name) => {
    const { provider, wrong, args, ctxengine } = await office(name);
    const { stdout, stderr } = await ctxengine("run", name, ...args);
    expect(stdout).toContain("Finished.");
    expect(stderr).toContain(`ctxengine: ${provider.requests.length} request`);
    expect(wrong.seen).toEqual([]);
  });

  it("a background session of Claude Code is served until it is stopped", async () => {
    const { provider, wrong, home, args, ctxengine } = await office("claude");
    const state = {
      hasCompletedOnboarding: true,
      customApiKeyResponses: { approved: ["none"] },
      projects: { [join(home, "shop")]: { hasTrustDialogAccepted: true } },
    };
    writeFileSync(join(home, ".claude.json"), JSON.stringify(state));
    const runs = async () => JSON.parse((await ctxengine("status", "--json")).stdout);
    try {
      await ctxengine("run", "claude", "--bg", ...args.slice(1));
      await vi.waitUntil(async () => (await runs())[0].totals.requests > 0, PATIENT);
      expect(await runs()).toMatchObject([{ client: "claude", state: "background" }]);
    } finally {
      await ctxengine("run", "claude", "daemon", "stop", "--any");
    }
    await vi.waitUntil(async () => (await runs()).length === 0, PATIENT);
    expect([provider.requests.length > 0, wrong.seen]).toEqual([true, []]);
  });
});
