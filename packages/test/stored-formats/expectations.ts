import { readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, it, onTestFinished, vi } from "vitest";
import {
  CODING_BUDGET,
  codingHost,
  codingRequest,
  pathOf,
  proxyOn,
  roundOf,
  ROUNDS,
  TASK,
} from "./coding.mjs";
import {
  BUDGET,
  embedderNoting,
  ENGINES,
  FACT,
  hostFor,
  PINNED,
  QUESTION,
  SCOPE,
  TURNS,
  turnOf,
} from "./scenario.mjs";

const fixtures = fileURLToPath(new URL("../../conformance/test/stored-formats/fixtures", import.meta.url));

/** Each set was written by one release, and is never written again. */
export const fixtureSets = readdirSync(fixtures).map((name) => [name, join(fixtures, name)]);

export const allMessages = Array.from({ length: TURNS }, (_, index) => turnOf(index)).flat();

export async function reopen(
  store,
  engineId,
  sessionId,
  { scope = ENGINES.includes(sessionId) ? SCOPE : undefined, ...options } = {},
) {
  const troubles = [];
  const onEvent = (event) => {
    if (["damage", "error", "degraded"].includes(event.type)) troubles.push(event);
  };
  const host = hostFor(engineId, store, { onEvent, ...options });
  onTestFinished(async () => {
    await host.dispose();
    expect(troubles).toEqual([]);
  });
  return host.session(sessionId, { scope });
}

export async function ask(session) {
  await session.append({ role: "user", content: QUESTION });
  return JSON.stringify((await session.assemble()).messages);
}

/** It had neither the working set nor the proxy. */
const FIRST_RELEASE = "0.1.0";

function codingCases(openCopy) {
  const rounds = (count) => Array.from({ length: count }, (_, round) => roundOf(round)).flat();

  it("the working set still knows its task and its files after the next cut", async () => {
    const host = codingHost(await openCopy());
    onTestFinished(() => host.dispose());
    const session = await host.session("coding");
    expect(await session.history()).toEqual([codingRequest, ...rounds(ROUNDS)]);
    await session.append([...roundOf(ROUNDS), ...roundOf(ROUNDS + 1)]);
    expect(await session.compact()).toMatchObject({ compacted: true });
    const { engine, tokens, messages } = await session.assemble();
    expect([engine, tokens <= CODING_BUDGET]).toEqual(["working-set", true]);
    for (const text of [TASK, pathOf(ROUNDS - 10)]) expect(JSON.stringify(messages)).toContain(text);
  });

  it("a client of the proxy goes on in its conversation, which keeps each message once", async () => {
    const store = await openCopy();
    const logger = { info() {}, warn: vi.fn(), error: vi.fn() };
    const proxy = await proxyOn(store, logger);
    const sent = JSON.stringify(await proxy.send(ROUNDS));
    await proxy.close();
    expect(sent).toContain(TASK);
    expect(sent).not.toContain('"toolu_0","name"');
    expect([...logger.warn.mock.calls, ...logger.error.mock.calls]).toEqual([]);

    const host = codingHost(store);
    onTestFinished(() => host.dispose());
    const keys = (await host.listSessions()).map(({ sessionKey }) => sessionKey);
    const conversations = keys.filter((key) => key.startsWith("proxy/"));
    expect(conversations).toHaveLength(1);
    const history = await (await host.session(conversations[0])).history();
    expect(history.filter(({ role }) => role === "toolResult").map(({ toolCallId }) => toolCallId)).toEqual(
      Array.from({ length: ROUNDS }, (_, round) => `toolu_${round}`),
    );
  });
}

/** What must hold for any store that has the fixture's sessions. `openCopy` gives one that may be written to. */
export function storedSessionCases(release, openCopy) {
  if (release !== FIRST_RELEASE) codingCases(openCopy);

  it.each(ENGINES)("the %s session has its history, its pin and its branch, and goes on", async (id) => {
    const session = await reopen(await openCopy(), id, id, { embedder: embedderNoting() });
    expect(await session.history()).toEqual(allMessages);
    const { engine, tokens, messages, report } = await session.assemble();
    expect([engine, tokens <= BUDGET, report.dropped.messages]).toEqual([id, true, 0]);
    expect(JSON.stringify(messages)).toContain(PINNED);
    expect(messages.map((message) => message.id)).toEqual(expect.arrayContaining(["t23-ask", "t23-reply"]));
    expect(messages.map((message) => message.id)).not.toContain("t22-ask");
    await session.append(turnOf(1));
    await session.turn(turnOf(TURNS), () => session.assemble());
    expect(await session.history()).toEqual([...allMessages, ...turnOf(TURNS)]);
  });

  it("a session keeps its scope", async () => {
    const opening = reopen(await openCopy(), "legacy", "legacy", { scope: "another" });
    await expect(opening).rejects.toMatchObject({ code: "SCOPE_MISMATCH" });
  });

  it("the summaries are in view, and open to the messages behind them", async () => {
    const session = await reopen(await openCopy(), "summarizing", "summarizing");
    const [, id] = /\[summary (\d+-\d+)/.exec(await ask(session));
    const result = await session.runTool({
      id: "c",
      name: "expand_summary",
      arguments: { id, query: "staging" },
    });
    expect(JSON.stringify(result.content)).toContain(FACT);
  });

  it("an old passage is recalled, and its vector is not made again", async () => {
    const embedded = [];
    const session = await reopen(await openCopy(), "rag", "rag", { embedder: embedderNoting(embedded) });
    expect(await ask(session)).toContain(FACT);
    expect(embedded.filter((passage) => passage.includes(FACT))).toEqual([]);
  });

  it("the scope's notes reach a new session", async () => {
    expect(await ask(await reopen(await openCopy(), "rag", "new", { scope: SCOPE }))).toContain(FACT);
  });

  it("a note goes when its own message is rewound, and not when one with the same words is", async () => {
    const store = await openCopy();
    const old = await reopen(store, "rag", "rag");
    await old.append({ role: "user", content: FACT });
    await old.rewind("t23-reply");
    expect(await ask(await reopen(store, "rag", "second", { scope: SCOPE }))).toContain(FACT);
    await old.rewind(null);
    expect(await ask(await reopen(store, "rag", "third", { scope: SCOPE }))).not.toContain(FACT);
  });

  it("a rewrite shows in the prompt and not in the history", async () => {
    const session = await reopen(await openCopy(), "legacy", "rewritten");
    expect(await session.history()).toEqual(turnOf(3));
    expect(await ask(session)).toContain("[shortened]");
  });

  it("an early message of a long session is found by its id", async () => {
    const session = await reopen(await openCopy(), "rolling-window", "long");
    expect(await session.history({ after: "m3", limit: 1 })).toEqual([
      { id: "m4", role: "user", content: "Note 4" },
    ]);
  });
}
