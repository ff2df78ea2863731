import { isDeepStrictEqual } from "node:util";
import type { AgentMessage } from "@ctxengine/plugin-sdk";

function withoutId({ id: _, ...message }: AgentMessage): AgentMessage {
  return message;
}

/** A message as OpenClaw hands it over: with no id, and the plugin's to change. */
export function plainCopy(message: AgentMessage): AgentMessage {
  return structuredClone(withoutId(message));
}

export function timeOf({ timestamp }: { timestamp: number | string }): string {
  return new Date(new Date(timestamp).getTime() || 0).toISOString();
}

export interface MessageCopies {
  copies: AgentMessage[];
  /** Puts the host's own message in place of each copy that came back unchanged. */
  restoreOriginals(returned: AgentMessage[]): AgentMessage[];
}

export function copyMessages(messages: readonly AgentMessage[]): MessageCopies {
  const originals = new Map(messages.map((message) => [plainCopy(message), message]));
  return {
    copies: [...originals.keys()],
    restoreOriginals: (returned) =>
      returned.map((message) => {
        const original = originals.get(message);
        if (!original) return message;
        return isDeepStrictEqual(message, withoutId(original)) ? original : { ...message, id: original.id };
      }),
  };
}
