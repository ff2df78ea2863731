import type { AgentMessage, UserMessage } from "../contract/messages.js";
import type { HostServices } from "../contract/services.js";
import { clipText } from "../helpers/clip.js";
import { markAsData, syntheticMessage, textOf } from "../helpers/content.js";
import { endsTurn, isUserRequest, latestRequestIndex } from "../helpers/turns.js";
import { type Allocation, distribute } from "./allocation.js";
import type { Note, Stage, ViewContext } from "./stage.js";
import type { Window } from "./window.js";

export interface Turn {
  /** Absent where the host gives only the request's text. */
  message?: AgentMessage;
  text: string;
  /** The notes that the model has already seen in this turn's tool loop, which must not change. */
  existingNotes?: UserMessage[];
}

export function readTurn({ messages, host, memo, sinceCut }: Window, prompt?: string): Turn {
  const requestIndex = latestRequestIndex(messages);
  const message = messages[requestIndex];
  const isAnswered = endsTurn(messages.at(-1));
  if (!message || (prompt && isAnswered && textOf(message) !== prompt)) return { text: prompt ?? "" };

  const turn = { message, text: prompt || textOf(message) };
  if (messages.findLastIndex(({ role }) => role === "toolResult") < requestIndex) return turn;
  const requestSeq = host.transcript.seqOf(message);
  // A request that was pending when it was first seen had no `seq` then, so it is recognized by its text.
  if (memo.turn && memo.turn.requestSeq === undefined && memo.turn.text === turn.text)
    memo.turn.requestSeq = requestSeq;
  const stored = sinceCut.checkpoint.turn;
  const isKnown =
    memo.turn && memo.turn.requestSeq === requestSeq && (requestSeq || memo.turn.text === turn.text);
  if (!isKnown) {
    if (!stored || stored.requestSeq !== requestSeq) return turn;
    const notes = stored.notes.map(({ synthetic, text }) => syntheticMessage(synthetic, text));
    memo.turn = { text: turn.text, requestSeq, cacheKey: "", notes };
  }
  return { ...turn, existingNotes: memo.turn?.notes };
}

/** Only a synthetic message of text, within its room, gets into a prompt. */
function toMessage(note: Note, room: number, host: HostServices): UserMessage | undefined {
  if (note === undefined || note === "") return undefined;
  const isText = typeof note === "string";
  if (!isText && !(note?.role === "user" && note.synthetic))
    throw new Error("expected a string, or a message from syntheticMessage");
  const kind = !isText && note.synthetic?.kind === "recall" ? "recall" : "note";
  const make = (text: string): UserMessage =>
    isText
      ? syntheticMessage({ kind }, markAsData("context", "Added for reference.", text))
      : syntheticMessage({ ...note.synthetic, kind }, text);
  if (
    !isText &&
    typeof note.content === "string" &&
    note.synthetic?.kind === kind &&
    host.countMessage(note) <= room
  )
    return note;
  const text = clipText(isText ? note : textOf(note), room, (part) => host.countMessage(make(part)));
  return text ? make(text) : undefined;
}

async function collect(
  window: Window,
  hook: "inject" | "afterRound",
  { injects }: Allocation,
  room: number,
  view: readonly AgentMessage[],
  request: ViewContext["request"],
): Promise<UserMessage[]> {
  const { host, hooks, stages } = window;
  const notes = new Map<Stage, UserMessage>();
  const reservations = [...injects].filter(([stage]) => stage[hook]);
  await distribute(reservations, room, async (stage, own) => {
    if (own === 0) return 0;
    const note = await hooks.wait(stage, hook, async (context) => {
      const given = await stage[hook]!([...view], own, {
        ...context,
        budget: window.limit,
        digest: window.digestOf(stage),
        request,
      });
      return toMessage(given, own, host);
    });
    if (note) notes.set(stage, note);
    return note ? host.countMessage(note) : 0;
  });
  return stages.flatMap((stage) => notes.get(stage) ?? []);
}

/** What goes just before the request, so that everything older stays cached. `view` ends on the request. */
export async function turnNotes(
  window: Window,
  allocation: Allocation,
  room: number,
  view: readonly AgentMessage[],
  { message, text, existingNotes }: Turn,
): Promise<UserMessage[]> {
  const { host, memo } = window;
  if (existingNotes && window.count(existingNotes) <= room) return existingNotes;
  const requestSeq = message && host.transcript.seqOf(message);
  const cacheKey = [host.revision, host.transcript.head, view.length, room].join();
  if (requestSeq && memo.turn?.requestSeq === requestSeq && memo.turn.cacheKey === cacheKey)
    return memo.turn.notes;
  const notes = await collect(window, "inject", allocation, room, view, { message, text });
  if (!existingNotes) memo.turn = { text, requestSeq, cacheKey, notes };
  return notes;
}

/** The head and the messages as they are shown, each tool round since the last cut followed by its notes. */
export async function viewWithRoundNotes(window: Window, allocation: Allocation): Promise<AgentMessage[]> {
  const { host, messages, cutBudget: budget, limit } = window;
  const { roundNotes, checkpoint } = window.sinceCut;
  if (!window.stages.some((stage) => stage.afterRound !== undefined))
    return [...window.head, ...messages.map(window.show)];

  const view = [...window.head];
  // A long import is cut before any of its rounds needs a note.
  const mayAsk = window.count(messages.map(window.show), limit) <= limit;
  const room = Math.max(0, budget - allocation.digestTokens - allocation.journalTokens - allocation.tail);
  let request: AgentMessage | undefined;
  for (const [index, message] of messages.entries()) {
    view.push(window.show(message));
    if (isUserRequest(message)) request = message;
    if (message.role !== "toolResult" || messages[index + 1]?.role === "toolResult") continue;
    const isRecent = (host.transcript.seqOf(message) ?? Infinity) >= (checkpoint.notesFrom ?? 0);
    if (mayAsk && isRecent && !roundNotes.has(message.id ?? message)) {
      const asked = { message: request, text: request ? textOf(request) : "" };
      roundNotes.set(
        message.id ?? message,
        await collect(window, "afterRound", allocation, room, view, asked),
      );
    }
    view.push(...(roundNotes.get(message.id ?? message) ?? []));
  }
  return view;
}
