import { tempFolder } from "@ctxengine/test/files";
import { expect, it } from "vitest";
import { runCompact } from "../src/compact/run.js";
import { openStore } from "../src/host/open-store.js";
import { loadLog } from "../src/host/stored-session.js";
import { ctxengine, snapshot } from "./support/command.js";
import { storeSample } from "./support/sessions.js";

async function lastEntry(folder) {
  const store = await openStore(folder);
  const { entries } = await loadLog(store, "chat");
  await store.close();
  return entries.at(-1);
}

it("previews a compaction, makes the same one, and takes it back", async () => {
  const store = tempFolder();
  await storeSample(store, "legacy", 100_000);
  const options = { store, budget: 8000 };
  const before = snapshot(store);

  const preview = await runCompact("chat", { ...options, dryRun: true });
  expect(preview).toMatchObject({
    changed: true,
    engine: "legacy",
    summary: expect.stringContaining("charged twice"),
  });
  expect(preview.tokensAfter).toBeLessThan(8000);
  expect(snapshot(store)).toEqual(before);

  expect(await runCompact("chat", options)).toEqual({ ...preview, dryRun: false });
  const compaction = await lastEntry(store);
  expect(compaction).toMatchObject({ type: "compaction", summary: preview.summary });

  expect(await runCompact("chat", { store, undo: true, dryRun: true })).toMatchObject({ changed: true });
  expect(await lastEntry(store)).toEqual(compaction);
  expect(ctxengine(["compact", "chat", "--store", store, "--undo"]).stdout).toBe(
    "Undid the latest compaction.\n",
  );
  expect(await lastEntry(store)).toMatchObject({ type: "undo", targetSeq: compaction.seq });
  expect(await runCompact("chat", { store, undo: true })).toMatchObject({ changed: false });
});

it("uses the engine that last compacted the session", async () => {
  const store = tempFolder();
  await storeSample(store, "rolling-window", 8000);
  const outcome = await runCompact("chat", { store, budget: 2000, dryRun: true });
  expect(outcome).toMatchObject({ engine: "rolling-window", changed: true });
});

it("makes no session out of a mistyped id", async () => {
  const store = tempFolder();
  await expect(runCompact("chta", { store })).rejects.toThrow(/no session "chta"/);
  expect(snapshot(store)).toEqual({});
});
