export class TranscriptError extends Error {
  override readonly name = "TranscriptError";
  /** From 1. Absent where the fault is the whole file's. */
  readonly line: number | undefined;

  constructor(reason: string, line?: number) {
    super(line === undefined ? reason : `line ${line}: ${reason}`);
    this.line = line;
  }
}
