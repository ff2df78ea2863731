import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { fileStore, importSession, memoryStore } from "@ctxengine/core";
import { tempFolder } from "@ctxengine/test/files";
import {
  allMessages,
  ask,
  fixtureSets,
  reopen,
  storedSessionCases,
} from "@ctxengine/test/stored-formats/expectations";
import { FACT, PLUGINS, turnOf } from "@ctxengine/test/stored-formats/scenario";
import { standaloneEngine } from "@ctxengine/test/stored-formats/standalone";
import { describe, expect, it, vi } from "vitest";

function copyOf(folder) {
  const copy = tempFolder();
  cpSync(folder, copy, { recursive: true });
  return copy;
}

async function imported(folder, names) {
  const store = memoryStore();
  for (const name of names)
    await importSession(store, gunzipSync(readFileSync(join(folder, "exports", name))));
  return store;
}

describe.each(fixtureSets)("what release %s stored", (release, folder) => {
  describe("in files", () => storedSessionCases(release, () => fileStore(copyOf(join(folder, "files")))));

  describe("in exports", () => {
    const indexed = "indexed.jsonl.gz";
    const others = readdirSync(join(folder, "exports")).filter((name) => name !== indexed);
    storedSessionCases(release, () => imported(folder, others));

    it("a passage is recalled from a stored segment of the index", async () => {
      expect(await ask(await reopen(await imported(folder, [indexed]), "rag", "indexed"))).toContain(FACT);
    });
  });

  it.each(Object.keys(PLUGINS))("in the standalone log of %s knows its turns and its window", async (id) => {
    const logger = { info() {}, warn: vi.fn(), error: vi.fn() };
    const engine = await standaloneEngine(id, copyOf(join(folder, "standalone")), logger);
    expect(await engine.commit(turnOf(5), 5)).toEqual({ status: "duplicate" });
    const view = JSON.stringify((await engine.assemble(allMessages)).messages);
    expect(view).toContain("Check service 23.");
    expect(view).not.toContain("call_3");
    expect([...logger.warn.mock.calls, ...logger.error.mock.calls]).toEqual([]);
  });
});
