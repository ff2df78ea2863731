import type { Message } from "@ctxengine/plugin-sdk";
import { promptAt, verdictsAt, type ConversationData, type Run } from "../../src/inspector/data.js";

/** A line of a list: a message, or the system prompt or the tools, dressed as one. */
export interface Row {
  /** The same for one message in every list and at every call. */
  key: string;
  message: Message;
  tokens: number;
  /** In place of the message's role. */
  label?: string;
  /** Its place in the history. */
  place?: number;
  /** A fate, or a change since the call before. */
  badge?: string;
}

export interface Moment {
  conversation: ConversationData;
  run: Run;
  callIndex: number;
}

function itemRow({ items, historyLength }: ConversationData, index: number, badge?: string): Row {
  const { message, tokens, origin } = items[index]!;
  const place = index < historyLength ? index : origin;
  return { key: `item-${place ?? index}`, message, tokens, place, badge };
}

function systemRow({ conversation, run, callIndex }: Moment, badge?: string): Row {
  const { systemPrompt, breakdown } = run.calls[callIndex]!;
  const message: Message = { role: "user", content: conversation.systemPrompts[systemPrompt]! };
  return { key: "system", label: "system", message, tokens: breakdown.system, badge };
}

function toolsRow({ conversation, run, callIndex }: Moment): Row {
  const content = conversation.tools.map((tool) => ({ type: "text" as const, text: JSON.stringify(tool) }));
  return {
    key: "tools",
    label: "tools",
    message: { role: "user", content },
    tokens: run.calls[callIndex]!.breakdown.tools,
  };
}

export function promptRows(moment: Moment): Row[] {
  const { conversation, run, callIndex } = moment;
  const verdicts = verdictsAt(run, callIndex);
  const messages = promptAt(run, callIndex).map((index) => {
    const row = itemRow(conversation, index);
    const fate = conversation.verdicts[verdicts[row.place ?? -1] ?? -1]?.fate;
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
  const [leftKeys, cameKeys] = [left, came].map((rows) => new Set(rows.map(({ key }) => key)));
  const isSystemNew =
    callIndex > 0 && run.calls[callIndex - 1]!.systemPrompt !== run.calls[callIndex]!.systemPrompt;

  return [
    ...(isSystemNew ? [systemRow(moment, "changed")] : []),
    ...came.map((row) => ({ ...row, badge: leftKeys!.has(row.key) ? "changed" : "added" })),
    ...left.filter(({ key }) => !cameKeys!.has(key)).map((row) => ({ ...row, badge: "removed" })),
  ];
}

/** Every message, also those that were said after the call. */
export function historyRows({ conversation, run, callIndex }: Moment): Row[] {
  const verdicts = verdictsAt(run, callIndex);
  return Array.from({ length: conversation.historyLength }, (_, place) =>
    itemRow(conversation, place, conversation.verdicts[verdicts[place] ?? -1]?.fate ?? "later"),
  );
}

/** The call's prompt in the shape that `replay --prompts` writes. */
export function promptJson({ conversation, run, callIndex }: Moment): string {
  const { systemPrompt, tokens, servedBy } = run.calls[callIndex]!;
  const messages = promptAt(run, callIndex).map((index) => conversation.items[index]!.message);
  return JSON.stringify(
    { systemPrompt: conversation.systemPrompts[systemPrompt], messages, tokens, engine: servedBy },
    null,
    2,
  );
}
