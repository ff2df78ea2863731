import { unsafeUniformIntDistribution, xoroshiro128plus, type RandomGenerator } from "pure-rand";

const RESOLUTION = 1_000_000;

export class Dice {
  readonly #generator: RandomGenerator;

  constructor(seed: number) {
    // Neighbouring seeds start out alike; a jump parts them.
    this.#generator = xoroshiro128plus(seed).jump!();
  }

  /** Both ends included. */
  between(least: number, most: number): number {
    return unsafeUniformIntDistribution(least, most, this.#generator);
  }

  chance(probability: number): boolean {
    return this.between(1, RESOLUTION) <= probability * RESOLUTION;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.between(0, items.length - 1)]!;
  }

  weighted<Name extends string>(weights: Record<Name, number>): Name {
    const entries = Object.entries(weights) as [Name, number][];
    let roll = this.between(
      1,
      entries.reduce((total, [, weight]) => total + weight, 0),
    );
    return entries.find(([, weight]) => (roll -= weight) <= 0)![0];
  }
}
