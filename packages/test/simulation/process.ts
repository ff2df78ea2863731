import { untilAborted } from "@ctxengine/conformance/testing";
import { createContextHost } from "@ctxengine/core";
import type { Llm, LlmCompleteResult } from "@ctxengine/plugin-sdk";
import { sleep } from "../virtual-time.js";
import { faultyPlugin } from "./faulty-engine.js";
import { faultyStore } from "./faulty-store.js";
import { judgeQuarantine } from "./oracle.js";
import { IMAGE_TOKENS, PAST_EVERY_DEADLINE_MS, TIMEOUTS, type Process, type World } from "./world.js";

const SILENT = { info(): void {}, warn(): void {}, error(): void {} };

const SUMMARIZER_FAULTS: Record<string, Llm["complete"]> = {
  throw: () => Promise.reject(new Error("The model is down.")),
  hang: () => new Promise(() => {}),
  "hang-until-aborted": untilAborted,
  late: () => sleep(PAST_EVERY_DEADLINE_MS).then(() => ({ text: "Late." })),
  malformed: async () => ({ text: 7 }) as unknown as LlmCompleteResult,
  empty: async () => ({ text: "" }),
  "too-long": async () => ({ text: "And then more. ".repeat(500) }),
  "cut-off": async () => ({ text: "They", stopReason: "length" }),
};

function faultySummarizer(world: World): Llm {
  return {
    async complete(request) {
      if (world.strikes(world.settings.modelFaults)) {
        const fault = world.dice.pick(Object.keys(SUMMARIZER_FAULTS));
        world.note(`fault summarizer ${fault}`);
        return SUMMARIZER_FAULTS[fault]!(request);
      }
      await sleep(world.dice.between(0, 200));
      return { text: "They tried to mend the build." };
    },
  };
}

export function startProcess(world: World): Process & { crashed: Promise<void> } {
  const { settings } = world;
  const process = {
    name: `p${world.processes.length}`,
    state: "running",
    events: [],
    guilty: [],
  } as unknown as Process;
  const { store, freeLeases } = faultyStore(world, process);
  const crashed = new Promise<void>((resolve) => {
    process.crash = () => {
      process.state = "crashed";
      freeLeases();
      resolve();
    };
  });
  process.host = createContextHost({
    engine: faultyPlugin(world, process),
    tokenBudget: settings.budget,
    imageTokens: IMAGE_TOKENS,
    store,
    llm: settings.hasModel ? faultySummarizer(world) : undefined,
    timeouts: TIMEOUTS,
    retryAfterMs: settings.retryAfterMs,
    logger: SILENT,
    onEvent(event) {
      if (process.state === "crashed") return;
      process.events.push(event);
      if (event.type !== "prompt")
        world.note(`event ${event.type}`, `${process.name} ${Reflect.get(event, "reason") ?? ""}`);
      if (event.type === "quarantine") judgeQuarantine(world, process, event);
    },
  });
  world.processes.push(process);
  return Object.assign(process, { crashed });
}
