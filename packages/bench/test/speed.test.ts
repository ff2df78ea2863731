import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { withSection } from "../src/page.js";
import { render } from "../src/speed/document.js";
import { isMet, targetTable } from "../src/speed/figures.js";
import { quantile } from "../src/statistics.js";
import { longestStall } from "../src/speed/jobs/meters.js";
import { PARTS } from "../src/speed/options.js";
import { reopenTargets } from "../src/speed/parts/stores.js";
import { turnTargets } from "../src/speed/parts/turns.js";
import type { TurnStats } from "../src/speed/time-turns.js";

const sizes = { short: 1_000, medium: 10_000, long: 100_000, huge: 1_000_000 };

it("holds each engine to its own targets for a turn", () => {
  const medians = { legacy: [0.4, 1], rag: [0.6, 5], pi: [0.5, 60], splitMessages: [2, 45] };
  const stats = Object.entries(medians).flatMap(([contestant, [short, long]]) => [
    { contestant, size: sizes.short, medianMs: short },
    { contestant, size: sizes.long, medianMs: long },
  ]);
  const targets = turnTargets(stats as TurnStats[], { engines: ["legacy", "rag"], sizes });
  expect(targets.map((target) => `${target.engine}: ${target.what}: ${isMet(target)}`)).toEqual([
    "legacy: Turn at 1k, against pi: true",
    "rag: Turn at 1k, against pi: false",
    "legacy: Turn at 100k, against pi: true",
    "rag: Turn at 100k, against pi: true",
    "legacy: Turn at 100k, against splitMessages: false",
    "legacy: Turn at 100k, against its own at 1k: false",
    "rag: Turn at 100k, against its own at 1k: true",
  ]);
});

it("writes the targets for reopening as ratios, with pass or miss", () => {
  const reopened = [
    { contestant: "legacy", ms: 60, megabytes: 120 },
    { contestant: "rag", ms: 900, megabytes: 300 },
    { contestant: "pi", ms: 600, megabytes: 200 },
  ] as const;
  expect(
    targetTable(reopenTargets([...reopened], sizes.long))
      .split("\n")
      .slice(2),
  ).toEqual([
    "| Time to reopen 100k, against pi | legacy | 60 ms | 600 ms | 1/10 | 1/3 | pass |",
    "| Time to reopen 100k, against pi | rag | 900 ms | 600 ms | 1.5 | 2 | pass |",
    "| Memory to reopen 100k, against pi | legacy | 120 MB | 200 MB | 0.6 | 1/3 | **miss** |",
  ]);
});

it("publishes a part's table, and only prints its details and targets", () => {
  const targets = [{ what: "Turn", engine: "rag", ours: 2, against: 1, unit: "ms", limit: 1 }];
  const { published, printed } = render({ table: "TABLE", details: "DETAILS", targets }, "NOTE");
  expect(published).toBe("TABLE\n\nNOTE");
  expect(printed).toMatch(/^TABLE\n\nNOTE\n\nDETAILS\n\n[^]*\*\*miss\*\*/);
});

it("takes quantiles by nearest rank", () => {
  const values = Array.from({ length: 200 }, (_, index) => 200 - index);
  expect([0.5, 0.99, 1].map((share) => quantile(values, share))).toEqual([100, 198, 200]);
});

it("sees a stall that begins with the work", async () => {
  const block = async () => void Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 60);
  expect(await longestStall(block)).toBeGreaterThan(50);
});

it("replaces one section of the page, and has a section for every part", () => {
  const page = "a\n<!-- bench x -->\nold\n<!-- /bench -->\n<!-- bench y -->\nkept\n<!-- /bench -->";
  expect(withSection(page, "x", "$& new")).toBe(page.replace("old", () => "\n$& new\n"));
  expect(() => withSection(page, "z", "")).toThrow("<!-- bench z -->");

  const published = readFileSync(new URL("../../../docs/performance.md", import.meta.url), "utf8");
  for (const name of Object.keys(PARTS)) expect(withSection(published, name, "NEW")).toContain("NEW");
});
