import type { ContentBlock, Message } from "../contract/messages.js";

/**
 * Who wrote a text. Besides the two who talk: a `tool`, another `agent` or a background task that reports, the
 * `client` with a notice, `instructions` that it loaded such as a skill, and a `summary` of earlier messages.
 */
export type Speaker = "user" | "assistant" | "tool" | "agent" | "client" | "instructions" | "summary";

/**
 * What a provider demands of a block or a message. A converter states it in `native.rules`, so that hosts
 * and engines can keep to it without knowing the provider.
 */
export interface Rules {
  /** Names by which others refer to it. `call:ID` lets results of that call come anywhere later. */
  gives?: string[];
  /** It cannot be sent without the earlier blocks that give these names. A request's tools give `tool:NAME`. */
  needs?: string[];
  /** Nor without the later ones that give these, once there are such. */
  awaits?: string[];
  /** What it sets for the rest of the conversation, such as the effort or a loaded tool. The newest setter of each name outlasts a cut. */
  sets?: string[];
  /** It may stand for calls or results that only the provider can see, so the results after it need no call. */
  hidesCalls?: true;
  /** A call whose arguments have a schema: a clip may shorten their texts and lists, and no more. */
  shaped?: true;
  /** Signed thinking that holds after any prefix. */
  unbound?: true;
  /** It refers to earlier blocks by their position. A host sets `stale` once those may have moved. */
  positional?: true | "stale";
  /** The client's standing context, which is pinned for as long as the client sends it. */
  standing?: true;
  /** Standing context from before the first reply. It stays first, so that no cut voids its cache. */
  opening?: true;
  /** The last block of a summary that the next cut is likely to keep, and so a place for a cache breakpoint. */
  stable?: true;
  /** Who speaks in a message's text, and where each ends, if its role does not tell. */
  speakers?: [speaker: Speaker, end: number][];
  /** What became of the call that this answers, or of the turn that this interrupts. */
  verdict?: "approved" | "refused";
  /** What it is billed at, where its text does not show that. */
  tokens?: number;
  /** A call's arguments as they are sent, where that is much longer than their JSON. */
  spelled?: string;
}

const NO_RULES: Rules = Object.freeze({});

export function rulesOf(item: Message | ContentBlock): Rules {
  return (item as { native?: { rules?: Rules } | null }).native?.rules ?? NO_RULES;
}

export function withRules<Item extends Message | ContentBlock>(item: Item, rules: Rules): Item {
  const { native } = item as { native?: object };
  return { ...item, native: { ...native, rules: { ...rulesOf(item), ...rules } } };
}

/** Whether a converter has marked the message or a block of it. Most messages of a long list need no closer look. */
export function mayHaveRules(message: Message): boolean {
  const { native, content } = message as { native?: unknown; content?: unknown };
  return (
    native !== undefined || (Array.isArray(content) && content.some((block) => block.native !== undefined))
  );
}

/** The names that a message and its blocks list under one heading. */
export function linksOf(message: Message, heading: "gives" | "needs" | "awaits" | "sets"): readonly string[] {
  let names = rulesOf(message)[heading] ?? [];
  if (!("content" in message) || !Array.isArray(message.content)) return names;
  for (const block of message.content) {
    const own = rulesOf(block)[heading];
    if (own) names = [...names, ...own];
  }
  return names;
}

/** For each message that may hide the result of an earlier hosted call, the names that such calls give. */
export function hiddenNeeds<Item extends Message>(messages: readonly Item[]): Map<Item, string[]> {
  const needs = new Map<Item, string[]>();
  const open = new Map<string, string[]>();
  for (const message of messages) {
    const blocks = "content" in message && Array.isArray(message.content) ? message.content : [];
    for (const { gives = [], awaits = [], hidesCalls } of blocks.map(rulesOf)) {
      for (const name of gives) open.delete(name);
      for (const name of awaits) open.set(name, gives);
      if (hidesCalls && open.size > 0) needs.set(message, [...open.values()].flat());
    }
  }
  return needs;
}
