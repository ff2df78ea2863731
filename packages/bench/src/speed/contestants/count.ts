import { createO200kCounter } from "@ctxengine/core";
import type { PromptMessage } from "@ctxengine/plugin-sdk";
import { billedText } from "../../workload.js";

const FRAMING_TOKENS = 4;
const counter = createO200kCounter();

/** Peers that count tokens use the host's own tokenizer, so that the host gains nothing from its speed. */
export function countMessage(message: PromptMessage): number {
  return counter.countText(billedText(message)) + FRAMING_TOKENS;
}

/** A peer's list counter, which counts each message once, when it is first asked for. */
export function countingOnce<Key, Peer>(
  keyOf: (message: Peer) => Key,
): {
  register: (message: Peer, original: PromptMessage) => Peer;
  count: (messages: readonly Peer[]) => number;
} {
  const sizes = new Map<Key, number | PromptMessage>();
  return {
    register(message, original) {
      sizes.set(keyOf(message), original);
      return message;
    },
    count(messages) {
      let total = 0;
      for (const message of messages) {
        let size = sizes.get(keyOf(message))!;
        if (typeof size !== "number") sizes.set(keyOf(message), (size = countMessage(size)));
        total += size;
      }
      return total;
    },
  };
}
