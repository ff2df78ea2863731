import { z } from "zod";

export const treeEntrySchema = z.looseObject({
  type: z.string(),
  id: z.string().optional(),
  parentId: z.string().nullish(),
});

/** An entry of a log in which each entry names the one that it follows. */
export interface TreeEntry {
  id: string | undefined;
  /** `null` at a root. */
  parentId: string | null | undefined;
}

/**
 * The entries that lead to the last one, oldest first.
 * An entry whose parent is not named, or is not in the file, follows the entry above it.
 */
export function activeBranch<Entry extends TreeEntry>(entries: readonly Entry[]): Entry[] {
  const indexes = new Map<string, number>();
  const parents = entries.map(({ id, parentId }, index) => {
    const named = parentId == null ? undefined : indexes.get(parentId);
    if (id !== undefined) indexes.set(id, index);
    return parentId === null ? -1 : (named ?? index - 1);
  });

  const branch: Entry[] = [];
  for (let index = entries.length - 1; index >= 0; index = parents[index]!) branch.push(entries[index]!);
  return branch.reverse();
}

/** Epoch milliseconds of an entry's time, as fields to spread into its message. */
export function timeOf(timestamp: unknown): { timestamp?: number } {
  const parse = (text: string): number => (/^\d{10,}$/.test(text) ? Number(text) : Date.parse(text));
  const time = typeof timestamp === "string" ? parse(timestamp) : timestamp;
  return typeof time === "number" && Number.isFinite(time) ? { timestamp: time } : {};
}

export function splitBefore<Item>(items: Item[], startsGroup: (item: Item) => boolean): Item[][] {
  const groups: Item[][] = [];
  for (const item of items) {
    if (groups.length === 0 || startsGroup(item)) groups.push([]);
    groups.at(-1)!.push(item);
  }
  return groups;
}

/** The model that is named most often, as fields to spread into a conversation. */
export function mainModel(names: readonly unknown[]): { model?: string } {
  const counts = new Map<string, number>();
  for (const name of names)
    if (name && typeof name === "string") counts.set(name, (counts.get(name) ?? 0) + 1);
  const [most] = [...counts].sort((a, b) => b[1] - a[1]);
  return most ? { model: most[0] } : {};
}
