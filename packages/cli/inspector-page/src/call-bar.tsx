import type { JSX } from "preact";
import type { Run } from "../../src/inspector/data.js";
import { count, percent } from "./format.js";
import { hasEvent, MARKS, PARTS } from "./legend.js";

interface Props {
  run: Run;
  callIndex: number;
  budget: number;
  onCall: (call: number) => void;
}

/** Picks a call, and says what filled its window and what happened just before it. */
export function CallBar({ run: { engine, calls }, callIndex, budget, onCall }: Props): JSX.Element {
  const call = calls[callIndex]!;
  return (
    <div class="call-bar">
      <div class="controls">
        <h2>
          {engine}, call {count(callIndex + 1)} of {count(calls.length)}
          {call.servedBy !== engine && <span class="fallback"> served by {call.servedBy}</span>}
        </h2>
        <input
          type="range"
          aria-label="Model call"
          min={1}
          max={calls.length}
          value={callIndex + 1}
          onInput={(event) => onCall(event.currentTarget.valueAsNumber - 1)}
        />
        {MARKS.map(({ kind, label, glyph }) => {
          const later = calls.findIndex((each, index) => index > callIndex && hasEvent(each, kind));
          const next = later >= 0 ? later : calls.findIndex((each) => hasEvent(each, kind));
          return (
            <button disabled={next < 0} onClick={() => onCall(next)}>
              <i class={kind} aria-hidden>
                {glyph}
              </i>{" "}
              Next {label.toLowerCase()}
            </button>
          );
        })}
      </div>
      <div class="meter" aria-hidden>
        {PARTS.map(({ key }) => (
          <i class={`swatch ${key}`} style={{ width: `${(100 * call.breakdown[key]) / budget}%` }} />
        ))}
      </div>
      <p class="legend">
        <strong>
          {count(call.tokens)} of {count(budget)} tokens
        </strong>
        {PARTS.map(({ key, label }) => (
          <span>
            <i class={`swatch ${key}`} /> {label} {count(call.breakdown[key])}
          </span>
        ))}
        <span class="muted">
          {percent(call.reusedTokens, call.tokens)} from the cache · the whole history is{" "}
          {count(call.rawTokens)}
        </span>
      </p>
      <ul class="events" aria-live="polite">
        {call.events.map(({ kind, text }) => (
          <li>
            <i class={kind} aria-hidden>
              {MARKS.find((mark) => mark.kind === kind)?.glyph ?? "!"}
            </i>{" "}
            {text}
          </li>
        ))}
      </ul>
    </div>
  );
}
