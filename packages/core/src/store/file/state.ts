import { rm } from "node:fs/promises";
import { join } from "node:path";
import type { StorageChange, StorageQuery } from "@ctxengine/plugin-sdk";
import { encodeValue } from "../rules.js";
import type { StateWriteOptions } from "../store.js";
import type { Fence } from "./disk.js";
import { NEWLINE } from "./lines.js";
import { type OpenRecordFile, RecordFile, type RecordFileOptions, type Subject } from "./record-file.js";
import { encodeBatch, frameOf, parseMembers } from "./records.js";
import { BrokenIndex, type Checkpoint, membersAt, type Row, StateIndex } from "./state-index.js";

/** A checkpoint is written when an opener would have to read more than this. */
const BACKLOG = { records: 256, bytes: 512 * 1024 };
/** The file is rewritten when it is this much larger than twice what is live in it. */
const SLACK_BYTES = 256 * 1024;
const RECENT_VALUES = 8;
/** It cannot occur inside a JSON string, where quotes are escaped. */
const VALUE_MEMBER = Buffer.from(',"value":');

const isOverdue = (records: number, bytes: number): boolean =>
  records >= BACKLOG.records || bytes >= BACKLOG.bytes;

interface StateChange {
  row: Row;
  owner: string | undefined;
  deleted: boolean;
}

/** The changes from `start` on, oldest first; if a checkpoint is trusted and found, those after it. */
async function changesSince(
  recordFile: RecordFile,
  { reader, extent }: OpenRecordFile,
  start: number,
  trustCheckpoints: boolean,
): Promise<{ changes: StateChange[]; checkpoint?: Checkpoint }> {
  const changes: StateChange[] = [];
  for await (const line of reader.backward(start, extent.end)) {
    const members = frameOf(line.bytes)?.members;
    if (!members) {
      await recordFile.setAside(line);
    } else if (members.toString("latin1", 0, 5) === '"key"') {
      const valueAt = members.indexOf(VALUE_MEMBER);
      const label = valueAt < 0 ? members : members.subarray(0, valueAt);
      const { key, owner } = parseMembers<{ key: string; owner?: string }>(label);
      changes.push({ row: [key, line.offset, line.bytes.length], owner, deleted: valueAt < 0 });
    } else if (trustCheckpoints) {
      const { checkpoint } = parseMembers<{ checkpoint?: Checkpoint }>(members);
      if (checkpoint?.at === line.offset) return { changes: changes.reverse(), checkpoint };
    }
  }
  return { changes: changes.reverse() };
}

export function encodeChanges(changes: readonly StorageChange[], owner?: string): string[] {
  return changes.map(({ key, value }) => {
    const json = encodeValue(key, value);
    const label = JSON.stringify({ key, owner }).slice(1, -1);
    return json === undefined ? label : `${label},"value":${json}`;
  });
}

/** Keys and values as an append-only file of changes, with its index in it. Calls must not overlap. */
export class StateFile {
  readonly #recordFile: RecordFile;
  #view: { index: StateIndex; lineage: object; end: number; seq: number } | undefined;
  /** A file of this lineage has a broken index, and is read in full until it is rewritten. */
  #distrusted: object | undefined;
  /** Plain values that were read since the file last changed. A session's scope is read with every request. */
  #recent: { extent: object; values: Map<string, unknown> } | undefined;

