import type { Message } from "../contract/messages.js";
import { textOf } from "./content.js";
import { rulesOf, type Speaker } from "./rules.js";
import { isUserRequest } from "./turns.js";

/** A range of a message's text with one speaker. */
export interface Passage {
  speaker: Speaker;
  text: string;
}

function speakerByRole(message: Message): Speaker {
  switch (message.role) {
    case "user":
      return isUserRequest(message) ? "user" : "client";
    case "assistant":
      return "assistant";
    case "toolResult":
    case "bashExecution":
      return "tool";
    case "custom":
      return "instructions";
    default:
      return "summary";
  }
}

/** Who says what in a message. Only a passage of the `user` has the user's authority. */
export function passagesOf(message: Message): Passage[] {
  if ("excludeFromContext" in message && message.excludeFromContext) return [];
  const text = textOf(message);
  const { speakers = [[speakerByRole(message), text.length]] } = rulesOf(message);
  // In a text that was edited since its converter saw it, the offsets mean nothing.
  if (speakers.length > 1 && speakers.at(-1)![1] !== text.length)
    return [{ speaker: message.role === "toolResult" ? "tool" : "client", text }];
  return speakers
    .map(([speaker, end], index) => ({
      speaker,
      text: text.slice(speakers[index - 1]?.[1], speakers[index + 1] && end).trim(),
    }))
    .filter((passage) => passage.text);
}
