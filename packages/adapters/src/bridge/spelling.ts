import { blocksOf, type ContentBlock, type Message, type PromptMessage } from "@ctxengine/plugin-sdk";
import { identityOf, isAttachment, isUnchanged } from "./identity.js";
import type { Entry } from "./ledger.js";

function isBlank(block: ContentBlock): boolean {
  return block.type === "text" && !block.text.trim();
}

/** Whether the block is no reasoning, or reasoning that `other` has too. Of a stream's, OpenAI's client keeps the end. */
function isShared(block: ContentBlock, other: Message): boolean {
  if (block.type !== "thinking") return true;
  return blocksOf(other).some(
    (twin) =>
      twin.type === "thinking" &&
      twin.thinkingSignature === block.thinkingSignature &&
      twin.thinking.endsWith(block.thinking),
  );
}

function attachmentsIn(message: Message): number {
  return blocksOf(message).filter(isAttachment).length;
}

/** The framework's message, less the reasoning and blank text that the host left out. */
function asListed(prompted: PromptMessage, listed: PromptMessage): PromptMessage {
  if (!Array.isArray(listed.content)) return listed;
  const keepsBlanks = blocksOf(prompted).some(isBlank);
  const content = listed.content.filter(
    (block) => isShared(block, prompted) && (keepsBlanks || !isBlank(block)),
  );
  return { ...listed, content };
}

/** The host's edit, with the framework's present marks on the message and its text, calls and images. */
function asEdited(prompted: PromptMessage, listed: PromptMessage): PromptMessage {
  const edited = { ...prompted, native: listed.native };
  if (!Array.isArray(prompted.content)) return edited;
  const twins = blocksOf(listed).filter((block) => !isBlank(block));
  const content = prompted.content
    .filter((block) => isShared(block, listed))
    .map((block) => {
      if (block.type !== "text" && block.type !== "toolCall" && block.type !== "image") return block;
      const place = twins.findIndex((twin) => twin.type === block.type);
      const twin = place < 0 ? undefined : twins.splice(place, 1)[0];
      return { ...block, native: twin && "native" in twin ? twin.native : undefined };
    });
  return { ...edited, content };
}

/**
 * A prompt's message as the framework spells it now. The history has it as it first came, with
 * cache marks that have since moved, or as the provider sent it, with fields that the caller dropped.
 */
export function inCurrentSpelling(prompted: PromptMessage, entry: Entry | undefined): Message {
  if (!entry?.listed) return prompted;
  const listed = entry.listed as PromptMessage;
  const untouched =
    isUnchanged(entry.identity, identityOf(prompted)) && attachmentsIn(prompted) === attachmentsIn(listed);
  return untouched ? asListed(prompted, listed) : asEdited(prompted, listed);
}
