import type { Session, StoredMessage } from "@ctxengine/core";
import type { RecordedConversation } from "@ctxengine/formats";
import type { Message } from "@ctxengine/plugin-sdk";
import type { ModelCall } from "../measure/calls.js";
import type { SimulatedClient } from "./simulated-client.js";

export interface IdentifiedConversation extends RecordedConversation {
  messages: StoredMessage[];
}

/**
 * Gives each message a unique id. A session would skip a repeated id, and would make up a random one where there is
 * none.
 */
export function identify(conversation: RecordedConversation): IdentifiedConversation {
  const given = new Set(conversation.messages.map(({ id }) => id));
  const used = new Set<string>();
  const messages = conversation.messages.map((message, index) => {
    let id = message.id;
    if (id === undefined || used.has(id)) {
      id = `m${index + 1}`;
      while (given.has(id)) id += "'";
    }
    used.add(id);
    return { ...message, id };
  });
  return { ...conversation, messages };
}

/** A provider takes no prompt without a message, and some transcripts open on the assistant's greeting. */
const OPENER: Message = { role: "user", content: "[No earlier message is shown.]" };

/** Appends the messages one by one, and assembles a prompt before each of the assistant's. */
export async function* replayConversation(
  { systemPrompt, tools, messages }: IdentifiedConversation,
  session: Session,
  client?: SimulatedClient,
): AsyncGenerator<ModelCall> {
  let firstKeptId: string | undefined;

  for (const [historyLength, message] of messages.entries()) {
    if (message.role === "assistant") {
      const pending = historyLength === 0 ? [OPENER] : [];
      const options = { systemPrompt, tools, pending };
      const prompt = await (client
        ? client.assemble(session, options, historyLength)
        : session.assemble(options));
      const applied = prompt.report.compactions.findLast(({ status }) => status === "applied");
      firstKeptId = applied?.firstKeptEntryId ?? firstKeptId;
      yield { prompt, historyLength, firstKeptId };
      await session.idle();
    }
    await session.append(message, { imported: true });
    // Without this, background compaction would finish at a different call on each run.
    await session.idle();
  }
  await session.endTurn();
}
