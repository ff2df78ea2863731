import * as jobs from "./jobs/index.js";

// A job that throws ends the process, with its error on stderr.
process.on("message", async ({ job, args }: { job: keyof typeof jobs; args: unknown[] }) => {
  const run = { ...jobs }[job] as (...args: unknown[]) => Promise<unknown>;
  process.send!({ result: await run(...args) });
});
process.on("disconnect", () => process.exit());
