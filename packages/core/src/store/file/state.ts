import { rm } from "node:fs/promises";
import { join } from "node:path";
import type { StorageChange, StorageQuery } from "@ctxengine/plugin-sdk";
import { KeyIndex } from "../key-index.js";
import { encodeValue } from "../rules.js";
import type { StateWriteOptions } from "../store.js";
import type { Fence } from "./disk.js";
import { NEWLINE, type Span } from "./lines.js";
import { type DamageHandling, type Extent, type OpenRecordFile, RecordFile } from "./record-file.js";
import { encodeBatch, encodeRecord, frameOf, parseMembers } from "./records.js";

/** The file is rewritten when it is this much larger than twice what is live in it. */
const SLACK_BYTES = 256 * 1024;
const CACHED_RECORD_BYTES = 512;
/** It cannot occur inside a JSON string, where quotes are escaped. */
const VALUE_MEMBER = Buffer.from(',"value":');

interface ChangeLabel {
  key: string;
  owner?: string;
  isDeletion: boolean;
}

export interface EncodedChange extends ChangeLabel {
  members: string;
}

/** Where the last change of a key is in the file. */
interface Row extends Span, ChangeLabel {
  /** A short primitive value, once it has been read. A session's scope is read with every request. */
  cached?: unknown;
}

export function encodeChanges(changes: readonly StorageChange[], owner?: string): EncodedChange[] {
  return changes.map(({ key, value }) => {
    const json = encodeValue(key, value);
    const label = JSON.stringify({ key, owner }).slice(1, -1);
    const isDeletion = json === undefined;
    return { key, owner, isDeletion, members: isDeletion ? label : `${label},"value":${json}` };
  });
}

/** The keys that were changed between two offsets. It grows back from the file's end only as far as readers need. */
class StateIndex {
  readonly rows = new KeyIndex<Row>();
  readonly lineage: object;
  readonly #deleted = new Set<string>();
  liveBytes = 0;
  from: number;
  to: number;

  constructor({ lineage, end }: Extent) {
    this.lineage = lineage;
    this.from = this.to = end;
  }

  has(key: string): boolean {
    return this.rows.get(key) !== undefined || this.#deleted.has(key);
  }

  set(row: Row): void {
    this.liveBytes += (row.isDeletion ? 0 : row.length) - (this.rows.get(row.key)?.length ?? 0);
    if (!row.isDeletion) return this.rows.set(row.key, row);
    this.rows.delete(row.key);
    this.#deleted.add(row.key);
  }
}

/** Keys and values as an append-only file of changes. Calls must not overlap. */
export class StateFile {
  readonly #file: RecordFile;
  #index: StateIndex | undefined;

  constructor(folder: string, options: DamageHandling) {
    const format = { format: "ctxengine-state", version: 1 };
    this.#file = new RecordFile(join(folder, "state.jsonl"), { ...options, ...format });
  }

