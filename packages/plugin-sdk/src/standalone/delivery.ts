import type { CommitTurnParams, ContextEngine, SessionParams } from "../contract/engine.js";
import { declaresDurableTurns } from "../helpers/durable-turns.js";
import { turnParams } from "../hosting/engine-calls.js";
import type { SessionLog } from "./log.js";
import type { Entry } from "./log-state.js";

type DeliveryParams = SessionParams & Partial<Omit<CommitTurnParams, "messages">>;

async function commitTurns(engine: ContextEngine, entries: Entry[], params: DeliveryParams): Promise<void> {
  const { sessionId, sessionKey, sessionTarget, runtimeSettings, runtimeContext } = params;
  const common = { sessionId, sessionKey, sessionTarget, runtimeSettings, runtimeContext };
  const session = { sessionId, sessionKey: sessionKey ?? sessionId, storePath: "", generation: sessionId };
  let start = 0;
  for (const [index, last] of entries.entries()) {
    const { advancementKey } = last;
    if (advancementKey === undefined) continue;
    const turn = entries.slice(start, index + 1);
    start = index + 1;
    if (last.turn === "failed") continue;
    await engine.commitTurn?.({
      ...common,
      ...turnParams(turn, turn[0]!.seq - 1, advancementKey, session),
      isHeartbeat: advancementKey === params.advancementKey && params.isHeartbeat,
    });
  }
}

/**
 * Gives the engine each logged message once, by the same calls as our host, whichever call of the outer host
 * brought it. After a crash it repeats the last delivery, with the same ids and keys.
 */
export async function deliver(engine: ContextEngine, log: SessionLog, params: DeliveryParams): Promise<void> {
  if (engine.info.readsTranscript) return;
  const durable = engine.commitTurn !== undefined && declaresDurableTurns(engine.info);
  const entries = log.state
    .branchAfter(log.state.delivered)
    .filter(({ turn }) => !durable || turn !== "open");
  const last = entries.at(-1);
  if (!last) return;

  const { sessionId, sessionKey, isHeartbeat } = params;
  const messages = entries.map(({ message }) => message);
  if (durable) await commitTurns(engine, entries, params);
  else if (engine.ingestBatch) await engine.ingestBatch({ sessionId, sessionKey, isHeartbeat, messages });
  else for (const message of messages) await engine.ingest({ sessionId, sessionKey, isHeartbeat, message });
  await log.write({ type: "delivered", seq: last.seq });
}
