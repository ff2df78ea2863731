/** Runs tasks one after another. Each session has several, and `pLimit(1)` takes ten times the memory. */
export class Queue {
  private tail: Promise<unknown> | undefined;

  run<T>(task: () => Promise<T>): Promise<T> {
    const result = this.tail ? this.tail.then(task) : task();
    const done = (): void => {
      if (this.tail === tail) this.tail = undefined;
    };
    const tail = result.then(done, done);
    this.tail = tail;
    return result;
  }
}

/** Node fires a longer timer at once. */
const MAX_TIMER_MS = 2 ** 31 - 1;

export function startTimer(fire: () => void, ms: number): NodeJS.Timeout {
  return setTimeout(fire, Math.min(ms, MAX_TIMER_MS));
}

/** Stops waiting for `work` when the signal aborts. The work itself goes on. */
export function abortable<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  if (!signal) return work;
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    else signal.addEventListener("abort", abort, { once: true });
    void work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}

/**
 * Runs `call` with a signal that aborts with `signal` or when time is up, and stops waiting then.
 * A function for the time left is asked again when that has passed, since a deadline may move.
 */
export async function within<Result>(
  time: number | (() => number),
  signal: AbortSignal | undefined,
  call: (signal: AbortSignal) => Result | Promise<Result>,
): Promise<Result> {
  signal?.throwIfAborted();
  const own = new AbortController();
  const stop = (): void => own.abort(signal?.reason);
  let timer: NodeJS.Timeout | undefined;
  const wait = (ms: number, waitedMs: number): void => {
    timer = startTimer(() => {
      const leftMs = typeof time === "number" ? 0 : time();
      if (leftMs > 0) wait(leftMs, waitedMs + ms);
      else own.abort(new Error(`no answer in ${Math.round(waitedMs + ms)} ms`));
    }, ms);
  };
  wait(Math.max(0, typeof time === "number" ? time : time()), 0);
  signal?.addEventListener("abort", stop);
  try {
    return await abortable((async () => call(own.signal))(), own.signal);
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", stop);
  }
}
