// Writes a new set of fixtures with the built packages: node write.mjs NAME
// It needs CTXENGINE_POSTGRES_URL, and pg_dump and psql on the PATH.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { exportSession, fileStore, memoryStore } from "@ctxengine/core";
import { postgresStore } from "@ctxengine/store-postgres";
import { code, codingHost, proxyOn, ROUNDS } from "./coding.mjs";
import {
  converse,
  embedderNoting,
  ENGINES,
  FACT,
  hostFor,
  PLUGINS,
  SCOPE,
  TURNS,
  turnOf,
} from "./scenario.mjs";
import { standaloneEngine } from "./standalone.mjs";

const folder = fileURLToPath(
  new URL(`../../conformance/test/stored-formats/fixtures/${process.argv[2]}`, import.meta.url),
);
const connectionString = process.env.CTXENGINE_POSTGRES_URL;
if (!process.argv[2] || !connectionString)
  throw new Error("Give the set a name, and set CTXENGINE_POSTGRES_URL.");
// Not recursive, so that it fails on a set that is there.
mkdirSync(folder);

async function inSession(host, id, options, work) {
  await work(await host.session(id, options));
  await host.dispose();
}

/** Shortens a tool result. */
const rewriter = {
  id: "rewriter",
  register: (api) =>
    api.registerContextEngine("rewriter", () => ({
      info: { id: "rewriter", name: "Rewriter" },
      ingest: async () => ({ ingested: false }),
      assemble: async ({ messages }) => ({ messages, estimatedTokens: 0 }),
      compact: async () => ({ ok: true, compacted: false }),
      maintain: ({ runtimeContext }) =>
        runtimeContext.rewriteTranscriptEntries({
          replacements: [{ entryId: "t3-result", message: { ...turnOf(3)[2], content: "[shortened]" } }],
        }),
    })),
};

async function fill(store) {
  for (const id of ENGINES) {
    await inSession(hostFor(id, store, { embedder: embedderNoting() }), id, { scope: SCOPE }, converse);
  }
  await inSession(hostFor("legacy", store, { engine: rewriter }), "rewritten", {}, (session) =>
    session.turn(turnOf(3), () => {}),
  );
  // Enough for the file store to write its index of ids, and the index in a state file.
  await inSession(hostFor("rolling-window", store), "long", {}, async (session) => {
    for (let index = 0; index < 140; index++) {
      await session.turn({ id: `m${index}`, role: "user", content: `Note ${index}` }, () => {});
    }
  });
  await inSession(codingHost(store), "coding", {}, code);
  const proxy = await proxyOn(store);
  for (let rounds = 0; rounds < ROUNDS; rounds++) await proxy.send(rounds);
  await proxy.close();
}

const files = fileStore(join(folder, "files"));
await fill(files);

mkdirSync(join(folder, "exports"));
async function writeExport(store, id) {
  const name = `${id.replace(/\/.*/, "")}.jsonl.gz`;
  writeFileSync(join(folder, "exports", name), gzipSync(await text(exportSession(store, id))));
}
for (const { sessionKey } of await files.list()) await writeExport(files, sessionKey);

// The RAG engine stores its index in segments of 2,048 passages.
const indexed = memoryStore();
await inSession(hostFor("rag", indexed), "indexed", {}, async (session) => {
  const notes = Array.from({ length: 2_100 }, (_, index) => (index === 5 ? FACT : `Note ${index}`));
  const messages = notes.map((content, index) => ({ id: `m${index}`, role: "user", content }));
  await session.turn(messages, () => {});
  await session.turn({ role: "user", content: "Hello" }, () => session.assemble());
});
await writeExport(indexed, "indexed");

await fill(postgresStore({ connectionString, schema: "fixture" }));
const dump = execFileSync("pg_dump", ["--schema=fixture", "--inserts", "--no-owner", connectionString], {
  encoding: "utf8",
  maxBuffer: Infinity,
});
execFileSync("psql", ["--quiet", "--command=DROP SCHEMA fixture CASCADE", connectionString]);
// What is left runs as plain SQL, on older servers too.
writeFileSync(join(folder, "postgres.sql.gz"), gzipSync(dump.replaceAll(/^(\\\w+ |SET ).*\n/gm, "")));

for (const id of Object.keys(PLUGINS)) {
  const engine = await standaloneEngine(id, join(folder, "standalone"));
  const messages = [];
  for (let index = 0; index < TURNS; index++) messages.push(...(await engine.turn(messages, index)));
}
