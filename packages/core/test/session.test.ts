import { createContextHost, memoryStore } from "@ctxengine/core";
import { describe, expect, it } from "vitest";
import { chat, exchange, fail, gate, makeHost, open, reply, spy, texts, user } from "./support.js";

const code = (wanted, message = /./) => ({ code: wanted, message: expect.stringMatching(message) });

describe("history", () => {
  it("returns messages as they were given, whatever the caller does to them later", async () => {
    const { session } = await open();
    const given = reply(
      [
        { type: "text", text: "Hi" },
        { type: "hologram", data: [1] },
      ],
      { reasoning_content: "hm" },
    );
    const expected = structuredClone(given);
    const [id] = await session.append(given);
    given.content.pop();
    expect(await session.history()).toEqual([{ ...expected, id }]);
  });

  it("skips a known id, also after a compaction, and keeps a real repeat", async () => {
    const { session } = await open();
    await session.append([user("Yes", { id: "a" }), user("Yes"), user("No", { id: "a" }), ...chat(10)]);
    await session.compact();
    expect(await session.append(user("Other", { id: "a" }))).toEqual(["a"]);
    const history = await session.history();
    expect(history).toHaveLength(22);
    expect(texts({ messages: history.slice(0, 2) })).toEqual(["Yes", "Yes"]);
  });

  it("pages", async () => {
    const { session } = await open();
    const ids = await session.append(chat(5));
    const idsOf = async (query) => (await session.history(query)).map(({ id }) => id);
    expect(await idsOf({ after: ids[2], limit: 3 })).toEqual(ids.slice(3, 6));
    expect(await idsOf({ limit: 2, fromEnd: true })).toEqual(ids.slice(8));
    await expect(session.history({ after: "gone" })).rejects.toMatchObject(code("MESSAGE_NOT_FOUND", /gone/));
  });

  it("keeps the order of writes that nobody waited for", async () => {
    const { session } = await open({ engine: spy().plugin });
    const sent = Array.from({ length: 60 }, (_, index) => `m${index}`);
    const writes = [];
    for (const text of sent) {
      writes.push(session.append(user(text)));
      await Promise.resolve();
    }
    expect(texts(await session.assemble())).toEqual(sent);
    await Promise.all(writes);
  });

  it("stores neither pending nor recalled text", async () => {
    const { session } = await open();
    await session.append([user("Stored"), user("Recalled", { synthetic: { kind: "recall" } })]);
    expect(texts(await session.assemble({ pending: [user("Pending")] }))).toEqual(["Stored", "Pending"]);
    expect(await session.history()).toHaveLength(1);
  });

  it("keeps what a rewind leaves behind", async () => {
    const store = memoryStore();
    const { session } = await open({ store });
    const ids = await session.append([user("One"), reply("Two"), user("Three"), reply("Four")]);
    await session.rewind(ids[1]);
    await session.append(user("Other three"));
    const reopened = (await open({ store })).session;
    expect(await reopened.history()).toHaveLength(5);
    expect(await session.history({ branch: "current" })).toHaveLength(3);
    await session.close();
    expect(texts(await reopened.assemble())).toEqual(["One", "Two", "Other three"]);
  });
});

describe("bad input", () => {
  const circular = user("x");
  circular.self = circular;

  it.each([
    [{ role: "system", content: "x" }, "MESSAGE_INVALID", /messages\[1\].*systemPrompt/],
    [{ role: "toolResult", content: "x" }, "MESSAGE_INVALID", /messages\[1\]\.toolCallId/],
    [user([{ type: "text" }]), "MESSAGE_INVALID", /messages\[1\]\.content/],
    [circular, "MESSAGE_INVALID", /refers to itself/],
    [user("x".repeat(2 ** 25 + 1)), "MESSAGE_TOO_LARGE", /messages\[1\]/],
  ])("refuses a batch whole, and names the place (%#)", async (bad, wanted, message) => {
    const { session } = await open();
    await expect(session.append([user("Good"), bad])).rejects.toMatchObject(code(wanted, message));
    expect(await session.history()).toEqual([]);
  });

  it.each([
    [{ tokenBudget: -1 }, /tokenBudget/],
    [{ model: { contextWindow: Number.NaN } }, /model\.contextWindow/],
    [{ timeouts: { callMS: 5 } }, /callMS/],
    [{ engine: { id: "x" } }, /register/],
    [{ config: { plugins: { slots: { contextEngine: 5 } } } }, /plugins\.slots\.contextEngine/],
  ])("refuses a host's option by its key (%#)", (options, message) => {
    expect(() => createContextHost(options)).toThrow(
      expect.objectContaining(code("CONFIG_INVALID", message)),
    );
  });
});

