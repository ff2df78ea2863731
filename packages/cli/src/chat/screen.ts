import type { Writable } from "node:stream";
import { styleText } from "node:util";
import type { HostEvent, Prompt } from "@ctxengine/core";
import { count, oneLine, printable } from "../output/format.js";

const GAUGE_CELLS = 20;

/** Prints the model's text, and the host's notes on lines of their own. */
export class Screen {
  private midLine = false;

  constructor(private readonly output: Writable & { isTTY?: boolean; hasColors?(): boolean }) {}

  text(text: string): void {
    const safe = printable(text);
    if (!safe) return;
    this.output.write(safe);
    this.midLine = !safe.endsWith("\n");
  }

  note(text: string, style: "dim" | "red" = "dim"): void {
    const line = oneLine(text);
    this.output.write(
      `${this.midLine ? "\n" : ""}${this.output.hasColors?.() ? styleText(style, line) : line}\n`,
    );
    this.midLine = false;
  }
}

export function gaugeOf({ tokens, report, engine }: Prompt): string {
  const share = Math.min(1, tokens / report.budget);
  const bar = "█".repeat(Math.round(share * GAUGE_CELLS)).padEnd(GAUGE_CELLS, "░");
  return `${bar} ${Math.round(share * 100)}% · ${count(tokens)} of ${count(report.budget)} tokens · ${engine}`;
}

/** What the user should know of an event, if anything. */
export function noteOf(event: HostEvent): string | undefined {
  switch (event.type) {
    case "compaction-start":
      return "Compacting…";
    case "compaction":
      return event.status === "applied"
        ? `Compacted ${count(event.tokensBefore)} tokens to ${count(event.tokensAfter)}.`
        : `Compaction ${event.status}: ${event.reason ?? "no reason given"}`;
    case "overflow":
      return `The server refused ${count(event.tokens)} tokens. Trying again with fewer.`;
    case "truncation":
      return `The server read ${count(event.reported)} of ${count(event.sent)} tokens. Lower --window.`;
    case "quarantine":
      return `${event.engineId} failed in ${event.operation}, so legacy serves: ${event.reason}`;
    case "degraded":
    case "error":
    case "damage":
      return `Warning: ${event.reason}`;
    default:
      return undefined;
  }
}
