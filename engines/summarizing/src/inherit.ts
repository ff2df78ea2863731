import type { AgentMessage, HostServices } from "@ctxengine/plugin-sdk";
import { candidatesOf } from "./carry.js";
import { type Carried, type State, stateIn, stateWith } from "./state.js";

/**
 * The state that a compaction starts from. After another engine's compaction, its summary becomes the
 * oldest layer, and what should be carried is read once from the messages that it took away.
 */
export async function inheritState(
  messages: AgentMessage[],
  choose: (candidates: Carried[]) => Carried[],
  host: HostServices,
  signal: AbortSignal | undefined,
): Promise<State> {
  const [first] = messages;
  const own = stateIn(first);
  if (own) return own;
  if (first?.role !== "compactionSummary") return stateWith([], []);

  const firstKept = messages.find(({ id }) => id === first.firstKeptEntryId) ?? messages[1] ?? first;
  const to = Math.max(1, (host.transcript.seqOf(firstKept) ?? 0) - 1);
  let carried: Carried[] = [];
  for (let after = 0, hasMore = true; hasMore && after < to;) {
    signal?.throwIfAborted();
    const page = await host.transcript.read({ after, includeCurrentTurn: true });
    const gone = page.entries.filter(({ seq }) => seq <= to);
    carried = choose([
      ...carried,
      ...gone.flatMap(({ message, seq }, index) => candidatesOf(message, seq, gone[index + 1]?.message)),
    ]);
    ({ cursor: after, hasMore } = page);
  }
  const text = first.summary.trim();
  return stateWith(text ? [{ from: 1, to, level: 1, text }] : [], carried);
}
