import type { AgentMessage, SessionTarget, TranscriptReader } from "@ctxengine/plugin-sdk";
import { callContext } from "@ctxengine/plugin-sdk/internal";
import { currentCall } from "../engine/call.js";
import { plainCopy, timeOf } from "../engine/messages.js";

const DEFAULT_MESSAGES = 1_000;
const DEFAULT_BYTES = 1_000_000;
const START = "0:";

interface VisibleEntry {
  entryId: string;
  parentId: string | null;
  seq: number;
  role: string;
  message: AgentMessage;
  createdAt: string;
}

interface DeltaParams extends SessionTarget {
  cursor?: string;
  maxMessages?: number;
  maxBytes?: number;
}

type Delta =
  | {
      kind: "page";
      entries: VisibleEntry[];
      cursor: string;
      hasMore: boolean;
      serializedBytes: number;
      requiredBytes?: number;
    }
  | { kind: "reset"; cursor: string; reason: "invalid_cursor" | "anchor_moved" }
  | { kind: "missing" };

/** A plugin can read only the session of the engine call or tool call that is running. */
function transcriptOf({ sessionId, sessionKey }: SessionTarget): TranscriptReader | undefined {
  const services = callContext().getStore()?.services;
  const call = currentCall.getStore();
  const isCurrent =
    sessionKey === (call?.sessionKey ?? services?.sessionKey) || sessionId === call?.sessionId;
  return isCurrent ? services?.transcript : undefined;
}

/** The cursor is the `seq` and the id of the last message read. */
export async function readVisibleDelta(params: DeltaParams): Promise<Delta> {
  const transcript = transcriptOf(params);
  if (!transcript) return { kind: "missing" };
  const { maxMessages = DEFAULT_MESSAGES, maxBytes = DEFAULT_BYTES } = params;
  let { cursor = START } = params;

  const [, lastSeq, lastId] = /^(\d+):(.*)$/s.exec(cursor) ?? [];
  const after = Number(lastSeq);
  if (!(after <= transcript.head)) return { kind: "reset", cursor: START, reason: "invalid_cursor" };
  if (transcript.abandoned.some(([from, to]) => from <= after && after <= to)) {
    return { kind: "reset", cursor: START, reason: "anchor_moved" };
  }

  const includeCurrentTurn = !currentCall.getStore()?.isBeforeTurn;
  const page = await transcript.read({ after, limit: maxMessages, includeCurrentTurn });
  const entries: VisibleEntry[] = [];
  let serializedBytes = 0;
  for (const { seq, message } of page.entries) {
    const bytes = Buffer.byteLength(JSON.stringify(message));
    if (serializedBytes + bytes > maxBytes) {
      return {
        kind: "page",
        entries,
        cursor,
        hasMore: true,
        serializedBytes,
        ...(entries.length === 0 && { requiredBytes: bytes }),
      };
    }
    const parentId = entries.at(-1)?.entryId ?? (lastId || null);
    entries.push({
      entryId: message.id,
      parentId,
      seq,
      role: message.role,
      message: plainCopy(message),
      createdAt: timeOf(message),
    });
    serializedBytes += bytes;
    cursor = `${seq}:${message.id}`;
  }
  return { kind: "page", entries, cursor, hasMore: page.hasMore, serializedBytes };
}

export async function readVisibleEntries(target: SessionTarget): Promise<VisibleEntry[]> {
  const entries: VisibleEntry[] = [];
  for (let cursor: string | undefined = START; cursor;) {
    const delta: Delta = await readVisibleDelta({ ...target, cursor, maxBytes: Infinity });
    if (delta.kind !== "page") break;
    entries.push(...delta.entries);
    cursor = delta.hasMore ? delta.cursor : undefined;
  }
  return entries;
}
