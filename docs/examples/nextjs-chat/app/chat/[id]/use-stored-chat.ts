import { useChat } from "@ai-sdk/react";
import type { ChatOnFinishCallback, UIMessage } from "ai";
import { useCallback, useEffect, useRef, useState } from "react";
import { BEHIND, CUT_OFF, isBehind, isFinished, OTHER_USER, turnsOf } from "../../../lib/turns";
import { loadChat } from "../../actions";

export interface Draft {
  text: string;
  /** The message that it is an edit of. */
  messageId?: string;
}

type Ending = Partial<Parameters<ChatOnFinishCallback<UIMessage>>[0]> & { error?: string };

function withCutOff(messages: UIMessage[]): UIMessage[] {
  const reply = messages.at(-1);
  if (reply?.role !== "assistant" || reply.parts.every(({ type }) => type === "step-start")) return messages;
  return messages.with(-1, { ...reply, parts: [...reply.parts, { type: "text", text: CUT_OFF }] });
}

/** `useChat`, kept in step with the stored conversation. */
export function useStoredChat(id: string, user: string, stored: UIMessage[]) {
  const [notice, setNotice] = useState("");
  const ending = useRef<Ending | undefined>(undefined);
  const { messages, setMessages, sendMessage, regenerate, stop, status } = useChat({
    id,
    messages: stored,
    onError: ({ message }) => void Object.assign(ending.current!, { error: message }),
    onFinish: (event) => void Object.assign(ending.current!, event),
  });

  const catchUp = useCallback(async () => {
    const lastRequest = ending.current;
    const latest = await loadChat(user, id);
    if (!latest) return setNotice(OTHER_USER);
    if (ending.current === lastRequest)
      setMessages((shown) => (isBehind(turnsOf(shown), turnsOf(latest)) ? latest : shown));
  }, [id, user, setMessages]);

  // Back and Forward show a page as it was cached.
  useEffect(() => {
    const onShow = () => void catchUp();
    onShow();
    addEventListener("pageshow", onShow);
    return () => removeEventListener("pageshow", onShow);
  }, [catchUp]);

  /** Sends a draft, or with none regenerates the last reply. False if the chat was put back as it was. */
  async function send(draft?: Draft): Promise<boolean> {
    const end: Ending = (ending.current = {});
    const options = { body: { user, shown: turnsOf(messages) } };
    setNotice("");
    await (draft ? sendMessage(draft, options) : regenerate(options));

    const refusal = [BEHIND, OTHER_USER].find((text) => text === end.error);
    const hasFailed = !isFinished(end.finishReason);
    const isUndone = hasFailed && Boolean(refusal || !draft || draft.messageId);
    if (hasFailed && !end.isAbort) setNotice(refusal ?? "The model did not finish its reply. Try again.");
    if (isUndone) setMessages(messages);
    else if (hasFailed || end.finishReason === "length") setMessages(withCutOff);
    if (refusal) await catchUp();
    return !isUndone;
  }

  return { messages, send, stop, notice, isBusy: status === "submitted" || status === "streaming" };
}
