import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { LRUCache } from "lru-cache";
import pLimit from "p-limit";
import type { LogEntry } from "../entries.js";
import { firstWhere } from "../key-index.js";
import { checkContinues } from "../rules.js";
import type { LogQuery } from "../store.js";
import { type Fence, ignoreMissing, statsOf } from "./disk.js";
import type { DamageHandling, Extent } from "./record-file.js";
import { encodeBatch } from "./records.js";
import { encodeEntry, LOG_VERSION, Segment, type EntryRange } from "./segment.js";

const SEGMENT_NAME = /^log-(\d{12})\.jsonl$/;
/** Wanted entries this close together are read in one pass. */
const SAME_RANGE = 32;
const FILES_AT_ONCE = 4;

/** A session's log: a file for each rotation, named after its first `seq`. Calls must not overlap. */
export class LogFiles {
  /** The last `seq`, as of the last `refresh`. */
  head = 0;
  /** The same object for as long as the log has only grown. */
  lineage: object = {};
  readonly #folder: string;
  readonly #options: DamageHandling;
  readonly #segments = new LRUCache<number, Segment>({ max: 16 });
  #firstSeqs: number[] = [];
  #newest: { segment: Segment; extent: Extent } | undefined;
  /** A writer reads its own last entry back with each lease. It holds while the file has this extent. */
  #lastWritten: { entry: LogEntry; extent: Extent } | undefined;

  constructor(folder: string, options: DamageHandling) {
    this.#folder = folder;
    this.#options = options;
  }

  get newestPath(): string {
    return this.#pathOf(this.#firstSeqs.at(-1) ?? 1);
  }

