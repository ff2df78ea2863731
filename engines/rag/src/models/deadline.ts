/** Settles as `work` does, or fails after `ms`, or when `signal` aborts. The work itself goes on. */
export function waitAtMost<Result>(work: Promise<Result>, ms: number, signal?: AbortSignal): Promise<Result> {
  return new Promise((resolve, reject) => {
    const giveUp = (reason: unknown): void => {
      stopWaiting();
      reject(reason);
    };
    const onAbort = (): void => giveUp(signal!.reason);
    const timer = setTimeout(() => giveUp(new Error(`no answer in ${Math.round(ms)} ms`)), ms);
    const stopWaiting = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", onAbort);
    };
    signal?.addEventListener("abort", onAbort);
    work
      .then(resolve, reject)
      .finally(stopWaiting)
      .catch(() => {});
  });
}

/** Calls a model, and aborts the call if it takes longer than `ms`. */
export async function callWithin<Result>(
  ms: number,
  call: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const controller = new AbortController();
  try {
    return await waitAtMost(Promise.resolve(call(controller.signal)), ms);
  } catch (error) {
    controller.abort(error);
    throw error;
  }
}

export function reasonOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
