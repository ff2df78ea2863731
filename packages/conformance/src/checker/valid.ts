import { isDeepStrictEqual } from "node:util";
import type { Message } from "@ctxengine/plugin-sdk";
import { blocksIn, callsIn, isBlank, isCompleteCall, hasContent } from "./read.js";
import type { CheckedPrompt, CheckOptions, Violation, ViolationRule } from "./types.js";

const PROMPT_ROLES = new Set(["user", "assistant", "toolResult"]);

function invalid(rule: ViolationRule, index: number, problem: string): Violation {
  return { guarantee: "valid", rule, index, message: `Message ${index} ${problem}.` };
}

function isWellFormed(value: unknown): boolean {
  if (typeof value === "string") return value.isWellFormed();
  if (typeof value !== "object" || value === null) return true;
  return Object.entries(value).every(([key, inner]) => key.isWellFormed() && isWellFormed(inner));
}

function* checkMessage(message: Message, index: number): Generator<Violation> {
  const blocks = blocksIn(message);
  if (!PROMPT_ROLES.has(message.role)) yield invalid("role", index, `has the role "${message.role}"`);
  if (!hasContent(message)) yield invalid("empty-message", index, "is empty or thinking alone");
  else if (blocks.some(isBlank)) yield invalid("empty-block", index, "has a blank text block");
  if (message.role !== "assistant" && blocks.some(({ type }) => type === "toolCall" || type === "thinking")) {
    yield invalid("misplaced-block", index, `is a ${message.role} message with a call or thinking`);
  }
  if (!callsIn(message).every(isCompleteCall)) {
    yield invalid("broken-call", index, "has a call without an id, a name or arguments");
  }
  if (!isWellFormed(blocks)) yield invalid("ill-formed-text", index, "has a lone surrogate");
}

/** Each call is followed at once by exactly one result. */
export function* checkPairing(messages: readonly Message[]): Generator<Violation> {
  let awaited: string[] = [];
  let callerIndex = 0;
  const unanswered = (): Violation[] =>
    awaited.map((id) =>
      invalid("missing-result", callerIndex, `has the call "${id}" with no result after it`),
    );

  for (const [index, message] of messages.entries()) {
    if (message.role === "toolResult") {
      const position = awaited.indexOf(message.toolCallId);
      if (position >= 0) awaited.splice(position, 1);
      else
        yield invalid("orphan-result", index, `is a result of "${message.toolCallId}", which no call awaits`);
      continue;
    }
    yield* unanswered();
    awaited = callsIn(message).map(({ id }) => id);
    callerIndex = index;
  }
  yield* unanswered();
}

function* checkCallIds(messages: readonly Message[]): Generator<Violation> {
  const callIds = new Set<string>();
  for (const [index, message] of messages.entries()) {
    for (const { id } of callsIn(message)) {
      if (callIds.has(id)) yield invalid("duplicate-call-id", index, `uses the call id "${id}" again`);
      callIds.add(id);
    }
  }
}

function asSent(systemPrompt: string | undefined, messages: readonly Message[]): unknown {
  return [systemPrompt ?? "", messages.map((message) => [message.role, blocksIn(message)])];
}

function* checkSignatures(prompt: CheckedPrompt, { signedFor }: CheckOptions): Generator<Violation> {
  for (const [index, message] of prompt.messages.entries()) {
    for (const block of blocksIn(message)) {
      const answered =
        block.type === "thinking" && block.thinkingSignature && signedFor?.(block.thinkingSignature);
      if (!answered) continue;
      const prefix = asSent(prompt.systemPrompt, prompt.messages.slice(0, index));
      if (!isDeepStrictEqual(prefix, asSent(answered.systemPrompt, answered.messages))) {
        yield invalid("stale-thinking", index, "has thinking that was signed for another prefix");
      }
    }
  }
}

export function* checkValidity(prompt: CheckedPrompt, options: CheckOptions): Generator<Violation> {
  const { messages, systemPrompt = "" } = prompt;
  if (!systemPrompt.isWellFormed()) {
    yield { guarantee: "valid", rule: "ill-formed-text", message: "The system prompt has a lone surrogate." };
  }
  const nothingToSend = messages.length === 0 && options.history?.length === 0;
  if (messages[0]?.role !== "user" && !nothingToSend) {
    yield { guarantee: "valid", rule: "opening", message: "The prompt does not open on a user message." };
  }
  for (const [index, message] of messages.entries()) yield* checkMessage(message, index);
  yield* checkPairing(messages);
  yield* checkCallIds(messages);
  yield* checkSignatures(prompt, options);
}
