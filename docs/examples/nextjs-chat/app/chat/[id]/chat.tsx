"use client";

import { getToolName, isToolUIPart, type UIMessage } from "ai";
import { useState } from "react";
import { textOf } from "../../../lib/turns";
import { type Draft, useStoredChat } from "./use-stored-chat";

const EMPTY: Draft = { text: "" };

export function Chat({ id, user, stored }: { id: string; user: string; stored: UIMessage[] }) {
  const { messages, send, stop, notice, isBusy } = useStoredChat(id, user, stored);
  const [draft, setDraft] = useState(EMPTY);
  // The edited message may have gone with a change in another tab.
  const isEdit = messages.some((message) => message.id === draft.messageId);

  async function submit(): Promise<void> {
    setDraft(EMPTY);
    if (!(await send(isEdit ? draft : { text: draft.text })))
      setDraft((typed) => (typed.text ? typed : draft));
  }

  return (
    <main>
      <a href="/">All chats</a>
      {messages.map((message) => (
        <article key={message.id}>
          <h4>{message.role === "user" ? "You" : "Assistant"}</h4>
          {message.parts.filter(isToolUIPart).map((part) => (
            <code key={part.toolCallId}>{`${getToolName(part)}(${JSON.stringify(part.input ?? {})})`}</code>
          ))}
          <p style={{ whiteSpace: "pre-wrap" }}>{textOf(message)}</p>
          {message.role === "user" && (
            <button
              disabled={isBusy}
              onClick={() => setDraft({ text: textOf(message), messageId: message.id })}
            >
              Edit
            </button>
          )}
        </article>
      ))}
      {isBusy && <p role="status">Waiting for the model…</p>}
      {notice && <p role="alert">{notice}</p>}
      <form
        onSubmit={(event) => {
          event.preventDefault();
          void submit();
        }}
      >
        <input
          aria-label="Message"
          value={draft.text}
          onChange={({ target }) => setDraft({ ...draft, text: target.value })}
        />
        <button disabled={isBusy || !draft.text.trim()}>Send</button>
        {isEdit && (
          <button type="button" onClick={() => setDraft(EMPTY)}>
            Cancel edit
          </button>
        )}
        <button type="button" disabled={!isBusy} onClick={() => void stop()}>
          Stop
        </button>
        <button type="button" disabled={isBusy || messages.length === 0} onClick={() => void send()}>
          Regenerate
        </button>
      </form>
    </main>
  );
}
