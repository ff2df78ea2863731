import { blocksOf, type Message, type PromptMessage, textOf } from "@ctxengine/plugin-sdk";
import { linksOf, toPromptMessage } from "@ctxengine/plugin-sdk/internal";
import type { Conversation } from "../codec/conversation.js";
import { type Native, thinkingIn } from "../codec/format.js";
import { digest } from "../codec/json.js";
import { withCompactionFirst, withSystemBeforeReplies, withUpdatesApart } from "./placement.js";
import { SETTING } from "./settings.js";

/** Whose sequence rules apply. `compatible` is a server that has none beyond those the host keeps. */
export type Target = "openai" | "openai-responses" | "anthropic" | "bedrock" | "mistral" | "compatible";

export interface WriteOptions {
  target?: Target;
  /** How many cache marks the request has outside of what is written, as on its tools. */
  cacheMarks?: number;
}

const TARGETS: [RegExp, Target][] = [
  [/mistral|mixtral|ministral|magistral|codestral|devstral|pixtral/i, "mistral"],
  [/bedrock|\banthropic\.claude|-v\d+:\d+$/i, "bedrock"],
  [/claude/i, "anthropic"],
  [/(^|[\s/])(gpt-|chatgpt|o\d)/i, "openai"],
];

/** Whose sequence rules a model keeps. Its name says more than its client, which may be pointed anywhere. */
export function targetOf(model = "", provider = ""): Target {
  return TARGETS.find(([pattern]) => pattern.test(`${provider} ${model}`))?.[1] ?? "compatible";
}

interface Sequence {
  callIds?: { valid: RegExp; length: number };
  /** Its chat template wants the user and the model to take turns, or often does. */
  alternates?: "always" | "often";
  /** Its cache can end after any block, or only after a message. Others match tokens, or are not known to cache. */
  cacheUnit?: "block" | "message";
  /** Reorders the messages that were kept across a cut, where the provider has rules about their neighbours. */
  reorder?: (sequence: readonly PromptMessage[]) => PromptMessage[];
  /** The kinds of repair that this provider does not need. */
  tolerates: readonly string[];
}

const ANY_RESULTS = ["empty-result", "reordered-result"];
const LENIENT = [...ANY_RESULTS, "empty-block", "empty-message", "opening-message"];
const OPENAI = { cacheUnit: "message", reorder: withUpdatesApart } as const;
const CLAUDE = { cacheUnit: "block", reorder: withSystemBeforeReplies } as const;
const SEQUENCES: Record<Target, Sequence> = {
  openai: {
    ...OPENAI,
    callIds: { valid: /^.{1,40}$/s, length: 24 },
    tolerates: [...LENIENT, "renamed-call"],
  },
  "openai-responses": {
    ...OPENAI,
    callIds: { valid: /^.{1,64}$/s, length: 24 },
    // It refuses a reply that is only reasoning, which the host takes for an empty one.
    tolerates: [...LENIENT.filter((repair) => repair !== "empty-message"), "moved-result"],
  },
  anthropic: { ...CLAUDE, callIds: { valid: /^[\w-]+$/, length: 24 }, tolerates: ANY_RESULTS },
  bedrock: { ...CLAUDE, callIds: { valid: /^[\w-]{1,64}$/, length: 24 }, tolerates: [] },
  mistral: {
    callIds: { valid: /^[a-zA-Z0-9]{9}$/, length: 9 },
    alternates: "always",
    tolerates: ANY_RESULTS,
  },
  compatible: { alternates: "often", tolerates: [...LENIENT, "renamed-call"] },
};

const UNBOUND_CLAUDE = /claude-(?:3|(?:opus|sonnet|haiku)-4|(?:opus|sonnet|fable)-5(?![-.]\d(?!\d)))/i;

/** Claude's models after the first of version 5 check signed thinking against all that precedes it. No other is known to. */
export function bindsThinking(model: string | undefined): boolean {
  return model === undefined || (/claude/i.test(model) && !UNBOUND_CLAUDE.test(model));
}

export function tolerates(target: Target, repair: string): boolean {
  return SEQUENCES[target].tolerates.includes(repair);
}

/** Whether the target takes a whole conversation as it came, though the host made these repairs to it. */
export function takesAsItIs(
  target: Target,
  messages: readonly PromptMessage[],
  repairs: readonly { kind: string }[],
): boolean {
  const { callIds, alternates } = SEQUENCES[target];
  // A provider's compaction may open a request, though it is no message of the user's.
  const needsNoOpener =
    messages[1] !== undefined && linksOf(messages[1], "sets").includes(SETTING.compaction);
  return (
    repairs.every(({ kind }) => tolerates(target, kind) || (kind === "opening-message" && needsNoOpener)) &&
    messages.every(
      (message) => message.role !== "toolResult" || (callIds?.valid.test(message.toolCallId) ?? true),
    ) &&
    (alternates !== "always" || alternateRoles(messages).length === messages.length)
  );
}