describe("turns", () => {
  it("marks a turn failed if its function throws, and keeps its messages", async () => {
    const { session, eventsOf } = await open();
    await expect(session.turn(user("One"), fail("boom"))).rejects.toThrow("boom");
    expect(await session.turn(user("Two"), () => 7)).toBe(7);
    expect(eventsOf("turn").map(({ status }) => status)).toEqual(["failed", "committed"]);
    expect(await session.history()).toHaveLength(2);
  });

  it("lets no turn into another, from this host or a second one", async () => {
    const store = memoryStore();
    const [one, two] = [(await open({ store })).session, (await open({ store })).session];
    const turn = (session, name) =>
      session.turn(user(name), async () => {
        await new Promise((resolve) => setTimeout(resolve, 5));
        await session.append(reply(name));
      });
    await Promise.all([turn(one, "a"), turn(two, "b"), turn(one, "c")]);
    expect(texts({ messages: await one.history() }).join("")).toMatch(/^(.)\1(.)\2(.)\3$/);
  });

  it("holds no lock while the model is asked", async () => {
    const { session } = await open();
    await session.append(user("Hello"));
    expect(await session.call(async () => (await session.append(user("More"))).length)).toBe(1);
  });
});

describe("sessions", () => {
  it("run side by side", async () => {
    const { open: release, opened } = gate();
    const { plugin } = spy({
      ingest: async ({ sessionKey }) => {
        if (sessionKey === "slow") await opened;
        return { ingested: true };
      },
    });
    const { host, session } = await open({ engine: plugin }, "slow");
    const slow = session.append(user("Wait"));
    expect((await exchange(await host.session("quick"))).engine).toBe("spy");
    release();
    await slow;
  });

  it("leave memory past the limit, and are read again on use", async () => {
    const { plugin, paramsOf } = spy();
    const { host } = makeHost({ engine: plugin, maxOpenSessions: 2 });
    const sessions = await Promise.all(["a", "b", "c"].map((id) => host.session(id)));
    for (const session of sessions) await exchange(session, session.id);
    expect(texts(await exchange(sessions[0], "again"))).toEqual(["a", "Re: a", "again"]);
    expect(paramsOf("bootstrap").map(({ sessionKey }) => sessionKey)).toEqual(["a"]);
  });

  it.each([
    ["the same host", true, (old) => old.append(user("Intruding"))],
    ["another host", false, (old) => old.append(user("Intruding"))],
    ["another host, for a read", false, (old) => old.history()],
  ])("refuse an old scope once the id is deleted and reused by %s", async (_, isSame, use) => {
    const store = memoryStore();
    const { host } = makeHost({ store });
    const other = isSame ? host : makeHost({ store }).host;
    const old = await host.session("s", { scope: "ann" });
    await exchange(old, "Ann's");
    await other.deleteSession("s");
    await exchange(await other.session("s", { scope: "bob" }), "Bob's");

    for (let attempt = 0; attempt < 2; attempt++)
      await expect(use(old)).rejects.toMatchObject(code("SCOPE_MISMATCH"));
    expect(texts(await (await host.session("s", { scope: "bob" })).assemble())).toEqual([
      "Bob's",
      "Re: Bob's",
    ]);
  });

  it("keep the last prompt's model when they are reopened", async () => {
    const { plugin, paramsOf } = spy();
    const { host, session } = await open({ engine: plugin, tokenBudget: 8_000 });
    await session.append(user("Hello"));
    await session.assemble({ model: { contextWindow: 200_000, maxOutputTokens: 1_000 } });
    await session.close();
    const reopened = await host.session("chat");
    await reopened.append(reply("Hi"));
    await reopened.endTurn();
    expect(paramsOf("afterTurn")).toMatchObject([{ tokenBudget: 199_000 }]);
  });

  it("warn of a misspelt option", () => {
    const warnings = [];
    makeHost({ tokenbudget: 8_000, logger: { info() {}, error() {}, warn: (line) => warnings.push(line) } });
    expect(warnings).toEqual([expect.stringContaining("tokenbudget")]);
  });

  it("keep their scope", async () => {
    const store = memoryStore();
    const { host } = makeHost({ store });
    await host.session("s", { scope: "ann" });
    await expect(host.session("s", { scope: "bob" })).rejects.toMatchObject(code("SCOPE_MISMATCH"));
    await expect(makeHost({ store }).host.session("s", { scope: "bob" })).rejects.toMatchObject(
      code("SCOPE_MISMATCH"),
    );
  });

  it("refuse work once closed, deleted or disposed", async () => {
    const { host, session } = await open();
    await exchange(session);
    await session.close();
    await expect(session.assemble()).rejects.toMatchObject(code("SESSION_CLOSED"));
    expect([await host.deleteSession("chat"), await host.deleteSession("chat")]).toEqual([true, false]);
    expect(await (await host.session("chat")).history()).toEqual([]);
    await host.dispose();
    await expect(host.session("chat")).rejects.toMatchObject(code("HOST_DISPOSED"));
  });

  it("count each message once", async () => {
    const counted = [];
    const { session } = await open({ countTokens: (text) => counted.push(text) && text.length });
    for (const text of ["One", "Two", "Three"]) await exchange(session, text);
    expect(counted.filter((text) => text === "One")).toHaveLength(1);
  });
});
