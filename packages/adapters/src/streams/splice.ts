/** A body or an event, in the provider's own shape. */
// oxlint-disable-next-line typescript/no-explicit-any
export type Json = Record<string, any>;

/** What the client must not see of the model calls (steps) that serve one request. */
export interface Hidden {
  /** Whether a tool is one that we run ourselves. */
  tool(name: unknown): boolean;
  /** Whether a step's thinking is signed over messages that the client will never send back. */
  thinking(step: number): boolean;
}

/** Makes one stream of the streams of several steps. */
export interface Splice {
  /** A step's event as the client gets it: now, not at all, or at the end if no other step follows. */
  take(event: Json, step: number): { now?: Json; atEnd?: Json };
}

/** Renumbers the blocks or items that are shown. */
export class Indexes {
  private readonly indexes = new Map<string, number | undefined>();
  private count = 0;

  open(step: number, index: unknown, isShown: boolean): void {
    this.indexes.set(`${step} ${String(index)}`, isShown ? this.count++ : undefined);
  }

  get isEmpty(): boolean {
    return this.count === 0;
  }

  has(step: number, index: unknown): boolean {
    return this.indexes.has(`${step} ${String(index)}`);
  }

  /** The event with its new index, or nothing if it is about what is hidden. */
  move(step: number, event: Json, field: string): Json | undefined {
    const index = this.indexes.get(`${step} ${String(event[field])}`);
    if (index === undefined) return undefined;
    return index === event[field] ? event : { ...event, [field]: index };
  }
}
