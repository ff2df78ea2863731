import type { Message } from "@ctxengine/plugin-sdk";
import { promptAt, statusesAt, type ConversationData, type Run } from "../../src/inspector/data.js";
import { speakerOf } from "./messages.js";

/** A line of a list: a message, or the system prompt or the tools, dressed as one. */
export interface Row {
  /** The same for one message in every list and at every call. */
  key: string;
  message: Message;
  tokens: number;
  /** In place of the message's role. */
  label?: string;
  /** Its index in the history. */
  historyIndex?: number;
  /** A fate, or a change since the call before. */
  badge?: string;
  /** Its form in the prompt before, if that was another. */
  before?: Message;
  /** For a summary: the first call that had it. */
  firstCall?: number;
}

export interface Moment {
  conversation: ConversationData;
  run: Run;
  callIndex: number;
}

export function itemRow({ items, historyLength }: ConversationData, index: number, badge?: string): Row {
  const { message, tokens, origin } = items[index]!;
  const historyIndex = index < historyLength ? index : origin;
  return { key: String((historyIndex ?? index) + 1), message, tokens, historyIndex, badge };
}

function systemRow({ conversation, run, callIndex }: Moment, badge?: string): Row {
  const { systemPrompt, breakdown } = run.calls[callIndex]!;
  const message: Message = { role: "user", content: conversation.systemPrompts[systemPrompt]! };
  return { key: "system", label: "system", message, tokens: breakdown.system, badge };
}

function toolsRow({ conversation, run, callIndex }: Moment, badge?: string): Row {
  const content = conversation.toolLists[run.calls[callIndex]!.tools]!.map((tool) => ({
    type: "text" as const,
    text: JSON.stringify(tool, null, 2),
  }));
  return {
    key: "tools",
    label: "tools",
    message: { role: "user", content },
    tokens: run.calls[callIndex]!.breakdown.tools,
    badge,
  };
}

export function promptRows(moment: Moment): Row[] {
  const { conversation, run, callIndex } = moment;
  const statuses = statusesAt(run, callIndex);
  const messages = promptAt(run, callIndex).map((index) => {
    const row = itemRow(conversation, index);
    const fate = conversation.statuses[statuses[row.historyIndex ?? -1] ?? -1]?.fate;
    return fate === "clipped" ? { ...row, badge: fate } : row;
  });
  return [...[toolsRow(moment), systemRow(moment)].filter(({ tokens }) => tokens > 0), ...messages];
}

export function changeRows(moment: Moment): Row[] {
  const { conversation, run, callIndex } = moment;
  const before = callIndex > 0 ? promptAt(run, callIndex - 1) : [];
  const after = promptAt(run, callIndex);
  const only = (items: number[], others: Set<number>): Row[] =>
    items.filter((index) => !others.has(index)).map((index) => itemRow(conversation, index));
  const left = only(before, new Set(after));
  const came = only(after, new Set(before));
  const changed = came.map((row) => {
    const { synthetic } = row.message;
    const isSuccessor = (old: Row): boolean =>
      old.key === row.key || (synthetic !== undefined && old.message.synthetic?.kind === synthetic.kind);
    const position = left.findIndex(isSuccessor);
    return position < 0
      ? { ...row, badge: "added" }
      : { ...row, badge: "changed", before: left.splice(position, 1)[0]!.message };
  });
  const earlier = { ...moment, callIndex: Math.max(0, callIndex - 1) };
  const preamble = (
    [
      ["tools", toolsRow],
      ["systemPrompt", systemRow],
    ] as const
  )
    .filter(([field]) => run.calls[callIndex]![field] !== run.calls[earlier.callIndex]![field])
    .map(([, rowOf]) => ({ ...rowOf(moment, "changed"), before: rowOf(earlier).message }));

  return [...preamble, ...changed, ...left.map((row) => ({ ...row, badge: "removed" }))];
}

/** Where a call broke the cache: what stood there in the call before, and what does now. */
export function firstChangeRows(moment: Moment): { was: Row; now?: Row } | undefined {
  const { conversation, run, callIndex } = moment;
  const { firstChange } = run.calls[callIndex]!;
  if (firstChange === undefined) return undefined;
  if (typeof firstChange === "string")
    return { was: rowFor(moment, firstChange)!, now: rowFor(moment, firstChange) };
  const [was, now] = [callIndex - 1, callIndex].map((index) => promptAt(run, index)[firstChange]);
  return {
    was: itemRow(conversation, was!),
    now: now === undefined ? undefined : itemRow(conversation, now),
  };
}

/** Every message, also those that were said after the call. */
export function historyRows({ conversation, run, callIndex }: Moment): Row[] {
  const statuses = statusesAt(run, callIndex);
  return Array.from({ length: conversation.historyLength }, (_, historyIndex) =>
    itemRow(conversation, historyIndex, conversation.statuses[statuses[historyIndex] ?? -1]?.fate ?? "later"),
  );
}

/** What an engine wrote for any of its prompts, but for quotations of the history. */
export function summaryRows({ conversation, run }: Moment): Row[] {
  const rows = new Map<number, Row>();
  for (const [firstCall, { add }] of run.calls.entries()) {
    for (const [first, last] of add) {
      for (let index = Math.max(first, conversation.historyLength); index <= last; index++) {
        const { origin, message } = conversation.items[index]!;
        const kind = message.synthetic?.kind;
        if (rows.has(index) || origin !== undefined || kind === "recall" || kind === "repair") continue;
        rows.set(index, { ...itemRow(conversation, index, `call ${firstCall + 1}`), firstCall });
      }
    }
  }
  return [...rows.values()];
}

export function rowFor(moment: Moment, key: string | undefined): Row | undefined {
  if (key === "system" || key === "tools") return (key === "system" ? systemRow : toolsRow)(moment);
  const index = Number(key) - 1;
  return moment.conversation.items[index] && itemRow(moment.conversation, index);
}

export const bySize = (rows: readonly Row[]): Row[] =>
  rows.toSorted((one, other) => other.tokens - one.tokens);

export function nameOf({ historyIndex, label, message }: Row): string {
  const tool = message.role === "toolResult" && message.toolName ? ` of ${message.toolName}` : "";
  return `${historyIndex === undefined ? "" : `#${historyIndex + 1} `}${label ?? speakerOf(message)}${tool}`;
}
