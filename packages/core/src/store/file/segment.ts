import { brotliCompressSync, brotliDecompressSync, constants } from "node:zlib";
import { blocksOf } from "@ctxengine/plugin-sdk";
import type { LogEntry } from "../entries.js";
import { firstWhere } from "../key-index.js";
import { RecordFile, type RecordFileOptions, type OpenRecordFile } from "./record-file.js";
import type { LineReader } from "./lines.js";
import { frameOf, parseMembers } from "./records.js";

/** Version 2 may hold compressed entries. */
export const LOG_VERSION = 2;
const WORTH_COMPRESSING = 2 * 1024;
const FAST_BROTLI = { params: { [constants.BROTLI_PARAM_QUALITY]: 5, [constants.BROTLI_PARAM_LGWIN]: 20 } };
/** A search stops this close to its aim, and the rest is read through. */
const NEAR_ENTRIES = 32;
const NEAR_BYTES = 16 * 1024;
const MAX_SEEK_POINTS = 4096;

/** Entries from `seq` on lie from `offset` on. */
interface SeekPoint {
  seq: number;
  offset: number;
}

/** The entries from `first` to `last`; of those only the `wanted`, if that is given. */
export interface EntryRange {
  first: number;
  last: number;
  wanted?: ReadonlySet<number>;
}

/** Compactions and tools' text make most of a log. What the user and the model said stays readable. */
function isBulk(entry: LogEntry): boolean {
  if (entry.type !== "message") return entry.type === "compaction";
  return entry.message.role === "toolResult" && blocksOf(entry.message).every(({ type }) => type === "text");
}

export function encodeEntry(entry: LogEntry, version: unknown): string {
  const json = JSON.stringify(entry);
  return version === LOG_VERSION && json.length >= WORTH_COMPRESSING && isBulk(entry)
    ? `"brotli":"${brotliCompressSync(json, FAST_BROTLI).toString("base64")}"`
    : `"entry":${json}`;
}

function decodeEntry(members: Buffer): LogEntry {
  const { entry, brotli } = parseMembers<{ entry?: LogEntry; brotli: string }>(members);
  return entry ?? (JSON.parse(brotliDecompressSync(Buffer.from(brotli, "base64")).toString()) as LogEntry);
}

/** The first record that starts after `offset` and before `ceiling`. */
async function probe(
  reader: LineReader,
  offset: number,
  ceiling: number,
  end: number,
): Promise<SeekPoint | undefined> {
  for await (const lines of reader.forward(offset, end)) {
    for (const line of lines) {
      if (line.offset >= ceiling) return undefined;
      const frame = line.offset > offset && frameOf(line.bytes);
      if (frame) return { seq: frame.seq, offset: line.offset };
    }
  }
  return undefined;
}

/** One file of a log. Its lines are in `seq` order, so it is searched in place and needs no index. */
export class Segment extends RecordFile {
  #seekPoints: SeekPoint[] = [];
  #lineage: object | undefined;

  constructor(
    path: string,
    readonly firstSeq: number,
    options: RecordFileOptions,
  ) {
    super(path, options);
  }

  async entries(ranges: readonly EntryRange[]): Promise<LogEntry[]> {
    const entries = await this.read(async (file) => {
      if (this.#lineage !== file.extent.lineage) this.#seekPoints = [];
      this.#lineage = file.extent.lineage;
      const scans = ranges.map((range) => this.#scan(file, range));
      // If one fails, the file must stay open for the others: its descriptor would be reused.
      await Promise.allSettled(scans);
      return (await Promise.all(scans)).flat();
    });
    return entries ?? [];
  }

  async #scan(file: OpenRecordFile, { first, last, wanted }: EntryRange): Promise<LogEntry[]> {
    const entries: LogEntry[] = [];
    const from = await this.#seek(file, first);
    let next = from.seq;
    let explained = false;
    const skipTo = (seq: number): void => {
      if (seq === next || explained) return;
      const reason = `entries ${next} to ${seq - 1} are missing`;
      this.options.damage.report({ place: this.path, reason });
    };
    for await (const lines of file.reader.forward(from.offset, file.extent.end)) {
      for (const line of lines) {
        const frame = frameOf(line.bytes);
        if (!frame || frame.seq < next) {
          await this.setAside(line, frame && "an entry that is repeated or out of order");
          explained = true;
          continue;
        }
        skipTo(frame.seq);
        [next, explained] = [frame.seq + 1, false];
        if (frame.seq >= first && frame.seq <= last && (wanted?.has(frame.seq) ?? true)) {
          entries.push(decodeEntry(frame.members));
        }
        if (frame.seq >= last) {
          this.#remember({ seq: frame.seq, offset: line.offset });
          return entries;
        }
      }
    }
    skipTo(last + 1);
    return entries;
  }

  /** A seek point at or shortly before `seq`. It interpolates, and halves every third step in case sizes are skewed. */
  async #seek({ reader, extent }: OpenRecordFile, seq: number): Promise<SeekPoint> {
    const index = firstWhere(this.#seekPoints, (point) => point.seq > seq);
    let low = this.#seekPoints[index - 1] ?? { seq: this.firstSeq, offset: extent.start };
    let high = this.#seekPoints[index] ?? { seq: extent.seq + 1, offset: extent.end };
    for (let step = 1; seq - low.seq > NEAR_ENTRIES && high.offset - low.offset > NEAR_BYTES; step++) {
      const aim = (seq - NEAR_ENTRIES / 2 - low.seq) / Math.max(high.seq - low.seq, 1);
      const share = step % 3 === 0 ? 0.5 : aim;
      const offset = Math.min(
        low.offset + Math.floor(share * (high.offset - low.offset)),
        high.offset - NEAR_BYTES / 2,
      );
      const found = await probe(reader, offset, high.offset, extent.end);
      if (found) this.#remember(found);
      if (found && found.seq <= seq) low = found;
      else high = { seq: (found ?? high).seq, offset };
    }
    return low;
  }

  #remember(point: SeekPoint): void {
    if (this.#seekPoints.length >= MAX_SEEK_POINTS) {
      this.#seekPoints = this.#seekPoints.filter((_, index) => index % 2 === 1);
    }
    const index = firstWhere(this.#seekPoints, ({ seq }) => seq >= point.seq);
    if (this.#seekPoints[index]?.seq !== point.seq) this.#seekPoints.splice(index, 0, point);
  }
}
