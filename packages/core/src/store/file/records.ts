import { crc32 } from "node:zlib";
import { mapPaced } from "@ctxengine/plugin-sdk/internal";

/** A line whose checksum holds. */
export interface Frame {
  seq: number;
  /** The `seq` of the record that completes its batch. */
  last: number;
  /** The JSON members between `last` and `crc`. */
  members: Buffer;
}

const OPENING = /^\{"seq":(\d+),"last":(\d+),/;
const MAX_OPENING_BYTES = 48;
const CLOSING_BYTES = closing("").length;

function closing(checked: string | Buffer): string {
  return `,"crc":"${crc32(checked).toString(16).padStart(8, "0")}"}`;
}

function lengthWithoutBreak(line: Buffer): number {
  let length = line.length;
  while (length > 0 && (line[length - 1] === 0x0a || line[length - 1] === 0x0d)) length--;
  return length;
}

export function isBlank(line: Buffer): boolean {
  return lengthWithoutBreak(line) === 0;
}

export function encodeRecord(seq: number, last: number, members: string): Buffer {
  const checked = `{"seq":${seq},"last":${last},${members}`;
  return Buffer.from(`${checked}${closing(checked)}\n`);
}

export async function encodeBatch<Item>(
  firstSeq: number,
  items: readonly Item[],
  membersOf: (item: Item) => string,
): Promise<Buffer> {
  const last = firstSeq + items.length - 1;
  return Buffer.concat(
    await mapPaced(items, (item, index) => encodeRecord(firstSeq + index, last, membersOf(item))),
  );
}

/** Undefined for a line that is not a whole, unchanged record. */
export function frameOf(line: Buffer): Frame | undefined {
  const end = lengthWithoutBreak(line) - CLOSING_BYTES;
  const opening = OPENING.exec(line.toString("latin1", 0, MAX_OPENING_BYTES));
  if (!opening || end < 0) return undefined;
  if (line.toString("latin1", end, end + CLOSING_BYTES) !== closing(line.subarray(0, end))) return undefined;
  return {
    seq: Number(opening[1]),
    last: Number(opening[2]),
    members: line.subarray(opening[0].length, end),
  };
}

export function parseMembers<Members>(members: Buffer): Members {
  return JSON.parse(`{${members.toString()}}`) as Members;
}
