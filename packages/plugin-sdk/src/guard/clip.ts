import type { ContentBlock, PromptMessage, ThinkingBlock, ToolCallBlock } from "../contract/messages.js";
import { clipText } from "../helpers/clip.js";
import { blocksOf, textOf } from "../helpers/content.js";
import { textOfFile } from "../helpers/encoded.js";
import { type Counter, isMedia, isPricedField, MESSAGE_FRAMING_TOKENS } from "../helpers/pricing.js";
import { linksOf, rulesOf } from "../helpers/rules.js";
import { fairShares, sum } from "../helpers/shares.js";
import { minimalCall, clipCall } from "./clip-arguments.js";
import type { Part } from "./part.js";

/** Room for the marker and a few words. */
const MIN_CLIP_TOKENS = 16;

function minimalCallTokens(call: ToolCallBlock, counter: Counter): number {
  return Math.min(counter.countBlock(call), counter.countBlock(minimalCall(call)));
}

/** Later messages could not be sent without it: it stands for calls, or is a hosted call that goes on. */
function isNeededLater(block: ContentBlock, message: PromptMessage): boolean {
  const { hidesCalls, awaits = [] } = rulesOf(block);
  return hidesCalls || awaits.some((name) => !linksOf(message, "gives").includes(name));
}

/** What no clip removes: the framing, the calls without their arguments, and the blocks that later messages need. */
function skeletonTokens({ message, calls, linked, counter }: Part): number {
  const needed = linked ? blocksOf(message).filter((block) => isNeededLater(block, message)) : [];
  return calls.reduce(
    (total, call) => total + 1 + minimalCallTokens(call, counter),
    MESSAGE_FRAMING_TOKENS + blockTokens(needed, counter),
  );
}

/** The least that a part can be clipped to and still say something. */
export function minTokens(part: Part): number {
  return Math.min(part.tokens, skeletonTokens(part) + MIN_CLIP_TOKENS);
}

/** Providers want a step's reasoning back with its calls, and check the signature of one that has it. */
function shortThinking(block: ThinkingBlock, counter: Counter): ThinkingBlock {
  if (block.thinkingSignature || block.redacted) return block;
  return { ...block, thinking: clipText(block.thinking, MIN_CLIP_TOKENS, counter.countText) };
}

/** The reasoning that a clip keeps: all of a step's, or none. */
function keptThinking({ message, calls, linked, counter }: Part): ThinkingBlock[] {
  if (calls.length === 0 && !linked) return [];
  return blocksOf(message).flatMap((block) =>
    block.type === "thinking" ? [shortThinking(block, counter)] : [],
  );
}

function blockTokens(blocks: readonly ContentBlock[], counter: Counter): number {
  return sum(blocks, (block) => 1 + counter.countBlock(block));
}

/** The least that a part can be clipped to with its reasoning. */
export function minTokensWithThinking(part: Part): number {
  return Math.min(part.tokens, minTokens(part) + blockTokens(keptThinking(part), part.counter));
}

function clipMessage(part: Part, maxTokens: number): PromptMessage {
  const { message, calls, counter } = part;
  const argumentTokens = calls.map((call) => counter.countBlock(call) - minimalCallTokens(call, counter));
  let room = maxTokens - skeletonTokens(part);
  const thinking = maxTokens >= minTokensWithThinking(part) ? keptThinking(part) : [];
  room -= blockTokens(thinking, counter);
  let text = textOf(message);

  // Media cannot be clipped: each item stays whole while the text keeps half of the room, or all that it needs.
  const allMedia = blocksOf(message).filter(isMedia);
  const forText = allMedia.length === 0 ? 0 : Math.min(room / 2, counter.countText(text) + MIN_CLIP_TOKENS);
  const media = allMedia.filter((block) => {
    if (isNeededLater(block, message)) return true;
    const tokens = 1 + counter.countBlock(block);
    const fits = room - tokens >= forText;
    if (fits) room -= tokens;
    return fits;
  });
  // A text file that does not fit is clipped as text.
  const fileTexts = allMedia.flatMap((block) => (media.includes(block) ? [] : (textOfFile(block) ?? [])));
  text = [text, ...fileTexts].filter(Boolean).join("\n");
  const lost = allMedia.length - media.length - fileTexts.length;
  if (lost > 0) text = `${text}\n[${lost} attachment(s) clipped]`.trim();

  const [textShare = 0, ...argumentShares] = fairShares(
    [text ? Math.min(part.tokens + 16, room) : 0, ...argumentTokens],
    room,
  );
  const clippedCalls = calls.map((call, index) =>
    clipCall(call, minimalCallTokens(call, counter) + argumentShares[index]!, counter),
  );
  const clippedText = clipText(text, textShare, (piece) => counter.countText(piece));
  // The clipped text takes the position and the other fields of the first text block, which a converter needs for the provider's shape.
  const blocks = blocksOf(message);
  const firstText = blocks.find((block) => block.type === "text");
  const isOtherwiseEmpty = media.length + calls.length === 0;
  const textBlocks =
    clippedText || isOtherwiseEmpty
      ? [{ ...firstText, type: "text" as const, text: clippedText || "…" }]
      : [];
  const content = blocks.flatMap((block): ContentBlock[] => {
    if (block.type === "text") return block === firstText ? textBlocks : [];
    if (block.type === "thinking") return thinking.splice(0, 1);
    if (block.type === "toolCall") return clippedCalls.splice(0, 1);
    return media.includes(block) ? [block] : [];
  });
  if (!firstText)
    content.splice(
      content.findLastIndex(isMedia) + 1 || content.filter(({ type }) => type === "thinking").length,
      0,
      ...textBlocks,
    );

  const envelope = Object.entries(message).filter(([field]) => !isPricedField(field));
  return { ...Object.fromEntries(envelope), content } as PromptMessage;
}

/** Drops extra fields, and keeps the head and tail of the rest. Calls keep their names, ids and keys. */
export function clipPart(part: Part, maxTokens: number): Part {
  return part.tokens <= maxTokens
    ? part
    : part.variant(`clip:${maxTokens}`, () => clipMessage(part, maxTokens));
}
