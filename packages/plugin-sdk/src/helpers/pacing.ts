import { setImmediate } from "node:timers/promises";

/** A few milliseconds' worth of converting, copying or counting ordinary messages. */
const ITEMS_AT_ONCE = 200;
const MS_AT_ONCE = 15;
const LONG_LIST = 2_000;

/** Like `items.map`, but many or slow items give the event loop its turns, the last of them after the work. */
export async function mapPaced<Item, Result>(
  items: readonly Item[],
  work: (item: Item, index: number) => Result,
  atOnce: number = ITEMS_AT_ONCE,
): Promise<Result[]> {
  const results: Result[] = [];
  const isLong = items.length > atOnce;
  let since = performance.now();
  for (const [index, item] of items.entries()) {
    if (isLong && index % atOnce === 0) since = await pause();
    results.push(work(item, index));
    if (performance.now() - since > MS_AT_ONCE) since = await pause();
  }
  if (isLong) await pause();
  return results;
}

async function pause(): Promise<number> {
  await setImmediate();
  return performance.now();
}

/** Between two passes over a list, gives the event loop a turn if that list is as long as an import. */
export async function pauseIfLong({ length }: { length: number }): Promise<void> {
  if (length > LONG_LIST) await setImmediate();
}
