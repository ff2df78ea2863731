import { rm } from "node:fs/promises";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import type { LogEntry } from "../entries.js";
import { IGNORE_DAMAGE } from "./damage.js";
import type { Fence } from "./disk.js";
import { HashTable } from "./hash-table.js";
import { RecordFile, type OpenRecordFile } from "./record-file.js";
import type { LogFiles } from "./log.js";
import { encodeRecord, frameOf, parseMembers, type Frame } from "./records.js";

/** Entries to a record. Those past the last whole block are read from the log. */
const BLOCK = 256;
const HASH_BYTES = 4;

function hashesIn(frame: Frame): Buffer {
  return Buffer.from(parseMembers<{ hashes: string }>(frame.members).hashes, "base64");
}

/**
 * Finds entries by id. The hash of each id is saved beside the log, so that a first search need not read it.
 * The file is only a shortcut: where it is missing or wrong, the log is read. Calls must not overlap.
 */
export class IdIndex {
  readonly #log: LogFiles;
  readonly #recordFile: RecordFile;
  #loaded: { table: HashTable; lineage: object } | undefined;
  /** The hashes of the entries after `after`, which this writer appended. They spare reading those back. */
  #appended: { after: number; hashes: number[]; lineage: object } | undefined;

  constructor(folder: string, log: LogFiles) {
    this.#log = log;
    this.#recordFile = new RecordFile(join(folder, "ids.index"), {
      format: "ctxengine-ids",
      version: 1,
      damage: IGNORE_DAMAGE,
      mayBeWritten: () => true,
    });
  }

  async find(ids: readonly string[]): Promise<LogEntry[]> {
    const { head, lineage } = this.#log;
    if (this.#loaded?.lineage !== lineage) this.#loaded = { table: await this.#load(), lineage };
    const { table } = this.#loaded;
    while (table.size < head) addAll(table, await this.#hashesAfter(table.size));
    const wanted = new Set(ids);
    const candidates = await this.#log.get([...wanted].flatMap((id) => table.seqsOf(crc32(id))));
    return candidates.filter(({ id }) => wanted.has(id));
  }

  /** Call it with entries that were just appended. */
  async noteAppended(entries: readonly LogEntry[], fence: Fence): Promise<void> {
    const { head, lineage } = this.#log;
    const before = head - entries.length;
    const hashes = entries.map(({ id }) => crc32(id));
    if (this.#loaded?.table.size === before) for (const hash of hashes) this.#loaded.table.add(hash);
    const last = this.#appended;
    const continues = last?.lineage === lineage && last.after + last.hashes.length === before;
    this.#appended = continues
      ? { ...last, hashes: last.hashes.concat(hashes) }
      : { after: before, hashes, lineage };

    const blocks = Math.floor(head / BLOCK);
    if (blocks === Math.floor(before / BLOCK)) return;
    // The append stands even if this fails; the next block catches up.
    await this.#save(blocks, fence).catch(() => {});
    this.#appended = { after: blocks * BLOCK, hashes: hashes.slice(blocks * BLOCK - before), lineage };
  }

  async #save(blocks: number, fence: Fence): Promise<void> {
    const saved = (await this.#recordFile.read((file) => this.#trustedBlocks(file))) ?? 0;
    const records: Buffer[] = [];
    for (let block = saved + 1; block <= blocks; block++) {
      const hashes = await this.#hashesAfter((block - 1) * BLOCK);
      records.push(encodeRecord(block, block, `"hashes":"${hashes.toString("base64")}"`));
    }
    if (saved === 0) await this.#recordFile.replace({}, records, fence);
    else if (saved < blocks)
      await this.#recordFile.extend(fence, {}, (file) => file.append(Buffer.concat(records), blocks));
  }

  async #load(): Promise<HashTable> {
    const table = new HashTable(this.#log.head);
    const whole = await this.#recordFile.read(async (file) => {
      if ((await this.#trustedBlocks(file)) === 0) return true;
      for await (const lines of file.reader.forward(file.extent.start, file.extent.end)) {
        for (const { bytes } of lines) {
          const frame = frameOf(bytes);
          if (frame?.seq !== table.size / BLOCK + 1) return false;
          addAll(table, hashesIn(frame));
        }
      }
      return true;
    });
    // So that a writer makes it anew. A reader may lack the right to.
    if (whole === false) await rm(this.#recordFile.path).catch(() => {});
    return table;
  }

  /** How many blocks the file has, or 0 if its last one is not the log's, as after the log was cut short. */
  async #trustedBlocks({ reader, extent }: OpenRecordFile): Promise<number> {
    if (extent.seq * BLOCK > this.#log.head) return 0;
    for await (const { bytes } of reader.backward(extent.start, extent.end)) {
      const frame = frameOf(bytes);
      const [entry] = await this.#log.get([extent.seq * BLOCK]);
      const saved = frame && hashesIn(frame).readUInt32LE((BLOCK - 1) * HASH_BYTES);
      return entry && saved === crc32(entry.id) ? extent.seq : 0;
    }
    return 0;
  }

  /** Up to a block of hashes. A lost entry's `seq` stands in for its id. */
  async #hashesAfter(after: number): Promise<Buffer> {
    const count = Math.min(BLOCK, this.#log.head - after);
    const own = this.#appended?.lineage === this.#log.lineage ? this.#appended : undefined;
    const seqs = Array.from({ length: count }, (_, index) => after + 1 + index);
    const knownHash = (seq: number): number | undefined => own?.hashes[seq - 1 - own.after];
    const entries = await this.#log.get(seqs.filter((seq) => knownHash(seq) === undefined));
    const ids = new Map(entries.map(({ seq, id }) => [seq, id]));
    const hashes = Buffer.alloc(count * HASH_BYTES);
    for (const [index, seq] of seqs.entries())
      hashes.writeUInt32LE(knownHash(seq) ?? crc32(ids.get(seq) ?? String(seq)), index * HASH_BYTES);
    return hashes;
  }
}

function addAll(table: HashTable, hashes: Buffer): void {
  for (let offset = 0; offset < hashes.length; offset += HASH_BYTES) table.add(hashes.readUInt32LE(offset));
}
