import type { ContextStore, Lease, LogEntry, SessionLog } from "@ctxengine/core";
import { expect, it } from "vitest";

const TIMEOUT_MS = 120_000;

export interface StoreBackend {
  /** A store on this backend's data, as another process would open it. The suite closes it. */
  connect(): ContextStore | Promise<ContextStore>;
  /** Called last, to remove the data. */
  dispose?(): void | Promise<void>;
}

/** Gives the test two stores on the same data. */
export type StoreTest = (
  name: string,
  run: (store: ContextStore, other: ContextStore) => Promise<void>,
) => void;

export function storeTest(createBackend: () => StoreBackend | Promise<StoreBackend>): StoreTest {
  return (name, run) =>
    it(name, { timeout: TIMEOUT_MS }, async () => {
      const backend = await createBackend();
      const stores = [await backend.connect(), await backend.connect()] as const;
      try {
        await run(...stores);
      } finally {
        for (const store of stores) await store.close();
        await backend.dispose?.();
      }
    });
}

/** Does not compress, so it cannot slip under an index's size limit. */
const LONG = Array.from({ length: 6_000 }, (_, index) =>
  String.fromCodePoint(0x4e00 + ((index * index) % 20_011)),
).join("");

/** Strings that files, SQL, UTF-8 or plain objects would mistake for one another, or for a command. */
export const AWKWARD_STRINGS: readonly string[] = [
  ["", " ", ".", "..", "../x", "/etc/passwd", "a/b", "a\\b", "CON", "__proto__", "chat", "Chat", "NULL"],
  ["a\0b", "a\nb", "\ud800", "\udc00", "\ufffd", "\u00e9", "e\u0301", "😀", "'; DROP TABLE x; --", "%", "_"],
  ['","value":', `${LONG}a`, `${LONG}b`],
].flat();

export function message(seq: number, content = `message ${seq}`, id = `m${seq}`): LogEntry {
  const parentId = seq === 1 ? null : `m${seq - 1}`;
  return {
    seq,
    id,
    parentId,
    timestamp: 1_000 + seq,
    type: "message",
    message: { role: "user", content, id },
  };
}

export function messages(first: number, last: number): LogEntry[] {
  return Array.from({ length: last - first + 1 }, (_, index) => message(first + index));
}

export function rotation(seq: number): LogEntry {
  return {
    seq,
    id: `m${seq}`,
    parentId: `m${seq - 1}`,
    timestamp: 1_000 + seq,
    type: "compaction",
    engine: "legacy",
    summary: "so far",
    firstKeptEntryId: `m${seq - 1}`,
    firstKeptSeq: Math.max(seq - 1, 1),
    tokensBefore: 100,
    tokensAfter: 10,
    sessionId: `successor-${seq}`,
    rotates: true,
    carriedSeqs: [],
    pins: [],
    abandoned: [],
  };
}

export async function holding<Result>(
  log: SessionLog,
  work: (lease: Lease) => Promise<Result>,
): Promise<Result> {
  const lease = await log.acquire({ waitMs: 30_000 });
  return work(lease).finally(() => lease.release());
}

export function append(log: SessionLog, entries: readonly LogEntry[]): Promise<void> {
  return holding(log, (lease) => lease.append(entries));
}

export async function expectCode(attempt: Promise<unknown>, code: string): Promise<void> {
  await expect(attempt).rejects.toMatchObject({ code });
}
