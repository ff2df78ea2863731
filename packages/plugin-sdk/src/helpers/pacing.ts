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
  if (isLong) await setImmediate();
  while (results.length < items.length) {
    const ranOutOfTime = mapBatch(items, work, results, atOnce);
    if (ranOutOfTime || isLong) await setImmediate();
  }
  return results;
}

/** Adds the next `count` results, or fewer if they take too long, which it then reports. */
function mapBatch<Item, Result>(
  items: readonly Item[],
  work: (item: Item, index: number) => Result,
  results: Result[],
  count: number,
): boolean {
  const deadline = performance.now() + MS_AT_ONCE;
  const end = Math.min(items.length, results.length + count);
  for (let index = results.length; index < end; index++) {
    results.push(work(items[index]!, index));
    if (performance.now() > deadline) return true;
  }
  return false;
}

/** Between two passes over a list, gives the event loop a turn if that list is as long as an import. */
export async function pauseIfLong({ length }: { length: number }): Promise<void> {
  if (length > LONG_LIST) await setImmediate();
}
