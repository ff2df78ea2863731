/** Events are held back for no longer than this, since a client gives up on a request that shows no sign of life. */
const BUFFER_MS = 5_000;

/** What a stream has shown so far. */
export interface Progress {
  /** It has output for the user, and so can no longer be retried. */
  started?: boolean;
  /** An error that came as an event. */
  failure?: unknown;
  /** The reply as items of the framework's list, once it is whole. */
  reply?: readonly unknown[];
  usage?: unknown;
  stopReason?: unknown;
}

/** Makes the function that is given each event of one stream, and notes in `progress` what it means. */
export type StreamReader<Event> = (progress: Progress) => (event: Event) => void;

/** Nothing for a reply that has another shape than we expect. It has been paid for, and still goes to the caller. */
export function ifReadable<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

interface Listeners {
  /** Awaited before the event that completes the reply is passed on, since a caller may stop there. */
  onReply: (reply: readonly unknown[]) => Promise<void>;
  /** At the stream's end, also an early one. */
  onEnd: (wasAnswered: boolean) => Promise<void>;
}

export interface OpenedStream<Event> {
  progress: Progress;
  /** Every event, from the first. */
  relay(listeners: Listeners): AsyncIterable<Event>;
  /** Reads a stream that failed to its end, and returns its events. */
  drain(): Promise<AsyncIterable<Event>>;
}

/** Reads up to the first output or error, or for `BUFFER_MS` from the first event, and holds back what it has read. */
export async function openStream<Event>(
  source: AsyncIterable<Event>,
  reader: StreamReader<Event>,
): Promise<OpenedStream<Event>> {
  const progress: Progress = {};
  const note = reader(progress);
  const iterator = source[Symbol.asyncIterator]();
  const buffered: Event[] = [];
  let pending: Promise<boolean> | undefined;

  async function read(): Promise<boolean> {
    const next = await iterator.next();
    pending = undefined;
    if (next.done) return false;
    ifReadable(() => note(next.value));
    buffered.push(next.value);
    return true;
  }
  // A read may outlast `BUFFER_MS`, and is then the relay's first.
  const pull = (): Promise<boolean> => (pending ??= read());

  let keepsReading = await pull();
  let timer: NodeJS.Timeout | undefined;
  const timedOut = new Promise<false>((resolve) => (timer = setTimeout(resolve, BUFFER_MS, false)));
  try {
    while (keepsReading && !progress.started && !progress.failure && !progress.reply)
      keepsReading = await Promise.race([pull(), timedOut]);
  } finally {
    clearTimeout(timer);
  }

  return {
    progress,
    async *relay({ onReply, onEnd }) {
      let recorded = false;
      try {
        while (buffered.length > 0 || (await pull())) {
          if (progress.reply && !progress.failure && !recorded) {
            recorded = true;
            await onReply(progress.reply);
          }
          yield buffered.shift()!;
        }
      } finally {
        await iterator.return?.();
        await onEnd(recorded);
      }
    },
    async drain() {
      while (await pull());
      return ReadableStream.from(buffered);
    },
  };
}
