import { createHash, type Hash } from "node:crypto";
import type { AgentMessage, Message } from "../contract/messages.js";
import { blocksOf } from "../helpers/content.js";
import { isSignedThinking, type Part } from "./part.js";
import type { PartCache } from "./part-cache.js";
import type { Repair } from "./report.js";

const HASH_CHARACTERS = 16;

function digest(hash: Hash): string {
  return hash.digest("base64url").slice(0, HASH_CHARACTERS);
}

/** Identifies a prompt by what the provider saw. `preamble` is its system prompt and tools. */
export function promptHash(preamble: string, parts: readonly Part[]): string {
  const hash = createHash("sha256").update(preamble);
  for (const part of parts) hash.update(part.hash);
  return digest(hash);
}

function signatureOf(message: Message): string | undefined {
  const block = blocksOf(message).find(isSignedThinking);
  return block?.type === "thinking" ? block.thinkingSignature || block.thinking : undefined;
}

/** Finds the hash of the prompt that a reply answered. An engine's copy of a reply is known by its signature. */
export function answeredPrompts(
  history: readonly AgentMessage[],
  cache: PartCache,
): (part: Part) => string | undefined {
  let bySignature: Map<string | undefined, string> | undefined;
  return ({ message, provenance }) => {
    if (provenance.seq !== undefined) return provenance.promptHash;
    bySignature ??= new Map(
      history.flatMap((stored) => {
        const signature = signatureOf(stored);
        const hash = signature !== undefined && cache.prepare(stored).part?.provenance.promptHash;
        return hash ? [[signature, hash] as const] : [];
      }),
    );
    return bySignature.get(signatureOf(message));
  };
}

/**
 * A signature holds only after the very prompt that produced it. For a reply to one of our prompts that is
 * known by its hash; for any other, only the unedited history from its start will do.
 */
export function dropStaleThinking(
  parts: Part[],
  preamble: string,
  answeredBy: (part: Part) => string | undefined,
  uneditedAt: (index: number) => Part | undefined,
  repairs: Repair[],
): Part[] {
  const last = parts.findLastIndex((part) => part.signed);
  if (last < 0) return parts;

  const prefix = createHash("sha256").update(preamble);
  let unedited = true;
  return parts.map((part, index) => {
    if (index > last) return part;
    unedited &&= uneditedAt(index)?.hash.equals(part.hash) ?? false;
    let sent = part;
    if (part.signed) {
      const answered = answeredBy(part);
      if (!(answered ? answered === digest(prefix.copy()) : unedited)) {
        unedited = false;
        repairs.push({ kind: "stale-thinking", messageId: part.message.id });
        sent = part.variant("unsigned", (message) => ({
          ...message,
          content: blocksOf(message).filter((block) => !isSignedThinking(block)),
        }));
      }
    }
    prefix.update(sent.hash);
    return sent;
  });
}
