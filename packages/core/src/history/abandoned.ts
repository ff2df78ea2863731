import { createHash } from "node:crypto";
import { type AgentMessage, type Message, textOf, toolCallsOf } from "@ctxengine/plugin-sdk";
import type { ActiveHistory } from "./active.js";
import type { LogWriter } from "./log-writer.js";
import { sourceOf } from "./view.js";

const PAGE = 1_024;

/** A branch loads the active history anew, so each has one set. */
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
  let marks = known.get(active);
  if (marks) return marks;
  marks = new Set();
  for (const [from, to] of active.abandoned)
    for (let after = from - 1; after < to; after += PAGE)
      for (const entry of await log.read({ after, before: to + 1, limit: PAGE }))
        if (entry.type === "message") marks.add(entry.id).add(contentHash(entry.message));
  known.set(active, marks);
  return marks;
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
    const marks = await abandonedIdsAndHashes(writer);
    if (message.id !== undefined && marks.has(message.id)) return true;
    const hash = contentHash(message);
    return marks.has(hash) && !(current ??= new Set(history.map(contentHash))).has(hash);
  }
  for (const message of view) {
    const { id, synthetic } = message;
    const seq = sourceOf(message)?.seq ?? (id === undefined ? undefined : active.find(id)?.seq);
    const isLeft =
      seq === undefined
        ? !synthetic && !history.includes(message) && (await isAbandonedCopy(message))
        : active.isAbandoned(seq);
    if (!isLeft) kept.push(message);
  }
  return kept;
}
