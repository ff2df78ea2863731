import type { CommitTurnParams, ContextEngine, SessionParams, TranscriptAnchor } from "../contract/engine.js";
import { declaresDurableTurns } from "../helpers/durable-turns.js";
import type { SessionLog } from "./log.js";
import type { Entry } from "./log-state.js";

function anchorOf(
  { seq, message }: Entry,
  { sessionId, sessionKey = sessionId }: SessionParams,
): TranscriptAnchor {
  return {
    agentId: "main",
    sessionId,
    sessionKey,
    storePath: "",
    generation: sessionId,
    entryId: message.id,
    rawSeq: seq,
    effectiveParentId: null,
    activeMessagePosition: seq - 1,
  };
}

type DeliveryParams = SessionParams & Partial<Omit<CommitTurnParams, "messages">>;

async function commitTurns(engine: ContextEngine, entries: Entry[], delivery: DeliveryParams): Promise<void> {
  const { sessionId, sessionKey, sessionTarget, runtimeSettings, runtimeContext } = delivery;
  let start = 0;
  for (const [index, last] of entries.entries()) {
    const { advancementKey } = last;
    if (advancementKey === undefined) continue;
    const turn = entries.slice(start, index + 1);
    start = index + 1;
    if (last.turn === "failed") continue;
    await engine.commitTurn?.({
      sessionId,
      sessionKey,
      sessionTarget,
      runtimeSettings,
      runtimeContext,
      advancementKey,
      admission: { ...anchorOf(turn[0]!, delivery), role: "user", logicalTurnId: advancementKey },
      terminal: anchorOf(last, delivery),
      isHeartbeat: advancementKey === delivery.advancementKey && delivery.isHeartbeat,
      messages: turn.map(({ message }) => message),
    });
  }
}

/**
 * Gives the engine each logged message once, by the rule of our host, however the message got here.
 * After a crash it repeats the last delivery, with the same ids and keys.
 */
export async function deliver(
  engine: ContextEngine,
  log: SessionLog,
  delivery: DeliveryParams,
): Promise<void> {
  if (engine.info.readsTranscript) return;
  const durable = engine.commitTurn !== undefined && declaresDurableTurns(engine.info);
  const entries = log.state
    .branchAfter(log.state.delivered)
    .filter(({ turn }) => !durable || turn !== "open");
  const last = entries.at(-1);
  if (!last) return;

  const { sessionId, sessionKey, isHeartbeat } = delivery;
  const messages = entries.map(({ message }) => message);
  if (durable) await commitTurns(engine, entries, delivery);
  else if (engine.ingestBatch) await engine.ingestBatch({ sessionId, sessionKey, isHeartbeat, messages });
  else for (const message of messages) await engine.ingest({ sessionId, sessionKey, isHeartbeat, message });
  await log.write({ type: "delivered", seq: last.seq });
}
