import type { StoredMessage } from "@ctxengine/core";
import type { RecordedConversation } from "@ctxengine/formats";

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
