import { createContextHost } from "@ctxengine/core";
import { rewritingPlugin } from "./rewriting-plugin.mjs";

/** Its small budget makes it rotate every few turns. */
export function hostOn(store, options) {
  return createContextHost({
    engine: rewritingPlugin,
    strict: true,
    tokenBudget: 1_000,
    countTokens: (text) => Math.ceil(text.length / 4),
    store,
    // A dead process's lock must be taken over at once.
    timeouts: { leaseMs: 0 },
    logger: { info() {}, warn() {}, error() {} },
    ...options,
  });
}

/** A request, a call with its result in one batch, and a reply. `acknowledge` gets the ids of each append. */
export async function converse(session, name, acknowledge) {
  const say = async (...messages) => acknowledge(await session.append(messages));
  const call = { type: "toolCall", id: `call_${name}`, name: "look", arguments: {} };
  await say({ id: `${name}.ask`, role: "user", content: `Look up ${name}. ${"Be thorough. ".repeat(60)}` });
  await session.assemble();
  await say(
    { id: `${name}.call`, role: "assistant", content: [call] },
    { id: `${name}.result`, role: "toolResult", toolCallId: call.id, content: "found ".repeat(150) },
  );
  await say({ id: `${name}.reply`, role: "assistant", content: "Here it is." });
  await session.endTurn();
}