  /** Catches up with other writers. The folder is listed only the first time, or if the log did not just grow. */
  async refresh(): Promise<void> {
    if (await this.#followNewest()) return;
    const names = (await readdir(this.#folder).catch(ignoreMissing)) ?? [];
    this.#firstSeqs = names
      .map((name) => Number(SEGMENT_NAME.exec(name)?.[1]))
      .filter((seq) => seq > 0)
      .sort((a, b) => a - b);
    this.#segments.clear();
    this.#newest = undefined;
    this.lineage = {};
    this.head = 0;
    const [oldest] = this.#firstSeqs;
    if (oldest === undefined) return;
    if (oldest > 1) {
      this.#options.damage.report({ place: this.#folder, reason: `entries 1 to ${oldest - 1} are missing` });
    }
    await this.#openNewest();
  }

  /** From the newest header that can be read. */
  async sessionKey(): Promise<string | undefined> {
    for (const firstSeq of this.#firstSeqs.toReversed()) {
      const key = (await this.#segment(firstSeq).extent())?.header?.sessionKey;
      if (typeof key === "string") return key;
    }
    return undefined;
  }

  async read({ after = 0, before = Infinity, limit = Infinity, fromEnd }: LogQuery = {}): Promise<
    LogEntry[]
  > {
    let [first, last] = [Math.max(after, 0) + 1, Math.min(before - 1, this.head)];
    const written = this.#lastWritten;
    if (
      first === last &&
      limit >= 1 &&
      written?.entry.seq === last &&
      written.extent === this.#newest?.extent
    )
      return [written.entry];
    let entries: LogEntry[] = [];
    // More than one pass only where damage left gaps.
    while (first <= last && entries.length < limit) {
      const count = Math.min(limit - entries.length, last - first + 1);
      const start = fromEnd ? last - count + 1 : first;
      const found = await this.#readRanges([{ first: start, last: start + count - 1 }]);
      entries = fromEnd ? found.concat(entries) : entries.concat(found);
      if (fromEnd) last -= count;
      else first += count;
    }
    return entries;
  }

  get(seqs: readonly number[]): Promise<LogEntry[]> {
    const wanted = new Set(seqs.filter((seq) => Number.isInteger(seq) && seq >= 1 && seq <= this.head));
    const ranges: EntryRange[] = [];
    for (const seq of [...wanted].sort((a, b) => a - b)) {
      const range = ranges.at(-1);
      if (range && seq - range.last <= SAME_RANGE) range.last = seq;
      else ranges.push({ first: seq, last: seq, wanted });
    }
    return this.#readRanges(ranges);
  }

  /** A batch with an entry that rotates starts the successor as a whole, so that it stays all or none. */
  async append(sessionKey: string, entries: readonly LogEntry[], fence: Fence): Promise<void> {
    // A lost lease is the cause to name, not the conflict that follows from it.
    if (entries[0]?.seq !== this.head + 1) fence();
    if (entries.length === 0) return;
    checkContinues(sessionKey, this.head, entries);
    const [firstSeq, lastSeq] = [this.head + 1, this.head + entries.length];
    const batchFor = (version: unknown): Promise<Buffer> =>
      encodeBatch(firstSeq, entries, (entry) => encodeEntry(entry, version));
    const rotates = entries.some((entry) => entry.type === "compaction" && entry.rotates);
    const newest = this.#newest;
    if (newest && (!rotates || newest.segment.firstSeq === firstSeq)) {
      await newest.segment.extend(fence, { sessionKey }, async (file) => {
        await file.append(await batchFor(file.extent.header?.version), lastSeq);
        this.#noteWritten(entries.at(-1)!, file.extent);
      });
      this.head = lastSeq;
      return;
    }
    // Leaves no unfinished write at the end of the file that is closed.
    await newest?.segment.extend(fence, { sessionKey }, async () => {});
    await this.#segment(firstSeq).replace({ sessionKey }, [await batchFor(LOG_VERSION)], fence);
    this.#firstSeqs.push(firstSeq);
    await this.#openNewest();
    this.#noteWritten(entries.at(-1)!, this.#newest?.extent);
  }

  #noteWritten(entry: LogEntry, extent: Extent | undefined): void {
    this.#lastWritten = extent && Object.isFrozen(entry) ? { entry, extent } : undefined;
  }

  /** False if the folder must be listed again. */
  async #followNewest(): Promise<boolean> {
    while (this.#newest) {
      const { segment, extent: before } = this.#newest;
      const extent = await segment.extent();
      // The next file is named after this one's last `seq`, which damage at its end hides.
      if (extent?.lineage !== before.lineage || extent.endsDamaged) return false;
      this.#newest.extent = extent;
      this.head = Math.max(extent.seq, segment.firstSeq - 1);
      if (extent.seq === 0 || !statsOf(this.#pathOf(this.head + 1))) return true;
      this.#firstSeqs.push(this.head + 1);
      await this.#openNewest();
    }
    return false;
  }

  async #openNewest(): Promise<void> {
    const segment = this.#segment(this.#firstSeqs.at(-1)!);
    this.#newest = undefined;
    const extent = await segment.extent();
    this.#newest = extent && { segment, extent };
    this.head = extent ? Math.max(extent.seq, segment.firstSeq - 1) : 0;
  }

  async #readRanges(ranges: readonly EntryRange[]): Promise<LogEntry[]> {
    const byFile = new Map<number, EntryRange[]>();
    for (const range of ranges) {
      const start = Math.max(firstWhere(this.#firstSeqs, (seq) => seq > range.first) - 1, 0);
      for (let index = start; (this.#firstSeqs[index] ?? Infinity) <= range.last; index++) {
        const firstSeq = this.#firstSeqs[index]!;
        const last = Math.min(range.last, (this.#firstSeqs[index + 1] ?? Infinity) - 1);
        if (!byFile.has(firstSeq)) byFile.set(firstSeq, []);
        byFile.get(firstSeq)!.push({ ...range, first: Math.max(range.first, firstSeq), last });
      }
    }
    const pages = await pLimit(FILES_AT_ONCE).map(byFile, ([seq, parts]) =>
      this.#segment(seq).entries(parts),
    );
    return pages.flat();
  }

  #segment(firstSeq: number): Segment {
    if (this.#newest?.segment.firstSeq === firstSeq) return this.#newest.segment;
    const segment =
      this.#segments.get(firstSeq) ??
      new Segment(this.#pathOf(firstSeq), firstSeq, {
        format: "ctxengine-log",
        version: LOG_VERSION,
        damage: this.#options.damage,
        mayBeWritten: () => firstSeq === this.#firstSeqs.at(-1) && this.#options.mayBeWritten(),
      });
    this.#segments.set(firstSeq, segment);
    return segment;
  }

  #pathOf(firstSeq: number): string {
    return join(this.#folder, `log-${String(firstSeq).padStart(12, "0")}.jsonl`);
  }
}
