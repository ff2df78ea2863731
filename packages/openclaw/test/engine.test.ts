import { readdirSync } from "node:fs";
import { join } from "node:path";
import { fileStore, memoryStore } from "@ctxengine/core";
import { DURABLE_TURNS, textOf } from "@ctxengine/plugin-sdk";
import { readJsonLines, tempFolder } from "@ctxengine/test/files";
import { ARCHIVIST, TRACER } from "@ctxengine/test/openclaw/plugins";
import { describe, expect, it } from "vitest";
import { loadOpenClawPlugin } from "../src/index.js";
import { playTurn, strictHost, TOOL_ROUND } from "./support.js";

async function tracedSession(config) {
  const file = join(tempFolder(), "trace.jsonl");
  const { host } = strictHost(await loadOpenClawPlugin(TRACER), { engineConfig: { file, ...config } });
  return { session: await host.session("s"), trace: () => readJsonLines(file) };
}

describe("delivery", () => {
  const whole = "user assistant toolResult assistant";
  it.each([
    [[], true, [`commitTurn ${whole}`]],
    [["commitTurn"], false, [`afterTurn ${whole}`]],
    [["commitTurn"], true, ["afterTurn user", "afterTurn assistant toolResult", "afterTurn assistant"]],
    [["commitTurn", "afterTurn"], false, [`ingestBatch ${whole}`]],
    [["commitTurn", "afterTurn", "ingestBatch"], false, whole.split(" ").map((role) => `ingest ${role}`)],
  ])("without %j, owning %s, follows OpenClaw's rule", async (without, ownsCompaction, expected) => {
    const { session, trace } = await tracedSession({ without, info: { ownsCompaction } });
    await playTurn(session, "one");
    const before = trace().length;
    const prompt = await playTurn(session, "two", [TOOL_ROUND]);

    const deliveries = trace()
      .slice(before)
      .filter(({ call, roles }) => roles && call !== "assemble");
    expect(deliveries.map(({ call, roles, from }) => [call, ...roles.slice(from)].join(" "))).toEqual(
      expected,
    );
    expect(prompt.messages.map(textOf)).toEqual(["one", "Re: one", "two", "", "A note."]);
    expect(prompt.messages).toEqual((await session.history()).slice(0, -1));
  });

  it("leaves out the parameters that the engine does not accept", async () => {
    const { session, trace } = await tracedSession({ info: { acceptedHostParams: ["prompt"] } });
    await playTurn(session, "one");
    const keys = Object.keys(trace().find(({ call }) => call === "assemble").fields);
    expect(keys).toContain("prompt");
    expect(keys).not.toContain("sessionKey");
  });
});

it("runs the host's compaction for a plugin that delegates", async () => {
  const { session } = await tracedSession({});
  for (const request of ["one", "two", "three"])
    await playTurn(session, `${request} ${"word ".repeat(8_000)}`);
  expect(await session.compact()).toMatchObject({ compacted: true });
  const texts = (await playTurn(session, "four")).messages.map(textOf);
  expect(texts[0]).toContain("SUMMARY");
  expect(texts.filter((text) => text.startsWith("one"))).toEqual([]);
});

it("bears the loose answers that OpenClaw bears, and says what it left out", async () => {
  const folder = tempFolder({
    "openclaw.plugin.json": { id: "p", configSchema: {} },
    "index.js": `export default (api) => {
      api.registerTool(() => { throw new Error("No database"); });
      api.registerContextEngine("p", () => ({
        info: { id: "p", name: "P" },
        ingest() {},
        maintain: () => ({ changed: undefined, reason: null }),
        assemble: ({ messages }) => ({
          messages: [{ role: "system", content: "Unsent" }, ...messages],
          systemPromptAddition: null,
        }),
        compact: () => ({ ok: true, compacted: false, reason: null, result: { summary: null } }),
      }));
    };`,
  });
  const { host, warnings } = strictHost(await loadOpenClawPlugin(folder));
  const session = await host.session("s");
  await playTurn(session, "one");
  const prompt = await playTurn(session, "two");

  expect(prompt.messages.map(textOf)).toEqual(["one", "Re: one", "two"]);
  expect(JSON.stringify(prompt.report)).toMatch(/role .*system.* is left out/);
  expect(await session.compact()).toMatchObject({ ok: true, compacted: false });
  expect(warnings.join()).toContain("No database");
});

