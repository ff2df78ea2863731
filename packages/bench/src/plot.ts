import { mkdir, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { type EChartsOption, init } from "echarts";

export interface Axis {
  label: string;
  /** The base of a logarithmic scale. Default: a linear one. */
  logBase?: number;
  min?: number;
  max?: number;
}

export interface LineChart {
  title: string;
  x: Axis;
  y: Axis;
  series: { name: string; points: [x: number, y: number][] }[];
}

/** Okabe and Ito's colours, which readers with any colour vision can tell apart, and a ninth. */
const COLOURS = [
  "#0072b2",
  "#d55e00",
  "#009e73",
  "#cc79a7",
  "#e69f00",
  "#56b4e9",
  "#000000",
  "#999999",
  "#7f3c8d",
];
const SYMBOLS = ["circle", "rect", "triangle", "diamond"];

function toAxis(
  { label, logBase, min, max }: Axis,
  nameGap: number,
): EChartsOption["xAxis"] & EChartsOption["yAxis"] {
  const common = { name: label, nameLocation: "middle", nameGap, min, max } as const;
  return logBase ? { ...common, type: "log", logBase } : { ...common, type: "value" };
}

/** Writes the chart as an SVG file. */
export async function writeLineChart(file: string, { title, x, y, series }: LineChart): Promise<void> {
  const chart = init(null, null, { renderer: "svg", ssr: true, width: 760, height: 460 });
  chart.setOption({
    animation: false,
    backgroundColor: "#ffffff",
    color: COLOURS,
    title: { text: title, left: "center", top: 12, textStyle: { fontSize: 15 } },
    legend: { itemGap: 24, bottom: 8 },
    grid: { left: 76, right: 36, top: 52, bottom: 100 },
    xAxis: toAxis(x, 28),
    yAxis: toAxis(y, 50),
    series: series.map(({ name, points }, index) => ({
      type: "line",
      name,
      data: points,
      symbol: SYMBOLS[index % SYMBOLS.length],
      symbolSize: 7,
    })),
  } satisfies EChartsOption);
  const svg = chart.renderToSVGString();
  chart.dispose();
  await mkdir(dirname(file), { recursive: true });
  await writeFile(file, `${svg}\n`);
}
