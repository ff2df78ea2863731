import { parentPort, workerData } from "node:worker_threads";
import { type AgentMessage, sliceUp } from "@ctxengine/plugin-sdk";
import { createTokenCounter } from "@ctxengine/plugin-sdk/internal";
import { countO200k } from "../../tokens/o200k/count.js";

const { slicing, length } = workerData as { slicing: Parameters<typeof sliceUp>[1]; length: number };
const messages: AgentMessage[] = [];

parentPort!.on("message", (batch: AgentMessage[]) => {
  if (messages.push(...batch) < length) return;
  void sliceUp(messages, slicing, createTokenCounter(countO200k)).then((slices) =>
    parentPort!.postMessage(slices),
  );
});
