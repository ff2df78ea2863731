import { statSync } from "node:fs";
import type { ContextStore } from "@ctxengine/core";

/** Someone is waiting at the terminal, so a server that is down is reported soon. */
const RETRY_MS = 2_000;

/**
 * Opens the store that a `--store` value names, for `await using`: a folder, or a `postgres://` URL, whose `schema`
 * parameter picks the schema. A folder must exist unless `create` is set, so that a typo is an error.
 */
export async function openStore(
  spec: string,
  { create = false } = {},
): Promise<ContextStore & AsyncDisposable> {
  const store = await storeAt(spec, create);
  return Object.assign(store, { [Symbol.asyncDispose]: () => store.close() });
}

async function storeAt(spec: string, create: boolean): Promise<ContextStore> {
  const scheme = /^([a-z][a-z\d+.-]+):\/\//i.exec(spec)?.[1]?.toLowerCase();
  if (scheme === "postgres" || scheme === "postgresql") {
    const { postgresStore } = await import("@ctxengine/store-postgres");
    const schema = new URLSearchParams(/\?(.*)/.exec(spec)?.[1]).get("schema") ?? undefined;
    return postgresStore({ connectionString: spec, schema, retryMs: RETRY_MS });
  }
  if (scheme || !spec) {
    throw new Error(
      `--store takes a folder or a postgres:// URL, not ${scheme ? `${scheme}://` : "an empty value"}`,
    );
  }
  const found = statSync(spec, { throwIfNoEntry: false });
  if (found ? !found.isDirectory() : !create) throw new Error(`There is no store folder at ${spec}`);
  const { fileStore } = await import("@ctxengine/core");
  return fileStore(spec);
}
