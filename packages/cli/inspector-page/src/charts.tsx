import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type uPlot from "uplot";
import type { Run } from "../../src/inspector/data.js";
import { count, runName } from "./format.js";
import type { Theme } from "./hooks.js";
import { marksOf, PARTS } from "./legend.js";
import { createPlot } from "./plot.js";

/** A budget this many times the largest prompt would flatten the chart, so it is left off the axis. */
const FAR_BUDGET = 4;

interface ChartsProps {
  runs: Run[];
  theme: Theme;
  runIndex: number;
  callIndex: number;
  onSelect: (run: number, call: number) => void;
}

export function Charts({ runs, theme, runIndex, callIndex, onSelect }: ChartsProps): JSX.Element {
  const largest = useMemo(
    () => runs.flatMap(({ calls }) => calls).reduce((most, { tokens }) => Math.max(most, tokens), 1),
    [runs],
  );
  const budget = runs.flatMap(({ calls }) => calls).reduce((most, call) => Math.max(most, call.budget), 0);
  const isBudgetFar = budget > largest * FAR_BUDGET;
  const ceiling = Math.max(largest, isBudgetFar ? 0 : budget) * 1.03;

  return (
    <section class="card" aria-label="Tokens per model call">
      <div class="legend">
        <h2>Tokens per model call</h2>
        {PARTS.map(({ key, label }) => (
          <span>
            <i class={`swatch ${key}`} /> {label}
          </span>
        ))}
        <span>
          <i class="dashes" /> Budget{isBudgetFar && " (far above)"}
        </span>
        {marksOf(runs[0]!.calls).map(({ kind, label, glyph }) => (
          <span>
            <i class={kind}>{glyph}</i> {label}
          </span>
        ))}
      </div>
      <div class="charts">
        {runs.map((run, index) => (
          <Chart
            {...{ run, ceiling, theme, callIndex }}
            name={runName(run, runs)}
            isSelected={index === runIndex}
            onSelect={(call) => onSelect(index, call)}
            restorer={() => () => onSelect(runIndex, callIndex)}
          />
        ))}
      </div>
    </section>
  );
}

interface ChartProps {
  run: Run;
  name: string;
  ceiling: number;
  theme: Theme;
  callIndex: number;
  isSelected: boolean;
  onSelect: (call: number) => void;
  restorer: () => () => void;
}

function Chart(props: ChartProps): JSX.Element {
  const { run, name, ceiling, theme, callIndex, isSelected } = props;
  const container = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot>();
  const latest = useRef(props);
  latest.current = props;
  const [hovered, setHovered] = useState<number>();

  useLayoutEffect(() => {
    plot.current = createPlot(container.current!, {
      calls: run.calls,
      ceiling,
      selectedCall: () => latest.current.callIndex,
      onHover: setHovered,
      onSelect: (call) => latest.current.onSelect(call),
      restorer: () => latest.current.restorer(),
    });
    return () => plot.current?.destroy();
  }, [run, ceiling, theme]);
  useLayoutEffect(() => plot.current?.redraw(false), [callIndex]);

  const shown = Math.min(hovered ?? callIndex, run.calls.length - 1);
  return (
    <figure class={isSelected ? "selected" : ""}>
      <figcaption>
        <strong>{name}</strong>
        <span class="muted">
          call {count(shown + 1)}: {count(run.calls[shown]!.tokens)} tokens
        </span>
      </figcaption>
      <div ref={container} role="img" aria-label={`Tokens in each prompt of ${name}`} />
    </figure>
  );
}
