import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "vitest";
import { append, expectCode, holding, message, messages, type StoreTest } from "./support.js";

export function leaseCases(test: StoreTest): void {
  test("a held session refuses another writer, but not a reader or another session", async (store, other) => {
    await holding(store.open("s"), async (lease) => {
      await lease.append([message(1)]);
      for (const each of [store, other]) {
        await expectCode(each.open("s").acquire({ waitMs: 0 }), "SESSION_BUSY");
        await expectCode(each.open("s").acquire({ waitMs: 40 }), "SESSION_BUSY");
        expect(await each.open("s").read()).toEqual([message(1)]);
      }
      await append(other.open("t"), [message(1)]);
    });
    await (await other.open("s").acquire({ waitMs: 0 })).release();
  });

  test("a waiter gets the session when it is released, and can give up before", async (store, other) => {
    const lease = await store.open("s").acquire({ waitMs: 0 });
    const controller = new AbortController();
    const reason = new Error("no longer needed");
    const abandoned = other.open("s").acquire({ waitMs: 30_000, signal: controller.signal });
    const waiting = append(other.open("s"), [message(2)]);
    await sleep(30);
    controller.abort(reason);
    await expect(abandoned).rejects.toBe(reason);
    await lease.append([message(1)]);
    await lease.release();
    await waiting;
    expect(await store.open("s").read()).toEqual(messages(1, 2));
  });

  test("a released lease cannot write, nor free its successor", async (store, other) => {
    const stale = await store.open("s").acquire({ waitMs: 0 });
    await stale.release();
    await holding(other.open("s"), async () => {
      await expectCode(stale.append([message(1)]), "LEASE_LOST");
      await expectCode(stale.writeState([{ key: "k", value: 1 }]), "LEASE_LOST");
      await stale.release();
      await expectCode(store.open("s").acquire({ waitMs: 0 }), "SESSION_BUSY");
    });
  });

  test("writers that race take turns", async (...stores) => {
    const [writers, turns] = [6, 8];
    const write = async (writer: number): Promise<void> => {
      const log = stores[writer % 2]!.open("s");
      for (let turn = 0; turn < turns; turn++) {
        await holding(log, async (lease) => {
          const head = ((await log.state.get("head")) as number | undefined) ?? 0;
          await lease.append([message(head + 1)]);
          await lease.writeState([{ key: "head", value: head + 1 }]);
        });
      }
    };
    await Promise.all(Array.from({ length: writers }, (_, writer) => write(writer)));
    expect(await stores[0].open("s").read()).toEqual(messages(1, writers * turns));
  });
}