  async header(): Promise<Extent["header"]> {
    return (await this.#file.extent())?.header;
  }

  async get(key: string): Promise<unknown> {
    const extent = await this.#file.extent();
    if (!extent) return undefined;
    const index = this.#indexFor(extent);
    if (index.to === extent.end) {
      const row = index.rows.get(key);
      if (row?.cached !== undefined || (!row && index.from <= extent.start)) return row?.cached;
    }
    const [found] = await this.#readValues(({ rows }) => [rows.get(key) ?? []].flat(), key);
    return found?.value;
  }

  /** Like `get`, for a file that is asked only once: it checks only the lines that name the key, and indexes none. */
  getUnindexed(key: string): Promise<unknown> {
    const label = Buffer.from(`,"key":${JSON.stringify(key)}`);
    return this.#file.read(async ({ reader, extent }) => {
      let value: unknown;
      for await (const lines of reader.forward(extent.start, extent.end)) {
        for (const line of lines.filter(({ bytes }) => bytes.includes(label))) {
          const frame = frameOf(line.bytes);
          if (!frame) await this.#file.setAside(line);
          const change = frame && parseMembers<StorageChange>(frame.members);
          if (change?.key === key) value = change.value;
        }
      }
      return value;
    });
  }

  list(query?: StorageQuery): Promise<{ key: string; value: unknown }[]> {
    return this.#readValues(({ rows }) => rows.list(query).map(([, row]) => row));
  }

  /** `subject` goes into the header of a new file. */
  async write(
    subject: object,
    changes: readonly EncodedChange[],
    fence: Fence,
    { unlessExists }: StateWriteOptions = {},
  ): Promise<boolean> {
    const refused = unlessExists !== undefined && (await this.get(unlessExists)) !== undefined;
    if (refused || changes.length === 0) {
      fence();
      return !refused;
    }
    const batchFrom = (seq: number): Promise<Buffer> => encodeBatch(seq, changes, ({ members }) => members);
    if (!(await this.#file.extent())) {
      await this.#file.replace(subject, [await batchFrom(1)], fence);
      return true;
    }
    await this.#file.extend(fence, subject, async (file) => {
      const { seq, end } = file.extent;
      const index = this.#indexFor(file.extent);
      const batch = await batchFrom(seq + 1);
      await file.append(batch, seq + changes.length);
      if (index.to === end) indexBatch(index, changes, batch, file.extent.end);
      // The write stands even if this fails, as on a full disk; the next write tries again.
      await this.#rewriteIfWasteful(file, fence).catch(() => {});
    });
    return true;
  }

  /** The keys that `owner` wrote last. */
  async ownedBy(owner: string): Promise<string[]> {
    const rows = await this.#file.read(async (file) => (await this.#scan(file)).rows.list());
    return (rows ?? []).filter(([, row]) => row.owner === owner).map(([key]) => key);
  }

  /** Writes the file anew, so that what `owner` wrote is gone from the disk and not only hidden. */
  async deleteOwned(owner: string, fence: Fence): Promise<void> {
    if (await this.#file.extent())
      await this.#file.extend(fence, {}, (file) => this.#rewrite(file, fence, owner));
  }

  async #rewriteIfWasteful(file: OpenRecordFile, fence: Fence): Promise<void> {
    const isWasteful = ({ liveBytes }: StateIndex): boolean => file.extent.end > 2 * liveBytes + SLACK_BYTES;
    // An index of part of the file may count too few live bytes.
    if (isWasteful(this.#indexFor(file.extent)) && isWasteful(await this.#scan(file)))
      await this.#rewrite(file, fence);
  }

  async #rewrite(file: OpenRecordFile, fence: Fence, droppedOwner?: string): Promise<void> {
    // A line may have been damaged since it was indexed, and must be set aside before it is left out.
    this.#index = undefined;
    const kept = (await this.#scan(file)).rows
      .list()
      .filter(([, { owner }]) => droppedOwner === undefined || owner !== droppedOwner);
    if (kept.length === 0) return rm(this.#file.path);
    const offsets = new Set(kept.map(([, { offset }]) => offset));
    await this.#file.replace(file.extent.header ?? {}, copyRecords(file, offsets), fence);
  }

  async #readValues(
    select: (index: StateIndex) => Row[],
    onlyKey?: string,
  ): Promise<{ key: string; value: unknown }[]> {
    const found = await this.#file.read(async (file) => {
      for (;;) {
        const rows = select(await this.#scan(file, onlyKey));
        const frames = (await file.reader.readSpans(rows)).map(frameOf);
        if (frames.every((frame) => frame !== undefined))
          return rows.map((row, at) => ({ key: row.key, value: valueOf(row, frames[at]!.members) }));
        // A line was damaged after it was indexed. The next scan sets it aside.
        this.#index = undefined;
      }
    });
    return found ?? [];
  }

  #indexFor(extent: Extent): StateIndex {
    if (this.#index?.lineage !== extent.lineage) this.#index = new StateIndex(extent);
    return this.#index;
  }

  /** Indexes what was appended since the last scan, then older records: all, or until `onlyKey` is found. */
  async #scan(file: OpenRecordFile, onlyKey?: string): Promise<StateIndex> {
    const { start, end } = file.extent;
    const index = this.#indexFor(file.extent);
    const appended: Row[] = [];
    for await (const row of this.#rowsBackward(file, Math.max(index.to, start), end)) appended.push(row);
    for (const row of appended.reverse()) index.set(row);
    index.to = end;
    if (onlyKey !== undefined && index.has(onlyKey)) return index;
    for await (const row of this.#rowsBackward(file, start, index.from)) {
      if (!index.has(row.key)) index.set(row);
      index.from = row.offset;
      if (row.key === onlyKey) return index;
    }
    index.from = start;
    return index;
  }

  async *#rowsBackward({ reader }: OpenRecordFile, start: number, end: number): AsyncGenerator<Row> {
    for await (const line of reader.backward(start, end)) {
      const members = frameOf(line.bytes)?.members;
      if (!members) await this.#file.setAside(line);
      // Earlier releases also wrote `page` and `checkpoint` records.
      if (members?.toString("latin1", 0, 5) !== '"key"') continue;
      const valueAt = members.indexOf(VALUE_MEMBER);
      const isDeletion = valueAt < 0;
      const { key, owner } = parseMembers<ChangeLabel>(isDeletion ? members : members.subarray(0, valueAt));
      yield { key, owner, isDeletion, offset: line.offset, length: line.bytes.length };
    }
  }
}

function valueOf(row: Row, members: Buffer): unknown {
  const { value } = parseMembers<{ value: unknown }>(members);
  if (typeof value !== "object" && row.length <= CACHED_RECORD_BYTES) row.cached = value;
  return value;
}

/** Spares a writer reading back the batch that it has just written, up to `end`. */
function indexBatch(index: StateIndex, changes: readonly ChangeLabel[], batch: Buffer, end: number): void {
  let at = 0;
  for (const { key, owner, isDeletion } of changes) {
    const length = batch.indexOf(NEWLINE, at) + 1 - at;
    index.set({ key, owner, isDeletion, offset: end - batch.length + at, length });
    at += length;
  }
  index.to = end;
}

/**
 * Each record becomes a batch of its own, since the one that completed its batch may be left out.
 * The `seq`s go on from the old file's, so that no reader takes the new file for the one that it knows.
 */
async function* copyRecords(
  { reader, extent }: OpenRecordFile,
  offsets: Set<number>,
): AsyncGenerator<Buffer> {
  let { seq } = extent;
  for await (const lines of reader.forward(extent.start, extent.end)) {
    const kept = lines.filter(({ offset }) => offsets.has(offset));
    yield Buffer.concat(
      kept.map(({ bytes }) => encodeRecord(++seq, seq, frameOf(bytes)!.members.toString())),
    );
  }
}
