import { memoryStore } from "@ctxengine/core";
import { textOf } from "@ctxengine/plugin-sdk";
import { describe, expect, it } from "vitest";
import { chat, exchange, gate, makeHost, reply, spy, texts, user } from "./support.js";

const ANN = { scope: "ann" };
const textsOf = async (session) => (await session.history()).map(textOf);

it("gives a session with no scope to a user only when asked to", async () => {
  const store = memoryStore();
  const { host } = makeHost({ store });
  const visitor = await makeHost({ store }).host.session("chat");
  await exchange(visitor, "My code is 4471.");
  await expect(host.session("chat", ANN)).rejects.toThrow("adopt: true");

  const adopted = await host.session("chat", { ...ANN, adopt: true });
  expect(await textsOf(adopted)).toHaveLength(2);
  await exchange(adopted, "Private");
  await expect(host.session("chat", { scope: "bob", adopt: true })).rejects.toMatchObject({
    code: "SCOPE_MISMATCH",
  });
  await expect(visitor.assemble()).rejects.toMatchObject({ code: "SCOPE_MISMATCH" });
  expect(await host.deleteScope("ann")).toEqual(["chat"]);
});

it("summarizes with the model of the handle that called, whatever another handle does meanwhile", async () => {
  const used = new Set();
  const llm = (name) => ({ complete: async () => (used.add(name), { text: "A summary." }) });
  const { host } = makeHost({ tokenBudget: 4_000, llm: llm("the host's") });
  const mine = await host.session("chat", { llm: llm("mine") });
  await mine.append([...chat(25), user("And now?")]);
  const [asked, touched] = [gate(), gate()];
  const call = mine.call(async ({ tokens }) => {
    asked.open();
    await touched.opened;
    if (tokens > 2_000) throw new Error("prompt is too long");
  });
  await asked.opened;
  await (await host.session("chat", { llm: llm("another's") })).history();
  touched.open();
  await call;
  expect([...used]).toEqual(["mine"]);
});

it.each([
  ["scope", { scope: "bob" }, {}],
  ["account", ANN, { account: "another key" }],
])("keeps a limit that a refusal taught from another %s", async (_name, opening, call) => {
  const { host } = makeHost({ tokenBudget: 8_000 });
  const session = await host.session("first", ANN);
  await session.append([...chat(40), user("And now?")]);
  await session.call(({ tokens }) => {
    if (tokens > 3_000) throw new Error(`prompt is too long: ${tokens} tokens > 3000 maximum`);
  });
  const budgetOf = async (id, options, given) =>
    (await (await host.session(id, options)).assemble(given)).report.budget;
  expect(await budgetOf("second", ANN)).toBeLessThan(3_000);
  expect(await budgetOf("third", opening, call)).toBe(8_000);
});

describe.each(["the same", "another"])("after a delete by %s host", (deleter) => {
  async function setUp() {
    const store = memoryStore();
    const { host } = makeHost({ store });
    const session = await host.session("chat", ANN);
    await exchange(session, "Old");
    const remove = () => (deleter === "another" ? makeHost({ store }).host : host).deleteScope("ann");
    return { store, host, session, remove };
  }

  it("an old handle reads nothing and stores no row, and its next turn is the user's again", async () => {
    const { store, host, session, remove } = await setUp();
    await remove();
    expect([await session.history(), await store.open("chat").state.list()]).toEqual([[], []]);
    expect(texts(await exchange(session, "New"))).toEqual(["New"]);
    expect(await host.listSessions(ANN)).toHaveLength(1);
  });

  it("a reply to a request that was only pending is not stored", async () => {
    const { session, remove } = await setUp();
    await session.call(remove, { pending: [user("Secret")] });
    await expect(session.append([user("Secret"), reply("Noted.")])).rejects.toMatchObject({
      code: "SESSION_DELETED",
    });
    expect(await session.history()).toEqual([]);
  });

  it("a late reply does not reach the user who now has the id", async () => {
    const { host, session, remove } = await setUp();
    await session.append(user("Secret"));
    await remove();
    const next = await host.session("chat", { scope: "bob" });
    await exchange(next, "Mine");
    await expect(session.append(reply("About your secret"))).rejects.toThrow();
    expect(await textsOf(next)).toEqual(["Mine", "Re: Mine"]);
  });
});

it.each([
  ["the host's own messages", (message) => message],
  ["copies", (message) => structuredClone(message)],
  ["copies with no id", ({ role, content }) => ({ role, content })],
])("sends nothing of an abandoned branch from an engine that keeps %s", async (_name, copy) => {
  const kept = [];
  const { plugin } = spy({
    ingest: ({ message }) => ({ ingested: kept.push(copy(message)) > 0 }),
    assemble: () => ({ messages: kept, estimatedTokens: 0 }),
  });
  const session = await makeHost({ engine: plugin, strict: true }).host.session("chat");
  await exchange(session, "First");
  await exchange(session, "Secret");
  await session.rewind((await session.history())[1].id);
  expect(texts(await exchange(session, "Edited"))).toEqual(["First", "Re: First", "Edited"]);
});
