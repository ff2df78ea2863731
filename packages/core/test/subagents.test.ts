import { memoryStore } from "@ctxengine/core";
import { expect, it } from "vitest";
import { chat, exchange, fail, open, spy, texts } from "./support.js";

it("starts a child empty, and nothing passes either way", async () => {
  const { plugin, paramsOf } = spy();
  const { session } = await open({ engine: plugin });
  await exchange(session, "Parent");
  const child = await session.spawn("child", { ttlMs: 60_000 });
  expect(texts(await exchange(child, "Child"))).toEqual(["Child"]);
  expect(await session.history()).toHaveLength(2);
  expect(paramsOf("prepareSubagentSpawn")).toMatchObject([
    {
      parentSessionKey: "chat",
      childSessionKey: "child",
      contextMode: "isolated",
      parentSessionId: "chat",
      childSessionId: "child",
      ttlMs: 60_000,
    },
  ]);
});

it("forks the newest turns within a budget, and the two then go their own ways", async () => {
  const { session } = await open();
  await session.append(chat(20));
  const child = await session.spawn("child", { mode: "fork", forkTokens: 400 });
  await exchange(session, "Later");
  const prompt = await child.assemble();
  expect(texts(prompt)).toEqual(texts({ messages: chat(4, 16) }));
  expect(prompt.tokens).toBeLessThanOrEqual(400);
});

it("gives a fork the summary before the tail", async () => {
  const llm = { complete: async () => ({ text: "Always answer in Klingon." }) };
  const { session } = await open({ llm });
  await session.append(chat(20));
  await session.compact();
  await session.append(chat(10, 20));
  const prompt = await (await session.spawn("child", { mode: "fork", forkTokens: 400 })).assemble();
  expect(texts(prompt)[0]).toContain("Klingon");
  expect(texts(prompt).at(-1)).toContain("Answer 29");
  expect(prompt.tokens).toBeLessThanOrEqual(400);
});

it("rolls back a spawn that fails, and leaves no session", async () => {
  const store = memoryStore();
  let rollbacks = 0;
  const { plugin, paramsOf } = spy({
    prepareSubagentSpawn: () => ({
      rollback: () => {
        rollbacks++;
      },
    }),
  });
  const { session } = await open({ engine: plugin, store });
  await exchange(session);
  await expect(session.spawn("child", { mode: "fork", start: fail("no worker") })).rejects.toThrow(
    "no worker",
  );
  expect([rollbacks, paramsOf("onSubagentEnded")]).toEqual([1, []]);
  expect(await store.list()).toMatchObject([{ sessionKey: "chat" }]);
});

it("refuses an id that is in use", async () => {
  const { session } = await open();
  await exchange(session);
  await expect(session.spawn("chat")).rejects.toMatchObject({ code: "SESSION_EXISTS" });
  expect(await session.history()).toHaveLength(2);
});

it("refuses the parent's own id while the parent is still empty", async () => {
  const { session } = await open();
  await expect(session.spawn("chat")).rejects.toMatchObject({ code: "SESSION_EXISTS" });
});

it("tells the engine once of each end, with its reason", async () => {
  const store = memoryStore();
  const { plugin, paramsOf } = spy();
  const { host, session } = await open({ engine: plugin, store });
  const completed = await session.spawn("completed", { start: (child) => exchange(child) });
  await completed.end();
  await completed.end();
  await session.spawn("deleted", { start: (child) => exchange(child) });
  await host.deleteSession("deleted");
  await session.spawn("swept", { ttlMs: 1 });
  await expect.poll(() => paramsOf("onSubagentEnded")).toHaveLength(3);
  await session.spawn("released");
  await host.dispose();

  const reasons = ["completed", "deleted", "swept", "released"];
  expect(paramsOf("onSubagentEnded")).toEqual(reasons.map((reason) => ({ childSessionKey: reason, reason })));
  expect(await store.list()).toMatchObject([{ sessionKey: "completed" }]);
});
