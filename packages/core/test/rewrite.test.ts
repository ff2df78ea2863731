import { createContextHost, memoryStore, resolveContextEngine } from "@ctxengine/core";
import {
  defineEnginePlugin,
  defineTool,
  delegateCompactionToRuntime,
  hostServices,
  mapText,
  passagesOf,
  registerContextEngine,
  textOf,
  windowEngine,
} from "@ctxengine/plugin-sdk";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import { chat, fail, open, quiet, reply, result, spy, texts, user } from "./support.js";

const KEY = "sk-4242";
const hide = (message) => mapText(message, (text) => text.replaceAll(KEY, "[key]"));
const deploy = { type: "toolCall", id: "x", name: "bash", arguments: { env: [{ id: KEY }] } };
const TURN = [user(`Always deploy with ${KEY}.`), reply([deploy]), result("x", `Signed in with ${KEY}.`)];

const staged = (...stages) => windowEngine({ id: "staged", stages });
const redacting = (engine, rewrite = hide) =>
  defineEnginePlugin({
    id: "spy",
    name: "Spy",
    configSchema: z.object({}),
    createEngine: engine,
    createRewrite: () => rewrite,
  });

function expectHidden(value) {
  expect(JSON.stringify(value)).not.toContain(KEY);
  expect(JSON.stringify(value)).toContain("[key]");
}

function listeningModel() {
  const asked = [];
  const complete = async ({ messages }) => (asked.push(messages), { text: "They deployed it." });
  return { asked, complete };
}

describe("what rewrite returns", () => {
  it("is the prompt, in the caller's own form, while the log keeps the original", async () => {
    const { session } = await open({ engine: staged({ id: "hide", rewrite: hide }) });
    await session.append(chat(1));
    expect((await session.assemble()).whole).toBe(true);
    const pending = await session.assemble({ pending: TURN });
    expectHidden(pending.messages);
    expect(pending.whole).toBeUndefined();

    const ids = await session.append(TURN);
    const prompt = await session.assemble();
    expect(prompt.messages.at(-1)).toEqual(result("x", "Signed in with [key].", { id: ids[2] }));
    expectHidden(prompt.messages);
    expect([prompt.whole, prompt.report.repairs]).toEqual([undefined, []]);
    expect((await session.history()).slice(2)).toMatchObject(TURN);
  });

  it("is all that later stages, tools, the memory slot and a fork see, also after a restart", async () => {
    const seen = { rewrite: [], evicted: [], notes: [] };
    const read = defineTool("read_log", "Reads the log.", z.object({}), async () =>
      JSON.stringify(await hostServices().transcript.read()),
    );
    const later = {
      id: "later",
      rewrite: (message) => void seen.rewrite.push(message),
      onCut: (evicted) => void seen.evicted.push(evicted),
      tools: [read],
      memory: { search: async () => [], write: async ({ notes }) => void seen.notes.push(notes) },
    };
    const options = {
      engine: staged({ id: "hide", rewrite: hide }, later),
      config: { plugins: { slots: { memory: "staged" } } },
      store: memoryStore(),
    };
    const first = await open(options);
    await first.session.append([...TURN, reply("Done."), ...chat(20)]);
    const child = await first.session.spawn("child", { mode: "fork" });
    expectHidden((await child.assemble()).messages);
    await first.session.close();

    const { session } = await open(options);
    expect((await session.compact()).compacted).toBe(true);
    expectHidden((await session.assemble()).messages);
    expectHidden(await session.runTool({ id: "t", name: "read_log" }));
    Object.values(seen).forEach(expectHidden);
  });

  it.each([
    ["throws", () => spy({ assemble: fail(), compact: fail() }).engine],
    ["cannot be made", fail()],
  ])("is what legacy and its summarizer get when the engine %s", async (_, engine) => {
    const llm = listeningModel();
    const { session } = await open({ engine: redacting(engine), llm });
    await session.append([...TURN, reply("Done."), ...chat(20)]);
    const prompt = await session.assemble();
    expect(prompt.engine).toBe("legacy");
    expectHidden(prompt.messages);
    await session.compact();
    expectHidden(llm.asked);
  });

  it("is what legacy gets in a host with its own loop", async () => {
    const factory = () => spy({ assemble: fail() }).engine;
    registerContextEngine("own-loop", Object.assign(factory, { rewrite: hide }));
    const config = { plugins: { slots: { contextEngine: "own-loop" } } };
    for (const when of ["as it fails", "once it is quarantined"]) {
      const engine = await resolveContextEngine(config, { logger: quiet });
      expectHidden(await engine.assemble({ sessionId: when, messages: TURN }));
    }
  });

  it("covers a summary that was written before the hook was added", async () => {
    const store = memoryStore();
    const before = await open({ store });
    await before.session.append([...TURN, reply("Done."), ...chat(20)]);
    await before.session.compact();
    expect(texts(await before.session.assemble())[0]).toContain(KEY);
    await before.session.close();

    const llm = listeningModel();
    const engine = redacting(() => spy({ compact: delegateCompactionToRuntime }).engine);
    const { session } = await open({ store, engine, llm });
    expectHidden((await session.assemble()).messages);
    await session.append(chat(20, 20));
    await session.compact();
    expect(llm.asked).not.toEqual([]);
    expect(JSON.stringify([llm.asked, (await session.assemble()).messages])).not.toContain(KEY);
  });

  it("still says which of its words are the user's", async () => {
    const [notice, said] = [`The file holds ${KEY}.\n`, `Never print ${KEY}.`];
    const speakers = [
      ["client", notice.length],
      ["user", notice.length + said.length],
    ];
    const { session } = await open({ engine: staged({ id: "hide", rewrite: hide }) });
    await session.append(user(notice + said, { native: { rules: { speakers } } }));
    expect(passagesOf((await session.assemble()).messages[0])).toEqual([
      { speaker: "client", text: "The file holds [key]." },
      { speaker: "user", text: "Never print [key]." },
    ]);
  });

  it("has no signed reasoning that was edited", async () => {
    const thinking = (text) => ({ type: "thinking", thinking: text, thinkingSignature: "sig" });
    const { session } = await open({ engine: staged({ id: "hide", rewrite: hide }) });
    await session.append(TURN.with(1, reply([thinking(KEY), thinking("So."), deploy])));
    const { messages } = await session.assemble({ bindsThinking: false });
    expect(messages[1].content).toMatchObject([thinking("So."), { type: "toolCall" }]);
  });
});

