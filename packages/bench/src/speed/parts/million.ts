import { race } from "../race.js";
import type { Part } from "./part.js";
import { spreadTable } from "./spread.js";

/** A turn in a session of a million messages, on the memory store. */
export const million: Part = async ({ engines, sizes, rounds }) => {
  const place = { kind: "memory" } as const;
  // The slowest to fill comes first, so that the others fill beside it.
  const contestants = [...engines.toReversed(), "splitMessages" as const];
  const standings = await race(
    contestants.map((contestant) => ({ contestant, size: sizes.huge, place })),
    rounds / 2,
  );
  return { tables: [spreadTable([...standings.slice(0, -1).reverse(), standings.at(-1)!])] };
};
