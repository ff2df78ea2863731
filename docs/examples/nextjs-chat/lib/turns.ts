import type { FinishReason, UIMessage } from "ai";

/** It ends a reply on the screen and in the prompt alike, so the model knows too. */
export const CUT_OFF = " [cut off]";
/** The server's answers to a page that shows something other than what is stored. */
export const BEHIND = "This chat has changed elsewhere. Here is the latest; your message was not sent.";
export const OTHER_USER = "Someone else has signed in since this page was loaded. Reload it.";

export interface Turn {
  request: string;
  reply: string;
}

export function textOf({ parts }: UIMessage): string {
  return parts.map((part) => (part.type === "text" ? part.text : "")).join("");
}

export function turnsOf(messages: UIMessage[]): Turn[] {
  return messages.flatMap((message, index) => {
    const next = messages[index + 1];
    const reply = next?.role === "assistant" ? textOf(next) : "";
    return message.role === "user" ? { request: textOf(message), reply } : [];
  });
}

/** A page may be ahead by the part of a reply that was stopped, or by a request that did not arrive. */
export function isBehind(shown: Turn[], stored: Turn[]): boolean {
  const showsAll = stored.every(
    ({ request, reply }, index) => shown[index]?.request === request && shown[index].reply.startsWith(reply),
  );
  return !showsAll || shown.slice(stored.length).some(({ reply }) => reply !== "");
}

/** False for a reply that was stopped, timed out or broke off. */
export function isFinished(reason?: FinishReason): boolean {
  return ["stop", "length", "tool-calls", "content-filter"].includes(reason ?? "");
}
