import { exportSession, importSession, memoryStore, type ContextStore } from "@ctxengine/core";
import { expect } from "vitest";
import {
  append,
  AWKWARD_STRINGS,
  expectCode,
  holding,
  message,
  messages,
  rotation,
  type StoreTest,
} from "./support.js";

async function fill(store: ContextStore, sessionKey: string): Promise<void> {
  await holding(store.open(sessionKey), async (lease) => {
    await lease.append(messages(1, 300));
    await lease.append([rotation(301), message(302, "\0\ud800")]);
    await lease.writeState([{ key: "vectors", value: [0.25, -1] }]);
  });
  await store.scopeState("user").write(sessionKey, [{ key: `from/${sessionKey}`, value: 1 }]);
}

async function exported(store: ContextStore, sessionKey: string): Promise<string> {
  let text = "";
  for await (const line of exportSession(store, sessionKey)) text += line;
  return text;
}

export function sessionCases(test: StoreTest): void {
  test("any string names a session of its own, and a listing pages through them all", async (store, other) => {
    for (const key of AWKWARD_STRINGS) await append(store.open(key), [message(1), message(2, key)]);
    await holding(store.open("no entries"), (lease) => lease.writeState([{ key: "k", value: 1 }]));
    for (const key of AWKWARD_STRINGS) expect(await other.open(key).get([2])).toEqual([message(2, key)]);
    const all = await other.list();
    expect(all.map(({ sessionKey }) => sessionKey).sort()).toEqual(AWKWARD_STRINGS.toSorted());
    expect(all[0]).toMatchObject({ entries: 2, updatedAt: message(2).timestamp });
    for (const [index, { sessionKey }] of all.entries()) {
      expect(await other.list({ after: sessionKey, limit: 2 })).toEqual(all.slice(index + 1, index + 3));
    }
  });

  test("a deletion takes the log, the state and the scope rows that the session wrote last", async (store, other) => {
    await fill(store, "gone");
    await fill(store, "kept");
    const scope = store.scopeState("user");
    await scope.write("gone", [{ key: "shared", value: "old" }]);
    await scope.write("kept", [{ key: "shared", value: "new" }]);
    expect(await other.ownedScopeKeys("gone")).toEqual([{ scope: "user", key: "from/gone" }]);
    expect([await other.delete("gone"), await other.delete("gone")]).toEqual([true, false]);
    const log = store.open("gone");
    expect([await log.read(), await log.find(["m1"]), await log.state.list()]).toEqual([[], [], []]);
    expect((await scope.list()).map(({ key }) => key)).toEqual(["from/kept", "shared"]);
    expect(await store.list()).toMatchObject([{ sessionKey: "kept", entries: 302 }]);
  });

  test("a deletion ends the lease, and open handles see the session that takes its place", async (store, other) => {
    await fill(store, "s");
    const log = store.open("s");
    await Promise.all([log.find(["m1"]), log.state.get("vectors")]);
    await holding(log, async (lease) => {
      await other.delete("s");
      await expectCode(lease.append([message(303)]), "LEASE_LOST");
      await expectCode(lease.writeState([{ key: "k", value: 1 }]), "LEASE_LOST");
      await append(other.open("s"), [message(1, "again", "new")]);
      await expectCode(lease.append([message(2)]), "LEASE_LOST");
    });
    expect(await log.read()).toEqual([message(1, "again", "new")]);
    expect(await log.find(["m1", "new"])).toEqual([message(1, "again", "new")]);
    expect(await log.state.list()).toEqual([]);
  });

  test("an export goes in and comes out the same", async (store, other) => {
    const origin = memoryStore();
    await fill(origin, "s");
    const text = await exported(origin, "s");
    expect(await importSession(store, text)).toMatchObject({ sessionKey: "s", entries: 302 });
    await expectCode(importSession(store, text), "SESSION_EXISTS");
    expect(await exported(other, "s")).toBe(text);
    expect(await other.scopeState("user").get("from/s")).toBe(1);
  });

  test("an import that fails leaves nothing", async (store) => {
    const origin = memoryStore();
    await fill(origin, "s");
    await expectCode(importSession(store, (await exported(origin, "s")).slice(0, -40)), "IMPORT_INVALID");
    expect([await store.list(), await store.open("s").state.list()]).toEqual([[], []]);
  });
}
