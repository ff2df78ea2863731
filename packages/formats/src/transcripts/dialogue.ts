import type { Message } from "@ctxengine/plugin-sdk";
import type { Located } from "./located.js";
import type { RecordedConversation } from "./transcript.js";

function textOf({ fields }: Located): string | undefined {
  const text = fields.text ?? fields.message;
  return typeof text === "string" ? text : undefined;
}

/** A chat between people, which has texts and no roles. */
export function isDialogue(utterances: Located[]): boolean {
  return (
    utterances.some((utterance) => textOf(utterance) !== undefined) &&
    utterances.every(({ fields }) => fields.role === undefined)
  );
}

/** Whoever speaks first is the user. Where no speaker is named, two take turns. */
export function readDialogue(utterances: Located[]): RecordedConversation {
  const speakers = utterances.map(
    ({ fields }, index) => fields.speaker ?? fields.interlocutor_id ?? index % 2,
  );
  const messages = utterances.map((utterance, index): Message => ({
    role: speakers[index] === speakers[0] ? "user" : "assistant",
    content: textOf(utterance) ?? utterance.fail('expected an utterance with a "text" or "message" string'),
  }));
  return { messages };
}
