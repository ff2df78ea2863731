import uPlot from "uplot";
import type { Call } from "../../src/inspector/data.js";
import { compact } from "./format.js";
import { hasEvent, marksOf, PARTS } from "./legend.js";

const HEIGHT = 170;
const DOUBLE_CLICK_MS = 250;
const LANE = 9;
const FONT = "11px system-ui, sans-serif";

export interface PlotOptions {
  calls: Call[];
  /** The top of the token axis. */
  ceiling: number;
  selectedCall: () => number;
  onHover: (call: number | undefined) => void;
  onSelect: (call: number) => void;
  /** Gives a function that brings back the selection as it is now. */
  restorer: () => () => void;
}

/** A stacked chart of one engine's calls. It follows its container's width until `destroy`. */
export function createPlot(container: HTMLElement, options: PlotOptions): uPlot {
  const { calls, ceiling } = options;
  const styles = getComputedStyle(container);
  const color = (name: string): string => styles.getPropertyValue(`--${name}`);
  const axis = {
    stroke: color("muted"),
    font: FONT,
    ticks: { show: false },
    grid: { stroke: color("line"), width: 1 },
  };
  const resizing = new ResizeObserver(() => plot.setSize({ width: container.clientWidth, height: HEIGHT }));

  const plot = new uPlot(
    {
      width: container.clientWidth,
      height: HEIGHT,
      padding: [marksOf(calls).length * LANE + 4, 12, 0, 0],
      legend: { show: false },
      cursor: { y: false, points: { show: false }, sync: { key: "calls" }, drag: { dist: 4 } },
      scales: {
        x: { time: false, range: (_, min, max) => [min - 0.5, max + 0.5] },
        y: { range: [0, ceiling] },
      },
      axes: [
        {
          ...axis,
          size: 22,
          grid: { show: false },
          incrs: [1, 10, 100, 1e3, 1e4, 1e5].flatMap((step) => [step, step * 2, step * 5]),
        },
        { ...axis, size: 44, space: 24, values: (_, ticks) => ticks.map(compact) },
      ],
      series: [
        {},
        // The tallest sum is drawn first, and each lower one over it.
        ...PARTS.toReversed().map(({ key }) => ({
          fill: color(key),
          width: 0,
          points: { show: false },
          paths: uPlot.paths.bars!({ size: [1, Infinity] }),
        })),
      ],
      hooks: {
        draw: [(self) => drawOverlay(self, options, color)],
        setCursor: [(self) => options.onHover(self.cursor.idx ?? undefined)],
        destroy: [() => resizing.disconnect()],
      },
    },
    [calls.map((_, index) => index + 1), ...stack(calls).reverse()],
    container,
  );
  selectOnClick(plot, options);
  resizing.observe(container);
  return plot;
}

/** A double-click only resets the zoom. Its first click waits, and is taken back if the second is slow. */
function selectOnClick(plot: uPlot, { calls, onSelect, restorer }: PlotOptions): void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  let restore: (() => void) | undefined;
  plot.over.addEventListener("click", ({ detail, offsetX }) => {
    clearTimeout(timer);
    if (detail > 1) return restore?.();
    restore = undefined;
    const call = Math.min(plot.posToIdx(offsetX), calls.length - 1);
    timer = setTimeout(() => {
      restore = restorer();
      onSelect(call);
    }, DOUBLE_CLICK_MS);
  });
}

function stack(calls: Call[]): number[][] {
  let below = calls.map(() => 0);
  return PARTS.map(
    ({ key }) => (below = below.map((tokens, index) => tokens + calls[index]!.breakdown[key])),
  );
}

/** The budget, the selected call, and a lane of marks for each kind of event. */
function drawOverlay(plot: uPlot, options: PlotOptions, color: (name: string) => string): void {
  const { ctx, bbox } = plot;
  const scale = uPlot.pxRatio;
  const xOf = (call: number): number => plot.valToPos(call + 1, "x", true);
  const isVisible = (x: number): boolean => x >= bbox.left && x <= bbox.left + bbox.width;
  ctx.save();

  ctx.font = `${LANE * scale}px system-ui, sans-serif`;
  ctx.textAlign = "center";
  ctx.textBaseline = "top";
  for (const [lane, { kind, glyph }] of marksOf(options.calls).toReversed().entries()) {
    ctx.fillStyle = color(kind);
    let lastX = -Infinity;
    for (const [index, call] of options.calls.entries()) {
      const x = hasEvent(call, kind) ? xOf(index) : NaN;
      if (!isVisible(x) || x - lastX < 2 * scale) continue;
      ctx.fillText(glyph, x, (2 + lane * LANE) * scale);
      lastX = x;
    }
  }

  ctx.fillStyle = color("text");
  const selectedX = xOf(options.selectedCall());
  if (isVisible(selectedX)) ctx.fillRect(selectedX - scale, bbox.top, 2 * scale, bbox.height);

  ctx.strokeStyle = color("muted");
  ctx.lineWidth = scale;
  ctx.setLineDash([5 * scale, 4 * scale]);
  ctx.beginPath();
  ctx.rect(bbox.left, bbox.top, bbox.width, bbox.height);
  ctx.clip();
  ctx.beginPath();
  for (const [index, { budget }] of options.calls.entries())
    for (const edge of [index - 0.5, index + 0.5]) ctx.lineTo(xOf(edge), plot.valToPos(budget, "y", true));
  ctx.stroke();
  ctx.restore();
}
