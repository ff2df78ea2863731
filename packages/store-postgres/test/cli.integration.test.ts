import { createContextHost, fileStore } from "@ctxengine/core";
import { postgresStore } from "@ctxengine/store-postgres";
import { expect, it, onTestFinished } from "vitest";
import { ctxengine, scratch } from "../../cli/test/support/command.js";
import { newSchema, serverUrl, sql } from "./server.js";

const connectionString = await serverUrl();

it("ctxengine sessions moves a session from files to a schema, lists it and deletes all its rows", async () => {
  const [folder, schema] = [scratch(), newSchema()];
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
  expect((await (await moved.session("chat")).assemble()).messages).toMatchObject([{ content: "Hello" }]);
  await moved.dispose();

  expect(onServer(["delete", "chat"])).toBe("Deleted chat\n");
  for (const table of ["sessions", "entries", "state"]) {
    expect((await sql(connectionString, `SELECT * FROM ${schema}.${table}`)).rows).toEqual([]);
  }
});
