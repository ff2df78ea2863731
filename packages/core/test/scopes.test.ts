import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { createContextHost, fileStore, memoryStore, scopeOfSession } from "@ctxengine/core";
import rag from "@ctxengine/engine-rag";
import { textOf } from "@ctxengine/plugin-sdk";
import { tempFolder } from "@ctxengine/test/files";
import { expect, it, onTestFinished } from "vitest";

const REMEMBERS = { engine: rag, config: { plugins: { slots: { memory: "rag" } } } };

function hostWith(options) {
  const host = createContextHost(options);
  onTestFinished(() => host.dispose());
  return host;
}

const say = (session, text) =>
  session.turn({ role: "user", content: text }, () =>
    session.append({ role: "assistant", content: "Noted." }),
  );

async function promptFor(session, text) {
  return (await session.assemble({ pending: [{ role: "user", content: text }] })).messages
    .map(textOf)
    .join("\n");
}

it("takes a number for its decimal string, and opens a scoped session with that scope alone", async () => {
  const host = hostWith();
  await say(await host.session("chat", { scope: 7 }), "Hello");
  expect(await (await host.session("chat", { scope: "7" })).history()).toHaveLength(2);
  for (const options of [{ scope: 8 }, {}, undefined])
    await expect(host.session("chat", options)).rejects.toMatchObject({ code: "SCOPE_MISMATCH" });
});

it.each([{ scope: null }, { scope: {} }, { scope: NaN }, { scope: 2 ** 60 }, { scopeId: "7" }, "7"])(
  "refuses the options %j",
  async (options) => {
    await expect(hostWith().session("chat", options)).rejects.toMatchObject({ code: "CONFIG_INVALID" });
  },
);

it("stops serving a handle with no scope once the session has one", async () => {
  const store = memoryStore();
  const unscoped = await hostWith({ store }).session("chat");
  await say(await hostWith({ store }).session("chat", { scope: "7" }), "My code is 4471.");
  await expect(unscoped.history()).rejects.toMatchObject({ code: "SCOPE_MISMATCH" });
  await expect(unscoped.assemble()).rejects.toMatchObject({ code: "SCOPE_MISMATCH" });
});

it("lists a scope's sessions, and leaves no byte of it after a delete", async () => {
  const folder = tempFolder();
  const deleted = [];
  const plugins = [{ id: "files", register: (api) => api.onDelete((what) => void deleted.push(what)) }];
  const host = hostWith({ ...REMEMBERS, plugins, store: fileStore(folder) });
  await say(await host.session("zelda-1", { scope: "zelda" }), "Zelda keeps bees.");
  await host.session("zelda-unused", { scope: "zelda" });
  await say(await host.session("other", { scope: "bob" }), "Bob keeps goats.");

  expect((await host.listSessions({ scope: "zelda" })).map(({ sessionKey }) => sessionKey)).toEqual([
    "zelda-1",
  ]);
  await expect(host.listSessions({ scope: undefined })).rejects.toMatchObject({ code: "CONFIG_INVALID" });
  expect(await host.deleteScope("zelda")).toEqual(["zelda-1"]);

  const bytes = readdirSync(folder, { recursive: true, encoding: "utf8" })
    .map(
      (name) =>
        name + (statSync(join(folder, name)).isFile() ? readFileSync(join(folder, name), "latin1") : ""),
    )
    .join();
  expect(bytes).not.toMatch(/zelda/i);
  expect(bytes).toContain("goats");
  expect(deleted).toContainEqual({ sessionKey: "zelda-1", scope: "zelda" });
  expect(deleted.at(-1)).toEqual({ scope: "zelda" });
});

it("remembers a short chat in the user's others, until it is rewound", async () => {
  const host = hostWith(REMEMBERS);
  const [first, second] = [await host.session("a", { scope: "7" }), await host.session("b", { scope: "7" })];
  await say(first, "My locker code is 4471.");
  expect(await promptFor(second, "What is my locker code?")).toContain("4471");
  expect(await promptFor(await host.session("c", { scope: "8" }), "What is my locker code?")).not.toContain(
    "4471",
  );
  await first.rewind(null);
  expect(await promptFor(second, "Tell me the locker code.")).not.toContain("4471");
  expect(await promptFor(first, "Tell me the locker code.")).not.toContain("4471");
});

it("takes a turn inside a turn for a part of it", async () => {
  const turns = [];
  const session = await hostWith({ onEvent: ({ type }) => type === "turn" && turns.push(type) }).session(
    "chat",
  );
  await session.turn({ role: "user", content: "Outer" }, () => say(session, "Inner"));
  expect((await session.history()).map(textOf)).toEqual(["Outer", "Inner", "Noted."]);
  expect(turns).toHaveLength(1);
});

it("reads the current branch while another host holds the session", async () => {
  const store = memoryStore();
  const writer = await hostWith({ store }).session("chat");
  const reader = await hostWith({ store, timeouts: { leaseMs: 0 } }).session("chat");
  await say(writer, "Old");
  await writer.rewind(null);
  const seen = await writer.turn({ role: "user", content: "New" }, () =>
    reader.history({ branch: "current" }),
  );
  expect(seen.map(textOf)).toEqual(["New"]);
});

it.each(["memory", "file"])("pages through a scope's sessions in the %s store", async (kind) => {
  const dir = tempFolder();
  const store = kind === "file" ? fileStore(dir) : memoryStore();
  const host = hostWith({ store });
  for (const id of ["d", "b", "c", "a"])
    await say(await host.session(id, { scope: id === "b" ? "grace" : "ada" }), "Hello.");

  const having = { key: "host/scope", value: "ada" };
  const page = async (after) => (await store.list({ having, after, limit: 2 })).map((one) => one.sessionKey);
  expect([await page(undefined), await page("c")]).toEqual([["a", "c"], ["d"]]);
  expect([await scopeOfSession(store, "b"), await scopeOfSession(store, "e")]).toEqual(["grace", undefined]);
});
