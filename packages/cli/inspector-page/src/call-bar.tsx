import { promptTokensOf } from "@ctxengine/plugin-sdk/cost";
import type { JSX } from "preact";
import type { Call, CallEvent } from "../../src/inspector/data.js";
import { callAt, type Address, type Go } from "./address.js";
import { CacheBreak, MissingReferences } from "./findings.js";
import { count, dollars, localTime, percent, runName } from "./format.js";
import { hasEvent, marksOf, PARTS } from "./legend.js";
import { costOfCall } from "./prices.js";
import { bySize, firstChangeRows, promptRows, type Moment } from "./rows.js";

const UNFILTERED: Address = { search: undefined, fate: undefined, sort: undefined };

function describeRecord({ at, ms, model, usage }: NonNullable<Call["recorded"]>, cost: number): string {
  const reported = usage
    ? `the provider counted ${count(promptTokensOf(usage))} tokens in (${count(usage.cacheRead)} from its cache) ` +
      `and ${count(usage.output)} out · ${dollars(cost)}`
    : "the provider reported no usage";
  return [localTime(at, "medium"), model, ms !== undefined && `${(ms / 1000).toFixed(1)} s`, reported]
    .filter(Boolean)
    .join(" · ");
}

/** Picks a call, and says what filled its window and what happened just before it. */
export function CallBar({ moment, address, go }: { moment: Moment; address: Address; go: Go }): JSX.Element {
  const { conversation, run, callIndex } = moment;
  const { calls } = run;
  const call = calls[callIndex]!;
  const { budget, recorded } = call;

  const showLargest = (): void => {
    const largest = calls.reduce(
      (most, { tokens }, index) => (tokens > calls[most]!.tokens ? index : most),
      0,
    );
    const [row] = bySize(promptRows({ ...moment, callIndex: largest }));
    go({ ...UNFILTERED, ...callAt(largest), view: "Prompt", sort: "size", message: row?.key });
  };
  const show = (kind: CallEvent["kind"], index: number): void => {
    const { now, was } = (kind === "cache-break" && firstChangeRows({ ...moment, callIndex: index })) || {};
    go({
      ...callAt(index),
      ...(was && {
        ...UNFILTERED,
        view: "Changes",
        message: (now?.key === was.key || now?.message.synthetic ? now : was).key,
      }),
    });
  };

  return (
    <div class="call-bar">
      <div class="controls">
        <h2>
          {runName(run, conversation.runs)}, call {count(callIndex + 1)} of {count(calls.length)}
          {call.servedBy !== run.engine && <span class="fallback"> served by {call.servedBy}</span>}
        </h2>
        <input
          type="range"
          aria-label="Model call"
          min={1}
          max={calls.length}
          value={callIndex + 1}
          onInput={(event) => go({ call: event.currentTarget.value }, "step")}
        />
        <button onClick={showLargest}>Largest call</button>
        {marksOf(calls).map(({ kind, label, glyph }) => {
          const later = calls.findIndex((each, index) => index > callIndex && hasEvent(each, kind));
          const next = later >= 0 ? later : calls.findIndex((each) => hasEvent(each, kind));
          if (next < 0) return null;
          return (
            <button onClick={() => show(kind, next)}>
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
          {!recorded && `${percent(call.reusedTokens, call.tokens)} from the cache · `}the whole history is{" "}
          {count(call.rawTokens)}
        </span>
      </p>
      {recorded && <p class="made">{describeRecord(recorded, costOfCall(call, conversation, address))}</p>}
      <ul class="events" aria-live="polite">
        {call.events.map(({ kind, text }) => (
          <li>
            <i class={kind} aria-hidden>
              {marksOf(calls).find((mark) => mark.kind === kind)?.glyph ?? "!"}
            </i>{" "}
            {text}
            {kind === "cache-break" && <CacheBreak {...{ moment, go }} />}
            {kind === "blind" && <MissingReferences {...{ moment, go }} />}
          </li>
        ))}
      </ul>
    </div>
  );
}