  constructor(folder: string, options: Omit<RecordFileOptions, "format" | "version">) {
    this.#recordFile = new RecordFile(join(folder, "state.jsonl"), {
      ...options,
      format: "ctxengine-state",
      version: 1,
    });
  }

  async get(key: string): Promise<unknown> {
    const extent = await this.#recordFile.extent();
    if (!extent) return undefined;
    if (this.#recent?.extent !== extent) this.#recent = { extent, values: new Map() };
    const { values } = this.#recent;
    if (values.has(key)) return values.get(key);
    const rows = await this.#readRows(async (index, { reader }) => {
      const row = await index.get(reader, key);
      return row ? [row] : [];
    });
    const value = rows[0]?.value;
    if (typeof value !== "object" && values.size < RECENT_VALUES) values.set(key, value);
    return value;
  }

  list(query?: StorageQuery): Promise<{ key: string; value: unknown }[]> {
    return this.#readRows((index, { reader }) => index.list(reader, query));
  }

  /** `records` come from `encodeChanges`. */
  async write(
    subject: Subject,
    records: readonly string[],
    fence: Fence,
    { unlessExists }: StateWriteOptions = {},
  ): Promise<boolean> {
    const refused = unlessExists !== undefined && (await this.get(unlessExists)) !== undefined;
    if (refused || records.length === 0) {
      await fence();
      return !refused;
    }
    let isDue = true;
    if (await this.#recordFile.extent()) {
      await this.#recordFile.extend(fence, subject, async (file) => {
        const before = file.extent;
        const batch = await encodeBatch(before.seq + 1, records);
        await file.append(batch, before.seq + records.length);
        // What was added since the index last caught up bounds its backlog, with no need to read the file.
        const view = this.#view?.lineage === before.lineage ? this.#view : undefined;
        if (view) {
          const { records: count, bytes } = view.index.backlog;
          isDue = isOverdue(count + file.extent.seq - view.seq, bytes + file.extent.end - view.end);
        }
        if (this.#recent?.extent !== before) return;
        this.#recent.extent = file.extent;
        for (const key of this.#recent.values.keys())
          if (records.some((record) => record.startsWith(`"key":${JSON.stringify(key)}`)))
            this.#recent.values.delete(key);
      });
    } else {
      await this.#recordFile.replace(subject, [await encodeBatch(1, records)], fence);
    }
    // The write stands even if this fails, as on a full disk; the next write tries again.
    if (isDue) await this.#tidy(subject, fence).catch(() => {});
    return true;
  }

  /** The header, and the keys that `owner` wrote last. It reads the whole file. */
  async ownedBy(owner: string): Promise<{ header: Subject | undefined; keys: string[] } | undefined> {
    return this.#recordFile.read(async (file) => ({
      header: file.extent.header,
      keys: (await this.#liveChanges(file))
        .filter((change) => change.owner === owner)
        .map(({ row }) => row[0]),
    }));
  }

  /** Writes the file anew without overwritten values, and without the rows of `droppedOwner`. */
  async rewrite(fence: Fence, droppedOwner?: string): Promise<void> {
    if (!(await this.#recordFile.extent())) return;
    await this.#recordFile.extend(fence, {}, async (file) => {
      const kept = (await this.#liveChanges(file)).filter(
        ({ owner }) => droppedOwner === undefined || owner !== droppedOwner,
      );
      if (kept.length === 0) return rm(this.#recordFile.path);
      const subject = file.extent.header ?? {};
      const start = this.#recordFile.headerLine(subject).length;
      return this.#recordFile.replace(subject, copyRows(file, kept, start), fence);
    });
  }

  async #liveChanges(file: OpenRecordFile): Promise<StateChange[]> {
    const { changes } = await changesSince(this.#recordFile, file, file.extent.start, false);
    return [...new Map(changes.map((change) => [change.row[0], change])).values()].filter(
      ({ deleted }) => !deleted,
    );
  }

  async #readRows(
    locate: (index: StateIndex, file: OpenRecordFile) => Promise<Row[]>,
  ): Promise<{ key: string; value: unknown }[]> {
    const found = await this.#recordFile.read((file) =>
      this.#withIndex(file, async (index) => {
        const rows = await locate(index, file);
        const lines = await file.reader.readSpans(rows.map(([, offset, length]) => ({ offset, length })));
        return lines.map((line) => membersAt<{ key: string; value: unknown }>(line));
      }),
    );
    return found?.map(({ key, value }) => ({ key, value })) ?? [];
  }

  async #withIndex<Result>(
    file: OpenRecordFile,
    work: (index: StateIndex) => Promise<Result>,
  ): Promise<Result> {
    try {
      return await work(await this.#catchUp(file));
    } catch (error) {
      if (!(error instanceof BrokenIndex)) throw error;
      this.#distrusted = file.extent.lineage;
      this.#view = undefined;
      return work(await this.#catchUp(file));
    }
  }

  async #catchUp(file: OpenRecordFile): Promise<StateIndex> {
    const { lineage, start, end, seq } = file.extent;
    const known = this.#view?.lineage === lineage ? this.#view : { index: new StateIndex(), end: start };
    const { changes, checkpoint } = await changesSince(
      this.#recordFile,
      file,
      known.end,
      lineage !== this.#distrusted,
    );
    const index = checkpoint ? new StateIndex(checkpoint.pages) : known.index;
    for (const { row, deleted } of changes) index.apply(row, deleted);
    this.#view = { index, lineage, end, seq };
    return index;
  }

  async #tidy(subject: Subject, fence: Fence): Promise<void> {
    const due = await this.#recordFile.read(async (file) => {
      const { backlog } = await this.#catchUp(file);
      return isOverdue(backlog.records, backlog.bytes);
    });
    if (!due) return;
    let wasteful = false;
    await this.#recordFile.extend(fence, subject, async (file) => {
      const { batch, lastSeq } = await this.#withIndex(file, (index) =>
        index.checkpoint(file.reader, file.nextOffset, file.extent.seq + 1),
      );
      await file.append(batch, lastSeq);
      const { liveBytes } = await this.#catchUp(file);
      wasteful = file.extent.lineage === this.#distrusted || file.extent.end > 2 * liveBytes + SLACK_BYTES;
    });
    if (wasteful) await this.rewrite(fence);
  }
}

/** The kept lines as they are, then a checkpoint of where they now lie. */
async function* copyRows(
  { reader, extent }: OpenRecordFile,
  kept: StateChange[],
  start: number,
): AsyncGenerator<Buffer> {
  const keys = new Map(kept.map(({ row: [key, offset] }) => [offset, key]));
  const index = new StateIndex();
  let offset = start;
  for await (const lines of reader.forward(extent.start, extent.end)) {
    const copied = lines.filter((line) => keys.has(line.offset));
    yield Buffer.concat(
      copied.map((line) => {
        const bytes =
          line.bytes.at(-1) === NEWLINE ? line.bytes : Buffer.concat([line.bytes, Buffer.of(NEWLINE)]);
        index.apply([keys.get(line.offset)!, offset, bytes.length], false);
        offset += bytes.length;
        return bytes;
      }),
    );
  }
  yield (await index.checkpoint(reader, offset, extent.seq + 1)).batch;
}
