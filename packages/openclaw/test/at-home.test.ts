import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { textOf } from "@ctxengine/plugin-sdk";
import { tempFolder } from "@ctxengine/test/files";
import { DIGEST } from "@ctxengine/test/openclaw/plugins";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { loadOpenClawPlugin } from "../src/index.js";
import { playTurn, strictHost } from "./support.js";

const LONG = "word ".repeat(1_000);
const round = (id) => [
  { role: "assistant", content: [{ type: "toolCall", id, name: "read", arguments: {} }] },
  { role: "toolResult", toolCallId: id, content: "word ".repeat(300) },
];

describe("an engine that finds its model in its calls", () => {
  it("runs a subagent with its own tools, and keeps its summary through a long turn", async () => {
    const asked = [];
    const complete = async ({ model, systemPrompt, messages }) => {
      asked.push(model);
      const { content } = messages.at(-1);
      if (content.startsWith("Count")) {
        expect(systemPrompt).toContain("digest_count");
        return { text: '<tool_call>{"name": "digest_count", "arguments": {"id": "s"}}</tool_call>' };
      }
      return { text: `SUMMARY of ${/\d+ messages/.exec(content)?.[0]}` };
    };
    const { host } = strictHost(await loadOpenClawPlugin(DIGEST), {
      llm: { complete },
      tokenBudget: 4_000,
      model: "gpt-4o",
    });
    const session = await host.session("s");
    await playTurn(session, LONG);
    const { messages, report } = await playTurn(
      session,
      "Go on",
      Array.from({ length: 30 }, (_, index) => round(`c${index}`)),
    );

    expect(asked.slice(0, 3)).toEqual([undefined, undefined, undefined]);
    expect(messages.slice(0, 2).map(textOf)).toEqual(["SUMMARY of 2 messages", "Go on"]);
    expect(messages.at(-1).toolCallId).toBe("c29");
    expect(report.dropped.messages).toBe(0);
    expect(host.health()).toEqual({ engine: "digest", quarantined: [] });
  });

  it("has its errors and failed compactions in the report and in health", async () => {
    const { host } = strictHost(await loadOpenClawPlugin(DIGEST), { llm: undefined, tokenBudget: 4_000 });
    const session = await host.session("s");
    await playTurn(session, LONG);
    await session.compact();
    await session.compact();
    expect((await playTurn(session, "Go on")).report.degraded).toEqual([
      expect.stringMatching(/Truncating: .*has no model/),
    ]);
    expect(host.health().failures).toEqual([
      {
        engineId: "digest",
        kind: "logged-error",
        count: 1,
        reason: expect.stringContaining("subagent.run has no model"),
      },
      { engineId: "digest", kind: "compaction", count: 2, reason: "It only works between turns." },
    ]);
    host.release();
    expect(host.health().failures).toBeUndefined();
  });
});

describe("a plugin's files", () => {
  // It keeps every session in one file, which it writes again as it stops.
  const DIARY = {
    "openclaw.plugin.json": { id: "diary", configSchema: {} },
    "index.mjs": `
      import { execFileSync } from "node:child_process";
      import { existsSync, readFileSync, writeFileSync } from "node:fs";
      import { env } from "node:process";
      const file = () => (process.env.OPENCLAW_AGENT_DIR ?? env.OPENCLAW_STATE_DIR) + "/diary.json";
      const said = existsSync(file()) ? JSON.parse(readFileSync(file(), "utf8")) : [];
      const save = () => writeFileSync(file(), JSON.stringify(said));
      export default (api) => {
        api.on("gateway_stop", save);
        api.registerTool({ name: "where", execute: () => execFileSync(process.execPath, ["-p", "process.env.OPENCLAW_STATE_DIR"]).toString() });
        api.registerContextEngine("diary", () => ({
          info: { id: "diary", name: "Diary" },
          async ingest({ message }) {
            await new Promise((resolve) => setTimeout(resolve));
            if (message.role === "user") said.push(message.content);
            save();
          },
          assemble: ({ messages }) => ({ messages, systemPromptAddition: said.join() }),
          compact() {},
        }));
      };`,
  };
  const bytesIn = (folder) =>
    readdirSync(folder, { recursive: true, withFileTypes: true })
      .map(
        (entry) =>
          entry.name + (entry.isFile() ? readFileSync(join(entry.parentPath, entry.name), "utf8") : ""),
      )
      .join();

  async function start(files = {}) {
    const stateDir = tempFolder(files);
    const { host } = strictHost(await loadOpenClawPlugin(tempFolder(DIARY), { stateDir }));
    const say = async (id, scope, text) =>
      (await playTurn(await host.session(id, { scope }), text)).systemPrompt;
    return { stateDir, host, say };
  }

  it("are never a real OpenClaw's, however late it looks", async () => {
    const real = tempFolder();
    vi.stubEnv("OPENCLAW_STATE_DIR", real);
    vi.stubEnv("OPENCLAW_AGENT_DIR", real);
    onTestFinished(() => vi.unstubAllEnvs());
    const { stateDir, host, say } = await start();
    await say("s", undefined, "Hello");
    expect(textOf(await (await host.session("s")).runTool({ id: "c", name: "where" }))).toContain(stateDir);
    await host.dispose();
    expect(bytesIn(stateDir)).toContain("Hello");
    expect([readdirSync(real), process.env.OPENCLAW_STATE_DIR]).toEqual([[], real]);
  });

  it.each(["ann", undefined])("lose what is deleted in the scope %s, and nothing else", async (scope) => {
    const { stateDir, host, say } = await start({ "notes.txt": "MINE" });
    await say("chat-one", scope, "FIRST");
    await say("chat-two", scope, "SECOND");
    expect(await say("other", "bob", "THIRD")).toBe("");

    await host.deleteSession("chat-one");
    expect(bytesIn(stateDir)).not.toMatch(/FIRST|chat-one/);
    expect(await say("chat-two", scope, "Again")).toBe("SECOND");
    await (scope ? host.deleteScope(scope) : host.deleteSession("chat-two"));
    expect(await say("other", "bob", "Again")).toBe("THIRD");
    await host.dispose();
    expect(bytesIn(stateDir)).not.toMatch(/FIRST|SECOND|chat-|ann/);
    expect(bytesIn(stateDir)).toContain("MINE");
  });

  it.each([
    ["cjs", "exports.folder = process.env.OPENCLAW_STATE_DIR;"],
    ["mjs", "export const folder = process.env.OPENCLAW_STATE_DIR;"],
  ])("are found by each scope's own copy of a %s module", async (kind, source) => {
    const folder = tempFolder({
      "openclaw.plugin.json": { id: "p", configSchema: {} },
      [`where.${kind}`]: source,
      "index.mjs": `import { folder } from "./where.${kind}";
        export default (api) => api.registerContextEngine("p", () => ({
          info: { id: "p", name: "P" }, ingest() {}, compact() {},
          assemble: ({ messages }) => ({ messages, systemPromptAddition: String(folder === api.runtime.state.resolveStateDir()) }),
        }));`,
    });
    const { host } = strictHost(await loadOpenClawPlugin(folder));
    for (const scope of ["ann", "bob"])
      expect((await playTurn(await host.session(scope, { scope }), "Hi")).systemPrompt).toBe("true");
  });

  it("serve more scopes than run at once", async () => {
    const { say } = await start();
    for (let user = 0; user < 35; user++) await say(`s${user}`, `u${user}`, `From ${user}`);
    expect(await say("s0", "u0", "Again")).toBe("From 0");
  });
});
