import { figure, table } from "../../page.js";
import { quantile } from "../../statistics.js";
import { inNewProcess } from "../job-process.js";
import { withPostgres } from "../postgres.js";
import type { Part } from "./part.js";

/** Two processes share PostgreSQL. Each begins half of the sessions, and then goes on with the other's. */
export const fleet: Part = ({ engines, sessions }) =>
  withPostgres(async (connectionString) => {
    const store = { kind: "postgres", connectionString, schema: "fleet" } as const;
    const count = sessions / 2;
    const rows = [];
    for (const [turn, what] of ["New sessions", "The other host's sessions"].entries()) {
      const start = performance.now();
      const halves = [turn, 1 - turn].map((first) =>
        inNewProcess("serveHalf", engines[0]!, store, count, first),
      );
      const times = (await Promise.all(halves)).flat();
      const rate = times.length / ((performance.now() - start) / 1_000);
      rows.push([what, rate, quantile(times, 0.5), quantile(times, 0.99)]);
    }
    const header = [`${figure(count)} sessions, ${engines[0]}`, "Turns a second", "Median, ms", "p99, ms"];
    return { table: table(header, rows) };
  });
