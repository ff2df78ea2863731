import { randomUUID } from "node:crypto";
import type { Session } from "@ctxengine/core";
import { fromAiSdk } from "@ctxengine/formats";
import type { ModelMessage } from "ai";
import { LRUCache } from "lru-cache";
import { toV4 } from "./ai-sdk-versions.js";
import { recordRun } from "./bridge/new-input.js";

interface Step {
  providerMetadata?: { ctxengine?: { step?: string } };
  response?: { messages?: readonly ModelMessage[] };
}

/** The sessions of recent steps. Call ids will not do as keys: some servers give every user the same. */
const sessions = new LRUCache<string, Session>({ max: 10_000 });

/** Stores the tool results on which a run ended, given its `responseMessages`. No model call has carried them. */
export async function recordLastResults(
  session: Session,
  responseMessages: readonly ModelMessage[],
): Promise<void> {
  if (responseMessages.at(-1)?.role !== "tool") return;
  const round = responseMessages.slice(
    Math.max(
      0,
      responseMessages.findLastIndex(({ role }) => role === "assistant"),
    ),
  );
  await recordRun(session, fromAiSdk(toV4(round)).messages);
}

async function onEnd({ steps }: { steps?: readonly Step[] }): Promise<void> {
  const last = steps?.at(-1);
  const session = sessions.get(last?.providerMetadata?.ctxengine?.step ?? "");
  if (session) await recordLastResults(session, last?.response?.messages ?? []);
}

const listener = { onEnd, onFinish: onEnd };

/** A model is not told when a run ends, but the SDK's telemetry integrations are. */
export function listenForRunEnds(): void {
  const integrations: unknown[] = (globalThis.AI_SDK_TELEMETRY_INTEGRATIONS ??= []);
  if (!integrations.includes(listener)) integrations.push(listener);
}

/** A step's result with a tag by which the end of its run finds the session. */
export function withSessionTag<Result extends { providerMetadata?: object }>(
  result: Result,
  session: Session,
): Result {
  const step = randomUUID();
  sessions.set(step, session);
  return { ...result, providerMetadata: { ...result.providerMetadata, ctxengine: { step } } };
}

export async function* withSessionTagAtFinish<Part extends { type: string }>(
  parts: AsyncIterable<Part>,
  session: Session,
): AsyncGenerator<Part> {
  for await (const part of parts)
    yield part.type === "finish"
      ? withSessionTag(part as Part & { providerMetadata?: object }, session)
      : part;
}
