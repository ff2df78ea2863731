import { describeStore } from "@ctxengine/conformance/stores";
import { postgresStore } from "@ctxengine/store-postgres";
import { newSchema, serverUrl, sql } from "@ctxengine/test/postgres";

const connectionString = await serverUrl();

describeStore("postgresStore", () => {
  const schema = newSchema();
  return {
    connect: () => postgresStore({ connectionString, schema }),
    dispose: () => sql(connectionString, `DROP SCHEMA IF EXISTS ${schema} CASCADE`),
  };
});
