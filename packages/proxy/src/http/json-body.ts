import { isDeepStrictEqual } from "node:util";
import { MAX_NESTING, shallowEnough } from "@ctxengine/formats";

const [QUOTE, BACKSLASH, COMMA, COLON] = Buffer.from('"\\,:') as unknown as [number, number, number, number];
const [OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from("[]{}") as unknown as [
  number,
  number,
  number,
  number,
];
const WORTH_KEEPING_BYTES = 8 * 1024;
const WHITESPACE = new Set(Buffer.from(" \t\r\n"));

/** A value, and where its bytes lie in the body. */
interface Span {
  start: number;
  end: number;
  value: unknown;
}

type Piece = string | Buffer | Span;

interface Member extends Span {
  /** Of an array. */
  items?: Span[];
}

/** Where the value at `start` ends, and how deeply it is nested. `JSON.parse` checks what lies between. */
function scan(bytes: Buffer, start: number): { end: number; deepest: number } {
  let [end, depth, deepest] = [start, 0, 0];
  for (; end < bytes.length; end++) {
    const byte = bytes[end];
    if (byte === QUOTE) {
      for (end++; end < bytes.length && bytes[end] !== QUOTE; end++) if (bytes[end] === BACKSLASH) end++;
    } else if (byte === OPEN_ARRAY || byte === OPEN_OBJECT) {
      deepest = Math.max(deepest, ++depth);
    } else if (byte === CLOSE_ARRAY || byte === CLOSE_OBJECT) {
      if (depth-- === 0) break;
    } else if (depth === 0 && (byte === COMMA || byte === COLON)) {
      break;
    }
  }
  return { end, deepest };
}

/**
 * A request's JSON object, parsed member by member, and item by item in its arrays. An item whose bytes repeat
 * those of an earlier request is that request's object again, so nobody may change one.
 */
export class JsonBody {
  readonly value: Record<string, unknown>;
  private readonly members = new Map<string, Member>();
  /** The large items that the last encoding added, such as a summary, which the next one will add again. */
  private added: { value: unknown; bytes: Buffer }[];
  private position = 0;

  constructor(
    readonly bytes: Buffer,
    earlier: readonly JsonBody[] = [],
  ) {
    this.added = earlier[0]?.added ?? [];
    this.readList(OPEN_OBJECT, CLOSE_OBJECT, () => {
      const name = this.readValue().value;
      if (typeof name !== "string" || !this.take(COLON)) this.fail();
      this.members.set(name, this.readMember(name, earlier));
    });
    if (this.peek() !== undefined) this.fail();
    this.value = Object.fromEntries([...this.members].map(([name, { value }]) => [name, value]));
  }

  /** The JSON of a changed copy of `value`. Each member or item that is still the request's own keeps its bytes. */
  encode(changed: Record<string, unknown>): Buffer {
    const pieces: Piece[] = [];
    const known = this.added;
    this.added = [];
    const encodeNew = (value: unknown): Buffer => {
      const bytes =
        known.find((one) => isDeepStrictEqual(one.value, value))?.bytes ??
        Buffer.from(JSON.stringify(value ?? null));
      if (bytes.length >= WORTH_KEEPING_BYTES) this.added.push({ value, bytes });
      return bytes;
    };
    for (const [name, value] of Object.entries(changed)) {
      if (value === undefined) continue;
      const member = this.members.get(name);
      pieces.push(`${pieces.length > 0 ? "," : ""}${JSON.stringify(name)}:`);
      if (member && member.value === value) pieces.push(member);
      else if (member?.items && Array.isArray(value)) encodeItems(value, member.items, pieces, encodeNew);
      else pieces.push(JSON.stringify(value));
    }
    return Buffer.concat(
      ["{", ...pieces, "}"].map((piece) =>
        typeof piece === "string"
          ? Buffer.from(piece)
          : Buffer.isBuffer(piece)
            ? piece
            : this.bytes.subarray(piece.start, piece.end),
      ),
    );
  }

  private readMember(name: string, earlier: readonly JsonBody[]): Member {
    const known = earlier.map(({ bytes, members }) => ({ bytes, member: members.get(name) }));
    const read = (spanOf: (member: Member) => Span | undefined): Span => {
      for (const { bytes, member } of known) {
        const repeated = member && this.readRepeat(bytes, spanOf(member));
        if (repeated) return repeated;
      }
      return this.readValue();
    };
    if (this.peek() !== OPEN_ARRAY) return read((member) => member);
    const [start, items] = [this.position, [] as Span[]];
    this.readList(OPEN_ARRAY, CLOSE_ARRAY, () => items.push(read((member) => member.items?.[items.length])));
    return { start, end: this.position, value: items.map(({ value }) => value), items };
  }

  private readRepeat(source: Buffer, span: Span | undefined): Span | undefined {
    // The bytes of a number may be the start of another.
    const first = this.peek();
    if (!span || (first !== OPEN_OBJECT && first !== QUOTE)) return undefined;
    const [start, end] = [this.position, this.position + span.end - span.start];
    if (end > this.bytes.length || this.bytes.compare(source, span.start, span.end, start, end) !== 0)
      return undefined;
    return { start, end: (this.position = end), value: span.value };
  }

  private readValue(): Span {
    const start = this.position;
    const { end, deepest } = scan(this.bytes, start);
    const value: unknown = JSON.parse(this.bytes.toString("utf8", start, end));
    return { start, end: (this.position = end), value: deepest > MAX_NESTING ? shallowEnough(value) : value };
  }

  private readList(open: number, close: number, readOne: () => unknown): void {
    if (!this.take(open)) this.fail();
    if (this.take(close)) return;
    do readOne();
    while (this.take(COMMA));
    if (!this.take(close)) this.fail();
  }

  private peek(): number | undefined {
    while (WHITESPACE.has(this.bytes[this.position]!)) this.position++;
    return this.bytes[this.position];
  }

  private take(byte: number): boolean {
    const isNext = this.peek() === byte;
    if (isNext) this.position++;
    return isNext;
  }

  private fail(): never {
    throw new SyntaxError(`The body is no JSON object: see byte ${this.position}.`);
  }
}

/** Neighbours that were neighbours in the request go as one run of its bytes. */
function encodeItems(
  values: readonly unknown[],
  items: readonly Span[],
  pieces: Piece[],
  encodeNew: (value: unknown) => Buffer,
): void {
  const indexes = new Map<unknown, number>();
  items.forEach(({ value }, index) => indexes.set(value, index));
  let run: Span | undefined;
  let next = 0;
  pieces.push("[");
  for (const [index, value] of values.entries()) {
    const found = indexes.get(value) ?? -1;
    if (run && found === next) {
      run.end = items[found]!.end;
    } else {
      run = items[found] && { ...items[found] };
      pieces.push(index > 0 ? "," : "", run ?? encodeNew(value));
    }
    next = found + 1;
  }
  pieces.push("]");
}
