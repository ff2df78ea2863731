import { createContextHost } from "@ctxengine/core";
import rag from "@ctxengine/engine-rag";
import { textOf } from "@ctxengine/plugin-sdk";
import { onTestFinished } from "vitest";

const quiet = { info() {}, warn() {}, error() {} };

/** A strict host: a fault of the engine fails the test and is not hidden by a fallback. */
export function ragHost(options = {}) {
  const host = createContextHost({
    engine: rag,
    tokenBudget: 1_000,
    strict: true,
    logger: quiet,
    ...options,
  });
  onTestFinished(() => host.dispose());
  return host;
}

export const user = (content, fields = {}) => ({ role: "user", content, ...fields });
export const reply = (content, fields = {}) => ({ role: "assistant", content, ...fields });

export function toolRound(id, output, name = "read", args = {}) {
  return [
    { role: "assistant", content: [{ type: "toolCall", id, name, arguments: args }] },
    { role: "toolResult", toolCallId: id, toolName: name, content: output },
  ];
}

/** Exchanges of about 35 tokens that share no word with any test's question. */
export function smallTalk(turns, fields = {}) {
  return Array.from({ length: turns }, (_, index) => [
    user(`Lorem ipsum dolor sit amet, number x${index}.`, fields),
    reply(`Consectetur adipiscing elit, sed eiusmod y${index}.`, fields),
  ]).flat();
}

/** Appends the messages, and enough after them to push them out of the window. */
export async function bury(session, messages, fields = {}) {
  await session.append([...messages, ...smallTalk(60, fields)]);
  await session.endTurn();
  await session.idle();
}

export const recalledIn = (prompt) =>
  prompt.messages
    .filter((message) => message.synthetic?.kind === "recall")
    .map(textOf)
    .join("\n");

export const ask = (session, question, fields = {}) =>
  session.assemble({ pending: [user(question, fields)] });
export const recall = async (session, question, fields = {}) =>
  recalledIn(await ask(session, question, fields));
