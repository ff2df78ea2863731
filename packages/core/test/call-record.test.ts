import {
  createContextHost,
  exportSession,
  fileStore,
  importSession,
  memoryStore,
  readCalls,
  readCallSummary,
} from "@ctxengine/core";
import { blocksOf } from "@ctxengine/plugin-sdk";
import { tempFolder } from "@ctxengine/test/files";
import { expect, it, onTestFinished } from "vitest";

const systemPrompt = `Be brief. ${"The house rules are long. ".repeat(40)}`;
const tools = [{ name: "lookup", description: "Looks a thing up.", parameters: { type: "object" } }];
const usage = { input_tokens: 1_000, cache_read_input_tokens: 9_000, output_tokens: 100 };
const model = "claude-haiku-4-5";
const logger = { info() {}, warn() {}, error() {} };
const read = (messages) => messages.map((message) => [message.role, blocksOf(message)]);

async function open(store, options) {
  const host = createContextHost({ store, recordCalls: true, tokenBudget: 3_000, logger, ...options });
  onTestFinished(() => host.dispose());
  return { host, session: await host.session("chat") };
}

async function callsIn(store) {
  const calls = [];
  for await (const call of readCalls(store, "chat", await store.open("chat").read())) calls.push(call);
  return calls;
}

const recordIn = (store) => store.open("chat").state.list({ prefix: "calls/" });

async function talk(session, turns, sent = []) {
  for (let turn = 0; turn < turns; turn++) {
    const content = `Request ${sent.length}. ${"The ledger balances. ".repeat(turn === 7 ? 2_000 : 60)}`;
    await session.append({ role: "user", content });
    await session.call((prompt) => sent.push(prompt) && { usage }, { systemPrompt, tools, model });
    await session.append({ role: "assistant", content: `Answer ${turn}.` });
    await session.endTurn();
  }
  return sent;
}

it("gives back each prompt as it was sent, across cuts, clips and a restart with another budget", async () => {
  const folder = tempFolder();
  const sent = [];
  for (const tokenBudget of [3_000, 5_000]) {
    const { host, session } = await open(fileStore(folder), { tokenBudget });
    await talk(session, 20, sent);
    await host.dispose();
  }

  const store = fileStore(folder);
  const calls = await callsIn(store);
  const factsOf = ({ systemPrompt, messages, tokens, report }) => [
    [systemPrompt, read(messages), tokens],
    [report.budget, report.clips, report.compactions],
  ];
  expect(calls.map(factsOf)).toEqual(sent.map(factsOf));
  expect(sent.flatMap(({ report }) => report.clips)).not.toEqual([]);
  expect(calls.at(-1)).toMatchObject({ tools, model, outcome: "answered", usage: { cacheRead: 9_000 } });
  const cuts = sent.flatMap(({ report }) => report.compactions).filter(({ status }) => status === "applied");
  expect(cuts.length).toBeGreaterThan(2);
  expect(await readCallSummary(store, "chat")).toMatchObject({
    calls: 40,
    compactions: cuts.length,
    dollars: expect.closeTo((40 * (1_000 * 1 + 9_000 * 0.1 + 100 * 5)) / 1e6),
  });
});

it("copies no stored message or summary, and the system prompt and tools once", async () => {
  const store = memoryStore();
  const { host, session } = await open(store, { tokenBudget: 1_500 });
  const sent = await talk(session, 7);
  await host.idle();
  expect(sent.at(-1).messages[0].synthetic.kind).toBe("summary");
  const record = JSON.stringify(await recordIn(store));
  expect(record).not.toContain("ledger");
  expect(record.match(/Be brief|Looks a thing up/g)).toHaveLength(2);
});

it("records a refusal, its retry, a failure, a stream's late usage and later steps, each once", async () => {
  const store = memoryStore();
  const ended = [];
  const onEvent = ({ type, call }) => type === "call" && ended.push(call.outcome);
  const { host, session } = await open(store, { onEvent });
  await talk(session, 6);
  await session.append({ role: "user", content: "Go on" });
  const errors = [Object.assign(new Error("prompt is too long"), { status: 400 })];
  await session.call(() => (errors.length > 0 ? Promise.reject(errors.pop()) : { usage }));
  await expect(session.call(() => Promise.reject(new Error("No route")))).rejects.toThrow("No route");
  const streamed = await session.call((prompt) => ({ prompt }));
  await host.idle();
  session.reportUsage(streamed.prompt, usage);
  await session.assemble();

  const step = [{ role: "assistant", content: "Let me look." }];
  await session.call((prompt) => {
    session.noteCall(prompt, { usage: { input_tokens: 1 } });
    session.noteCall(prompt, { messages: [...prompt.messages, ...step], tools });
    session.noteCall(prompt, { usage: { input_tokens: 2 } });
    return { usage };
  });
  await host.idle();

  const calls = (await callsIn(store)).slice(6);
  expect(calls.map(({ outcome, error, usage, step }) => [outcome, error ?? usage.input, step])).toEqual([
    ["refused", "prompt is too long", 0],
    ["answered", 1_000, 0],
    ["failed", "No route", 0],
    ["answered", 1_000, 0],
    ["answered", 1, 0],
    ["answered", 2, 1],
  ]);
  expect(ended.slice(6)).toEqual(calls.map(({ outcome }) => outcome));
  expect(calls[1].compactions).toMatchObject([{ trigger: "overflow", status: "applied" }]);
  expect(read(calls[5].messages)).toEqual(read([...calls[4].messages, ...step]));
  expect([calls[4].tools, calls[5].tools, calls[5].tokens > calls[4].tokens]).toEqual([[], tools, true]);
});

it("keeps apart the differences of two hosts that take turns", async () => {
  const store = memoryStore();
  const hosts = [await open(store), await open(store)];
  const sent = [];
  for (const { host, session } of [...hosts, ...hosts]) await talk(session, 2, sent).then(() => host.idle());
  expect((await callsIn(store)).map(({ messages }) => read(messages))).toEqual(
    sent.map(({ messages }) => read(messages)),
  );
});

it.each(["this", "another"])("stores nothing once %s host has deleted the session", async (which) => {
  const store = memoryStore();
  const { host, session } = await open(store);
  const deleter = which === "this" ? host : (await open(store)).host;
  await talk(session, 2);
  const streamed = await session.call((prompt) => ({ prompt }), { systemPrompt });
  await deleter.deleteSession("chat");
  session.reportUsage(streamed.prompt, usage);
  await host.dispose();
  expect(await recordIn(store)).toEqual([]);
});

it("says that a call is partial if the one that it differs from is lost", async () => {
  const store = memoryStore();
  const { host, session } = await open(store);
  await talk(session, 3);
  await host.dispose();
  const log = store.open("chat");
  const [, { key }] = await log.state.list({ prefix: "calls/1/call/" });
  await (await log.acquire({ waitMs: 0 })).writeState([{ key, value: undefined }]);
  expect((await callsIn(store)).map(({ isPartial }) => isPartial)).toEqual([false, true]);
});

it("goes with its session into an export", async () => {
  const [store, other] = [memoryStore(), memoryStore()];
  const { host, session } = await open(store);
  await talk(session, 12);
  await host.idle();
  await importSession(other, exportSession(store, "chat"));
  expect(await callsIn(other)).toEqual(await callsIn(store));
  expect(await callsIn(other)).toHaveLength(12);
});

it("records nothing unless it is asked to", async () => {
  const store = memoryStore();
  const { host, session } = await open(store, { recordCalls: undefined });
  await talk(session, 1);
  await host.idle();
  expect(await recordIn(store)).toEqual([]);
});
