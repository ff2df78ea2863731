import { setImmediate } from "node:timers/promises";
import {
  type AgentMessage,
  type HostServices,
  mapPaced,
  roundsOf,
  type Stage,
  textOf,
  toolCallsOf,
} from "@ctxengine/plugin-sdk";
import type { Settings } from "./config.js";
import { contentsOf } from "./digest/passages.js";
import { PromptContents } from "./digest/prompt-contents.js";
import { writeDigest, writeNote } from "./digest/write.js";
import type { Source } from "./files/files.js";
import { piecesOf } from "./files/pieces.js";
import { ViewTracker } from "./view-tracker.js";
import type { Memory } from "./memory/memory.js";
import { readRounds, wordsOf } from "./memory/rounds.js";
import { fromState, type State, toState } from "./memory/state.js";
import { tasksAfter } from "./memory/tasks.js";
import { OPEN_RESULT, openResult, saysUnchanged } from "./open-result.js";
import { reservationFor, maxDigestTokens, tokensOf } from "./budget.js";

export const ID = "working-set";

/** Of more rounds that leave at once, the older ones are read only for what they changed and planned. */
const CLOSELY_READ = { rounds: 600, characters: 1_500_000 };
const SKIMMED_CHARACTERS = 400;
const ROUNDS_BETWEEN_TRIMS = 200;
/** An import takes seconds on a busy machine, and a cut that is given up would lose the plan. */
const TIMEOUT_MS = 60_000;
const HOW_TO_OPEN = `[note] To get back anything that left, call ${OPEN_RESULT} with an entry's id, such as "#12", or with a path, a command or words from it.`;
const MIN_BUDGET_FOR_HINTS = 4_000;

/** What one hook leaves for the next, to save time. */
interface Cache {
  tracker?: ViewTracker;
  /** The last one that a digest or a note was written from. */
  memory?: Memory;
}

function cacheOf(host: HostServices): Cache {
  return host.sessionCache<Cache>(ID, () => ({}));
}

function skim(message: AgentMessage): AgentMessage[] {
  if (message.role !== "toolResult") return toolCallsOf(message).length > 0 ? [message] : [];
  return [{ ...message, content: [{ type: "text", text: textOf(message).slice(0, SKIMMED_CHARACTERS) }] }];
}

/** The index of the first round that is not only skimmed. */
function firstCloselyRead(rounds: readonly AgentMessage[][]): number {
  let characters = 0;
  const last = rounds.findLastIndex((round, index) => {
    if (characters > CLOSELY_READ.characters || rounds.length - index > CLOSELY_READ.rounds) return true;
    for (const message of round) characters += wordsOf(message).length;
    return false;
  });
  return last + 1;
}

function sourcesOf({ files, results }: Memory): Source[] {
  return [...files.byPath.values(), ...results.values()];
}

/** Reads the messages into the memory, giving the event loop its turns. */
async function remember(
  memory: Memory,
  messages: readonly AgentMessage[],
  settings: Settings,
  { signal, host }: { signal: AbortSignal; host: HostServices },
): Promise<Memory> {
  await setImmediate();
  const rounds = roundsOf(messages);
  const skimmed = firstCloselyRead(rounds);
  await mapPaced(rounds, (round, index) => {
    signal.throwIfAborted();
    memory.tasks = tasksAfter(memory.tasks, round);
    const skimmedAfter = skimmed - 1 - index;
    memory.take(readRounds(skimmedAfter >= 0 ? round.flatMap(skim) : round, settings));
    // With no budget a state has no lines, which a result that was only skimmed may have changed.
    if (skimmedAfter >= 0 && skimmedAfter % ROUNDS_BETWEEN_TRIMS === 0)
      memory = fromState(toState(memory, 0));
  });
  memory.shareLinesWith(cacheOf(host).memory);
  // Finding a source's pieces is the slow part of what follows, and is remembered.
  await mapPaced(sourcesOf(memory), ({ lines }) => piecesOf(lines));
  await setImmediate();
  return memory;
}

async function withPauses<Result>(steps: Generator<void, Result>): Promise<Result> {
  await setImmediate();
  for (;;) {
    const step = steps.next();
    await setImmediate();
    if (step.done) return step.value;
  }
}

/** A client that cannot see our cuts may answer a read by pointing at an earlier one. */
function pointerAfter(view: readonly AgentMessage[]): string {
  const round = view.slice(view.findLastIndex(({ role }) => role !== "toolResult") + 1);
  return round.some((result) => saysUnchanged(textOf(result)))
    ? `If the earlier text of that file is no longer above, ${OPEN_RESULT} with its path gives it.`
    : "";
}

/** Files are quoted as they are, so that an edit can quote them, but for a line that looks like the user's entry. */
function withoutUserLabels(text: string): string {
  return text.replace(/^\[(?=user\b[^\]\n]*\] +\S)/gim, "[\\");
}

export function createStage(settings: Settings): Stage<State> {
  return {
    id: ID,
    tools: [openResult],
    timeoutMs: TIMEOUT_MS,
    reserve: reservationFor,
    async onCut(evicted, previous, offered, { kept, budget, host, journal, signal }) {
      const before = await remember(fromState(previous?.state), evicted, settings, { signal, host });
      const state = toState(before, budget);
      // The tail's edits count too, or the digest would show lines that they replaced.
      const memory = await remember(before, kept, settings, { signal, host });
      Object.assign(cacheOf(host), { memory, tracker: undefined });
      await mapPaced(sourcesOf(memory), contentsOf);
      const visible = new PromptContents();
      visible.addMessages(kept);
      visible.addNames(journal);
      const hint = budget < MIN_BUDGET_FOR_HINTS ? "" : `${HOW_TO_OPEN}\n\n`;
      const taken = tokensOf(kept, host) + host.countText(journal);
      const room = Math.min(offered, maxDigestTokens(budget, taken)) - host.countText(hint);
      const text = await withPauses(writeDigest(memory, { room, visible, count: host.countText }));
      return { text: (hint + withoutUserLabels(text)).trim(), state };
    },
    afterRound(view, offered, { digest, host, budget }) {
      if (!digest?.state) return undefined;
      const cache = cacheOf(host);
      if (!cache.tracker?.isPrefixOf(digest, view))
        cache.tracker = new ViewTracker(digest, settings, cache.memory);
      const { memory, visible } = cache.tracker;
      cache.memory = memory;
      const round = cache.tracker.advance(view);
      // A note must not be what brings on the next cut.
      const room = Math.min(offered, (budget - tokensOf(view, host)) / 2);
      const note =
        round &&
        writeNote(memory, round, { room, visible: new PromptContents(visible), count: host.countText });
      return [pointerAfter(view), withoutUserLabels(note ?? "")].filter(Boolean).join("\n\n");
    },
  };
}
