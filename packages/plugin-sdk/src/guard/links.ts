import type { AgentMessage, ContentBlock, Message } from "../contract/messages.js";
import { blocksOf } from "../helpers/content.js";
import { linkedRounds } from "../helpers/cut.js";
import { hiddenNeeds, linksOf, rulesOf, withRules } from "../helpers/rules.js";
import { roundsOf } from "../helpers/turns.js";
import type { Part } from "./part.js";
import type { Preamble } from "./preamble.js";
import type { Repair } from "./report.js";

/** The earlier messages without which `tail`, the end of `history`, could not be sent or would have other settings. */
export function messagesNeededBy(
  tail: readonly Part[],
  history: readonly AgentMessage[],
  tailIndex: number,
): AgentMessage[] {
  const mayRefer = tail.some(({ linked, role }) => linked || role === "toolResult");
  if (!mayRefer && !history.some((message) => linksOf(message, "sets").length > 0)) return [];
  const rounds = roundsOf(history);
  const start = rounds.findLastIndex((round) => round.includes(history[tailIndex]!));
  const needed = new Set(linkedRounds(rounds, tail.length === 0 ? [] : rounds.slice(start)));
  return needed.size === 0 ? [] : rounds.filter((round) => needed.has(round)).flat();
}

/** Whether a reply may stand for calls that only the provider can see. */
export function hidesCalls(reply: Part | undefined): boolean {
  return reply?.linked === true && blocksOf(reply.message).some((block) => rulesOf(block).hidesCalls);
}

function namesGivenBy(messages: readonly Message[]): Set<string> {
  return new Set(messages.flatMap((message) => linksOf(message, "gives")));
}

function withoutBlocks(part: Part, gone: readonly ContentBlock[]): Part[] {
  const blocks = blocksOf(part.message);
  const content = blocks.filter((block) => !gone.includes(block));
  if (part.role !== "toolResult" && content.every(({ type }) => type === "thinking")) return [];
  const indexes = gone.map((block) => blocks.indexOf(block)).join();
  return [part.variant(`unlinked:${indexes}`, (message) => ({ ...message, content }))];
}

/**
 * Leaves out each block that has lost what it refers to, and then whatever referred to that.
 * A reference that is already broken in an unedited history is left for the caller. With no change it returns `given`.
 */
export function dropBrokenLinks(
  given: Part[],
  {
    history,
    unedited,
    preamble,
  }: { history: readonly AgentMessage[]; unedited: boolean; preamble: Preamble },
  repairs: Repair[],
): Part[] {
  const stored = namesGivenBy(history);
  const hidden = new Map([...hiddenNeeds(history)].map(([{ id }, names]) => [id, names]));
  for (let parts = given; ;) {
    const sent = namesGivenBy(parts.flatMap(({ linked, message }) => (linked ? [message] : [])));
    const earlier = new Set(preamble.toolNames.map((name) => `tool:${name}`));
    const isBroken = (block: ContentBlock): boolean => {
      const { needs = [], awaits = [] } = rulesOf(block);
      return (
        needs.some((name) => !earlier.has(name) && (stored.has(name) || !unedited)) ||
        awaits.some((name) => !sent.has(name) && stored.has(name))
      );
    };
    const calls = new Set<string>();
    const repairsBefore = repairs.length;
    let reply: Part | undefined;
    const kept = parts.flatMap((part) => {
      if (part.role === "assistant") reply = part;
      if (part.linked) for (const name of linksOf(part.message, "gives")) earlier.add(name);
      const lostHidden = hidden.get(part.message.id)?.some((name) => !earlier.has(name));
      const isGone = (block: ContentBlock): boolean => lostHidden || (!hidesCalls(reply) && isBroken(block));
      const gone = part.linked ? blocksOf(part.message).filter(isGone) : [];
      for (const call of part.calls) if (!gone.includes(call)) calls.add(call.id);
      // A result may have come rounds after its call, and outlasted it.
      const isOrphan = part.answers !== undefined && !calls.has(part.answers) && !hidesCalls(reply);
      if (gone.length === 0 && !isOrphan) return [part];
      repairs.push({ kind: "broken-link", messageId: part.message.id });
      return isOrphan ? [] : withoutBlocks(part, gone);
    });
    if (repairs.length === repairsBefore) return parts;
    parts = kept;
  }
}

/** A reference by position holds only while everything before it is as it was. */
export function markStalePositions(parts: Part[], uneditedAt: (index: number) => Part | undefined): Part[] {
  const isPositional = (block: ContentBlock): boolean => rulesOf(block).positional === true;
  const last = parts.findLastIndex((part) => part.linked && blocksOf(part.message).some(isPositional));
  let unedited = true;
  return parts.map((part, index) => {
    if (index > last) return part;
    unedited &&= uneditedAt(index)?.hash.equals(part.hash) ?? false;
    if (unedited || !part.linked || !blocksOf(part.message).some(isPositional)) return part;
    return part.variant("stale-positions", (message) => ({
      ...message,
      content: blocksOf(message).map((block) =>
        isPositional(block) ? withRules(block, { positional: "stale" }) : block,
      ),
    }));
  });
}
