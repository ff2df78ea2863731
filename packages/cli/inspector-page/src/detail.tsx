import { blocksOf, type ContentBlock } from "@ctxengine/plugin-sdk";
import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { isSent, statusHistoryOf } from "../../src/inspector/data.js";
import { callAt, type Go } from "./address.js";
import { Difference } from "./difference.js";
import { count, counted } from "./format.js";
import { Highlight } from "./highlight.js";
import { blockText } from "./messages.js";
import { nameOf, type Moment, type Row } from "./rows.js";

/** A browser takes seconds to lay out megabytes of text. */
const SHOWN_CHARACTERS = 50_000;

interface Props {
  row: Row;
  isListed: boolean;
  moment: Moment;
  pattern: RegExp | undefined;
  go: Go;
}

export function Detail({ row, isListed, moment, pattern, go }: Props): JSX.Element {
  const { message, historyIndex, tokens, before, firstCall } = row;
  return (
    <article class="detail" tabIndex={0} aria-label="The selected message">
      <h3>
        {nameOf(row)}
        <span class="muted">
          {" "}
          · {counted(tokens, "token")}
          {message.synthetic && " · made for a prompt, and not in the history"}
          {!isListed && " · not in this list"}
        </span>
      </h3>
      {firstCall !== undefined && (
        <p>
          First sent in <button onClick={() => go(callAt(firstCall))}>Call {count(firstCall + 1)}</button>
        </p>
      )}
      {historyIndex !== undefined && <StatusHistory {...{ historyIndex, moment, go }} />}
      {before && <Difference before={before} after={message} />}
      {blocksOf(message).map((block) => (
        <Block block={block} pattern={pattern} />
      ))}
    </article>
  );
}

/** When the message entered the window, when it left, and why. */
function StatusHistory({
  historyIndex,
  moment,
  go,
}: { historyIndex: number } & Pick<Props, "moment" | "go">): JSX.Element {
  const { conversation, run, callIndex } = moment;
  const changes = useMemo(
    () =>
      statusHistoryOf(run, historyIndex).map(({ call, status }) => ({
        call,
        ...conversation.statuses[status]!,
      })),
    [conversation, run, historyIndex],
  );
  const current = changes.findLast(({ call }) => call <= callIndex);
  const lastSent = changes.findLastIndex(isSent);
  const exit = changes[lastSent + 1];

  let outcome = "It was in the last prompt.";
  if (changes.length === 0) outcome = "No model call came after it.";
  else if (lastSent < 0) outcome = "It was never in the window.";
  else if (exit) outcome = `It left the window at call ${count(exit.call + 1)}.`;

  return (
    <div class="life">
      <strong>{outcome}</strong>
      <ol>
        {changes.map((change) => (
          <li aria-current={change === current}>
            <button onClick={() => go(callAt(change.call))}>Call {count(change.call + 1)}</button>
            <span class="badge" data-badge={change.fate}>
              {change.fate}
            </span>
            <span>{change.reason}</span>
          </li>
        ))}
      </ol>
    </div>
  );
}

function Block({ block, pattern }: { block: ContentBlock } & Pick<Props, "pattern">): JSX.Element {
  const [isWhole, setWhole] = useState(false);
  if (block.type === "image" && block.data) {
    return <img alt="Attached to the message" src={`data:${block.mimeType};base64,${block.data}`} />;
  }
  const isRead = block.type === "text" || block.type === "thinking" || block.type === "toolCall";
  const text = isRead ? blockText(block) : JSON.stringify(block, null, 2);
  const hidden = isWhole ? 0 : text.length - SHOWN_CHARACTERS;
  return (
    <div class="block">
      {block.type !== "text" && (
        <span class="muted">{block.type === "toolCall" ? `call ${block.id}` : block.type}</span>
      )}
      <pre>
        <Highlight text={hidden > 0 ? text.slice(0, SHOWN_CHARACTERS) : text} pattern={pattern} />
      </pre>
      {hidden > 0 && <button onClick={() => setWhole(true)}>Show {counted(hidden, "more character")}</button>}
    </div>
  );
}