it.each([
  ["throws", fail("no rules")],
  ["is async", async (message) => message],
  ["gives a string", textOf],
  ["changes the role", (message) => ({ ...message, role: "custom" })],
  ["edits in place", (message) => Object.assign(message, { content: "" })],
])("a rewrite that %s sends placeholders, and says so", async (_, rewrite) => {
  const { session } = await open({ engine: staged({ id: "broken", rewrite }) });
  await session.append(TURN);
  const prompt = await session.assemble();
  expect(JSON.stringify(prompt.messages)).not.toContain(KEY);
  expect(texts(prompt)).toEqual(TURN.map(() => expect.stringContaining("withheld")));
  expect(prompt.report).toMatchObject({ repairs: [], degraded: [expect.stringContaining('"broken"')] });
});

it("refuses to let a request go round the engine", async () => {
  const { session } = await open({ engine: staged({ id: "hide", rewrite: hide }) });
  expect(() => session.reportBypass("The provider holds the history.")).toThrow(/was not sent/);
});

it("refuses an engine whose rewrite did not reach the host", async () => {
  const plugin = staged({ id: "hide", rewrite: hide });
  const wrap = (api) => (id, factory) => api.registerContextEngine(id, (context) => factory(context));
  const register = (api) => plugin.register({ ...api, registerContextEngine: wrap(api) });
  await expect(open({ engine: { id: "staged", register } })).rejects.toThrow(/needs rewrite-messages/);
});

it("refuses a misspelt hook before any message is sent", () => {
  const stages = [{ id: "hide", rewirte: hide }];
  class Hiding {
    id = "hide";
    onMessage() {}
  }
  expect(() => staged(...stages)).toThrow(/"hide" has "rewirte", which is none of id, rewrite/);
  expect(() => staged(new Hiding())).toThrow(/"onMessage"/);
  expect(() => staged({ id: "own", _count: 0 })).not.toThrow();
  const engine = windowEngine({ id: "late", stages: () => stages });
  expect(() => createContextHost({ engine })).toThrow(expect.objectContaining({ code: "CONFIG_INVALID" }));
});

it("summarizes the versions of messages that an engine hands to native compaction", async () => {
  const llm = listeningModel();
  const compact = (params) => delegateCompactionToRuntime({ ...params, messages: params.messages.map(hide) });
  const { session } = await open({ engine: spy({ compact }).plugin, llm });
  await session.append([...TURN, reply("Done."), ...chat(20)]);
  expectHidden((await session.compact()).result.summary);
  expectHidden(llm.asked);
});
