import { blocksOf, type ContentBlock } from "@ctxengine/plugin-sdk";
import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { lifeOf } from "../../src/inspector/data.js";
import { count } from "./format.js";
import { Highlight } from "./highlight.js";
import { blockText, speakerOf } from "./messages.js";
import type { Moment, Row } from "./rows.js";

/** A browser takes seconds to lay out megabytes of text. */
const SHOWN_CHARACTERS = 50_000;

interface Props {
  row: Row;
  moment: Moment;
  pattern: RegExp | undefined;
  onCall: (call: number) => void;
}

export function Detail({ row, moment, pattern, onCall }: Props): JSX.Element {
  const { message, place, tokens, label } = row;
  return (
    <article class="detail" tabIndex={0} aria-label="The selected message">
      <h3>
        {place !== undefined && `#${place + 1} `}
        {label ?? speakerOf(message)}
        {message.role === "toolResult" && message.toolName && ` of ${message.toolName}`}
        <span class="muted">
          {" "}
          · {count(tokens)} tokens{message.synthetic && " · made for the prompt, and not in the history"}
        </span>
      </h3>
      {place !== undefined && <Life place={place} moment={moment} onCall={onCall} />}
      {blocksOf(message).map((block) => (
        <Block block={block} pattern={pattern} />
      ))}
    </article>
  );
}

/** When the message entered the window, when it left, and why. */
function Life({ place, moment, onCall }: { place: number } & Pick<Props, "moment" | "onCall">): JSX.Element {
  const { conversation, run, callIndex } = moment;
  const life = useMemo(
    () => lifeOf(run, place).map(({ call, verdict }) => ({ call, ...conversation.verdicts[verdict]! })),
    [conversation, run, place],
  );
  const current = life.findLast(({ call }) => call <= callIndex);
  const exit = life.find(({ fate }) => fate !== "kept" && fate !== "clipped");

  let outcome = "It stayed in the window to the end.";
  if (life.length === 0) outcome = "No model call came after it.";
  else if (exit === life[0]) outcome = "It was not in the prompt that followed it.";
  else if (exit) outcome = `It left the window at call ${count(exit.call + 1)}.`;

  return (
    <div class="life">
      <strong>{outcome}</strong>
      <ol>
        {life.map((change) => (
          <li aria-current={change === current}>
            <button onClick={() => onCall(change.call)}>Call {count(change.call + 1)}</button>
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
      {hidden > 0 && <button onClick={() => setWhole(true)}>Show {count(hidden)} more characters</button>}
    </div>
  );
}
