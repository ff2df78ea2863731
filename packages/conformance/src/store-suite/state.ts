import type { StorageChange, StorageQuery } from "@ctxengine/plugin-sdk";
import fc from "fast-check";
import { expect } from "vitest";
import { AWKWARD_STRINGS, holding, type StoreTest } from "./support.js";

function expected(model: Map<string, unknown>, { prefix = "", after, limit }: StorageQuery): StorageChange[] {
  // UTF-8 byte order is code point order.
  const compare = (a: string, b: string): number => Buffer.compare(Buffer.from(a), Buffer.from(b));
  return [...model.keys()]
    .filter((key) => key.startsWith(prefix) && (after === undefined || compare(key, after) > 0))
    .sort(compare)
    .slice(0, limit)
    .map((key) => ({ key, value: model.get(key) }));
}

export function stateCases(test: StoreTest): void {
  test("gets and listings agree with a map, through writes and deletions by two writers", async (...stores) => {
    const key = fc.string({
      unit: fc.constantFrom("a", "B", "/", "%", "_", "é", "\uffee", "😀"),
      maxLength: 4,
    });
    const value = fc.constantFrom<unknown>(undefined, null, 0, "", [1], { b: 1, a: "x".repeat(900) });
    const rounds = fc.record({
      changes: fc.array(fc.record({ key, value }), { maxLength: 200, size: "max" }),
      queries: fc.array(fc.record({ prefix: key, after: key, limit: fc.nat(200) }, { requiredKeys: [] })),
    });
    const logs = stores.map((store) => store.open("s"));
    const model = new Map<string, unknown>();
    for (const [round, { changes, queries }] of fc.sample(rounds, { seed: 7, numRuns: 60 }).entries()) {
      await holding(logs[round % 2]!, (lease) => lease.writeState(changes));
      for (const change of changes) {
        if (change.value === undefined) model.delete(change.key);
        else model.set(change.key, change.value);
      }
      const { state } = logs[round % 3] ?? stores[0].open("s");
      for (const query of queries) expect(await state.list(query)).toEqual(expected(model, query));
      for (const change of changes.slice(0, 5))
        expect(await state.get(change.key)).toEqual(model.get(change.key));
    }
    expect(await stores[1].open("s").state.list()).toEqual(expected(model, {}));
  });

  test("any string is a key, and a value comes back exactly", async (store, other) => {
    const changes = AWKWARD_STRINGS.map((key) => ({ key, value: { z: key, a: 1 } }));
    await holding(store.open("s"), (lease) => lease.writeState(changes));
    const { state } = other.open("s");
    for (const { key, value } of changes)
      expect(JSON.stringify(await state.get(key))).toBe(JSON.stringify(value));
    const paged: string[] = [];
    for (let page; (page = await state.list({ after: paged.at(-1), limit: 1 })).length > 0;)
      paged.push(page[0]!.key);
    expect(paged.toSorted()).toEqual(AWKWARD_STRINGS.toSorted());
  });

  test("a value is what it was when it was written", async (store) => {
    const log = store.open("s");
    const value = { items: [1] };
    await holding(log, async (lease) => {
      const writing = lease.writeState([{ key: "k", value }]);
      value.items.push(2);
      await writing;
    });
    expect(await log.state.get("k")).toEqual({ items: [1] });
  });

  test("a write with a value that is not JSON changes nothing", async (store) => {
    const log = store.open("s");
    const changes = [1, 2n].map((value) => ({ key: String(value), value }));
    await expect(holding(log, (lease) => lease.writeState(changes))).rejects.toThrow();
    expect(await log.state.list()).toEqual([]);
  });

  test("unlessExists writes once, also for a null value, and again after a deletion", async (store) => {
    const log = store.open("s");
    await holding(log, async (lease) => {
      const once = (value: number): Promise<boolean> =>
        lease.writeState(
          [
            { key: "done", value: null },
            { key: "n", value },
          ],
          { unlessExists: "done" },
        );
      expect([await once(1), await once(2), await log.state.get("n")]).toEqual([true, false, 1]);
      await lease.writeState([{ key: "done", value: undefined }]);
      expect([await once(3), await log.state.get("n")]).toEqual([true, 3]);
    });
  });

  test("scopes are apart from each other and from sessions of the same name", async (store, other) => {
    for (const [value, scope] of AWKWARD_STRINGS.entries()) {
      await store.scopeState(scope).write("chat", [{ key: "k", value }]);
    }
    for (const [value, scope] of AWKWARD_STRINGS.entries()) {
      expect(await other.scopeState(scope).list()).toEqual([{ key: "k", value }]);
    }
    expect(await other.open("chat").state.list()).toEqual([]);
  });

  test("of sessions that race for a scope's key, exactly one writes", async (...stores) => {
    const outcomes = await Promise.all(
      Array.from({ length: 12 }, (_, value) =>
        stores[value % 2]!.scopeState("user").write(`s${value}`, [{ key: "k", value }], {
          unlessExists: "k",
        }),
      ),
    );
    expect(outcomes.filter(Boolean)).toHaveLength(1);
    expect(await stores[0].scopeState("user").get("k")).toBe(outcomes.indexOf(true));
  });
}
