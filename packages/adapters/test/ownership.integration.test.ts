import { readdirSync } from "node:fs";
import { contextCheckpointer, contextMiddleware } from "@ctxengine/adapters/langchain";
import { createContextHost, fileStore } from "@ctxengine/core";
import { postgresStore } from "@ctxengine/store-postgres";
import { DRIVERS } from "@ctxengine/test/drivers/all";
import { langChainModel } from "@ctxengine/test/drivers/frameworks";
import { tempFolder } from "@ctxengine/test/files";
import { newSchema, serverUrl, sql } from "@ctxengine/test/postgres";
import { MemorySaver } from "@langchain/langgraph";
import { createAgent, tool } from "langchain";
import { describe, expect, it, onTestFinished } from "vitest";
import { z } from "zod";
import { setUp, textsOf } from "./fixtures.js";

const connectionString = await serverUrl();

/** Each gives a way to connect, and one to list all that is stored. */
const STORES = {
  files() {
    const folder = tempFolder();
    const list = async () => readdirSync(folder, { recursive: true }).filter((name) => name.includes("/"));
    return { connect: () => fileStore(folder), list };
  },
  PostgreSQL() {
    const schema = newSchema();
    onTestFinished(() => sql(connectionString, `DROP SCHEMA ${schema} CASCADE`));
    const query = `SELECT key FROM ${schema}.sessions UNION SELECT key FROM ${schema}.state`;
    return {
      connect: () => postgresStore({ connectionString, schema }),
      list: async () => (await sql(connectionString, query)).rows,
    };
  },
};

const CASES = Object.keys(DRIVERS).flatMap((name, row) =>
  ["Please say secret", "Please look up secret"].map((request, column) => ({
    name,
    request,
    store: Object.keys(STORES)[(row + column) % 2],
    byOtherHost: row % 4 < 2,
    stream: row % 3 === 0,
  })),
);

it.each(CASES)("$name stores nothing after a delete during $request, on $store", async (given) => {
  const { connect, list } = STORES[given.store]();
  const { provider, host } = await setUp({ store: connect() });
  const other = createContextHost({ store: connect() });
  onTestFinished(() => other.dispose());
  const session = await host.session("ann-chat", { scope: "ann" });
  const start = () =>
    DRIVERS[given.name].agent({ provider, session, stream: given.stream, lookup: () => "Sent." });
  const agent = await start();
  await agent.say("Please say hello");
  provider.onRequest = async () => {
    provider.onRequest = undefined;
    await (given.byOtherHost ? other : host).deleteScope("ann");
  };

  const outcome = await agent.say(given.request).catch(String);
  expect(outcome).toMatch(given.request.includes("say") ? /^secret$/ : /deleted after this run began/);
  await expect.poll(list).toEqual([]);
  await (await start()).say("Please say again");
  expect(await textsOf(session)).toEqual(["Please say again", "again"]);
});

// The Agents SDK's model for Chat Completions hides its client.
const SEEING_THE_ACCOUNT = Object.keys(DRIVERS).filter(
  (name) => name !== "OpenAI Agents on Chat Completions",
);

it.each(SEEING_THE_ACCOUNT)("%s keeps one account's limit from another", async (name) => {
  const { provider: small, host, session } = await setUp({ provider: { window: 2_000 } });
  const { provider: large } = await setUp();
  const request = `Please say hello\n${"The valve was checked. ".repeat(600)}`;
  await (await DRIVERS[name].agent({ provider: small, session, lookup() {} })).say(request);
  await (
    await DRIVERS[name].agent({ provider: large, session: await host.session("other"), lookup() {} })
  ).say(request);
  expect(small.refusals).not.toEqual([]);
  expect(JSON.stringify(large.requests)).not.toContain("clipped");
});

describe("LangChain's checkpointer", () => {
  const saying = (content) => ({ messages: [{ role: "user", content }] });
  const as = (user) => ({ configurable: { thread_id: "thread", ctxengine_scope: user } });
  async function start(saver = new MemorySaver(), wrap = contextCheckpointer) {
    const { provider, host } = await setUp();
    const agent = createAgent({
      model: langChainModel(provider, "chat"),
      tools: [tool(() => "Sent.", { name: "lookup", schema: z.object({ key: z.string() }) })],
      checkpointer: wrap(saver, host),
      middleware: [contextMiddleware(host)],
    });
    return { provider, host, agent, saver };
  }

  it("is refused when it is not wrapped", async () => {
    const { agent, provider } = await start(undefined, (saver) => saver);
    await expect(agent.invoke(saying("Hi"), as("ann"))).rejects.toThrow("contextCheckpointer(");
    expect(provider.requests).toEqual([]);
  });

  it("keeps a thread from other users, also once its session is lost in a restart", async () => {
    const first = await start();
    await first.agent.invoke(saying("My code is 4471."), as("ann"));
    const before = JSON.stringify(first.saver.storage);
    for (const { agent } of [first, await start(first.saver)]) {
      for (const config of [as("bob"), as(undefined)]) {
        const attempts = [
          async () => (await agent.stream(saying("Refund Bob."), { ...config, streamMode: "values" })).next(),
          () => agent.graph.getState(config),
          () => agent.graph.getStateHistory(config).next(),
          () => agent.graph.updateState(config, saying("Refund Bob.")),
          () => agent.checkpointer.deleteThread("thread"),
        ];
        for (const attempt of attempts)
          await expect(attempt()).rejects.toMatchObject({ code: "SCOPE_MISMATCH" });
      }
    }
    expect(JSON.stringify(first.saver.storage)).toBe(before);
  });

  it("lets the owner go on from a state's own config", async () => {
    const { agent } = await start();
    await agent.invoke(saying("Please say one"), as("ann"));
    const { config } = await agent.graph.getState(as("ann"));
    expect((await agent.invoke(saying("Please say two"), config)).messages).toHaveLength(4);
  });

  it.each(["Please say secret", "Please look up secret"])(
    "loses the thread at a delete during %s",
    async (request) => {
      const { agent, provider, host, saver } = await start();
      provider.onRequest = async () => {
        provider.onRequest = undefined;
        await host.deleteScope("ann");
      };
      await agent.invoke(saying(request), as("ann")).catch(() => {});
      expect([Object.keys(saver.storage), Object.keys(saver.writes)]).toEqual([[], []]);
      await host.session("thread", { scope: "bob" });
      expect((await agent.invoke(saying("Please say new"), as("bob"))).messages).toHaveLength(2);
    },
  );
});
