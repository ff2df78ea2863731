import type { AgentMessage, AssistantMessage, ToolCallBlock } from "../contract/messages.js";
import type { TokenCounter } from "../contract/services.js";
import { withArguments } from "../guard/clip-arguments.js";
import { clipText } from "../helpers/clip.js";
import { textOf, toolCallsOf } from "../helpers/content.js";
import { linksOf, rulesOf } from "../helpers/rules.js";
import { sum } from "../helpers/shares.js";
import { roundsOf } from "../helpers/turns.js";
import { deepFreeze, isRecord } from "../helpers/values.js";
import { checkTokens, type Hooks } from "./hooks.js";
import type { ShortenContext, Stage } from "./stage.js";

const STUB_TEXT = "[This output was removed to save room.]";
/** About what a stub or a clip costs beyond its limit. */
const SHORTENED_TOKENS = 16;

type ArgumentsByCall = Record<string, ToolCallBlock["arguments"]>;
/** For a result, the tokens of text that it keeps or its new text. For a reply, its calls' new arguments. */
export type Limit = number | string | ArgumentsByCall;
/** By message id. */
export type Limits = ReadonlyMap<string, Limit>;

export function limitOf(message: AgentMessage, limits: Limits): Limit | undefined {
  const limit = message.pinned ? undefined : limits.get(message.id ?? "");
  // A shortened tool search would no longer load its tools.
  return limit === undefined || linksOf(message, "sets").length > 0 ? undefined : limit;
}

export function shorten(
  message: AgentMessage,
  limit: Limit | undefined,
  counter: TokenCounter,
): AgentMessage {
  if (limit === undefined) return message;
  if (typeof limit === "object") {
    const content = (message as AssistantMessage).content.map((block) =>
      block.type === "toolCall" && Object.hasOwn(limit, block.id)
        ? withArguments(block, limit[block.id])
        : block,
    );
    return deepFreeze({ ...(message as AssistantMessage), content });
  }
  const text = typeof limit === "string" ? limit : clipText(textOf(message), limit, counter.countText);
  return deepFreeze({ ...message, content: [{ type: "text" as const, text: text || STUB_TEXT }] });
}

/** Estimates a clipped message's tokens from its limit, without clipping it. */
export function shortenedTokens(
  message: AgentMessage,
  limit: Limit | undefined,
  counter: TokenCounter,
): number {
  if (typeof limit !== "number") return counter.countMessage(shorten(message, limit, counter));
  return Math.min(counter.countMessage(message), limit + SHORTENED_TOKENS);
}

function askResult(stage: Stage, message: AgentMessage, context: ShortenContext): Limit | undefined {
  if (message.role !== "toolResult") return undefined;
  const given = stage.shorten!(message, { ...context, round: [...context.round] });
  return typeof given === "string" || given === undefined ? given : Math.floor(checkTokens(given));
}

function askCalls(stage: Stage, message: AgentMessage, context: ShortenContext): Limit | undefined {
  // The arguments of a provider's own tools have a schema that a stage cannot know.
  const calls = toolCallsOf(message).filter((call) => !rulesOf(call).shaped);
  const changed = calls.flatMap((call) => {
    const given = stage.shortenCall!(call, { ...context, round: [...context.round] });
    if (given === undefined) return [];
    if (!isRecord(given) || given instanceof Promise)
      throw new Error("expected the call's new arguments, as an object");
    return [[call.id, JSON.parse(JSON.stringify(given))] as const];
  });
  return changed.length > 0 ? Object.fromEntries(changed) : undefined;
}

/** The limits so far, with those that the stages now ask for. A message only ever gets smaller. */
export function tighterLimits(
  earlier: Limits,
  messages: readonly AgentMessage[],
  { stages, hooks, host }: { stages: readonly Stage[]; hooks: Hooks; host: TokenCounter },
): Limits {
  const limits = new Map(earlier);
  function tighten(message: AgentMessage, asked: Limit): void {
    const now = limitOf(message, limits);
    const limit = typeof asked === "object" && typeof now === "object" ? { ...now, ...asked } : asked;
    const saved = shortenedTokens(message, now, host) - shortenedTokens(message, limit, host);
    if (message.id && saved > (now === undefined ? SHORTENED_TOKENS : 0)) limits.set(message.id, limit);
  }

  for (const stage of stages) {
    for (const [hook, ask] of [["shorten", askResult] as const, ["shortenCall", askCalls] as const]) {
      const wanted = hooks.sync(stage, hook, (context) => {
        const asked = new Map<AgentMessage, Limit>();
        let newerTokens = 0;
        for (const whole of roundsOf(messages).reverse()) {
          const round = whole.filter(({ role }) => role === "toolResult");
          for (const message of whole) {
            const limit = ask(stage, message, { ...context, round, newerTokens });
            if (limit !== undefined) asked.set(message, limit);
          }
          newerTokens += sum(whole, host.countMessage);
        }
        return asked;
      });
      for (const [message, limit] of wanted ?? []) tighten(message, limit);
    }
  }
  return limits;
}
