import type { ContextHost } from "@ctxengine/core";
import type { PromptMessage } from "@ctxengine/plugin-sdk";
import { medianOf } from "../../statistics.js";
import { standardWorkload } from "../../workload.js";
import { REPLY } from "../contestants/answers.js";
import type { ClientName } from "../contestants/clients.js";
import type { EngineName } from "../contestants/contestant.js";
import { type Cost, cpuCost } from "./meters.js";

const CALLS_PER_ROUND = 3;

export interface AdapterSetup {
  client: ClientName;
  engine: EngineName;
  window: number;
  size: number;
  rounds: number;
  /** Of a file store. Without one the hosts share a memory store. */
  dir?: string;
}

export type Situation = "unwrapped" | "warm" | "stored" | "first";

/** What an app's request costs when it brings the whole history, as just parsed from its body. Medians. */
export async function callThrough(setup: AdapterSetup): Promise<Record<Situation, Cost>> {
  const { createHost } = await import("../contestants/engines.js");
  const { CLIENTS } = await import("../contestants/clients.js");
  const client = await CLIENTS[setup.client]();
  const { fileStore, memoryStore } = await import("@ctxengine/core");
  const store = memoryStore();
  const newHost = (): ContextHost =>
    createHost(
      setup.engine,
      { kind: "memory" },
      {
        store: setup.dir ? fileStore(setup.dir) : store,
        tokenBudget: undefined,
        model: { contextWindow: setup.window },
      },
    );
  const costs: Record<Situation, Cost[]> = { unwrapped: [], warm: [], stored: [], first: [] };

  // The first round warms the process up. Each has its own text, which no cache has seen.
  for (let round = 0; round <= setup.rounds; round++) {
    const workload = standardWorkload("en", round);
    const history: PromptMessage[] = [];
    while (history.length < setup.size) history.push(...workload.turn());
    const converted = client.convert(history);

    async function request(situation: Situation, host?: ContextHost): Promise<void> {
      const asked = { role: "user", content: workload.prose(3) };
      const list = JSON.parse(JSON.stringify([...converted, asked])) as never[];
      if (host) converted.push(asked, { role: "assistant", content: REPLY });
      const cost = await cpuCost(async () => {
        await client.call(list, await host?.session(`chat-${round}`));
        await host?.idle();
      });
      if (round > 0) costs[situation].push(cost);
    }

    let host = newHost();
    await request("first", host);
    for (const situation of ["warm", "stored"] as const) {
      for (let call = 0; call < CALLS_PER_ROUND; call++) {
        if (situation === "stored") host = await host.dispose().then(newHost);
        await request("unwrapped");
        await request(situation, host);
      }
    }
    await host.deleteSession(`chat-${round}`);
    await host.dispose();
  }

  const medians = Object.entries(costs).map(([name, all]) => [
    name,
    { cpu: medianOf(all, "cpu"), stall: medianOf(all, "stall") },
  ]);
  return Object.fromEntries(medians);
}
