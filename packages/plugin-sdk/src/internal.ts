// Shared by the packages of this repository. It may change in any release.
export { sum } from "./helpers/shares.js";
export type { Slice } from "./summarize/slices.js";
export { compactWithStage } from "./window/compact.js";
export { abortable, Queue, startTimer, within } from "./helpers/timing.js";
export { deepFreeze, isObject, problemWithOptions, reasonOf, stringsIn } from "./helpers/values.js";
export { assembleAndCompact, holdsPrompt, mergeRequests } from "./hosting/compaction-requests.js";
export { acceptedParams, type ParamsOf, type ResultOf, turnParams } from "./hosting/engine-calls.js";
export { prefixed } from "./hosting/storage.js";
export {
  assembleResultSchema,
  describeIssues,
  engineInfoSchema,
  messageSchema,
  resultSchemas,
  SESSION_METHODS,
} from "./contract/schemas.js";
export { toAgentMessage, toPromptMessage } from "./helpers/normalize.js";
export { type Counter, createTokenCounter, isMedia, MESSAGE_FRAMING_TOKENS } from "./helpers/pricing.js";
export { carriedOver, clampCut } from "./helpers/cut.js";
export { endsTurn, isFailedReply, latestRequestIndex, pairedIndexes, roundsOf } from "./helpers/turns.js";
export { linksOf, type Rules, rulesOf, withRules } from "./helpers/rules.js";
export { callContext, type CallContext } from "./runtime/call-context.js";
export {
  admitEngine,
  CORE_CONTEXT_ENGINE_OWNER,
  createEngineTable,
  DEFAULT_CONTEXT_ENGINE_ID,
  sharedEngineTable,
  type EngineTable,
  type Quarantine,
  type Registration,
} from "./runtime/registry.js";
export { declaresDurableTurns } from "./helpers/durable-turns.js";
export { canonicalForm, isEcho, isNote, isShortened, isWholeEcho } from "./helpers/echo.js";
export { readUsage, type TokenUsage } from "./helpers/usage.js";
export { unsigned } from "./helpers/signed-urls.js";
export { mapPaced } from "./helpers/pacing.js";
export { fittedTokens } from "./guard/fit.js";
export { guard } from "./guard/guard.js";
export { isSignedThinking, type Part } from "./guard/part.js";
export { PartCache, type Prepared } from "./guard/part-cache.js";
export { type Preamble, systemTokensOf } from "./guard/preamble.js";
export type { Clip, GuardReport, Repair, RepairKind } from "./guard/report.js";
export { firstFileIn, isFile, textOfFile } from "./helpers/encoded.js";
export { isStageFailure } from "./window/hooks.js";
