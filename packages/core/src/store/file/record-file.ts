import { closeSync, constants, fstatSync, ftruncateSync, openSync, type Stats, writeFileSync } from "node:fs";
import { ContextError } from "../../errors.js";
import type { DamageSink } from "./damage.js";
import { type Fence, type FileContent, flushData, replaceFile, statsOf, unlessMissing } from "./disk.js";
import { LineReader, NEWLINE, type Line } from "./lines.js";
import { frameOf, isBlank } from "./records.js";

const COMPARED_BYTES = 24;
const READ = constants.O_RDONLY;
const APPEND = constants.O_RDWR | constants.O_APPEND;
const UNFINISHED = "a write that did not finish";

export interface DamageHandling {
  damage: DamageSink;
  /** Whether an unfinished batch may be a write in progress. */
  mayBeWritten(): boolean;
}

export interface RecordFileOptions extends DamageHandling {
  format: string;
  /** Of new files. Older ones are read and extended as they are. */
  version: number;
}

/** What is known of the file as it was last seen. */
export interface Extent {
  header: Record<string, unknown> | undefined;
  /** Where records begin. */
  start: number;
  /** Where the last whole batch ends. */
  end: number;
  /** Of the last record; 0 if there is none. */
  seq: number;
  endsDamaged: boolean;
  /** The same object for as long as the file has only grown, so known offsets still hold. */
  lineage: object;
  /** The bytes before `end`. They hold a checksum, so finding them again shows that it is the same file. */
  lastBytes: Buffer;
  stats: Stats;
}

export interface OpenRecordFile {
  reader: LineReader;
  extent: Extent;
}

export interface WritableRecordFile extends OpenRecordFile {
  /** On disk when it returns. After a failure the file is as it was. */
  append(batch: Buffer, lastSeq: number): Promise<void>;
}

function isCurrent(extent: Extent | undefined, { ino, size, mtimeMs }: Stats): extent is Extent {
  return extent?.end === size && extent.stats.ino === ino && extent.stats.mtimeMs === mtimeMs;
}

function parseHeader(line: Buffer): Record<string, unknown> | undefined {
  try {
    const header = JSON.parse(new TextDecoder().decode(line)) as Record<string, unknown>;
    return "format" in header && "version" in header ? header : undefined;
  } catch {
    return undefined;
  }
}

/** A file of one header line and batches of records, which only grows. Calls must not overlap. */
export class RecordFile {
  #extent: Extent | undefined;

  constructor(
    readonly path: string,
    protected readonly options: RecordFileOptions,
  ) {}

