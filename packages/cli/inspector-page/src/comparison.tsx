import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { costWithEngine, costWithoutEngine, type Prices } from "../../src/inspector/cost.js";
import type { Call, Run } from "../../src/inspector/data.js";
import { count, dollars, percent } from "./format.js";
import { hasEvent, MARKS } from "./legend.js";

const PRICE_FIELDS = [
  { key: "cacheWrite", label: "Uncached input" },
  { key: "cacheRead", label: "Cache read" },
] as const;

const sum = (calls: Call[], of: (call: Call) => number): number =>
  calls.reduce((total, call) => total + of(call), 0);

function figuresOf({ engine, calls }: Run) {
  return {
    engine,
    calls,
    sent: sum(calls, (call) => call.tokens),
    reused: sum(calls, (call) => call.reusedTokens),
    marks: MARKS.map(({ kind }) => calls.filter((call) => hasEvent(call, kind)).length),
  };
}

interface Props {
  runs: Run[];
  selected: number;
  onSelect: (run: number) => void;
}

export function Comparison({ runs, selected, onSelect }: Props): JSX.Element {
  const [prices, setPrices] = useState<Prices>({ cacheWrite: 3.75, cacheRead: 0.3 });
  const rows = useMemo(() => runs.map(figuresOf), [runs]);
  const { calls } = runs[0]!;
  const raw = sum(calls, (call) => call.rawTokens);
  const rawCost = costWithoutEngine(calls, prices);

  return (
    <section class="card comparison" aria-label="Engines and cost">
      <table>
        <thead>
          <tr>
            <th>Engine</th>
            <th>Tokens sent</th>
            <th>Cache reuse</th>
            {MARKS.map(({ label }) => (
              <th>{label}s</th>
            ))}
            <th>Input cost</th>
            <th>Of no engine</th>
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => {
            const cost = costWithEngine(row.calls, prices);
            return (
              <tr class={index === selected ? "selected" : ""} onClick={() => onSelect(index)}>
                <th scope="row">
                  <label>
                    <input type="radio" name="engine" checked={index === selected} /> {row.engine}
                  </label>
                </th>
                <td>{count(row.sent)}</td>
                <td>{percent(row.reused, row.sent)}</td>
                {row.marks.map((marks, place) => (
                  <td class={marks > 0 && MARKS[place]!.kind === "fallback" ? "fallback" : ""}>
                    {count(marks)}
                  </td>
                ))}
                <td>{dollars(cost)}</td>
                <td>{percent(cost, rawCost)}</td>
              </tr>
            );
          })}
          <tr class="muted">
            <th scope="row">No engine: the whole history, every call</th>
            <td>{count(raw)}</td>
            <td colSpan={4} />
            <td>{dollars(rawCost)}</td>
            <td />
          </tr>
        </tbody>
      </table>
      <fieldset>
        <legend>Dollars per million tokens</legend>
        {PRICE_FIELDS.map(({ key, label }) => (
          <label>
            {label}
            <input
              type="number"
              min="0"
              step="any"
              defaultValue={prices[key]}
              onInput={(event) =>
                setPrices({ ...prices, [key]: Math.max(0, event.currentTarget.valueAsNumber || 0) })
              }
            />
          </label>
        ))}
        <p class="muted">Assumes a cache that never expires. Output and summarizer calls are not priced.</p>
      </fieldset>
    </section>
  );
}
