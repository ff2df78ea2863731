import { parseArgs } from "node:util";
import { runDeletes } from "./deletes.js";
import { runSchedule } from "./schedule.js";
import { runTabs } from "./tabs.js";

const PROGRESS_EVERY = 1_000;
const SEEDS_SHOWN = 5;
const HEADLINES = ["prompt", "fault engine", "fault summarizer", "fault store", "abort", "restart", "crash"];

const { values } = parseArgs({
  options: {
    schedules: { type: "string", default: "100000" },
    from: { type: "string", default: "1" },
    /** Plays this one seed, and prints all that happened. */
    trace: { type: "string" },
    json: { type: "boolean" },
    /** Plays a chat app through the adapters, in place of faults in the host. */
    adapters: { type: "boolean" },
    /** Deletes a user's data while runs are in progress. */
    deletes: { type: "boolean" },
  },
});
const first = Number(values.trace ?? values.from);
const schedules = values.trace ? 1 : Number(values.schedules);
if (!Number.isInteger(first) || !Number.isInteger(schedules) || schedules < 1) {
  throw new RangeError("--schedules, --from and --trace take whole numbers.");
}

const totals: Record<string, number> = {};
const seedsByViolation: Record<string, number[]> = {};
let failed = 0;

async function appSchedule(seed) {
  const outcome = await (values.deletes ? runDeletes : runTabs)(seed).then(
    (prompt) => ({ tally: { prompt }, violations: [] }),
    (error) => ({ tally: {}, violations: [String(error)] }),
  );
  return { settings: {}, trace: [], ...outcome };
}

function progress(played: number): string {
  const { user, system } = process.cpuUsage();
  const time = `${Math.round(process.uptime())} s (${Math.round((user + system) / 1e6)} s of CPU)`;
  return `${played} schedules in ${time}, ${failed} with a broken guarantee`;
}

for (let played = 1; played <= schedules; played++) {
  const seed = first + played - 1;
  const { settings, trace, tally, violations } = await (values.adapters || values.deletes
    ? appSchedule(seed)
    : runSchedule(seed));
  if (values.trace) console.log([JSON.stringify(settings), ...trace].join("\n"));
  for (const [what, times] of Object.entries(tally)) totals[what] = (totals[what] ?? 0) + times;
  const kind = violations[0]?.replace(/(?:[ab]-)?\d+(?:,[ab]-\d+)*/g, "N");
  if (kind) {
    failed++;
    const seeds = (seedsByViolation[kind] ??= []);
    if (seeds.push(seed) <= SEEDS_SHOWN) console.error(`--trace ${seed}: ${violations[0]}`);
  }
  if (played % PROGRESS_EVERY === 0 && played < schedules) console.error(progress(played));
}

if (values.json) {
  console.log(JSON.stringify({ schedules, seedsByViolation, totals }));
} else if (!values.trace) {
  console.log(progress(schedules));
  for (const headline of HEADLINES) {
    const counts = Object.entries(totals).filter(([what]) => what.startsWith(headline));
    console.log(`${headline}: ${counts.reduce((total, [, times]) => total + times, 0)}`);
  }
}
process.exitCode = failed > 0 ? 1 : 0;
