import { COLD, heatAt } from "../memory/heat.js";
import type { Memory } from "../memory/memory.js";
import { WEIGHTS } from "../weights.js";
import type { WriteContext } from "./context.js";
import type { Passage } from "./passages.js";

const ELSEWHERE = "Elsewhere";

/** Lists the likeliest names that the prompt lacks, each after a file that holds it now. */
export function nameIndex(
  names: Iterable<string>,
  inFiles: readonly Passage[],
  memory: Memory,
  { room, visible, count }: WriteContext,
): string {
  const { now, used, seen, files } = memory;
  const homes = new Map<string, Passage["source"]>();
  for (const { content, source } of inFiles.toSorted((a, b) => a.worth - b.worth))
    for (const name of content.names) homes.set(name, source);
  const worthOf = (name: string): number => {
    const glimpses =
      heatAt(seen.get(name) ?? COLD, now) + WEIGHTS.glimpse * heatAt(homes.get(name)?.heat ?? COLD, now);
    return (
      heatAt(used.get(name) ?? COLD, now) +
      heatAt(files.byPath.get(name)?.heat ?? COLD, now) +
      WEIGHTS.glimpse * glimpses
    );
  };
  const ranked = [...new Set([...names, ...homes.keys()])]
    .filter((name) => !visible.has(name))
    .map((name) => ({ name, worth: worthOf(name) }))
    .sort((a, b) => b.worth - a.worth);

  const groups = new Map<string, string[]>();
  let left = room;
  for (const { name } of ranked) {
    if (visible.has(name)) continue;
    const home = homes.has(name) ? memory.displayPath(homes.get(name)!.name) : ELSEWHERE;
    left -= count(` ${name}`) + (groups.has(home) ? 0 : count(`${home}:\n`));
    if (left < 0) break;
    if (!groups.has(home)) {
      groups.set(home, []);
      visible.add(home);
    }
    groups.get(home)!.push(name);
    visible.add(name);
  }
  return [...groups].map(([home, held]) => `${home}: ${held.join(" ")}`).join("\n");
}
