import { setTimeout as sleep } from "node:timers/promises";
import { append, expectCode, holding, message, messages } from "@ctxengine/conformance/store-suite/support";
import { postgresStore } from "@ctxengine/store-postgres";
import { freePort } from "@ctxengine/test/free-port";
import { newSchema, ownServer, sql } from "@ctxengine/test/postgres";
import { describe, expect, it, onTestFinished } from "vitest";
import { startRelay } from "./relay.js";

const server = await ownServer();

function connect(options) {
  const store = postgresStore({ connectionString: server.url, ...options });
  onTestFinished(() => store.close());
  return store;
}

async function throughRelay(options) {
  const relay = await startRelay(server.url);
  onTestFinished(() => relay.close());
  const schema = newSchema();
  const store = connect({ connectionString: relay.url, schema, ...options });
  await store.list();
  return { relay, store, direct: connect({ schema, ...options }) };
}

describe("migrations", () => {
  it("run once when many stores start together", async () => {
    const schema = newSchema();
    const stores = Array.from({ length: 16 }, () => connect({ schema, retryMs: 0 }));
    await Promise.all(stores.map((store, index) => append(store.open(`s${index}`), [message(1)])));
    expect((await sql(server.url, `SELECT version FROM ${schema}.migrations`)).rows).toEqual([
      { version: 1 },
    ]);
    expect(await stores[0].list()).toHaveLength(16);
  });

  it("refuse a schema from a later release", async () => {
    const schema = newSchema();
    await connect({ schema }).list();
    await sql(server.url, `INSERT INTO ${schema}.migrations VALUES (99)`);
    await expectCode(connect({ schema }).list(), "STORE_VERSION_UNSUPPORTED");
  });

  it("are not needed by a role that may only read and write", async () => {
    const schema = newSchema();
    await connect({ schema }).list();
    await sql(
      server.url,
      `CREATE ROLE app LOGIN; GRANT USAGE ON SCHEMA ${schema} TO app;
       GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA ${schema} TO app`,
    );
    const log = connect({ schema, connectionString: server.url.replace("postgres@", "app@") }).open("s");
    await append(log, [message(1)]);
    expect(await log.read()).toEqual([message(1)]);
  });
});

describe("a write whose reply is lost", () => {
  it("is applied once and reported as written", async () => {
    const { relay, store, direct } = await throughRelay();
    const losing = async (statement, write) => {
      relay.loseReplyTo(statement);
      const result = await write();
      expect(relay.lostIt()).toBe(true);
      return result;
    };
    const once = [[{ key: "k", value: 1 }], { unlessExists: "k" }];
    const lease = await losing(".acquire(", () => store.open("s").acquire({ waitMs: 0 }));
    await losing(".append(", () => lease.append(messages(1, 3)));
    expect(await losing(".write_state(", () => lease.writeState(...once))).toBe(true);
    expect(await losing(".write_state(", () => lease.writeState(...once))).toBe(false);
    expect(await losing(".write_state(", () => store.scopeState("user").write("s", ...once))).toBe(true);
    await losing("lease = NULL", () => lease.release());
    expect(await direct.open("s").read()).toEqual(messages(1, 3));
    expect(await losing(".delete_session(", () => store.delete("s"))).toBe(true);
  });
});

describe("a lease", () => {
  it("outlives its time to live while its holder is well", async () => {
    const { store, direct } = await throughRelay({ leaseTtlMs: 1_000 });
    await holding(store.open("s"), async (lease) => {
      await expectCode(direct.open("s").acquire({ waitMs: 3_000 }), "SESSION_BUSY");
      await lease.append([message(1)]);
    });
  });

  it("passes on when its holder stalls, and the holder can then write nothing", async () => {
    const { relay, store, direct } = await throughRelay({ leaseTtlMs: 300 });
    const stalled = await store.open("s").acquire({ waitMs: 0 });
    relay.cut();
    const delayed = expectCode(stalled.append([message(1, "late")]), "LEASE_LOST");
    await holding(direct.open("s"), async (lease) => {
      relay.mend();
      await delayed;
      await expectCode(stalled.writeState([{ key: "k", value: 1 }]), "LEASE_LOST");
      await stalled.release();
      await lease.append([message(1)]);
    });
    expect(await direct.open("s").read()).toEqual([message(1)]);
  });

  it.each(["restart", "crash"])("goes on after a server %s", async (action) => {
    const log = connect({ schema: newSchema() }).open("s");
    let seq = 0;
    await holding(log, async (lease) => {
      await lease.append([message(++seq)]);
      const restarted = server.control(action).then(() => true);
      do await lease.append([message(++seq)]);
      while (!(await Promise.race([restarted, sleep(1)])));
      await lease.append([message(++seq)]);
    });
    expect(await log.read()).toEqual(messages(1, seq));
  });
});

describe("an error", () => {
  it("names a server that is down, and not the password", async () => {
    const connectionString = `postgres://user:hunter2@127.0.0.1:${await freePort()}/db`;
    const error = await connect({ connectionString, retryMs: 100 })
      .list()
      .catch((thrown) => thrown);
    expect(error).toMatchObject({ code: "STORE_FAILED", message: expect.stringContaining("ECONNREFUSED") });
    expect(error.message).not.toContain("hunter2");
  });

  it("that cannot pass is not retried", async () => {
    const store = connect({ connectionString: `${server.url}_typo`, retryMs: Infinity });
    await expect(store.list()).rejects.toThrow('database "postgres_typo" does not exist');
  });
});
