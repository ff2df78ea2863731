import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describeStore } from "@ctxengine/conformance/stores";
import { fileStore, memoryStore } from "@ctxengine/core";

describeStore("memoryStore", () => {
  const store = memoryStore();
  return { connect: () => store };
});

describeStore("fileStore", async () => {
  const dir = await mkdtemp(join(tmpdir(), "ctxengine-store-"));
  return { connect: () => fileStore(dir), dispose: () => rm(dir, { recursive: true }) };
});
