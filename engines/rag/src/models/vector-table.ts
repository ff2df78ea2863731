import { setImmediate as yieldToEventLoop } from "node:timers/promises";

const ROWS_BETWEEN_YIELDS = 8_192;

/** One byte for each dimension. A vector's length is lost, and a cosine does not need it. */
export function quantize(vector: ArrayLike<number>): Int8Array {
  const largest = Array.from(vector).reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  return Int8Array.from(vector, (value) => Math.round((value * 127) / (largest || 1)));
}

function dot(a: Int8Array, b: Int8Array): number {
  let sum = 0;
  for (let index = 0; index < a.length; index++) sum += a[index]! * b[index]!;
  return sum;
}

/** Vectors by the number of their passage. */
export class VectorTable {
  readonly #vectors: (Int8Array | undefined)[] = [];
  readonly #lengths: number[] = [];

  /** Every passage before this one has been dealt with. */
  get size(): number {
    return this.#vectors.length;
  }

  set(id: number, vector: Int8Array): void {
    this.#vectors[id] = vector;
    this.#lengths[id] = Math.sqrt(dot(vector, vector));
  }

  async cosines(query: Int8Array): Promise<Float32Array> {
    const cosines = new Float32Array(this.size);
    const queryLength = Math.sqrt(dot(query, query));
    for (let id = 0; id < cosines.length; id++) {
      const vector = this.#vectors[id];
      if (vector) cosines[id] = dot(vector, query) / (this.#lengths[id]! * queryLength || 1);
      if ((id + 1) % ROWS_BETWEEN_YIELDS === 0) await yieldToEventLoop();
    }
    return cosines;
  }
}
