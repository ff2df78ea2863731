import { createHash } from "node:crypto";
import { isUserRequest, type Message, textOf } from "@ctxengine/plugin-sdk";
import { endsTurn } from "@ctxengine/plugin-sdk/internal";
import { ContextError } from "../errors.js";
import type { ActiveHistory } from "../history/active.js";

/** Clients wait up to a minute between attempts. */
const RETRY_WINDOW_MS = 120_000;
const HASHED_CHARACTERS = 4_096;
const MAX_OPEN_REQUESTS = 16;
const MAX_EARLIER_GENERATIONS = 4;

/** The runs of a session that have no final reply yet. */
interface OpenRuns {
  /** A hash of the user message that began each. */
  requests: Set<string>;
  lastFailureAt: number;
}

function hashOf(request: Message): string {
  const text = textOf(request);
  return createHash("sha256")
    .update(`${text.length} ${text.slice(0, HASHED_CHARACTERS)}`)
    .digest("base64");
}

function isModelStep({ role }: Message): boolean {
  return role === "assistant" || role === "toolResult";
}

/** Whether these are a reply or tool results to a request that is not among them. */
export function continuesRun(messages: readonly Message[]): boolean {
  return messages.some(isModelStep) && !messages.some(isUserRequest);
}

/**
 * One life of a session id, up to its deletion. A framework hands over the whole conversation at each step of a
 * run, and names no run. So the next generation knows the runs that the delete interrupted by their requests.
 */
export class Generation {
  /** A delete by another host is found only at the next read or write. */
  deletedBy: "this host" | "another host" | undefined;
  hasEntries = false;
  /** A delete interrupted a run, and no new one has begun. Until one does, nothing is stored under this id. */
  awaitsNewRun: boolean;
  private readonly open: OpenRuns = { requests: new Set(), lastFailureAt: -Infinity };
  private readonly interrupted: OpenRuns[];

  constructor(
    readonly key: string,
    private readonly now: () => number,
    readonly hostKey: object,
    earlier?: Generation,
  ) {
    this.interrupted = (earlier ? [earlier.open, ...earlier.interrupted] : [])
      .filter(({ requests }) => requests.size > 0)
      .slice(0, MAX_EARLIER_GENERATIONS);
    this.awaitsNewRun = this.interrupted.length > 0;
  }

  get followsInterruption(): boolean {
    return this.interrupted.length > 0;
  }

  get hasOpenRun(): boolean {
    return this.open.requests.size > 0;
  }

  deletedError(): ContextError {
    return new ContextError(
      "SESSION_DELETED",
      `Session "${this.key}" was deleted after this run began, so nothing more of the run is stored.`,
    );
  }

  throwIfDeleted(): void {
    if (this.deletedBy) throw this.deletedError();
  }

  /** Call it before new messages are stored or sent. It refuses a later step, or a retry, of an interrupted run. */
  throwIfInterrupted(messages: readonly Message[]): void {
    if (messages.length === 0) return;
    const index = messages.findLastIndex(isUserRequest);
    const request = messages[index] && hashOf(messages[index]);
    const endsRun = endsTurn(messages.at(-1));
    const isLaterStep = messages.findLastIndex(isModelStep) > index;
    for (const { requests, lastFailureAt } of this.interrupted) {
      if (request ? !requests.has(request) : !(isLaterStep && this.awaitsNewRun && requests.size > 0))
        continue;
      const isRetry = this.now() - lastFailureAt < RETRY_WINDOW_MS;
      // A chat's first message, sent once more, is as likely the start of a new chat.
      const isOver = isLaterStep ? endsRun : !isRetry || index === 0;
      if (isOver) requests.delete(request ?? [...requests].at(-1)!);
      if (isLaterStep || isRetry) throw this.deletedError();
    }
    this.awaitsNewRun = false;
    if (request && !endsRun) this.noteOpen(request);
  }

  /** Notes whether the current branch's latest request has been answered. */
  track({ items, head, turnFirstSeq }: ActiveHistory): void {
    this.hasEntries ||= head.seq > 0;
    const request = items.findLast(({ message }) => isUserRequest(message))?.message;
    if (!request) return;
    if (turnFirstSeq === undefined || endsTurn(items.at(-1)?.message))
      this.open.requests.delete(hashOf(request));
    else this.noteOpen(hashOf(request));
  }

  noteFailedCall(): void {
    this.open.lastFailureAt = this.now();
  }

  private noteOpen(request: string): void {
    const { requests } = this.open;
    if (requests.add(request).size > MAX_OPEN_REQUESTS) requests.delete([...requests][0]!);
  }
}
