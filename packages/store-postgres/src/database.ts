import { setTimeout as sleep } from "node:timers/promises";
import { ContextError } from "@ctxengine/core";
import pLimit, { type LimitFunction } from "p-limit";
import pg from "pg";
import { migrate } from "./migrations.js";

const CONNECT_TIMEOUT_MS = 5_000;
/** A server that says nothing for this long is taken to be cut off. */
const QUERY_TIMEOUT_MS = 60_000;
const MAX_PAUSE_MS = 500;

/** Socket errors, then SQLSTATEs: connection faults, shutdown and startup, too many connections, rollbacks, read-only. */
const TRANSIENT_CODE =
  /^(ECONN\w+|EPIPE|ETIMEDOUT|E(HOST|NET)UNREACH|EAI_AGAIN|ENOENT|08...|57P0[1235]|53300|40001|40P01|25006)$/;
/** The driver's own errors have no code. */
const TRANSIENT_MESSAGE = /^(Connection terminated|Query read timeout|timeout e|Client has encountered)/;

function codeOf(error: unknown): string | undefined {
  return (error as { code?: string }).code;
}

function isTransient(error: unknown): boolean {
  const code = codeOf(error);
  return code === undefined ? TRANSIENT_MESSAGE.test((error as Error).message) : TRANSIENT_CODE.test(code);
}

export interface DatabaseOptions {
  connectionString: string;
  schema: string;
  maxConnections: number;
  retryMs: number;
}

/** A pool that opens and migrates on first use, and repeats a statement whose connection failed. */
export class Database {
  /** Quoted, for use in SQL. */
  readonly schema: string;
  readonly #options: DatabaseOptions;
  /** Statements wait here, since the pool would count their wait as a failure to connect. */
  readonly #limit: LimitFunction;
  readonly #running = new Set<Promise<unknown>>();
  #pool: pg.Pool | undefined;
  #migrated: Promise<void> | undefined;

  constructor(options: DatabaseOptions) {
    this.schema = pg.escapeIdentifier(options.schema);
    this.#options = options;
    this.#limit = pLimit(options.maxConnections);
  }

  /** The statement must be safe to repeat: a lost connection does not tell whether it was applied. */
  async query<Row extends pg.QueryResultRow>(
    text: string,
    values: unknown[] | ((isRetry: boolean) => unknown[]),
  ): Promise<Row[]> {
    const { retryMs } = this.#options;
    let deadline: number | undefined;
    for (let pause = 20; ; pause = Math.min(pause * 2, MAX_PAUSE_MS)) {
      const bound = Array.isArray(values) ? values : values(deadline !== undefined);
      try {
        return await this.#limit(() => this.#attempt<Row>(text, bound));
      } catch (cause) {
        if (ContextError.is(cause)) throw cause;
        deadline ??= performance.now() + retryMs;
        if (!isTransient(cause) || performance.now() >= deadline) {
          const what = isTransient(cause) ? `could not be reached for ${retryMs} ms` : "refused the store";
          const reason = (cause as Error).message || codeOf(cause);
          throw new ContextError("STORE_FAILED", `PostgreSQL ${what}: ${reason}`, { cause });
        }
      }
      await sleep(pause * (0.5 + Math.random()));
    }
  }

  async close(): Promise<void> {
    const pool = this.#pool;
    this.#pool = undefined;
    await Promise.allSettled(this.#running);
    await pool?.end();
  }

  async #attempt<Row extends pg.QueryResultRow>(text: string, values: unknown[]): Promise<Row[]> {
    const pool = (this.#pool ??= this.#connect());
    this.#migrated ??= migrate(pool, this.#options.schema).catch((error: unknown) => {
      this.#migrated = undefined;
      throw error;
    });
    const result = this.#migrated.then(() => pool.query<Row>(text, values));
    this.#running.add(result);
    return (await result.finally(() => this.#running.delete(result))).rows;
  }

  #connect(): pg.Pool {
    const pool = new pg.Pool({
      connectionString: this.#options.connectionString,
      max: this.#options.maxConnections,
      connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
      query_timeout: QUERY_TIMEOUT_MS,
      fallback_application_name: "ctxengine",
      keepAlive: true,
      allowExitOnIdle: true,
    });
    // An idle connection that breaks is dropped by the pool; with no listener it would end the process.
    return pool.on("error", () => {});
  }
}
