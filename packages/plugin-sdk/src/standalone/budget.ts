import type { AssembleParams } from "../contract/engine.js";

const MOST_RESERVE_TOKENS = 20_000;
/** However much a turn has grown, the history keeps this share of the room that it opened with. */
const LEAST_HISTORY_SHARE = 0.25;

/** Takes off OpenClaw's reserve for the reply, and as much again for the system prompt and tools. */
function roomInWindow(window: number): number {
  return Math.ceil(window - 2 * Math.min(MOST_RESERVE_TOKENS, window / 4));
}

/** Whether this is the one call of an attempt for which OpenClaw works out the room itself. */
export function opensAttempt(params: AssembleParams): boolean {
  return typeof params.runtimeSettings?.limits.maxOutputTokens === "number";
}

/** Engines take `tokenBudget` for the room that messages have. OpenClaw mostly passes the whole window. */
export class OpenClawBudget {
  #opening: { room: number; overhead?: number } | undefined;

  forAssemble(params: AssembleParams): number | undefined {
    const given = params.tokenBudget;
    if (given === undefined || !params.runtimeSettings) return given;
    if (opensAttempt(params)) {
      this.#opening = { room: given };
      return given;
    }
    if (!this.#opening) return roomInWindow(given);

    // A later call gets the window less the turn's messages, so it falls as the turn grows.
    const { room } = this.#opening;
    this.#opening.overhead ??= Math.max(0, given - room);
    return Math.min(given, Math.max(given - this.#opening.overhead, Math.ceil(room * LEAST_HISTORY_SHARE)));
  }

  forWindow(window: number): number {
    return Math.min(window, this.#opening?.room ?? roomInWindow(window));
  }
}
