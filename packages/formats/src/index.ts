export type { Conversation } from "./codec/conversation.js";
export { parseJson } from "./codec/json.js";
export { withStandingContext } from "./codec/speakers.js";
export { MAX_NESTING, shallowEnough } from "./codec/nesting.js";
export { countCacheMarks } from "./rules/cache-marks.js";
export { opensReplyItems } from "./rules/items.js";
export {
  bindsThinking,
  inTurnsFor,
  takesAsItIs,
  type Target,
  targetOf,
  tolerates,
  type WriteOptions,
} from "./rules/sequence.js";
export { fromAiSdk, toAiSdk } from "./shapes/ai-sdk.js";
export { type AnthropicWriteOptions, fromAnthropic, toAnthropic } from "./shapes/anthropic.js";
export { fromGemini, toGemini } from "./shapes/gemini.js";
export { fromLangChain, toLangChain } from "./shapes/langchain.js";
export { fromOpenAIAgents, toOpenAIAgents } from "./shapes/openai-agents.js";
export { fromOpenAIChat, toOpenAIChat } from "./shapes/openai-chat.js";
export { joinOpenAIChatDeltas } from "./shapes/openai-chat-stream.js";
export { fromOpenAIResponses, toOpenAIResponses } from "./shapes/openai-responses.js";
export { readTranscript } from "./transcripts/read.js";
export {
  type RecordedConversation,
  type RecordedMessage,
  type Transcript,
} from "./transcripts/transcript.js";
export { TranscriptError } from "./transcripts/error.js";
