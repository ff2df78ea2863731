// What every host does alike when it calls an engine.
import type {
  CommitTurnParams,
  ContextEngine,
  ContextEngineInfo,
  TranscriptAnchor,
} from "../contract/engine.js";
import type { LoggedMessage } from "../contract/services.js";

type EngineMethod = Exclude<keyof ContextEngine, "info" | "tools">;
export type ParamsOf<Name extends EngineMethod> = Parameters<Required<ContextEngine>[Name]>[0];
export type ResultOf<Name extends EngineMethod> = Awaited<ReturnType<Required<ContextEngine>[Name]>>;

const OPTIONAL_PARAMS = [
  "sessionKey",
  "prompt",
  "runtimeSettings",
  "sessionTarget",
  "runtimeContext",
  "abortSignal",
];

/** Leaves out the optional parameters that are not in the engine's `acceptedHostParams`. */
export function acceptedParams(
  { acceptedHostParams }: ContextEngineInfo,
  method: EngineMethod,
  params: object,
): object {
  if (!acceptedHostParams) return params;
  const isAccepted = (key: string): boolean =>
    !OPTIONAL_PARAMS.includes(key) ||
    acceptedHostParams.includes(key) ||
    (key === "abortSignal" && method === "compact");
  return Object.fromEntries(Object.entries(params).filter(([key]) => isAccepted(key)));
}

/** The parameters of `commitTurn` that describe the turn. `position` counts the messages before it. */
export function turnParams(
  turn: readonly LoggedMessage[],
  position: number,
  advancementKey: string,
  session: Pick<TranscriptAnchor, "sessionId" | "sessionKey" | "storePath" | "generation">,
): Pick<CommitTurnParams, "advancementKey" | "admission" | "terminal" | "messages"> {
  const anchor = (index: number): TranscriptAnchor => ({
    agentId: "main",
    ...session,
    entryId: turn[index]!.message.id,
    rawSeq: turn[index]!.seq,
    effectiveParentId: turn[index - 1]?.message.id ?? null,
    activeMessagePosition: position + index,
  });
  return {
    advancementKey,
    admission: { ...anchor(0), role: "user", logicalTurnId: advancementKey },
    terminal: anchor(turn.length - 1),
    messages: turn.map(({ message }) => message),
  };
}
