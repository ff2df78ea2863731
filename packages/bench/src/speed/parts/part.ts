import type { LineChart } from "../../plot.js";
import type { EngineName } from "../contestants/contestant.js";
import type { Target } from "../figures.js";

export interface Settings {
  engines: readonly EngineName[];
  /** The sizes of history that are compared. */
  sizes: { short: number; medium: number; long: number; huge: number };
  rounds: number;
  reopenings: number;
  sessions: number;
  textBytes: number;
  /** A folder that is removed after the part. */
  scratch: string;
}

export interface PartResult {
  /** The one Markdown table that goes into the docs. */
  table: string;
  /** These two are only printed. */
  targets?: Target[];
  details?: string;
  chart?: LineChart;
}

export type Part = (settings: Settings) => Promise<PartResult>;
