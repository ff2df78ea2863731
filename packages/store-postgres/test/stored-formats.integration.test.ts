import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { postgresStore } from "@ctxengine/store-postgres";
import { newSchema, serverUrl, sql } from "@ctxengine/test/postgres";
import { fixtureSets, storedSessionCases } from "@ctxengine/test/stored-formats/expectations";
import { describe, onTestFinished } from "vitest";

const connectionString = await serverUrl();

describe.each(fixtureSets)("the schema of release %s", (release, folder) => {
  const dump = gunzipSync(readFileSync(join(folder, "postgres.sql.gz"))).toString();
  storedSessionCases(release, async () => {
    const schema = newSchema();
    await sql(
      connectionString,
      `SET check_function_bodies = off; ${dump.replaceAll(/\bfixture\b/g, schema)}`,
    );
    onTestFinished(() => sql(connectionString, `DROP SCHEMA ${schema} CASCADE`));
    return postgresStore({ connectionString, schema });
  });
});
