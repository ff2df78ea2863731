import { ContextError } from "../../errors.js";
import type { LogEntry } from "../entries.js";
import { sessionName } from "../rules.js";
import type { ContextStore, DamageOptions, SessionLog } from "../store.js";
import { EXPORT_FORMAT, EXPORT_VERSION } from "./format.js";

const PAGE = 256;

export interface ExportOptions extends DamageOptions {
  /** How long to wait for a turn in progress. Default 30,000. */
  waitMs?: number;
}

async function* entriesOf(log: SessionLog): AsyncGenerator<LogEntry> {
  let after = 0;
  for (let page; (page = await log.read({ after, limit: PAGE })).length > 0;) {
    for (const entry of page) {
      // Entries name each other by seq, so one that changes nothing takes the place of each that was lost.
      while (++after < entry.seq) {
        const { timestamp } = entry;
        yield {
          seq: after,
          id: `lost:${after}`,
          parentId: null,
          timestamp,
          type: "rewrite",
          replacements: [],
        };
      }
      yield entry;
    }
  }
}

async function* recordsOf(store: ContextStore, sessionKey: string, log: SessionLog): AsyncGenerator<object> {
  let after: string | undefined;
  for (let page; (page = await log.state.list({ after, limit: PAGE })).length > 0; after = page.at(-1)!.key) {
    for (const { key, value } of page) yield { kind: "state", key, value };
  }
  for await (const entry of entriesOf(log)) yield { kind: "entry", entry };
  for (const { scope, key } of await store.ownedScopeKeys(sessionKey)) {
    const value = await store.scopeState(scope).get(key);
    if (value !== undefined) yield { kind: "scope", scope, key, value };
  }
}

/**
 * A session as JSONL, line by line: its state, its log and the scope rows that it owns.
 * The session is held until the last line is taken, so that they agree.
 */
export async function* exportSession(
  store: ContextStore,
  sessionKey: string,
  { waitMs = 30_000, onDamage }: ExportOptions = {},
): AsyncGenerator<string, void> {
  const line = (value: object): string => `${JSON.stringify(value)}\n`;
  const log = store.open(sessionKey, { onDamage });
  try {
    if ((await log.read({ fromEnd: true, limit: 1 })).length === 0) {
      throw new ContextError("SESSION_NOT_FOUND", `${sessionName(sessionKey)} is not in this store.`);
    }
    const lease = await log.acquire({ waitMs });
    try {
      yield line({ format: EXPORT_FORMAT, version: EXPORT_VERSION, sessionKey });
      let records = 0;
      for await (const record of recordsOf(store, sessionKey, log)) {
        records++;
        yield line(record);
      }
      // Fails if the session was deleted or taken over meanwhile.
      await lease.append([]);
      yield line({ kind: "end", records });
    } finally {
      await lease.release();
    }
  } finally {
    await log.close();
  }
}
