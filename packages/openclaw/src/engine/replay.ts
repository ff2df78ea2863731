import {
  type CommitTurnParams,
  isUserRequest,
  type LoggedMessage,
  type SessionTarget,
  type TranscriptAnchor,
  type TranscriptReader,
} from "@ctxengine/plugin-sdk";
import { plainCopy } from "./messages.js";

/** The current branch before the open turn, one turn at a time. */
export async function* earlierTurns(transcript: TranscriptReader): AsyncGenerator<LoggedMessage[]> {
  const turn: LoggedMessage[] = [];
  for (let after = 0, hasMore = true; hasMore;) {
    const page = await transcript.read({ after });
    for (const entry of page.entries) {
      if (turn.length > 0 && isUserRequest(entry.message)) yield turn.splice(0);
      turn.push(entry);
    }
    ({ cursor: after, hasMore } = page);
  }
  if (turn.length > 0) yield turn;
}

/** What `commitTurn` gets for a turn that is delivered again. `position` counts the messages before it. */
export function commitParamsOf(
  turn: LoggedMessage[],
  position: number,
  target: Required<Pick<SessionTarget, "agentId" | "sessionId" | "sessionKey" | "storePath">>,
  generation: string,
): CommitTurnParams {
  const anchor = (index: number): TranscriptAnchor => ({
    ...target,
    generation,
    entryId: turn[index]!.message.id,
    rawSeq: turn[index]!.seq,
    effectiveParentId: turn[index - 1]?.message.id ?? null,
    activeMessagePosition: position + index,
  });
  const advancementKey = `${target.sessionKey}/${generation}/${turn[0]!.seq}`;
  return {
    sessionId: target.sessionId,
    sessionKey: target.sessionKey,
    sessionTarget: target,
    advancementKey,
    admission: { ...anchor(0), role: "user", logicalTurnId: advancementKey },
    terminal: anchor(turn.length - 1),
    messages: turn.map(({ message }) => plainCopy(message)),
  };
}
