import { type AgentMessage, blocksOf, type ContentBlock, type Message } from "@ctxengine/plugin-sdk";
import {
  hiddenNeeds,
  linkedRounds,
  linksOf,
  type Part,
  roundsOf,
  rulesOf,
  withRules,
} from "@ctxengine/plugin-sdk/internal";
import type { Repair } from "../events/events.js";
import { sourceOf } from "../history/view.js";
import type { Parts } from "./parts.js";
import type { Preamble } from "./preamble.js";

/** The earlier rounds without which the task could not be sent, or would have other settings. */
export function roundsNeededBy(
  tail: readonly Part[],
  history: readonly AgentMessage[],
  parts: Parts,
): Part[] {
  const mayRefer = tail.some(({ linked, role }) => linked || role === "toolResult");
  if (!mayRefer && !history.some((message) => linksOf(message, "sets").length > 0)) return [];
  const rounds = roundsOf(history, (message) => message);
  const first = tail[0]?.provenance.seq;
  const start = rounds.findLastIndex((round) => round.some((message) => sourceOf(message)?.seq === first));
  const needed = new Set(linkedRounds(rounds, tail.length === 0 ? [] : rounds.slice(start)));
  return rounds.flatMap((round) =>
    needed.has(round) ? round.flatMap((message) => parts.prepare(message).part ?? []) : [],
  );
}

/** Whether a reply may stand for calls that only the provider can see. */
export function hidesCalls(reply: Part | undefined): boolean {
  return reply?.linked === true && blocksOf(reply.message).some((block) => rulesOf(block).hidesCalls);
}

function namesGivenBy(messages: readonly Message[]): Set<string> {
  return new Set(messages.flatMap((message) => linksOf(message, "gives")));
}

function without(part: Part, gone: readonly ContentBlock[]): Part[] {
  const blocks = blocksOf(part.message);
  const content = blocks.filter((block) => !gone.includes(block));
  if (part.role !== "toolResult" && content.every(({ type }) => type === "thinking")) return [];
  const places = gone.map((block) => blocks.indexOf(block)).join();
  return [part.variant(`unlinked:${places}`, (message) => ({ ...message, content }))];
}

/**
 * Leaves out each block that has lost what it refers to, and then whatever referred to that.
 * What an unedited history itself lacks is the caller's affair.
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
    const repaired = repairs.length;
    let reply: Part | undefined;
    parts = parts.flatMap((part) => {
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
      return isOrphan ? [] : without(part, gone);
    });
    if (repairs.length === repaired) return parts;
  }
}

/** A reference by place holds only while everything before it is as it was. */
export function markStalePlaces(parts: Part[], uneditedAt: (index: number) => Part | undefined): Part[] {
  const isPositional = (block: ContentBlock): boolean => rulesOf(block).positional === true;
  const last = parts.findLastIndex((part) => part.linked && blocksOf(part.message).some(isPositional));
  let unedited = true;
  return parts.map((part, index) => {
    if (index > last) return part;
    unedited &&= uneditedAt(index)?.hash.equals(part.hash) ?? false;
    if (unedited || !part.linked || !blocksOf(part.message).some(isPositional)) return part;
    return part.variant("stale-places", (message) => ({
      ...message,
      content: blocksOf(message).map((block) =>
        isPositional(block) ? withRules(block, { positional: "stale" }) : block,
      ),
    }));
  });
}
