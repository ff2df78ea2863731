import { createContextHost, fileStore } from "@ctxengine/core";
import { postgresStore } from "@ctxengine/store-postgres";
import { tempFolder } from "@ctxengine/test/files";
import { newSchema, serverUrl, sql } from "@ctxengine/test/postgres";
import { expect, it, onTestFinished } from "vitest";
import { ctxengine } from "./support/command.js";

const connectionString = await serverUrl();

it("ctxengine sessions moves a session from files to a schema, lists it and deletes all its rows", async () => {
  const [folder, schema] = [tempFolder(), newSchema()];
  onTestFinished(() => sql(connectionString, `DROP SCHEMA ${schema} CASCADE`));
  const origin = createContextHost({ store: fileStore(folder) });
  await (await origin.session("chat", { scope: "ada" })).append({ role: "user", content: "Hello" });
  await origin.dispose();
  const onServer = (args, input) =>
    ctxengine(["sessions", ...args, "--store", `${connectionString}?schema=${schema}`], { input }).stdout;

  const exported = ctxengine(["sessions", "export", "chat", "--store", folder]).stdout;
  expect(onServer(["import", "-"], exported)).toContain("Imported chat");
  expect(JSON.parse(onServer(["list", "--json"]))).toMatchObject([{ sessionKey: "chat" }]);
  expect(onServer(["export", "chat"])).toBe(exported);
  const moved = createContextHost({ store: postgresStore({ connectionString, schema }) });
  expect((await (await moved.session("chat", { scope: "ada" })).assemble()).messages).toMatchObject([
    { content: "Hello" },
  ]);
  await moved.dispose();

  expect(onServer(["delete", "chat"])).toBe("Deleted chat\n");
  for (const table of ["sessions", "entries", "state"]) {
    expect((await sql(connectionString, `SELECT * FROM ${schema}.${table}`)).rows).toEqual([]);
  }
});

it("ctxengine sessions lists a scope, and deletes every row of it", async () => {
  const schema = newSchema();
  onTestFinished(() => sql(connectionString, `DROP SCHEMA ${schema} CASCADE`));
  const store = postgresStore({ connectionString, schema });
  const host = createContextHost({ store });
  for (const scope of ["zelda", "bob"]) {
    await (await host.session(`${scope}-1`, { scope })).append({ role: "user", content: `I am ${scope}.` });
    await store.scopeState(scope).write(`${scope}-1`, [{ key: "note", value: scope }]);
  }
  await host.session("zelda-unused", { scope: "zelda" });
  await host.dispose();
  const onServer = (...args) =>
    ctxengine(["sessions", ...args, "--store", `${connectionString}?schema=${schema}`]).stdout;

  expect(JSON.parse(onServer("list", "--scope", "zelda", "--json"))).toMatchObject([
    { sessionKey: "zelda-1" },
  ]);
  expect(onServer("delete-scope", "zelda")).toBe("Deleted zelda-1\n");
  const rows = ["sessions", "entries", "state"].map((table) =>
    sql(connectionString, `SELECT t::text FROM ${schema}.${table} t`),
  );
  const dump = JSON.stringify(await Promise.all(rows));
  expect([dump.includes("zelda"), dump.includes("bob")]).toEqual([false, true]);
});
