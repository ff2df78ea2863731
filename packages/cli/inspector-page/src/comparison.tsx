import { costOf, promptTokensOf } from "@ctxengine/plugin-sdk/cost";
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { ConversationData, Run } from "../../src/inspector/data.js";
import type { Address, Go } from "./address.js";
import { count, counted, dollars, percent, runName } from "./format.js";
import { hasEvent, isRecorded, marksOf } from "./legend.js";
import { billedTokensOf, costOfCall, NO_TOKENS, PriceFields, pricesFor } from "./prices.js";

const sum = <Each,>(list: readonly Each[], of: (each: Each) => number): number =>
  list.reduce((total, each) => total + of(each), 0);

/** A replay has no usage, so its output is the replies that the conversation holds. */
function repliesCost(conversation: ConversationData, address: Address): number {
  const { items, historyLength, runs } = conversation;
  if (isRecorded(runs[0]!.calls)) return 0;
  const replies = items.slice(0, historyLength).filter(({ message }) => message.role === "assistant");
  return costOf(
    { ...NO_TOKENS, output: sum(replies, ({ tokens }) => tokens) },
    pricesFor(conversation, address),
  );
}

/** The totals of each conversation's run at this index, by their headings. */
function figuresOf(conversations: ConversationData[], index: number, address: Address): [string, string][] {
  const calls = conversations.flatMap(({ runs }) => runs[index]!.calls);
  const billed = calls.map(billedTokensOf);
  const scored = (field: keyof Run["score"]): number =>
    sum(conversations, ({ runs }) => runs[index]!.score[field]);
  const costWith = (change: { output?: number }): number =>
    sum(conversations, (each) =>
      sum(each.runs[index]!.calls, (call) =>
        costOfCall(call, each, address, { ...billedTokensOf(call), ...change }),
      ),
    );
  return [
    ["Tokens sent", count(sum(calls, ({ tokens }) => tokens))],
    [
      "Cache reuse",
      percent(
        sum(billed, ({ cacheRead }) => cacheRead),
        sum(billed, promptTokensOf),
      ),
    ],
    ["User's words kept", percent(scored("userKept"), scored("userSaid"))],
    ["Assistant's words kept", percent(scored("assistantKept"), scored("assistantSaid"))],
    ...marksOf(calls).map(({ kind, label }): [string, string] => [
      `${label}s`,
      count(calls.filter((call) => hasEvent(call, kind)).length),
    ]),
    ["Input cost", dollars(costWith({ output: 0 }))],
    ["Total cost", dollars(costWith({}) + sum(conversations, (each) => repliesCost(each, address)))],
  ];
}

interface Props {
  conversations: ConversationData[];
  conversation: ConversationData;
  runIndex: number;
  address: Address;
  go: Go;
}

/** Each engine's totals, over the whole file unless the reader narrows them. */
export function Comparison({ conversations, conversation, runIndex, address, go }: Props): JSX.Element {
  const { total, cacheWrite, cacheRead, output } = address;
  const figures = useMemo(() => {
    const summed = total === "one" ? [conversation] : conversations;
    return conversation.runs.map((_, index) => figuresOf(summed, index, { cacheWrite, cacheRead, output }));
  }, [conversations, conversation, total, cacheWrite, cacheRead, output]);

  return (
    <section class="card comparison" aria-label="Engines and cost">
      <table>
        <thead>
          <tr>
            {["Engine", ...figures[0]!.map(([head]) => head)].map((head) => (
              <th>{head}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {conversation.runs.map((run, index, runs) => (
            <tr
              class={index === runIndex ? "selected" : ""}
              onClick={() => go({ engine: runName(run, runs) })}
            >
              <th scope="row">
                <label>
                  <input type="radio" name="engine" checked={index === runIndex} /> {runName(run, runs)}
                </label>
              </th>
              {figures[index]!.map(([head, figure]) => (
                <td data-label={head} class={head === "Fallbacks" && figure !== "0" ? "fallback" : ""}>
                  {figure}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      <PriceFields {...{ conversation, address, go }}>
        {conversations.length > 1 && (
          <select
            aria-label="Totals"
            value={address.total ?? ""}
            onChange={(event) => go({ total: event.currentTarget.value })}
          >
            <option value="">Totals of all {counted(conversations.length, "conversation")}</option>
            <option value="one">Totals of the selected one</option>
          </select>
        )}
      </PriceFields>
    </section>
  );
}
