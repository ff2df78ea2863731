import { createHash } from "node:crypto";
import { type AgentMessage, type Message, textOf, toolCallsOf } from "@ctxengine/plugin-sdk";
import type { ActiveHistory } from "./active.js";
import type { LogWriter } from "./log-writer.js";
import { readEntries } from "./read.js";

/** Each new branch reloads the active history, which invalidates this cache. */
const known = new WeakMap<ActiveHistory, Set<string>>();

/** The same for an engine's copy of a message, which may lack the id. */
function contentHash(message: Message): string {
  const calls =
    message.role === "toolResult" ? [message.toolCallId] : toolCallsOf(message).map(({ id }) => id);
  return createHash("sha256")
    .update(JSON.stringify([message.role, textOf(message), calls]))
    .digest("base64");
}

async function abandonedIdsAndHashes({ active, log }: LogWriter): Promise<Set<string>> {
  let keys = known.get(active);
  if (keys) return keys;
  keys = new Set();
  for (const [from, to] of active.abandoned)
    for await (const entry of readEntries(log, { after: from - 1, before: to + 1 }))
      if (entry.type === "message") keys.add(entry.id).add(contentHash(entry.message));
  known.set(active, keys);
  return keys;
}

/** An engine's view without what the user has edited away, which one that keeps its own copy still holds. */
export async function withoutAbandoned(
  writer: LogWriter,
  view: AgentMessage[],
  history: readonly AgentMessage[],
): Promise<AgentMessage[]> {
  const { active } = writer;
  if (active.abandoned.length === 0) return view;
  const kept: AgentMessage[] = [];
  let current: Set<string> | undefined;
  async function isAbandonedCopy(message: AgentMessage): Promise<boolean> {
    const keys = await abandonedIdsAndHashes(writer);
    if (message.id !== undefined && keys.has(message.id)) return true;
    const hash = contentHash(message);
    return keys.has(hash) && !(current ??= new Set(history.map(contentHash))).has(hash);
  }
  for (const message of view) {
    const seq = active.seqOf(message);
    const isAbandoned =
      seq === undefined
        ? !message.synthetic && !history.includes(message) && (await isAbandonedCopy(message))
        : active.isAbandoned(seq);
    if (!isAbandoned) kept.push(message);
  }
  return kept;
}
