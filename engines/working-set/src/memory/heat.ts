import { WEIGHTS } from "../weights.js";

/** How much something has been used lately: a count that decays. Time is counted in the agent's replies. */
export type Heat = readonly [uses: number, at: number];

export const COLD: Heat = [0, 0];

/** It fades slowly in the end, so that what was much used long ago still beats what was barely seen. */
export function heatAt(heat: Heat, now: number): number {
  return heat[0] / (1 + (now - heat[1]) / WEIGHTS.halfLife);
}

export function meanHeat(items: readonly { heat: Heat }[], now: number): number {
  return items.reduce((sum, { heat }) => sum + heatAt(heat, now), 0) / items.length;
}

export function warmed(heat: Heat, now: number, weight: number): Heat {
  return [Number((heatAt(heat, now) + weight).toPrecision(3)), now];
}

/** A text of up to this many lines is read line by line. */
const CLOSE_READING = 30;

/** What each of so many lines counts for when they are shown at once. */
export function weightPerLine(lines: number): number {
  return Math.min(1, Math.sqrt(CLOSE_READING / lines));
}
