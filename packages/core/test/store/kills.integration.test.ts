import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { LONG } from "@ctxengine/test/long";
import fc from "fast-check";
import { expect, it } from "vitest";
import { runChild, scratchStore } from "./support.js";
import { expectSurvival } from "./survival.js";

const KILLS = LONG ? 200 : 50;

it(`loses nothing in ${KILLS} kills at random moments`, async ({ annotate }) => {
  const { dir } = scratchStore();
  const acknowledged = [];
  const delays = fc.sample(fc.noBias(fc.integer({ min: 0, max: 250 })), { seed: 7, numRuns: KILLS });
  const launch = (run) => runChild("converse.mjs", [dir, String(run)]);
  let next = launch(0);
  for (const [run, delay] of delays.entries()) {
    const { child, output } = next;
    next = launch(run + 1);
    child.stdin.write("start");
    // Some runs last a few turns however slow the machine is, so that files rotate.
    for (let appends = run % 10 === 0 ? 12 : 1; appends > 0; appends--)
      await Promise.race([once(child.stdout, "data"), output]);
    await sleep(delay);
    child.kill("SIGKILL");
    acknowledged.push(...(await output).split("\n").filter(Boolean));
    expect(child.signalCode, `run ${run} ended by itself`).toBe("SIGKILL");
  }
  const { rotations, rewrites } = await expectSurvival(dir, acknowledged);
  expect(Math.min(rotations, rewrites)).toBeGreaterThan(KILLS / 40);
  await annotate(`${acknowledged.length} messages, ${rotations} rotations, ${rewrites} rewrites`);
});

it.runIf(process.platform === "linux")("loses nothing on a disk that fills up again and again", async () => {
  const [disk, copy] = [scratchStore().dir, scratchStore().dir];
  // The disk is a small tmpfs that only the child sees.
  const mount = `mount -t tmpfs -o size=1m tmpfs '${disk}'`;
  const { output } = runChild("full-disk.mjs", [disk, copy], mount, [
    "unshare",
    "--map-root-user",
    "--mount",
  ]);
  const { acknowledged, failures, health, deleted } = JSON.parse(await output);
  const full = { code: "STORE_FAILED", message: expect.stringContaining("ENOSPC") };
  expect(failures).toEqual(Array.from({ length: 60 }, () => full));
  expect([health.quarantined, deleted]).toEqual([[], true]);
  expect((await expectSurvival(copy, acknowledged)).rotations).toBeGreaterThan(0);
});
