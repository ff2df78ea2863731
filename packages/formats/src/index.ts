export type { Conversation } from "./codec/conversation.js";
export type { Target, WriteOptions } from "./sequence.js";
export { fromAnthropic, toAnthropic } from "./shapes/anthropic.js";
export { fromOpenAIChat, toOpenAIChat } from "./shapes/openai-chat.js";
