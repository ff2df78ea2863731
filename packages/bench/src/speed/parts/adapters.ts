import { join } from "node:path";
import { figure, sizeName, table } from "../../page.js";
import type { ClientName } from "../contestants/clients.js";
import type { Target } from "../figures.js";
import { inNewProcess } from "../job-process.js";
import type { AdapterSetup } from "../jobs/adapters.js";
import type { Part } from "./part.js";

const CLIENTS: ClientName[] = ["AI SDK", "OpenAI", "Anthropic"];
const SITUATIONS = [
  ["warm", "Warm host", 1.25],
  ["stored", "New host", 3],
  ["first", "First call", 10],
] as const;

/** A call through an adapter with the whole history, against the same call without it. */
export const adapters: Part = async ({ engines, sizes, reopenings, scratch }) => {
  const rounds = Math.min(reopenings, 2);
  const size = sizes.medium;
  const engine = engines[0]!;
  const others = engines.slice(1).filter((other) => other === "summarizing");
  const setups: Omit<AdapterSetup, "size" | "rounds">[] = [
    ...CLIENTS.map((client) => ({ client, engine, window: 20 * size })),
    { client: "OpenAI", engine, window: 20 * size, dir: join(scratch, "store") },
    ...others.map((other) => ({ client: "OpenAI" as const, engine: other, window: 20 * size })),
    { client: "OpenAI", engine, window: 100 * size },
  ];
  const targets: Target[] = [];
  const [cpuRows, stallRows]: (string | number)[][][] = [[], []];
  for (const [index, setup] of setups.entries()) {
    const costs = await inNewProcess("callThrough", { ...setup, size, rounds });
    const { cpu: against, stall } = costs.unwrapped;
    const names = [
      setup.dir ? `${setup.client}, file store` : setup.client,
      setup.engine,
      sizeName(setup.window),
    ];
    const cpu = SITUATIONS.map(
      ([name]) => `${figure(costs[name].cpu)} (${figure(costs[name].cpu / against)}×)`,
    );
    const longest = Math.max(...SITUATIONS.map(([name]) => costs[name].stall));
    cpuRows!.push([...names, against, ...cpu, longest]);
    stallRows!.push([...names, stall, ...SITUATIONS.map(([name]) => costs[name].stall)]);
    if (index >= CLIENTS.length) continue;
    for (const [name, what, limit] of SITUATIONS)
      targets.push({
        what: `${setup.client}: ${what.toLowerCase()}`,
        engine,
        ours: costs[name].cpu,
        against,
        unit: "ms",
        limit,
      });
    targets.push({
      what: `${setup.client}: longest stall`,
      engine,
      ours: longest,
      against: stall,
      unit: "ms",
      limit: 1,
    });
  }
  const columns = ["Engine", "Window", "Unwrapped", ...SITUATIONS.map(([, what]) => what)];
  return {
    targets,
    table: table(["CPU, ms", ...columns, "Longest stall"], cpuRows!),
    details: table(["Longest stall, ms", ...columns], stallRows!),
  };
};
