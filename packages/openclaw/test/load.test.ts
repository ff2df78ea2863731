import { join } from "node:path";
import { tempFolder } from "@ctxengine/test/files";
import { ARCHIVIST } from "@ctxengine/test/openclaw/plugins";
import { describe, expect, it } from "vitest";
import { isOpenClawPlugin, loadOpenClawPlugin } from "../src/index.js";
import { playTurn, strictHost } from "./support.js";

const MANIFEST = { "openclaw.plugin.json": { id: "p", configSchema: { type: "object" } } };
const ENGINE = `() => ({
  info: { id: "p", name: "P" },
  ingest() {},
  assemble: async ({ messages }) => ({ messages, systemPromptAddition: "SERVED" }),
  compact: async () => ({ ok: true, compacted: false }),
})`;

async function systemPromptOf(specifier, options?) {
  const { host } = strictHost(await loadOpenClawPlugin(specifier, options));
  return (await playTurn(await host.session("s"), "Hello")).systemPrompt;
}

/** Registers a plugin that runs `body`, and returns what that returned. */
async function inRegister(body, options?) {
  const source = `export default (api) => api.logger.info(JSON.stringify((() => { ${body} })()));`;
  const plugin = await loadOpenClawPlugin(tempFolder({ ...MANIFEST, "index.js": source }), options);
  let line;
  plugin.register({ config: {}, logger: { info: (text) => (line = text), warn() {} } });
  return JSON.parse(line.replace("[p] ", ""));
}

describe("finding and running a plugin", () => {
  it.each([
    [
      "a function in index.js",
      { "index.js": `export default (api) => api.registerContextEngine("p", ${ENGINE});` },
    ],
    [
      "CommonJS that registers through the older SDK",
      {
        "index.cjs": `const sdk = require("openclaw/plugin-sdk");
          module.exports = { register() { sdk.registerContextEngine("p", ${ENGINE}); } };`,
      },
    ],
    [
      "CommonJS in several files",
      {
        "index.js": `module.exports = require("./plugin.js");`,
        "plugin.js": `exports.default = require("openclaw/plugin-sdk/plugin-entry").definePluginEntry({
          register: (api) => api.registerContextEngine("p", ${ENGINE}) });`,
      },
    ],
    [
      "built files in place of the TypeScript that it names, with a late import",
      {
        "package.json": { type: "module", openclaw: { extensions: ["./src/main.ts"] } },
        "dist/main.js": `export { default } from "./plugin.js";`,
        "dist/plugin.js": `export default { register(api) { api.registerContextEngine("p", async () => {
          await import("openclaw/plugin-sdk/core");
          return (${ENGINE})();
        }); } };`,
      },
    ],
  ])("takes %s", async (_, files) => {
    expect(await systemPromptOf(tempFolder({ ...MANIFEST, ...files }))).toContain("SERVED");
  });

  it("takes an installed package by name, with its dependencies, and never a real OpenClaw beside it", async () => {
    const from = tempFolder({
      "node_modules/@x/p/openclaw.plugin.json": `\ufeff{ id: "p", configSchema: {}, /* JSON5 */ }`,
      "node_modules/@x/p/package.json": {
        name: "@x/p",
        type: "module",
        exports: {},
        dependencies: { dep: "1" },
      },
      "node_modules/@x/p/index.ts": `import { definePluginEntry } from "openclaw/plugin-sdk/core";
        import engine from "dep";
        export default definePluginEntry({ register(api: any) { api.registerContextEngine("p", engine); } });`,
      "node_modules/dep/package.json": { type: "module", exports: "./index.js" },
      "node_modules/dep/index.js": `export default ${ENGINE};`,
      "node_modules/openclaw/plugin-sdk/core.js": `throw new Error("The real one");`,
    });
    expect(isOpenClawPlugin("@x/p", { from })).toBe(true);
    expect(await systemPromptOf("@x/p", { from })).toContain("SERVED");
  });

  it("leaves plugins that were made with our SDK to the host's own loader", () => {
    const ours = tempFolder({
      ...MANIFEST,
      "package.json": { devDependencies: { "@ctxengine/plugin-sdk": "1" } },
    });
    expect([
      isOpenClawPlugin(ours),
      isOpenClawPlugin(tempFolder()),
      isOpenClawPlugin(join(ARCHIVIST, "index.ts")),
    ]).toEqual([false, false, true]);
  });

  it.each([
    [{}, /openclaw\.plugin\.json, looking from/],
    [{ "openclaw.plugin.json": { id: "p" } }, /openclaw\.plugin\.json: configSchema/],
    [{ "openclaw.plugin.json": "{" }, /openclaw\.plugin\.json: SyntaxError/],
    [MANIFEST, /has no index\.ts or .* Is the plugin built/],
    [{ ...MANIFEST, "index.js": "export default {};" }, /index\.js must export a function/],
  ])("says what is wrong with a broken one (%#)", async (files, message) => {
    await expect(loadOpenClawPlugin(tempFolder(files))).rejects.toThrow(message);
  });
});

describe("the api", () => {
  it("checks the config against the manifest", async () => {
    const plugin = await loadOpenClawPlugin(ARCHIVIST);
    expect(() => plugin.register({ pluginConfig: { keep: 0, kep: 1 } })).toThrow(
      /archivist-plugin\.config\.kep: must NOT have additional.*config\.keep: must be >= 1/,
    );
  });

  it("reports hooks and commands as inactive", async () => {
    const plugin = await loadOpenClawPlugin(ARCHIVIST);
    const { host, warnings } = strictHost(plugin);
    await playTurn(await host.session("s"), "Hello");
    expect(plugin.inactive).toEqual(["on(before_reset)", "registerCommand(archive)"]);
    expect(warnings.join()).toContain("on(before_reset), registerCommand(archive)");
  });

  it("has the config and path helpers, and nothing that OpenClaw lacks too", async () => {
    const stateDir = tempFolder();
    const config = { agents: { defaults: { model: "a/b" } } };
    const body = `return [api.runtime.state.resolveStateDir(), api.runtime.config.current(),
      api.resolvePath("data") === api.rootDir + "/data", typeof api.registerStatusLine];`;
    expect(await inRegister(body, { stateDir, config })).toEqual([
      join(stateDir, "p", "unscoped"),
      {
        ...config,
        plugins: { slots: { contextEngine: "p" }, entries: { p: { enabled: true, config: {} } } },
      },
      true,
      "undefined",
    ]);
  });

  it("names a default model, which stands for the host's", async () => {
    const asked = [];
    const llm = { complete: async ({ model }) => ({ text: `${asked.push(model)}` }) };
    const body = `return [api.config.agents.defaults.model.primary, "a/b"]
      .map((model) => api.runtime.llm.complete({ model, messages: [] }) && model);`;
    expect(await inRegister(body, { llm })).toEqual(["ctxengine/default", "a/b"]);
    expect(asked).toEqual([undefined, "a/b"]);
  });

  it.each([
    ["api.registerChannel({})", "api.registerChannel"],
    ["api.runtime.nodes.list({})", "api.runtime.nodes.list"],
    ["api.runtime.agent.session.resolveStorePath()", "api.runtime.agent.session.resolveStorePath"],
    ['require("openclaw/plugin-sdk/core").loadSecretFileSync()', "loadSecretFileSync"],
    ['require("openclaw/plugin-sdk/telegram")', '"openclaw/plugin-sdk/telegram"'],
  ])("names the part that it lacks in %s", async (body, part) => {
    await expect(inRegister(body)).rejects.toMatchObject({
      code: "HOST_UNSUPPORTED",
      message: expect.stringContaining(part),
    });
  });
});
