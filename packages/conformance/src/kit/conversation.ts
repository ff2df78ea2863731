import type { Message } from "@ctxengine/plugin-sdk";
import fc from "fast-check";
import type { Conversation, TurnShape } from "./types.js";

const WORDS = `the river team moved their garden plans after reading about winter storms and asked whether
  another station could handle more orders before monday while keeping every report short`.split(/\s+/);
const WORDS_PER_SENTENCE = 12;
const MARKER = /\b[a-z]+mark\d+x\d+\b/g;

const words = (max: number): fc.Arbitrary<number> => fc.integer({ min: 1, max: max });

const turnShape: fc.Arbitrary<TurnShape> = fc.record(
  {
    request: words(150),
    rounds: fc.array(fc.array(words(250), { minLength: 1, maxLength: 3 }), { maxLength: 2 }),
    reply: words(250),
  },
  { noNullPrototype: true },
);

/** Most of them outgrow their budget several times. */
export const conversations: fc.Arbitrary<Conversation> = fc.record(
  {
    budget: fc.integer({ min: 2_000, max: 4_000 }),
    turns: fc.array(turnShape, { minLength: 1, maxLength: 24, size: "max" }),
  },
  { noNullPrototype: true },
);

/** A unique word that opens a message, so that the message can be found in any proposal, also inside a summary. */
export function markerOf(user: string, turn: number, position: number): string {
  return `${user}mark${turn}x${position}`;
}

export function markersIn(value: unknown): string[] {
  // The letter of an escape such as \n is no part of the marker that follows it.
  return [...new Set(JSON.stringify(value).replace(/\\./g, " ").match(MARKER))];
}

function prose(marker: string, length: number): string {
  let text = marker;
  for (let index = 1; index < length; index++) {
    text += `${index % WORDS_PER_SENTENCE === 0 ? "." : ""} ${WORDS[(index * 7 + length) % WORDS.length]}`;
  }
  return `${text}.`;
}

/** A turn's messages in the groups that are appended together. A model is called after each but the last. */
export function turnMessages({ request, rounds, reply }: TurnShape, turn: number, user: string): Message[][] {
  let position = 0;
  const next = (length: number): { id: string; content: { type: "text"; text: string }[] } => ({
    id: `m${turn}-${position}`,
    content: [{ type: "text", text: prose(markerOf(user, turn, position++), length) }],
  });
  const round = (results: number[], index: number): Message[] => {
    const calls = results.map((length, call) => ({ id: `call_${turn}_${index}_${call}`, length }));
    return [
      {
        role: "assistant",
        id: `m${turn}-calls-${index}`,
        content: calls.map(({ id }) => ({ type: "toolCall", id, name: "read", arguments: { path: id } })),
      },
      ...calls.map(({ id, length }): Message => ({
        role: "toolResult",
        toolCallId: id,
        toolName: "read",
        ...next(length),
      })),
    ];
  };
  return [
    [{ role: "user", ...next(request) }],
    ...rounds.map(round),
    [{ role: "assistant", ...next(reply) }],
  ];
}

/** One line for the budget, then one for each turn. */
export function describeConversation({ budget, turns }: Conversation): string[] {
  const describeTurn = ({ request, rounds, reply }: TurnShape, index: number): string =>
    [
      `turn ${index + 1}: user ${request}`,
      ...rounds.map((results) => `tool results ${results.join(" + ")}`),
      `reply ${reply}`,
    ].join(", ");
  return [`a budget of ${budget} tokens; sizes in words`, ...turns.map(describeTurn)];
}
