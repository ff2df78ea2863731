import { parentPort, workerData } from "node:worker_threads";
import { createCounter } from "../tokens/counter.js";
import { planCompaction, type PlanInput } from "./plan.js";

const { input, imageTokens } = workerData as { input: PlanInput; imageTokens?: number };
// oxlint-disable-next-line unicorn/require-post-message-target-origin -- a thread's port has no origin
parentPort?.postMessage(planCompaction(input, createCounter(undefined, imageTokens)));
