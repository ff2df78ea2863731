import type { LogEntry, LogQuery } from "@ctxengine/core";
import fc from "fast-check";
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

function expected(
  entries: LogEntry[],
  { after = 0, before = Infinity, limit = Infinity, fromEnd }: LogQuery,
): LogEntry[] {
  const range = entries.filter(({ seq }) => seq > after && seq < before);
  return fromEnd ? range.slice(Math.max(range.length - limit, 0)) : range.slice(0, limit);
}

export function logCases(test: StoreTest): void {
  test("a session that was never written reads as empty", async (store) => {
    const log = store.open("s");
    expect([await log.read(), await log.get([1]), await log.find(["m1"])]).toEqual([[], [], []]);
    expect(await store.list()).toEqual([]);
  });

  test("reads agree with an array, across rotations and entries of any size", async (store, other) => {
    const total = 1_200;
    const entries = messages(1, total).map(({ seq }) => {
      if (seq % 500 === 0 || seq === 501) return rotation(seq);
      return message(seq, "x".repeat(seq % 97 === 0 ? 40_000 : (seq * 31) % 700));
    });
    await holding(store.open("s"), async (lease) => {
      for (let start = 0; start < total; start += 50) await lease.append(entries.slice(start, start + 50));
    });
    const log = other.open("s");
    const position = fc.integer({ min: 0, max: total + 2 });
    const queries = fc.record(
      { after: position, before: position, limit: fc.nat(90), fromEnd: fc.boolean() },
      { requiredKeys: [] },
    );
    const agrees = fc.asyncProperty(queries, fc.array(position), async (query, seqs) => {
      expect(await log.read(query)).toEqual(expected(entries, query));
      const wanted = entries.filter(({ seq }) => seqs.includes(seq));
      expect(await log.get(seqs)).toEqual(wanted);
      expect(await log.find(seqs.map((seq) => `m${seq}`))).toEqual(wanted);
    });
    await fc.assert(agrees, { seed: 7, numRuns: 100 });
  });

  test("an entry comes back exactly, with its key order and any string", async (store, other) => {
    const details: unknown = JSON.parse('{"z":1,"a":{"y":null,"b":[1e21,0.1]},"__proto__":{"x":1}}');
    const entries = [...AWKWARD_STRINGS, "\u2028\r\n\\u0000"].map((text, index) =>
      message(index + 1, text, text),
    );
    const all = [...entries, { ...rotation(entries.length + 1), details } as LogEntry];
    await append(store.open("s"), all);
    const log = other.open("s");
    expect(JSON.stringify(await log.read())).toBe(JSON.stringify(all));
    for (const entry of entries) expect(await log.find([entry.id])).toEqual([entry]);
  });

  test("a message of several megabytes is kept", async (store, other) => {
    const entries = [message(1), message(2, "長".repeat(2_000_000)), message(3)];
    await append(store.open("s"), entries);
    expect(await other.open("s").read({ fromEnd: true, limit: 2 })).toEqual(entries.slice(1));
  });

  test("an append that does not continue the log is refused whole", async (store) => {
    const log = store.open("s");
    await holding(log, async (lease) => {
      await expectCode(lease.append([message(2)]), "STORE_CONFLICT");
      await lease.append(messages(1, 2));
      await expectCode(lease.append(messages(2, 3)), "STORE_CONFLICT");
      await expectCode(lease.append([message(3), message(5)]), "STORE_CONFLICT");
      await lease.append([]);
      await lease.append([message(3)]);
    });
    expect(await log.read()).toEqual(messages(1, 3));
  });

  test("a handle sees what another has written since its last read", async (store, other) => {
    const logs = [store.open("s"), other.open("s")];
    for (let seq = 1; seq <= 12; seq++) {
      const entry = seq % 3 === 0 ? rotation(seq) : message(seq);
      await append(logs[seq % 2]!, [entry]);
      for (const log of logs) {
        expect(await log.read({ after: seq - 1 })).toEqual([entry]);
        expect(await log.find([entry.id, "unknown"])).toEqual([entry]);
      }
    }
  });

  test("a reader never sees part of a batch", async (store, other) => {
    const [batches, size] = [30, 7];
    const writing = holding(store.open("s"), async (lease) => {
      for (let seq = 1; seq < batches * size; seq += size) await lease.append(messages(seq, seq + size - 1));
    });
    const reader = other.open("s");
    const reading = async (): Promise<void> => {
      for (let head = 0; head < batches * size;) {
        head = (await reader.read({ fromEnd: true, limit: 1 }))[0]?.seq ?? 0;
        expect(head % size).toBe(0);
      }
    };
    await Promise.all([writing, reading()]);
  });

  test("a store works again after close, and has its data", async (store) => {
    const log = store.open("s");
    await append(log, messages(1, 2));
    await log.close();
    await store.close();
    await append(store.open("s"), [message(3)]);
    expect(await store.open("s").read()).toEqual(messages(1, 3));
  });
}
