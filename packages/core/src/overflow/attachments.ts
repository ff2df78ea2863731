import { blocksOf, type ContentBlock } from "@ctxengine/plugin-sdk";
import { firstFileIn, type Part, sum } from "@ctxengine/plugin-sdk/internal";
import type { Repair } from "../events/events.js";
import type { Budget } from "../tokens/budget.js";
import { fingerprintOf } from "../tokens/media.js";
import type { ErrorDetails } from "./classify.js";

const NOTE = "[An attachment was removed: the provider does not take it.]";
/** Attachments are given up in steps of this share of a limit, so that the provider's cache lasts. */
const STEP_SHARE = 0.25;
/** What is kept, where a refusal does not say how much is too much. */
const GUESSED_SHARE = 0.7;

const MAX_TRIED_ALONE = 6;

interface Attachment {
  key: string;
  url: string | undefined;
  /** In characters. Zero for one that is given by address. */
  size: number;
  /** It came after the model's last reply. */
  isNew: boolean;
}

/** One that is attached anew is tried anew. */
function keyOf({ message }: Part, block: ContentBlock): string {
  return `${message.id} ${fingerprintOf(block)}`;
}

function attachmentsIn(parts: readonly Part[]): Attachment[] {
  const lastReply = parts.findLastIndex(({ role }) => role === "assistant");
  return parts.flatMap((part, index) =>
    part.attachments.map((block) => ({
      key: keyOf(part, block),
      url: "url" in block && typeof block.url === "string" ? block.url : undefined,
      size: firstFileIn(block)?.base64.length ?? 0,
      isNew: index > lastReply,
    })),
  );
}

/** How many of the oldest must go for the rest to be within `limit`. The newest stays. */
function surplus(weights: readonly number[], limit: number): number {
  const step = Math.max(1, Math.floor(limit * STEP_SHARE));
  const excess = sum(weights, Number) - limit;
  let count = 0;
  for (let goal = Math.ceil(excess / step) * step; goal > 0 && count < weights.length - 1;)
    goal -= weights[count++]!;
  return count;
}

function withNotes(part: Part, gone: readonly ContentBlock[]): Part {
  const indexes = gone.map((block) => part.attachments.indexOf(block)).join();
  return part.variant(`withheld:${indexes}`, (message) => ({
    ...message,
    content: blocksOf(message).map((block) => (gone.includes(block) ? { type: "text", text: NOTE } : block)),
  }));
}

/** What one model has taken and refused of a session's attachments. */
export class Attachments {
  refused: ReadonlySet<string> = new Set();
  private accepted: ReadonlySet<string> = new Set();

  /** Puts notes in the place of those that were refused, and of the oldest past the model's limits. */
  withhold(parts: Part[], { attachments: limits }: Budget, repairs: Repair[]): Part[] {
    const { refused } = this;
    if (!limits && refused.size === 0) return parts;
    const sizes = attachmentsIn(parts).flatMap(({ key, size }) => (refused.has(key) ? [] : [size]));
    const ones = sizes.map(() => 1);
    let left = limits ? Math.max(surplus(ones, limits.count), surplus(sizes, limits.size)) : 0;
    return parts.map((part) => {
      const gone = part.attachments.filter((block) => refused.has(keyOf(part, block)) || left-- > 0);
      if (gone.length === 0) return part;
      repairs.push({ kind: "refused-media", messageId: part.message.id });
      return withNotes(part, gone);
    });
  }

  noteAccepted(parts: readonly Part[]): void {
    this.accepted = new Set(parts.flatMap((part) => part.attachments.map((block) => keyOf(part, block))));
  }

  /** Sets to leave out, for a refusal that names no culprit, the likeliest and least costly first. */
  suspects(parts: readonly Part[], reason: string): Set<string>[] {
    const all = attachmentsIn(parts);
    const largestFirst = all.toSorted((a, b) => b.size - a.size);
    // An address that worked may have died since.
    const untried = largestFirst.filter(({ key, size }) => !this.accepted.has(key) || size === 0);
    const [old, fresh] = [untried.filter(({ isNew }) => !isNew), untried.filter(({ isNew }) => isNew)];
    const named = all.filter(({ url }) => url && reason.includes(url.split("?")[0]!));
    const alone = old.slice(0, MAX_TRIED_ALONE).map((one) => [one]);
    const earlier = all.filter(({ isNew }) => !isNew);
    // The refusal may be of their number, in words that we do not know. Then the newest is not to blame.
    const added = all.length - this.accepted.size;
    const oldest = added > 0 ? earlier.slice(0, Math.max(added, Math.ceil(earlier.length * STEP_SHARE))) : [];
    const sets = [named, ...alone, old, oldest, fresh.slice(0, 1), untried, earlier, all];
    const keySets = sets.map((set) => set.map(({ key }) => key));
    const distinct = new Map(keySets.map((keys) => [keys.toSorted().join(), keys]));
    distinct.delete("");
    // A download that timed out may work the next time.
    const again = /timeout|timed out/i.test(reason) && all.length > 0 ? [[]] : [];
    return [...again, ...distinct.values()].map((keys) => new Set([...this.refused, ...keys]));
  }
}

/** Whether most of a request's bytes are its attachments'. */
export function isMostlyAttachments(parts: readonly Part[]): boolean {
  const size = sum(attachmentsIn(parts), (attachment) => attachment.size);
  return size > JSON.stringify(parts.map(({ message }) => blocksOf(message))).length / 2;
}

/** A limit that would make the request smaller, if the refusal is about the attachments together. */
export function attachmentLimit(
  parts: readonly Part[],
  { attachments: allowed, isTooLarge }: ErrorDetails,
): { count?: number; size?: number } | undefined {
  const sizes = attachmentsIn(parts).map(({ size }) => size);
  if (sizes.length < 2) return undefined;
  if (allowed !== undefined)
    return { count: allowed < sizes.length ? allowed : Math.floor(sizes.length * GUESSED_SHARE) };
  const size = Math.floor(sizes.reduce((total, each) => total + each) * GUESSED_SHARE);
  // If the newest is too large by itself, the older ones are not to blame.
  return isTooLarge && sizes.at(-1)! <= size ? { size } : undefined;
}
