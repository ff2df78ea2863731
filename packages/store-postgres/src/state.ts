import { randomUUID } from "node:crypto";
import type { Lease, StateReader } from "@ctxengine/core";
import type { Database } from "./database.js";
import { bound, idOf, INDEXED_BYTES, sortKey, toJson } from "./encoding.js";

export type WriteResult = "written" | "refused" | "lost";

export interface Writer {
  sessionKey: string;
  /** For a session's own state: its lease, and the count of this write under it. */
  lease?: { token: string; write: number };
}

const indexed = (bytes: string): string => `substr(${bytes}, 1, ${INDEXED_BYTES})`;

/** The keys and values of one session or one scope. */
export class StateRows implements StateReader {
  readonly #database: Database;
  readonly #kind: "session" | "scope";
  readonly #name: string;

  constructor(database: Database, kind: "session" | "scope", name: string) {
    this.#database = database;
    this.#kind = kind;
    this.#name = name;
  }

  readonly get: StateReader["get"] = async (key) => {
    const [row] = await this.#database.query<{ value: string }>(
      `SELECT value FROM ${this.#database.schema}.state WHERE id = $1`,
      [this.#rowId(key)],
    );
    return row && (JSON.parse(row.value) as unknown);
  };

  readonly list: StateReader["list"] = async ({ prefix = "", after, limit } = {}) => {
    const lowest = sortKey(prefix);
    const rows = await this.#database.query<{ key: string; value: string }>(
      `SELECT key, value FROM ${this.#database.schema}.state
       WHERE space = $1
         AND ${indexed("sort_key")} BETWEEN ${indexed("greatest($2::bytea, $3::bytea)")} AND ${indexed("$4::bytea")}
         AND substr(sort_key, 1, length($2)) = $2 AND ($3 IS NULL OR sort_key > $3)
       ORDER BY ${indexed("sort_key")}, sort_key LIMIT $5`,
      [
        idOf(this.#kind, this.#name),
        lowest,
        after === undefined ? null : sortKey(after),
        Buffer.concat([lowest, Buffer.alloc(INDEXED_BYTES, 0xff)]),
        bound(limit),
      ],
    );
    return rows.map((row) => ({
      key: JSON.parse(row.key) as string,
      value: JSON.parse(row.value) as unknown,
    }));
  };

  /** Takes the values as they are now, and returns the function that writes them. */
  prepare(...[changes, options]: Parameters<Lease["writeState"]>): (writer: Writer) => Promise<WriteResult> {
    const latest = new Map(
      changes.map(({ key, value }) => [
        key,
        value === undefined ? null : toJson(value, `The value of state key ${JSON.stringify(key)}`),
      ]),
    );
    const keys = [...latest.keys()];
    return async ({ sessionKey, lease }) => {
      const [row] = await this.#database.query<{ outcome: WriteResult }>(
        `SELECT ${this.#database.schema}.write_state($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11) AS outcome`,
        [
          idOf("session", sessionKey),
          lease?.token,
          lease?.write,
          idOf(this.#kind, this.#name),
          this.#kind === "scope" ? JSON.stringify(this.#name) : null,
          randomUUID(),
          options?.unlessExists === undefined ? null : this.#rowId(options.unlessExists),
          keys.map((key) => this.#rowId(key)),
          keys.map((key) => JSON.stringify(key)),
          keys.map(sortKey),
          [...latest.values()],
        ],
      );
      return row!.outcome;
    };
  }

  #rowId(key: string): Buffer {
    return idOf(this.#kind, this.#name, key);
  }
}