  /** The same object for as long as the file is unchanged. Undefined if there is no file. */
  async extent(): Promise<Extent | undefined> {
    const stats = statsOf(this.path);
    if (!stats) return undefined;
    return isCurrent(this.#extent, stats) ? this.#extent : this.read(async ({ extent }) => extent);
  }

  /** Undefined if there is no file. */
  read<Result>(work: (file: OpenRecordFile) => Promise<Result>): Promise<Result | undefined> {
    return this.#use(READ, work);
  }

  /** Cuts off an unfinished write, then lets `work` append. The file must be there; `subject` is for a lost header. */
  async extend(
    fence: Fence,
    subject: object,
    work: (file: WritableRecordFile) => Promise<void>,
  ): Promise<void> {
    const found = await this.#use(APPEND, async (opened, fd) => {
      // After opening: if the lock holds now, this is the file that it covers, whatever is renamed later.
      fence();
      await this.#cutUnfinished(opened, fd);
      const file: WritableRecordFile = {
        ...opened,
        append: async (batch, seq) => {
          const { end, start, lastBytes } = file.extent;
          const lead =
            end === 0 ? this.#headerLine(subject) : Buffer.from(lastBytes.at(-1) === NEWLINE ? "" : "\n");
          try {
            writeFileSync(fd, lead.length > 0 ? Buffer.concat([lead, batch]) : batch);
            await flushData(fd);
          } catch (error) {
            ftruncateSync(fd, end);
            throw error;
          }
          const stats = fstatSync(fd);
          file.reader = new LineReader(fd, stats.size);
          file.extent = this.#extent = {
            ...file.extent,
            start: end === 0 ? lead.length : start,
            end: end + lead.length + batch.length,
            seq,
            endsDamaged: false,
            lastBytes: Buffer.from(batch.subarray(-COMPARED_BYTES)),
            stats,
          };
        },
      };
      await work(file);
      return true;
    });
    if (found) return;
    fence();
    throw new Error(`${this.path} was removed while it was in use`);
  }

  /** Makes the file, or replaces it, in one step. `subject` is what its header says besides format and version. */
  async replace(subject: object, records: FileContent, fence: Fence): Promise<void> {
    const header = this.#headerLine(subject);
    async function* content(): AsyncGenerator<Buffer> {
      yield header;
      yield* records;
    }
    await replaceFile(this.path, content(), fence);
  }

  #headerLine(subject: object): Buffer {
    const { format, version } = this.options;
    return Buffer.from(`${JSON.stringify({ format, version, ...subject })}\n`);
  }

  async setAside(line: Line, reason = "a line that is not a record with a right checksum"): Promise<void> {
    if (!isBlank(line.bytes)) await this.options.damage.setAside(this.path, line, reason);
  }

  async #use<Result>(
    flags: number,
    work: (file: OpenRecordFile, fd: number) => Promise<Result>,
  ): Promise<Result | undefined> {
    const fd = unlessMissing(() => openSync(this.path, flags));
    if (fd === undefined) return undefined;
    try {
      const stats = fstatSync(fd);
      const reader = new LineReader(fd, stats.size);
      const known = this.#extent;
      const extent = (this.#extent = isCurrent(known, stats) ? known : await this.#inspect(reader, stats));
      if (flags === READ && extent.end < stats.size) await this.#reportUnfinished({ reader, extent }, fd);
      return await work({ reader, extent }, fd);
    } finally {
      closeSync(fd);
    }
  }

  async #inspect(reader: LineReader, stats: Stats): Promise<Extent> {
    const { header, start } = await this.#readHeader(reader, stats.size);
    let end = stats.size;
    let seq = 0;
    let endsDamaged = false;
    let unfinishedBatch: number | undefined;
    for await (const line of reader.backward(start, stats.size)) {
      const frame = frameOf(line.bytes);
      if (!frame && line.bytes.at(-1) !== NEWLINE) {
        end = line.offset;
      } else if (!frame) {
        // A crash leaves no whole line that is wrong, so what precedes this one was acknowledged.
        endsDamaged ||= !isBlank(line.bytes);
        await this.setAside(line);
      } else if (!endsDamaged && frame.seq < frame.last && frame.last === (unfinishedBatch ??= frame.last)) {
        end = line.offset;
      } else {
        seq = frame.seq;
        break;
      }
    }
    const bytesBefore = async (offset: number): Promise<Buffer> =>
      Buffer.from(await reader.read(Math.max(offset - COMPARED_BYTES, 0), Math.min(offset, COMPARED_BYTES)));
    const known = this.#extent;
    const grew =
      known?.stats.ino === stats.ino &&
      known.end <= end &&
      known.lastBytes.equals(await bytesBefore(known.end));
    const lineage = grew ? known.lineage : {};
    return { header, start, end, seq, endsDamaged, lineage, lastBytes: await bytesBefore(end), stats };
  }

  async #readHeader(reader: LineReader, size: number): Promise<Pick<Extent, "header" | "start">> {
    const line = ((await reader.forward(0, size).next()).value as Line[] | undefined)?.[0];
    const header = line && parseHeader(line.bytes);
    if (!header) return { header, start: 0 };
    const { version } = this.options;
    if (!Number.isInteger(header.version) || Number(header.version) > version) {
      throw new ContextError(
        "STORE_VERSION_UNSUPPORTED",
        `${this.path} has format version ${JSON.stringify(header.version)}, and this release reads up to version ${version}. Upgrade @ctxengine/core.`,
      );
    }
    return { header, start: line.bytes.length };
  }

  async #setAsideUnfinished({ reader, extent: { end, stats } }: OpenRecordFile): Promise<boolean> {
    const bytes = await reader.read(end, stats.size - end);
    return this.options.damage.setAside(this.path, { offset: end, bytes }, UNFINISHED);
  }

  async #reportUnfinished(file: OpenRecordFile, fd: number): Promise<void> {
    if (this.options.mayBeWritten()) return;
    const writerFinishedMeanwhile = fstatSync(fd).size !== file.extent.stats.size;
    if (!writerFinishedMeanwhile) await this.#setAsideUnfinished(file);
  }

  async #cutUnfinished(file: OpenRecordFile, fd: number): Promise<void> {
    if (file.extent.end === file.extent.stats.size) return;
    if (!(await this.#setAsideUnfinished(file))) {
      throw new Error(`${this.path} ends in ${UNFINISHED}, which could not be set aside. Is the disk full?`);
    }
    ftruncateSync(fd, file.extent.end);
  }
}
