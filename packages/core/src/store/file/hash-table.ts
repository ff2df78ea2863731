/** From 32-bit hashes to the `seq`s 1, 2, 3… at which they were added, in 12 to 24 bytes each. */
export class HashTable {
  size = 0;
  /** By `seq`. */
  #hashes: Uint32Array;
  /** Open addressing; each slot holds a `seq`, or 0. At most half of them are in use. */
  #slots: Uint32Array;

  constructor(expected: number) {
    const capacity = 2 ** Math.ceil(Math.log2(expected + 64));
    this.#hashes = new Uint32Array(capacity);
    this.#slots = new Uint32Array(capacity * 2);
  }

  add(hash: number): void {
    if (this.size + 1 === this.#hashes.length) this.#grow();
    this.#hashes[++this.size] = hash;
    this.#occupy(this.size);
  }

  seqsOf(hash: number): number[] {
    const seqs: number[] = [];
    const mask = this.#slots.length - 1;
    for (let slot = hash & mask; this.#slots[slot] !== 0; slot = (slot + 1) & mask) {
      if (this.#hashes[this.#slots[slot]!] === hash) seqs.push(this.#slots[slot]!);
    }
    return seqs;
  }

  #occupy(seq: number): void {
    const mask = this.#slots.length - 1;
    let slot = this.#hashes[seq]! & mask;
    while (this.#slots[slot] !== 0) slot = (slot + 1) & mask;
    this.#slots[slot] = seq;
  }

  #grow(): void {
    const hashes = new Uint32Array(this.#hashes.length * 2);
    hashes.set(this.#hashes);
    this.#hashes = hashes;
    this.#slots = new Uint32Array(hashes.length * 2);
    for (let seq = 1; seq <= this.size; seq++) this.#occupy(seq);
  }
}
