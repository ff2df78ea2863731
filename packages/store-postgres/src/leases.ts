import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { ContextError, type Lease, type LogEntry, type SessionLog } from "@ctxengine/core";
import pLimit from "p-limit";
import type { Database } from "./database.js";
import { idOf, toJson } from "./encoding.js";
import { StateRows, type WriteResult } from "./state.js";

const MAX_POLL_MS = 60;
const HEARTBEATS_PER_TTL = 4;

function failure(code: ContextError["code"], sessionKey: string, what: string): ContextError {
  return new ContextError(code, `Session ${JSON.stringify(sessionKey.slice(0, 80))} ${what}.`);
}

function leaseLost(sessionKey: string): ContextError {
  const why = "its lease was released, or ran out and was taken over, or the session was deleted";
  return failure("LEASE_LOST", sessionKey, `was not written: ${why}`);
}

/** Grants leases and keeps them alive. Every write names its lease, and the server refuses a superseded one. */
export class Leases {
  readonly #database: Database;
  /** A connection of its own, so that a queue of writes cannot hold a heartbeat up. */
  readonly #heartbeats: Database;
  readonly #ttlMs: number;
  /** From token to session. */
  readonly #held = new Map<string, Buffer>();
  #beating = false;

  constructor(database: Database, heartbeats: Database, ttlMs: number) {
    this.#database = database;
    this.#heartbeats = heartbeats;
    this.#ttlMs = ttlMs;
  }

  get #ttl(): string {
    return `${this.#ttlMs} ms`;
  }

  async acquire(
    sessionKey: string,
    { waitMs, signal }: Parameters<SessionLog["acquire"]>[0],
  ): Promise<Lease> {
    const token = randomUUID();
    const deadline = performance.now() + waitMs;
    for (let pause = 5; ; pause = Math.min(pause * 2, MAX_POLL_MS)) {
      signal?.throwIfAborted();
      const waits = performance.now() < deadline;
      const [row] = await this.#database.query<{ granted: boolean }>(
        `SELECT ${this.#database.schema}.acquire($1, $2, $3, $4, $5) AS granted`,
        [idOf("session", sessionKey), JSON.stringify(sessionKey), token, this.#ttl, waits],
      );
      if (row!.granted) return this.#grant(sessionKey, token);
      if (!waits) {
        const what = `is held by another writer, and was not freed within ${waitMs} ms`;
        throw failure("SESSION_BUSY", sessionKey, `${what}. Try again, or raise timeouts.leaseMs`);
      }
      await sleep(pause);
    }
  }

  #grant(sessionKey: string, token: string): Lease {
    const session = idOf("session", sessionKey);
    const state = new StateRows(this.#database, "session", sessionKey);
    const inOrder = pLimit(1);
    let writes = 0;
    let released: Promise<void> | undefined;
    const write = async (work: () => Promise<WriteResult>): Promise<boolean> => {
      const outcome = released ? "lost" : await inOrder(work);
      if (outcome === "lost") throw leaseLost(sessionKey);
      return outcome === "written";
    };
    this.#held.set(token, session);
    void this.#beat();
    return {
      append: async (entries) => {
        const gapless = entries.every(({ seq }, index) => seq === entries[0]!.seq + index);
        if (gapless && (await write(() => this.#append(sessionKey, token, entries)))) return;
        const what = `was not written: the entries from seq ${entries[0]!.seq} do not continue its log`;
        throw failure("STORE_CONFLICT", sessionKey, what);
      },
      writeState: async (changes, options) => {
        const send = state.prepare(changes, options);
        return write(() => send({ sessionKey, lease: { token, write: ++writes } }));
      },
      release: () =>
        (released ??= inOrder(async () => {
          this.#held.delete(token);
          const { schema } = this.#database;
          // A row that only ever held a lease goes, since its key may name a user who has been deleted.
          await this.#database.query(
            `WITH unused AS (
               DELETE FROM ${schema}.sessions WHERE id = $1 AND lease = $2 AND head = 0 AND waiter IS NULL
                 AND NOT EXISTS (SELECT FROM ${schema}.state WHERE owner = $1) RETURNING id
             )
             UPDATE ${schema}.sessions SET lease = NULL WHERE id = $1 AND lease = $2 AND NOT EXISTS (SELECT FROM unused)`,
            [session, token],
          );
        })),
    };
  }

  async #append(sessionKey: string, token: string, entries: readonly LogEntry[]): Promise<WriteResult> {
    const ids = entries.map(({ id }) => idOf("entry", sessionKey, id));
    const texts = entries.map((entry) => toJson(entry, `Entry ${entry.seq}`));
    const [row] = await this.#database.query<{ outcome: WriteResult }>(
      `SELECT ${this.#database.schema}.append($1, $2, $3, $4, $5, $6, $7, $8) AS outcome`,
      (isRetry) => [
        idOf("session", sessionKey),
        token,
        this.#ttl,
        isRetry,
        entries[0]?.seq,
        ids,
        texts,
        entries.at(-1)?.timestamp,
      ],
    );
    return row!.outcome;
  }

  /** One statement renews every lease of this process, for as long as there is one. */
  async #beat(): Promise<void> {
    if (this.#beating) return;
    this.#beating = true;
    const { schema } = this.#heartbeats;
    for (;;) {
      await sleep(this.#ttlMs / HEARTBEATS_PER_TTL, undefined, { ref: false });
      if (this.#held.size === 0) break;
      await this.#heartbeats
        .query(
          `UPDATE ${schema}.sessions SET lease_expires = clock_timestamp() + $3::interval WHERE id IN (
             SELECT id FROM ${schema}.sessions WHERE id = ANY ($1) AND lease = ANY ($2) FOR UPDATE SKIP LOCKED
           )`,
          [[...this.#held.values()], [...this.#held.keys()], this.#ttl],
        )
        // The next beat tries again, and a lease that was lost meanwhile shows at its next write.
        .catch(() => {});
    }
    this.#beating = false;
  }
}