/** A new id depends on the old one alone, so every prompt gets the same and the cache holds. */
function withValidIds(message: PromptMessage, rule: { valid: RegExp; length: number }): PromptMessage {
  const valid = (id: string): string => (rule.valid.test(id) ? id : digest(id, rule.length));
  if (message.role === "toolResult") return { ...message, toolCallId: valid(message.toolCallId) };
  if (!Array.isArray(message.content)) return message;
  const content = message.content.map((block) =>
    block.type === "toolCall" ? { ...block, id: valid(block.id) } : block,
  );
  return { ...message, content };
}

const nativeOf = ({ native }: PromptMessage): Partial<Native> => Object(native);

/** An opaque item cannot be merged into a message, and merging a reply that lost reasoning would hide that loss. */
function cannotMerge(message: PromptMessage): boolean {
  const { form, reasoning = 0 } = nativeOf(message);
  return form === "item" || reasoning > thinkingIn(message);
}

/** These chat templates allow only a leading system message, so a later one becomes a plain user message. */
function asUserMessage(message: PromptMessage): PromptMessage {
  const { native: _native, ...plain } = message;
  return nativeOf(message).form === "aside" ? plain : message;
}

function joined(first: PromptMessage, second: PromptMessage): PromptMessage {
  const blocks = [...blocksOf(first), ...blocksOf(second)];
  const isText = blocks.every(({ type }) => type === "text");
  const base = first.role === "assistant" ? second : first;
  return { ...base, content: isText ? `${textOf(first)}\n\n${textOf(second)}` : blocks };
}

/**
 * Merges adjacent messages of one role. Synthetic text after a result is appended to it, and a user message there gets
 * a filler reply before it.
 */
function alternateRoles(messages: readonly PromptMessage[]): PromptMessage[] {
  const turns: PromptMessage[] = [];
  for (const given of messages) {
    const previous = turns.at(-1);
    const message = given.role === "user" && previous ? asUserMessage(given) : given;
    const followsResult = previous?.role === "toolResult" && message.role === "user";
    if (!previous || [previous, message].some(cannotMerge)) turns.push(message);
    else if (
      followsResult ? message.synthetic : previous.role === message.role && message.role !== "toolResult"
    )
      turns.push(joined(turns.pop()!, message));
    else if (followsResult) turns.push({ role: "assistant", content: "(continuing)" }, message);
    else turns.push(message);
  }
  return turns;
}

/**
 * Makes roles alternate for a model that may need it. Anthropic and OpenAI do not, but other servers implement their
 * APIs.
 */
export function inTurnsFor<Given extends Conversation>(
  model: string | undefined,
  conversation: Given,
): Given {
  const mayAlternate = model !== undefined && SEQUENCES[targetOf(model)].alternates;
  return mayAlternate
    ? { ...conversation, messages: sequenceFor(conversation.messages, "compatible") }
    : conversation;
}

/** The first blocks of a summary survive the next cut, so it is split where the provider's cache can end. */
function inCacheUnits(message: PromptMessage, unit: Sequence["cacheUnit"]): PromptMessage[] {
  if (message.synthetic?.kind !== "summary" || unit === "block" || !Array.isArray(message.content))
    return [message];
  const blocks = blocksOf(message);
  if (!blocks.every((block) => block.type === "text")) return [message];
  const texts = unit === "message" ? blocks.map(({ text }) => text) : [textOf(message)];
  return texts.map((content) => ({ ...message, content }));
}

/** The messages in the three roles that reach a model, with the ids and the order that `target` needs. */
export function sequenceFor(messages: readonly Message[], target: Target, mayJoin = true): PromptMessage[] {
  const { callIds, alternates, cacheUnit, reorder } = SEQUENCES[target];
  const given = messages
    .flatMap((message) => toPromptMessage(message) ?? [])
    .flatMap((message) => inCacheUnits(callIds ? withValidIds(message, callIds) : message, cacheUnit));
  const sequence = reorder ? reorder(withCompactionFirst(given)) : given;
  // An unknown server has taken the caller's own order, so only a prompt with additions of ours is changed.
  const joins = alternates === "always" || (alternates && sequence.some(({ synthetic }) => synthetic));
  return joins && mayJoin ? alternateRoles(sequence) : sequence;
}