describe("an engine with a store of its own", () => {
  it("builds prompts from it, summarizes through the host's model and offers its tool", async () => {
    const { host } = strictHost(await loadOpenClawPlugin(ARCHIVIST));
    const session = await host.session("s");
    await playTurn(session, "one");
    await playTurn(session, "two");
    expect(await session.compact()).toMatchObject({ compacted: true });
    const prompt = await playTurn(session, "three");

    expect(prompt.engine).toBe("archivist");
    expect(prompt.messages.map(textOf)).toEqual(["## Goal\nSUMMARY", "two", "Re: two", "three"]);
    expect(textOf(await session.runTool({ id: "c", name: "archive_count" }))).toBe("6");
    expect((await session.history()).some((message) => "archived" in message)).toBe(false);
  });

  it("cannot leave a pinned message out, and does not send it twice", async () => {
    const session = await strictHost(await loadOpenClawPlugin(ARCHIVIST)).host.session("s");
    await playTurn(session, "Answer in French.");
    await session.pin((await session.history())[0].id);
    const times = async () =>
      (await playTurn(session, "Go on")).messages.filter((message) => textOf(message) === "Answer in French.")
        .length;
    expect(await times()).toBe(1);
    await session.compact();
    expect(await times()).toBe(1);
  });

  it("reads a history that it never saw from sessionFile, and gets none of it twice", async () => {
    const folder = tempFolder();
    const first = strictHost("legacy", { store: fileStore(folder) }).host;
    await playTurn(await first.session("chat/1"), "one", [TOOL_ROUND]);
    await first.dispose();

    const { host } = strictHost(await loadOpenClawPlugin(ARCHIVIST), { store: fileStore(folder) });
    const prompt = await playTurn(await host.session("chat/1"), "two");
    expect(prompt.messages.map(textOf)).toEqual(["one", "", "A note.", "Re: one", "two"]);
  });
});

describe.each(["ingest", "afterTurn", "commitTurn"])("an engine that keeps its own copy by %s", (method) => {
  // It finds a conversation by its key, and builds every prompt from its own file.
  const KEEPER = {
    "openclaw.plugin.json": { id: "keeper", configSchema: {} },
    "index.mjs": `
      import { existsSync, readFileSync, writeFileSync } from "node:fs";
      export default (api) => api.registerContextEngine("keeper", ({ agentDir }) => {
        const file = (key) => agentDir + "/" + encodeURIComponent(key);
        const load = (key) => (existsSync(file(key)) ? JSON.parse(readFileSync(file(key), "utf8")) : []);
        return {
          info: { id: "keeper", name: "Keeper", transcriptSemantics: ${JSON.stringify(method === "commitTurn" ? DURABLE_TURNS : undefined)} },
          ingest() {},
          ${method}({ sessionKey, message, messages = [message], prePromptMessageCount }) {
            writeFileSync(file(sessionKey), JSON.stringify([...load(sessionKey), ...messages.slice(prePromptMessageCount)]));
            return { status: "committed" };
          },
          assemble: ({ sessionKey }) => ({ messages: [], systemPromptAddition: load(sessionKey).map((m) => m.content[0].text ?? m.content).join() }),
          compact: ({ legacyParams }) => ({ ok: true, compacted: false, reason: legacyParams.provider }),
        };
      });`,
  };
  const recalled = async (session, text) => (await playTurn(session, text)).systemPrompt;

  it("is given no abandoned message, also after a restart, and goes on with a branch that is returned to", async () => {
    const [folder, stateDir, store] = [tempFolder(KEEPER), tempFolder(), memoryStore()];
    const open = async () =>
      strictHost(await loadOpenClawPlugin(folder, { stateDir }), { store }).host.session("s");
    const first = await open();
    await playTurn(first, "one");
    await playTurn(first, "secret");
    const history = await first.history();
    await first.rewind(history[1].id);

    const second = await open();
    expect(await recalled(second, "two")).toBe("one,Re: one");
    expect(await recalled(first, "three")).toBe("one,Re: one,two,Re: two");
    await second.exclusive((tree) => tree.checkOut(history[3].id));
    expect(await recalled(second, "four")).toBe("one,Re: one,secret,Re: secret");
  });

  it("gets the history again when its files are gone, and legacyParams in compact", async () => {
    const [folder, store] = [tempFolder(KEEPER), memoryStore()];
    const open = async () => strictHost(await loadOpenClawPlugin(folder), { store }).host.session("s");
    await playTurn(await open(), "one");
    const session = await open();
    expect(await recalled(session, "two")).toBe("one,Re: one");
    expect(await session.compact()).toMatchObject({ reason: "ctxengine" });
  });
});

