import type { AssembleParams } from "../../contract/engine.js";

const MAX_RESERVE_TOKENS = 20_000;
/** However much a turn has grown, the engine plans with this share of the room that it opened with. */
const MIN_HISTORY_SHARE = 0.25;
/** After an overflow the view must shrink, whatever our estimate made of it. */
const OVERFLOW_SHARE = 0.7;
const MIN_OVERFLOW_ROOM = 1_000;

/** Takes off OpenClaw's reserve for the reply, and as much again for the system prompt and tools. */
function roomInWindow(window: number): number {
  return Math.ceil(window - 2 * Math.min(MAX_RESERVE_TOKENS, window / 4));
}

/** Whether this is the one call of an attempt for which OpenClaw 2026.9 works out the room itself. */
export function opensAttempt(params: AssembleParams): boolean {
  return typeof params.runtimeSettings?.limits.maxOutputTokens === "number";
}

/** Engines take `tokenBudget` for the room that messages have. OpenClaw mostly passes the whole window. */
export class Budget {
  /** The size of the last view. */
  viewTokens = 0;
  /** What the turn has added since. OpenClaw 2026.9 sends that after the view, and shows it only to a retry. */
  #turnTokens = 0;
  #opening: { room: number; overhead?: number } | undefined;
  #afterOverflow = Infinity;

  forAssemble(params: AssembleParams): number | undefined {
    const given = params.tokenBudget;
    if (given === undefined || !params.runtimeSettings) return given;
    this.#turnTokens = 0;
    if (opensAttempt(params)) this.#opening = { room: given };
    if (opensAttempt(params) || !this.#opening) return this.forWindow(given);

    // A later call gets the window less the turn's messages, so it falls as the turn grows.
    const { room } = this.#opening;
    this.#opening.overhead ??= Math.max(0, given - room);
    this.#turnTokens = Math.max(0, room + this.#opening.overhead - given);
    const left = Math.max(room - this.#turnTokens, Math.ceil(room * MIN_HISTORY_SHARE));
    return Math.min(left, this.#afterOverflow);
  }

  forWindow(window: number): number {
    return Math.min(window, this.#opening?.room ?? roomInWindow(window), this.#afterOverflow);
  }

  /** The size of the last request's messages. */
  get sentTokens(): number {
    return this.viewTokens + this.#turnTokens;
  }

  /** Lowers the room until the turn ends. True if the next request will be smaller for that alone. */
  noteOverflow(): boolean {
    if (this.sentTokens === 0) return false;
    this.#afterOverflow = Math.max(MIN_OVERFLOW_ROOM, Math.floor(this.sentTokens * OVERFLOW_SHARE));
    return this.#afterOverflow < this.sentTokens;
  }

  endTurn(): void {
    this.#afterOverflow = Infinity;
  }
}
