import { type AgentMessage, blocksOf, type Message, type TokenCounter } from "@ctxengine/plugin-sdk";
import { fittedTokens, isMedia, mapPaced, sum } from "@ctxengine/plugin-sdk/internal";

/** Counting stops this far back from the end, or at the budget if that is further. */
const MIN_COUNTED_TOKENS = 250_000;

function charactersIn(message: Message): number {
  return sum(
    blocksOf(message),
    (block) => (block.type === "text" ? block.text : JSON.stringify(block)).length,
  );
}

/** A counter that is exact for the newest messages. Text too old to reach a prompt is estimated from its length. */
export async function counterFor(
  messages: readonly AgentMessage[],
  budget: number,
  { countText, countMessage }: TokenCounter,
): Promise<TokenCounter> {
  const counted = { tokens: 0, characters: 0 };
  const counts = new Map<Message, number>();
  await mapPaced(messages.toReversed(), (message) => {
    const isText =
      !message.pinned && message.role !== "compactionSummary" && !blocksOf(message).some(isMedia);
    if (isText && counted.tokens > Math.max(budget, MIN_COUNTED_TOKENS)) {
      counts.set(
        message,
        Math.ceil((charactersIn(message) * counted.tokens) / Math.max(1, counted.characters)),
      );
      return;
    }
    const tokens = countMessage(message);
    counts.set(message, tokens);
    // A prompt would clip this message, and so may still reach those before it.
    if (!isText || fittedTokens(tokens, budget) < tokens) return;
    counted.tokens += tokens;
    counted.characters += charactersIn(message);
  });
  return { countText, countMessage: (message) => counts.get(message) ?? countMessage(message) };
}