describe("the transcript", () => {
  const READER = {
    "openclaw.plugin.json": { id: "p", configSchema: {} },
    "index.js": `import { readSessionTranscriptVisibleMessageDelta as read } from "openclaw/plugin-sdk/session-transcript-runtime";
      let cursor;
      export default (api) => api.registerContextEngine("p", () => ({
        info: { id: "p", name: "P" },
        ingest() {},
        compact() {},
        async assemble({ sessionId, messages }) {
          const seen = [];
          for (let delta; delta?.hasMore !== false; cursor = delta.cursor) {
            delta = await read({ sessionId, cursor, maxMessages: 1 });
            seen.push(delta.kind === "page" ? delta.entries[0]?.role : delta.kind);
          }
          return { messages, systemPromptAddition: seen.join(" ") };
        },
      }));`,
  };

  it("is read in pages up to the current turn, from the start again after a branch", async () => {
    const session = await strictHost(await loadOpenClawPlugin(tempFolder(READER))).host.session("s");
    await playTurn(session, "one");
    expect((await playTurn(session, "two")).systemPrompt).toBe("user assistant");
    expect((await playTurn(session, "three")).systemPrompt).toBe("user assistant");
    await session.rewind((await session.history())[1].id);
    expect((await playTurn(session, "again")).systemPrompt).toBe("reset user assistant");
  });

  it("is a file in OpenClaw's format that follows the current branch", async () => {
    const plugin = await loadOpenClawPlugin(ARCHIVIST);
    const agentDir = join(plugin.stateDir, plugin.id, "unscoped/agents/main/agent");
    const session = await strictHost(plugin).host.session("s");
    await playTurn(session, "one");
    await playTurn(session, "left behind");
    await session.rewind((await session.history())[1].id);
    await playTurn(session, "two");

    const [header, ...entries] = readJsonLines(join(agentDir, "sessions", "s.jsonl"));
    expect(header).toMatchObject({ type: "session", version: 3, id: "s" });
    expect(entries.map(({ message }) => textOf(message))).toEqual(["one", "Re: one", "two", "Re: two"]);
    expect(entries.map(({ parentId }) => parentId)).toEqual([
      null,
      ...entries.slice(0, -1).map(({ id }) => id),
    ]);
  });
});

it("gives a plugin session ids that are safe as file names", async () => {
  const folder = tempFolder({
    "openclaw.plugin.json": { id: "notes", configSchema: {} },
    "index.mjs": `
      import { appendFileSync } from "node:fs";
      export default (api) => api.registerContextEngine("notes", ({ agentDir }) => ({
        info: { id: "notes", name: "Notes" },
        ingest: async ({ sessionId }) => (appendFileSync(agentDir + "/" + sessionId + ".txt", "."), { ingested: true }),
        assemble: async ({ messages }) => ({ messages, estimatedTokens: 0 }),
        compact: async () => ({ ok: true, compacted: false }),
      }));`,
  });
  const plugin = await loadOpenClawPlugin(folder);
  const { host } = strictHost(plugin);
  for (const id of ["main/research", "../up"]) await playTurn(await host.session(id), "one");
  const notes = readdirSync(join(plugin.stateDir, "notes/unscoped/agents/main/agent")).filter((name) =>
    name.endsWith(".txt"),
  );
  expect(notes).toHaveLength(2);
});
