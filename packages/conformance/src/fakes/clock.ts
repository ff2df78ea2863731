export interface FakeClock {
  /** Pass it as the host's `now`. */
  readonly now: () => number;
  readonly advance: (milliseconds: number) => void;
}

/** A clock for timestamps and cooldowns that moves only when told to. */
export function fakeClock(start: number = Date.UTC(2025, 0, 1)): FakeClock {
  let time = start;
  return {
    now: () => time,
    advance(milliseconds) {
      time += milliseconds;
    },
  };
}
