import type { Message, Usage } from "@ctxengine/plugin-sdk";
import { promptTokensOf } from "@ctxengine/plugin-sdk/cost";
import { messageSchema, readUsage, type TokenUsage } from "@ctxengine/plugin-sdk/internal";
import type { Located } from "./located.js";
import type { LeftOut } from "./transcript.js";

/** Undefined, with a note, if one of the counts is no number: the others alone would give a wrong bill. */
function readCounts(usage: Located, leftOut: LeftOut): TokenUsage | undefined {
  let fault: string | undefined;
  const counts = readUsage(
    usage.value,
    (path, text) => (fault = `${path} is ${JSON.stringify(text.slice(0, 40))}`),
  );
  if (fault === undefined) return counts;
  leftOut.invalidUsage(usage, fault);
  return undefined;
}

/** A call's usage, as fields to spread into its reply. Nothing if it counts no input. */
export function usageOf(logged: Located, leftOut: LeftOut): { usage?: Usage } {
  const counts = readCounts(logged, leftOut);
  if (!counts || promptTokensOf(counts) === 0) return {};
  const { input, output, cacheRead, cacheWrite } = counts;
  const cacheWrite1h = Math.min(cacheWrite, counts.cacheWrite1h);
  const totalTokens = promptTokensOf(counts) + output;
  const cost = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, total: 0 };
  return { usage: { input, output, cacheRead, cacheWrite, cacheWrite1h, totalTokens, cost } };
}

/** A message that is in our own format already, as pi's are. It keeps its usage as logged, if that can be read. */
export function readOwnMessage(node: Located, leftOut: LeftOut): Message {
  const message = node.check(messageSchema) as Message;
  if (message.role !== "assistant" || readCounts(node.at("usage"), leftOut)) return message;
  return { ...message, usage: undefined };
}
