import { mkdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { tempFolder } from "@ctxengine/test/files";
import { describe, expect, it, onTestFinished, vi } from "vitest";

const via = (address) => `proxy:${address}`;
const sets = (address, more) => ({ env: { ANTHROPIC_BASE_URL: address, ...more } });
const UNSURE = /Cannot tell where .* --upstream/;

/** Plans a launch in `shop/` of a home with these files. A file in `bin/` stands in for the client, and nothing is sent. */
async function planFor([command, ...args], { files = {}, env = {}, upstream, isTTY = false } = {}) {
  const home = realpathSync(tempFolder());
  for (const [name, content] of Object.entries({ "shop/.keep": "", ...files })) {
    mkdirSync(dirname(join(home, name)), { recursive: true });
    const text = typeof content === "string" ? content : JSON.stringify(content);
    writeFileSync(join(home, name), text.replaceAll("~", home), { mode: 0o700 });
  }
  const [cwd, wasTTY] = [process.cwd(), process.stdout.isTTY];
  onTestFinished(() => {
    process.chdir(cwd);
    process.stdout.isTTY = wasTTY;
    vi.unstubAllEnvs();
  });
  process.chdir(join(home, "shop"));
  process.stdout.isTTY = isTTY;
  for (const name of ["XDG_DATA_HOME", "XDG_CONFIG_HOME"]) vi.stubEnv(name, undefined);
  vi.stubEnv("HOME", home).resetModules();
  const { clientOf } = await import("../src/proxy/clients/index.js");
  const plan = clientOf(command).plan({
    command: join(home, "bin", command),
    args,
    env,
    upstream,
    statusLine: true,
    runId: "run",
  });
  const launch = await plan.launch?.(async (address) => via(address));
  const settings = plan.claude && JSON.parse(readFileSync(plan.claude.settingsFile, "utf8"));
  return { home, notCovered: plan.notCovered ?? [], seenEnv: plan.env, settings, ...launch };
}

const printing = (text) => `#!/bin/sh\necho '${text}'\n`;

describe("Claude Code", () => {
  const ranked = [
    ".claude.json",
    ".claude/settings.json",
    "shop/.claude/settings.json",
    "shop/.claude/settings.local.json",
    "shop/flag.json",
  ];

  it.each(ranked)("follows %s before the files below it and the environment", async (top) => {
    const present = ranked.slice(0, ranked.indexOf(top) + 1);
    const files = { "shop/flag.json": {}, ...Object.fromEntries(present.map((file) => [file, sets(file)])) };
    const { settings } = await planFor(["claude", "--settings=flag.json"], { files, ...sets("shell") });
    expect(settings.env.ANTHROPIC_BASE_URL).toBe(via(top));
  });

  it.each([
    [
      "a file with a byte order mark",
      [],
      { ".claude/settings.json": `\uFEFF${JSON.stringify(sets("a"))}` },
      "a",
    ],
    [
      "only the sources that are listed",
      ["--setting-sources", "local"],
      { ".claude/settings.json": sets("a") },
      "shell",
    ],
    ["no file when restricted", ["--restricted"], { "shop/.claude/settings.json": sets("a") }, "shell"],
    ["only the last --settings", ["--settings", JSON.stringify(sets("a")), "--settings", "{}"], {}, "shell"],
    [
      "the main checkout's local settings in a worktree",
      [],
      { "shop/.git": "gitdir: ~/main/.git/worktrees/shop", "main/.claude/settings.local.json": sets("a") },
      "a",
    ],
  ])("reads %s", async (_name, args, files, address) => {
    const { settings } = await planFor(["claude", ...args], { files, ...sets("shell") });
    expect(settings.env.ANTHROPIC_BASE_URL).toBe(via(address));
  });

  it("keeps the user's --settings, their rules' paths, their status line and their exceptions", async () => {
    const own = {
      statusLine: { command: "mine" },
      permissions: { deny: ["Read(/keys/**)", "Read(//etc/**)"] },
    };
    const files = { "team/s.json": { ...own, env: { NO_PROXY: ".corp", HTTPS_PROXY: "http://office" } } };
    const { home, settings, seenEnv, args } = await planFor(
      ["claude", "--settings", "../team/s.json", "--", "-x"],
      { files },
    );
    expect(settings).toMatchObject({
      statusLine: own.statusLine,
      permissions: { deny: [`Read(/${home}/team/keys/**)`, "Read(//etc/**)"] },
      env: { NO_PROXY: ".corp,127.0.0.1", no_proxy: ".corp,127.0.0.1" },
    });
    expect(seenEnv.HTTPS_PROXY).toBe("http://office");
    expect(args.slice(2)).toEqual(["--settings", expect.stringMatching(/run\.json$/), "--", "-x"]);
  });

  it("takes a project's address only in a folder that is trusted", async () => {
    const files = { "shop/.claude/settings.json": sets("project") };
    await expect(planFor(["claude"], { files, isTTY: true })).rejects.toThrow(UNSURE);
    const state = { projects: { "~/shop": { hasTrustDialogAccepted: true } } };
    const { settings } = await planFor(["claude"], {
      files: { ...files, ".claude.json": state },
      isTTY: true,
    });
    expect(settings.env.ANTHROPIC_BASE_URL).toBe(via("project"));
  });

  it.each([
    [
      "it names another address itself",
      { "bin/claude": printing("API key: x\nAnthropic base URL: wrapper") },
    ],
    ["it ignores a file", { "bin/claude": printing("API key: x"), ".claude/settings.json": sets("a") }],
    ["its organization sets one", { ".claude/remote-settings.json": sets("a") }],
    [
      "its profile has one",
      {
        "bin/claude": printing("Profile: user_oauth · profile work"),
        ".config/anthropic/configs/work.json": { base_url: "a", authentication: {} },
      },
    ],
  ])("stops if %s, unless it is given an upstream", async (_name, files) => {
    await expect(planFor(["claude"], { files })).rejects.toThrow(UNSURE);
    expect((await planFor(["claude"], { files, upstream: "u" })).args).toContain("--settings");
  });

  it("follows Vertex's region, and stops if models have their own", async () => {
    const env = { CLAUDE_CODE_USE_VERTEX: "1", CLOUD_ML_REGION: "europe-west1" };
    expect((await planFor(["claude"], { env })).settings.env.ANTHROPIC_VERTEX_BASE_URL).toBe(
      via("https://europe-west1-aiplatform.googleapis.com/v1"),
    );
    await expect(
      planFor(["claude"], { env: { ...env, VERTEX_REGION_CLAUDE_HAIKU_4_5: "us" } }),
    ).rejects.toThrow(UNSURE);
  });

  it("is left alone on Bedrock, and for a command that starts no session", async () => {
    const bedrock = await planFor(["claude"], { env: { CLAUDE_CODE_USE_BEDROCK: "1" } });
    expect([bedrock.args, bedrock.notCovered]).toEqual([undefined, [expect.stringContaining("BEDROCK")]]);
    expect((await planFor(["claude", "attach", "a1"])).args).toBeUndefined();
  });
});

describe("Codex", () => {
  const provider = (name, address) => `model_providers.${name}.base_url = "${address}"\n`;
  const override = (key, address) => ["-c", `${key}="${via(address)}"`];
  const chatgpt = (plan) => ({
    ".codex/auth.json": { tokens: { id_token: `.${btoa(JSON.stringify({ chatgpt_plan_type: plan }))}.` } },
  });
  const files = {
    ".codex/config.toml": `model_provider = "a"\n${provider("a", "base")}${provider("b", "other")}`,
    ".codex/work.config.toml": provider("a", "profile"),
  };

  it.each([
    [[], "base"],
    [["--profile=work"], "profile"],
    [["exec", "-pwork"], "profile"],
    [["-p", "work", "--config", "model_providers.a.base_url=flag"], "flag"],
  ])("with %j keeps each provider's own address", async (args, address) => {
    expect((await planFor(["codex", ...args], { files })).args).toEqual([
      ...args,
      ...override("model_providers.a.base_url", address),
      ...override("model_providers.b.base_url", "other"),
    ]);
  });

  it.each([
    [{ ".codex/auth.json": { OPENAI_API_KEY: "k" } }, "https://api.openai.com/v1"],
    [chatgpt("plus"), "https://chatgpt.com/backend-api/codex"],
  ])("goes by its login", async (login, address) => {
    expect((await planFor(["codex"], { files: login })).args).toEqual(override("openai_base_url", address));
  });

  it("is left alone where its own NO_PROXY would send our address to an HTTP proxy", async () => {
    const plan = await planFor(["codex"], { files: { ...files, ".codex/.env": "NO_PROXY=.corp" } });
    expect([plan.args, plan.notCovered]).toEqual([undefined, [expect.stringContaining("NO_PROXY")]]);
  });

  it.each([
    ["no login", ["exec", "--ignore-user-config"], { files }],
    ["a login in the keyring", ["-c", "cli_auth_credentials_store=keyring"], { files: chatgpt("plus") }],
    [
      "a wrapper that picks a profile",
      [],
      { files: { ...files, "bin/codex": '#!/bin/sh\nexec real --profile work "$@"' } },
    ],
    ["a company's workspace", [], { files: chatgpt("enterprise") }],
    ["a variable that it may not read", [], { files: chatgpt("plus"), env: { OPENAI_BASE_URL: "a" } }],
    [
      "a managed provider",
      [],
      { files: { ...files, ".codex/managed_config.toml": provider("a", "managed") } },
    ],
  ])("stops with %s", async (_name, args, options) => {
    await expect(planFor(["codex", ...args], options)).rejects.toThrow(UNSURE);
  });
});

describe("opencode", () => {
  const withConfig = (config) => ({ "bin/opencode": printing(JSON.stringify(config)) });

  it("replaces explicit addresses in its config, and defaults only by variables, which rank last", async () => {
    const config = { provider: { mine: { options: { baseURL: "mine" } }, openai: { api: "catalogue" } } };
    const { env } = await planFor(["opencode"], {
      files: withConfig(config),
      env: { ANTHROPIC_BASE_URL: "gateway", OPENCODE_CONFIG_CONTENT: '{ /* mine */ "theme": "dark" }' },
    });
    expect(env.ANTHROPIC_BASE_URL).toBe(via("gateway"));
    expect(JSON.parse(env.OPENCODE_CONFIG_CONTENT)).toEqual({
      theme: "dark",
      provider: {
        anthropic: { options: { baseURL: via("gateway") } },
        mine: { options: { baseURL: via("mine") } },
      },
    });
  });

  it.each([[["../other"]], [["run", "--dir", "../other", "Hello"]]])(
    "with %j reads that folder's config",
    async (args) => {
      const files = {
        "bin/opencode": "#!/bin/sh\n/bin/cat opencode.json",
        "other/opencode.json": { provider: { mine: { options: { baseURL: "other" } } } },
      };
      expect((await planFor(["opencode", ...args], { files })).env.OPENCODE_CONFIG_CONTENT).toContain(
        via("other"),
      );
    },
  );

  it("names a provider that is not covered, and stops if it cannot tell its config", async () => {
    const { notCovered } = await planFor(["opencode"], { files: withConfig({ model: "openrouter/x" }) });
    expect(notCovered).toEqual([expect.stringContaining("openrouter")]);
    await expect(planFor(["opencode"], { files: { "bin/opencode": "#!/bin/sh\nexit 1" } })).rejects.toThrow(
      UNSURE,
    );
  });
});

describe("Aider", () => {
  it.each([
    [[], { "shop/.aider.conf.yml": '# openai-api-base: old\nopenai-api-base: "gateway"' }],
    [[], { ".env": "OPENAI_API_BASE=gateway" }],
    [["--openai-api-base", "gateway"], {}],
  ])("outranks its own setting with the same address", async (args, files) => {
    expect((await planFor(["aider", ...args], { files })).args.at(-1)).toBe(
      `--openai-api-base=${via("gateway")}`,
    );
  });

  it("gets the defaults under the names that rank last, and stops at two addresses", async () => {
    const { args, env } = await planFor(["aider"]);
    expect([args, Object.keys(env)]).toEqual([[], ["ANTHROPIC_BASE_URL", "OPENAI_API_BASE"]]);
    await expect(
      planFor(["aider", "--openai-api-base=a"], { env: { OPENAI_BASE_URL: "b" } }),
    ).rejects.toThrow(UNSURE);
  });
});

describe("any other program", () => {
  it("gets no variable that would outrank the one that it has", async () => {
    const { env, notCovered } = await planFor(["python"], {
      env: { OPENAI_API_BASE: "gateway", GEMINI_API_KEY: "k" },
    });
    expect(env).toEqual({
      OPENAI_API_BASE: via("gateway"),
      ANTHROPIC_BASE_URL: via("https://api.anthropic.com"),
    });
    expect(notCovered).toEqual([expect.stringContaining("GEMINI_API_KEY")]);
  });

  it("stops if a .env file has an address", async () => {
    await expect(
      planFor(["python"], { files: { ".env": 'export OPENAI_BASE_URL="gateway"' } }),
    ).rejects.toThrow(UNSURE);
  });
});
