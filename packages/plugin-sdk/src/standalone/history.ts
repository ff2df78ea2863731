import { isDeepStrictEqual } from "node:util";
import type { AgentMessage, Message } from "../contract/messages.js";
import { blocksOf } from "../helpers/content.js";
import { carriedOver } from "../helpers/cut.js";
import type { SessionLog } from "./log.js";
import { copyOf, type Entry, type MessageForms, type LogState } from "./log-state.js";
import { notYetLogged, recognizeHistory } from "./recognize.js";

/** What an engine is shown. */
export interface ActiveHistory {
  messages: AgentMessage[];
  /** For each of them that the host passed in, the host's own object, or what `rewrite` made of it. */
  originals: Map<AgentMessage, Message>;
  /** Nothing has been compacted. */
  isWhole: boolean;
}

interface Shown {
  entry: Entry;
  /** The host's present form of the message. */
  original: Message;
}

const variants = new WeakMap<Entry, MessageForms>();

function isUnchanged(logged: Message, given: Message): boolean {
  if (logged.role === "toolResult" && given.role === "toolResult" && logged.toolCallId !== given.toolCallId)
    return false;
  return logged.pinned === given.pinned && isDeepStrictEqual(blocksOf(logged), blocksOf(given));
}

/** The logged message, unless the host has changed it since: pruned an image, say, or renamed a call. */
function currentForms(state: LogState, { entry, original }: Shown): MessageForms {
  if (isUnchanged(entry.source, original)) return entry;
  const known = variants.get(entry);
  if (known && isUnchanged(known.source, original)) return known;
  const variant = state.formsOf(
    copyOf(original),
    entry.message.id,
    Number(entry.message.timestamp),
    entry.seq,
  );
  variants.set(entry, variant);
  return variant;
}

function activeHistory(state: LogState, shown: readonly Shown[]): ActiveHistory {
  const { firstKeptSeq = 0, message: summary } = state.compaction ?? {};
  const cut = shown.findLastIndex(({ entry }) => entry.seq < firstKeptSeq) + 1;
  const carried = new Set(
    cut > 0
      ? carriedOver(
          shown.map(({ original }) => original),
          cut,
        )
      : [],
  );

  const originals = new Map<AgentMessage, Message>();
  for (const item of shown.filter(({ original }, index) => index >= cut || carried.has(original))) {
    const { message, rewritten } = currentForms(state, item);
    originals.set(message, rewritten ? copyOf(rewritten) : item.original);
  }
  return {
    messages: [...(summary ? [summary] : []), ...originals.keys()],
    originals,
    isWhole: !state.compaction,
  };
}

/** The active history of a call that came with no messages. */
export function loggedHistory(state: LogState): ActiveHistory {
  return activeHistory(
    state,
    state.branch.map((entry) => ({ entry, original: entry.source })),
  );
}

/** OpenClaw opens with it when it shows only the end of a history. Taken for real, it would start a new branch. */
function isPlaceholder(message: Message): boolean {
  return message.role === "user" && message.content === "(session bootstrap)";
}

/** Makes the log agree with the history that the host holds, and applies the stored compaction to it. */
export async function followHistory(log: SessionLog, given: readonly Message[]): Promise<ActiveHistory> {
  if (given.length === 0) return { messages: [], originals: new Map(), isWhole: true };
  const hostSummary = given[0]?.role === "compactionSummary" ? given[0] : undefined;
  const history = given.filter(
    (message) => message !== hostSummary && !message.synthetic && !isPlaceholder(message),
  );

  let known: Entry[] = [];
  let head = 0;
  await log.extend(() => {
    const recognized = recognizeHistory(log.state.branch, history);
    known = recognized.known;
    head = log.state.entries.length;
    const messages = history.slice(known.length);
    const firstUnmatched = recognized.unmatched[0];
    // A host may deliver the current turn's messages before they are part of its history.
    if (messages.length === 0 && (!firstUnmatched || firstUnmatched.turn === "open")) return undefined;
    return { abandonFrom: firstUnmatched?.seq, messages };
  });
  const entries = [...known, ...log.state.entries.slice(head, head + history.length - known.length)];

  // The host's own compaction replaces ours once it reaches further.
  const firstSeq = entries[0]?.seq ?? head + 1;
  if (hostSummary && (log.state.compaction?.firstKeptSeq ?? 0) < firstSeq) {
    const { summary, details, tokensBefore = 0 } = hostSummary;
    await log.write({
      type: "compaction",
      at: Date.now(),
      firstKeptSeq: firstSeq,
      summary,
      details,
      tokensBefore,
    });
  }

  const active = activeHistory(
    log.state,
    entries.map((entry, index) => ({ entry, original: history[index]! })),
  );
  const summary = log.state.compaction?.message;
  if (hostSummary && summary?.summary === hostSummary.summary) active.originals.set(summary, hostSummary);
  return active;
}

/** Leaves the whole conversation behind, as the host has. */
export async function abandonHistory(log: SessionLog): Promise<void> {
  await log.extend(() => {
    const first = log.state.branch[0];
    return first && { abandonFrom: first.seq, messages: [] };
  });
}

/** Logs what the host delivers. Returns how many messages were new, or undefined for a turn that was committed before. */
export async function receive(
  log: SessionLog,
  delivered: readonly Message[],
  advancementKey?: string,
): Promise<number | undefined> {
  let count = 0;
  const written = await log.extend(() => {
    const { state } = log;
    if (advancementKey !== undefined && state.advancementKeys.has(advancementKey)) return undefined;
    const fresh = delivered.filter(
      ({ id, synthetic }) => !synthetic && (id === undefined || !state.seqById.has(id)),
    );
    count = fresh.length;
    return {
      messages: notYetLogged(state.branchAfter(state.received), fresh),
      received: true,
      advancementKey,
    };
  });
  return written ? count : undefined;
}
