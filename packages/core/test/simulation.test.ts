import { runDeletes } from "@ctxengine/test/simulation/deletes";
import { ENGINE_METHODS } from "@ctxengine/test/simulation/faulty-engine";
import { runSchedule } from "@ctxengine/test/simulation/schedule";
import { runTabs } from "@ctxengine/test/simulation/tabs";
import { expect, it } from "vitest";

it("finds no broken guarantee in 500 schedules, with faults everywhere", async () => {
  const happened = new Set();
  for (let seed = 1; seed <= 500; seed++) {
    const { violations, tally } = await runSchedule(seed);
    expect(violations, `pnpm --filter @ctxengine/test simulate --trace ${seed}`).toEqual([]);
    for (const what of Object.keys(tally)) happened.add(what.split(" ", 2).join(" "));
  }
  const places = [
    ...["factory", ...ENGINE_METHODS].map((method) => `fault engine.${method}`),
    ...["read", "append", "readState", "writeState", "acquire"].map((method) => `fault store.${method}`),
    "fault summarizer",
  ];
  const events = ["quarantine", "release", "overflow", "compaction", "repair", "clip", "drop"].map(
    (type) => `event ${type}`,
  );
  expect([...happened]).toEqual(expect.arrayContaining([...places, ...events, "abort", "restart", "crash"]));
}, 300_000);

it("keeps users, tabs and side calls apart through every adapter, in 100 schedules", async () => {
  for (let seed = 1; seed <= 100; seed++) expect(await runTabs(seed), `seed ${seed}`).toBeGreaterThan(0);
}, 300_000);

it("stores nothing of a run after a delete, in 300 schedules", async () => {
  for (let seed = 1; seed <= 300; seed++)
    await expect(runDeletes(seed), `seed ${seed}`).resolves.toBeGreaterThan(0);
}, 300_000);
