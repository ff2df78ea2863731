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

/**
 * A stream whose first events are held back. It is a class because V8 keeps a generator that is made for each call,
 * and with it the whole request, until a major GC.
 */
export class BufferedStream<Event> {
  readonly progress: Progress = {};
  private readonly note: (event: Event) => void;
  private readonly iterator: AsyncIterator<Event>;
  private readonly buffered: Event[] = [];
  private pending: Promise<boolean> | undefined;

  constructor(source: AsyncIterable<Event>, reader: StreamReader<Event>) {
    this.note = reader(this.progress);
    this.iterator = source[Symbol.asyncIterator]();
  }

  /** Reads up to the first output or error, or for `BUFFER_MS` from the first event. */
  async open(): Promise<this> {
    const { progress } = this;
    let keepsReading = await this.pull();
    let timer: NodeJS.Timeout | undefined;
    const timedOut = new Promise<false>((resolve) => (timer = setTimeout(resolve, BUFFER_MS, false)));
    try {
      while (keepsReading && !progress.started && !progress.failure && !progress.reply)
        keepsReading = await Promise.race([this.pull(), timedOut]);
    } finally {
      clearTimeout(timer);
    }
    return this;
  }

  /** Every event, from the first. */
  async *relay({ onReply, onEnd }: Listeners): AsyncGenerator<Event> {
    const { progress, buffered } = this;
    let recorded = false;
    try {
      while (buffered.length > 0 || (await this.pull())) {
        if (progress.reply && !progress.failure && !recorded) {
          recorded = true;
          await onReply(progress.reply);
        }
        yield buffered.shift()!;
      }
    } finally {
      await this.iterator.return?.();
      await onEnd(recorded);
    }
  }

  /** Reads a stream that failed to its end, and returns its events. */
  async drain(): Promise<AsyncIterable<Event>> {
    while (await this.pull());
    return ReadableStream.from(this.buffered);
  }

  /** A read may outlast `BUFFER_MS`, and is then the relay's first. */
  private pull(): Promise<boolean> {
    return (this.pending ??= this.read());
  }

  private async read(): Promise<boolean> {
    const next = await this.iterator.next();
    this.pending = undefined;
    if (next.done) return false;
    ifReadable(() => this.note(next.value));
    this.buffered.push(next.value);
    return true;
  }
}
