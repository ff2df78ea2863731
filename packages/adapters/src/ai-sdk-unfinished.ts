// The AI SDK sends an OpenAI reply back as the ids of its items. Those of a reply that was stopped name
// nothing, or more than the user saw, and a prompt does not say which reply was stopped. So each part
// is marked as it streams, except the last one of a reply that finished.

type Metadata = Record<string, Record<string, unknown> | undefined>;

interface Part {
  type: string;
  id?: string;
  text?: string;
  providerExecuted?: boolean;
  finishReason?: string | { unified: string };
  /** The first in a stream, and the second in a prompt. */
  providerMetadata?: Metadata;
  providerOptions?: Metadata;
}

const BROKEN_ENDINGS = ["interrupted", "error", "other", "unknown"];
const CONTINUES_REPLY = /-(?:start|delta)$|^(?:tool-call|tool-result|error)$/;

function hasItemId(metadata: Metadata | undefined): boolean {
  return metadata !== undefined && Object.values(metadata).some((fields) => fields?.itemId);
}

function marked<Event extends Part>(event: Event): Event {
  return { ...event, providerMetadata: { ...event.providerMetadata, ctxengine: { isLastPart: false } } };
}

function finishesReply({ type, finishReason = "" }: Part): boolean {
  const reason = typeof finishReason === "string" ? finishReason : finishReason.unified;
  return type === "finish" && !BROKEN_ENDINGS.includes(reason);
}

/** The event that closes a part waits for the next part or the stream's end, which tells whether it was the last. */
export async function* markStreamedParts<Event extends Part>(
  events: AsyncIterable<Event>,
): AsyncGenerator<Event> {
  const texts = new Map<string | undefined, Metadata | undefined>();
  const held: Event[] = [];
  const release = (isLast: boolean): Event[] =>
    held.splice(0).map((event, index) => (index > 0 || isLast ? event : marked(event)));
  try {
    for await (const event of events) {
      const { type, id, providerExecuted } = event;
      if (type === "text-start") texts.set(id, event.providerMetadata);
      const providerMetadata = event.providerMetadata ?? (type === "text-end" ? texts.get(id) : undefined);
      const hasId = !providerExecuted && hasItemId(providerMetadata);
      const closesPart = hasId && (type === "text-end" || type === "tool-call");
      if (closesPart || type === "finish" || CONTINUES_REPLY.test(type)) yield* release(finishesReply(event));
      if (closesPart) held.push({ ...event, providerMetadata });
      else if (held.length > 0) held.push(event);
      else yield hasId && type === "text-start" ? marked(event) : event;
    }
  } catch (error) {
    yield* release(false);
    throw error;
  }
  yield* release(false);
}

function isHosted({ type, providerExecuted }: Part): boolean {
  return providerExecuted === true || type === "tool-result";
}

/** A `custom` part is the provider's own bookkeeping. */
function isVisible({ type, text }: Part): boolean {
  return type !== "reasoning" && type !== "custom" && text !== "";
}

function isUnfinished(parts: Part[]): boolean {
  if (!parts.some(isVisible)) return parts.some(({ type }) => type === "reasoning");
  const last = parts.findLast((part) => isHosted(part) || hasItemId(part.providerOptions));
  return last?.type === "reasoning" || last?.providerOptions?.ctxengine?.isLastPart === false;
}

/** Reasoning and hosted tools can only be sent as ids, so they are left out. */
function inlined(part: Part): Part[] {
  if (isHosted(part) || part.text === "") return [];
  if (!hasItemId(part.providerOptions)) return [part];
  if (part.type !== "text" && part.type !== "tool-call") return [];
  const entries = Object.entries(part.providerOptions!).map(([provider, { itemId, ...rest } = {}]) => [
    provider,
    rest,
  ]);
  return [{ ...part, providerOptions: Object.fromEntries(entries) }];
}

/** The prompt with each unfinished reply as the text and calls that the user saw. */
export function withStoppedRepliesInlined<Message extends { role: string; content: unknown }>(
  prompt: Message[],
): Message[] {
  const shown = prompt.map((message, index) => {
    const { role, content } = message;
    const endsReply = role === "assistant" && prompt[index + 1]?.role !== role;
    if (!endsReply || !Array.isArray(content) || !isUnfinished(content)) return message;
    const parts = content.flatMap(inlined);
    return parts.some(isVisible) ? { ...message, content: parts } : undefined;
  });
  return shown.filter((message) => message !== undefined);
}
