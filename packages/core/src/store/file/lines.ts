import { read } from "node:fs";
import { promisify } from "node:util";

const readInto = promisify(read);

export const NEWLINE = 0x0a;
const FIRST_CHUNK_BYTES = 8 * 1024;
const MAX_CHUNK_BYTES = 512 * 1024;
/** One read of a file this small costs less than seeking in it. */
const WHOLE_FILE_BYTES = 128 * 1024;

export interface Span {
  offset: number;
  length: number;
}

export interface Line {
  offset: number;
  /** With the line break, which only a file's last line can lack. */
  bytes: Buffer;
}

function joined(parts: Buffer[]): Buffer {
  return parts.length === 1 ? parts[0]! : Buffer.concat(parts);
}

function grown(chunkBytes: number): number {
  return Math.min(chunkBytes * 4, MAX_CHUNK_BYTES);
}

/** Reads the first `size` bytes of an open file by lines, from any offset and in both directions. */
export class LineReader {
  readonly #fd: number;
  readonly #size: number;
  #whole: Promise<Buffer> | undefined;

  constructor(fd: number, size: number) {
    this.#fd = fd;
    this.#size = size;
  }

  async read(offset: number, length: number): Promise<Buffer> {
    if (this.#size > WHOLE_FILE_BYTES) return this.#readAt(offset, length);
    return (await (this.#whole ??= this.#readAt(0, this.#size))).subarray(offset, offset + length);
  }

  /** The bytes of each span. Spans that lie close together share a read. */
  async readSpans(spans: readonly Span[]): Promise<Buffer[]> {
    const groups: (Span & { members: number[] })[] = [];
    for (const index of [...spans.keys()].sort((a, b) => spans[a]!.offset - spans[b]!.offset)) {
      const { offset, length } = spans[index]!;
      const group = groups.at(-1);
      if (group && offset - group.offset < Math.min(group.length + FIRST_CHUNK_BYTES, MAX_CHUNK_BYTES)) {
        group.length = offset + length - group.offset;
        group.members.push(index);
      } else {
        groups.push({ offset, length, members: [index] });
      }
    }
    const found = Array.from<Buffer>({ length: spans.length });
    for (const group of groups) {
      const bytes = await this.read(group.offset, group.length);
      for (const index of group.members) {
        const start = spans[index]!.offset - group.offset;
        found[index] = bytes.subarray(start, start + spans[index]!.length);
      }
    }
    return found;
  }

  /** The lines from `start` to `end`, a chunk's worth at a time. */
  async *forward(start: number, end: number): AsyncGenerator<Line[]> {
    let parts: Buffer[] = [];
    let offset = start;
    for (let at = start, size = FIRST_CHUNK_BYTES; at < end; at += size, size = grown(size)) {
      const chunk = await this.read(at, Math.min(size, end - at));
      const lines: Line[] = [];
      let from = 0;
      for (let stop = chunk.indexOf(NEWLINE); stop >= 0; stop = chunk.indexOf(NEWLINE, from)) {
        parts.push(chunk.subarray(from, stop + 1));
        lines.push({ offset, bytes: joined(parts) });
        parts = [];
        from = stop + 1;
        offset = at + from;
      }
      if (from < chunk.length) parts.push(chunk.subarray(from));
      if (lines.length > 0) yield lines;
    }
    if (parts.length > 0) yield [{ offset, bytes: joined(parts) }];
  }

  /** The lines from `end` back to `start`. */
  async *backward(start: number, end: number): AsyncGenerator<Line> {
    let parts: Buffer[] = [];
    for (let top = end, size = FIRST_CHUNK_BYTES; top > start; top -= size, size = grown(size)) {
      const at = Math.max(start, top - size);
      const chunk = await this.read(at, top - at);
      let until = chunk.length;
      for (let stop = chunk.lastIndexOf(NEWLINE); stop >= 0;) {
        const bytes = joined([chunk.subarray(stop + 1, until), ...parts]);
        if (bytes.length > 0) yield { offset: at + stop + 1, bytes };
        parts = [];
        until = stop + 1;
        stop = stop > 0 ? chunk.lastIndexOf(NEWLINE, stop - 1) : -1;
      }
      parts.unshift(chunk.subarray(0, until));
    }
    if (parts.length > 0) yield { offset: start, bytes: joined(parts) };
  }

  async #readAt(offset: number, length: number): Promise<Buffer> {
    const { buffer, bytesRead } = await readInto(this.#fd, Buffer.allocUnsafe(length), 0, length, offset);
    return buffer.subarray(0, bytesRead);
  }
}
