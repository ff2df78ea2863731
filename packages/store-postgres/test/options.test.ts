import { postgresStore } from "@ctxengine/store-postgres";
import { expect, it } from "vitest";

const connectionString = "postgres://127.0.0.1/unused";

it.each([
  ["connectionString", { connectionString: undefined }],
  ["schema", { connectionString, schema: 'a"; --' }],
  ["maxConnections", { connectionString, maxConnections: 0 }],
  ["leaseTtlMs", { connectionString, leaseTtlMs: NaN }],
  ["retryMs", { connectionString, retryMs: -1 }],
])("refuses a bad %s by name", (name, options) => {
  expect(() => postgresStore(options)).toThrow(`postgresStore: ${name} must`);
});
