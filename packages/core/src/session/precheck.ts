import type { AgentMessage } from "@ctxengine/plugin-sdk";
import { fittedTokens } from "@ctxengine/plugin-sdk/internal";
import { sizesFor } from "../compaction/sizes.js";
import type { Run, Needs } from "./state.js";

export type PrecheckNeeds = Needs<"journal", "compaction" | "parts">;

/** After a compaction that left the history over the trigger, it must grow this much before the next try. */
const REGROWTH_SHARE = 0.05;

/** Decides when the host compacts by itself. */
export class Precheck {
  private stuck: { epoch: string; tokens: number; tokenBudget: number } | undefined;

  constructor(private readonly state: PrecheckNeeds) {}

  /** The size of the messages if it calls for a compaction. */
  excess(messages: readonly AgentMessage[], extraTokens: number, { tokenBudget }: Run): number | undefined {
    const { compaction } = this.state.environment;
    if (compaction.auto === false) return undefined;
    const { stuck } = this;
    const holdsOff = stuck?.epoch === this.state.journal.active.epoch && stuck.tokenBudget === tokenBudget;
    const trigger = Math.max(
      sizesFor(tokenBudget, compaction).trigger,
      holdsOff ? stuck.tokens + tokenBudget * REGROWTH_SHARE : 0,
    );
    const tokens = this.count(messages, extraTokens, tokenBudget, trigger);
    return tokens > trigger ? tokens : undefined;
  }

  /** A compaction was tried, and these messages are what is left. */
  noteAttempt(messages: readonly AgentMessage[], extraTokens: number, { tokenBudget }: Run): void {
    const tokens = this.count(messages, extraTokens, tokenBudget, Infinity);
    this.stuck = { epoch: this.state.journal.active.epoch, tokens, tokenBudget };
  }

  /** From the end, and only as far as needed: an imported history may be long and not counted yet. */
  count(messages: readonly AgentMessage[], extraTokens: number, room: number, enough: number): number {
    const { parts } = this.state.environment;
    let tokens = extraTokens;
    for (let index = messages.length - 1; index >= 0 && tokens <= enough; index--) {
      tokens += fittedTokens(parts.tokensOf(messages[index]!), room);
    }
    return tokens;
  }
}
