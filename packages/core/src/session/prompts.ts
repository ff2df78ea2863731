import { blocksOf, type ContextProjection, type Message } from "@ctxengine/plugin-sdk";
import { isSignedThinking, type Part } from "@ctxengine/plugin-sdk/internal";
import type { Guarded } from "../guard/guard.js";
import type { PromptReport } from "../events/events.js";
import type { Prompt } from "./types.js";
import type { Budget } from "../tokens/budget.js";
import type { Run, Needs } from "./state.js";
import type { Generation } from "./generation.js";
import type { LearnNeeds } from "./learn.js";

type PromptsNeeds = Needs<"journal" | "emit" | "takeNotes" | "generation"> & LearnNeeds;

interface Making {
  engine: string;
  budget: number;
  run: Run;
  contextProjection: ContextProjection | undefined;
  /** How many messages were pending. */
  pending: number;
}

/** What the host still needs to know of a prompt when the provider answers. */
export interface Origin {
  /** Weak, so that a prompt which the caller keeps does not keep a closed session. */
  session: WeakRef<PromptsNeeds>;
  generation: Generation;
  budget: Budget;
  tokens: number;
  parts: readonly Part[];
  hash: () => string;
}

const origins = new WeakMap<Prompt, Origin>();

export function originOf(prompt: Prompt): Origin | undefined {
  return origins.get(prompt);
}

/** Hands prompts out with their reports, and remembers the last for the reply to it. */
export class Prompts {
  private unanswered: { hash: () => string; pending: number } | undefined;
  private lastProjection: string | undefined;
  private readonly session: WeakRef<PromptsNeeds>;

  constructor(private readonly state: PromptsNeeds) {
    this.session = new WeakRef(state);
  }

  publish(guarded: Guarded, { engine, budget, run, contextProjection, pending }: Making): Prompt {
    const { state } = this;
    const { systemPrompt, parts, tokens, breakdown, repairs, clips, dropped } = guarded;
    const projection = this.project(engine, contextProjection);
    const report = { budget, breakdown, repairs, clips, dropped, ...state.takeNotes(), projection };
    const prompt: Prompt = {
      systemPrompt,
      messages: parts.map((part) => part.message),
      tokens,
      engine,
      report,
    };
    if (guarded.isWhole) prompt.whole = true;
    const maxOutputTokens = run.budget.loweredOutputCap;
    if (maxOutputTokens !== undefined) prompt.maxOutputTokens = maxOutputTokens;

    origins.set(prompt, {
      session: this.session,
      generation: state.generation,
      budget: run.budget,
      tokens,
      parts,
      hash: guarded.hash,
    });
    this.unanswered = { hash: guarded.hash, pending };
    if (repairs.length > 0) state.emit({ type: "repair", repairs });
    if (clips.length > 0) state.emit({ type: "clip", clips });
    if (dropped.messages > 0) state.emit({ type: "drop", ...dropped });
    state.emit({ type: "prompt", engine, tokens, report });
    return prompt;
  }

  /** Takes each appended message in turn. For a reply to `prompt`, by default the last, if it is signed, answers that prompt's hash. */
  hashAnsweredBy(message: Message, prompt?: Prompt): string | undefined {
    if (prompt) return blocksOf(message).some(isSignedThinking) ? originOf(prompt)?.hash() : undefined;
    const { unanswered } = this;
    if (!unanswered) return undefined;
    const isReply = message.role === "assistant";
    if (isReply || unanswered.pending-- === 0) this.unanswered = undefined;
    return isReply && blocksOf(message).some(isSignedThinking) ? unanswered.hash() : undefined;
  }

  private project(engine: string, given: ContextProjection | undefined): PromptReport["projection"] {
    const { mode, ...marks }: ContextProjection = given ?? { mode: "per_turn" };
    const before = this.lastProjection;
    this.lastProjection =
      mode === "per_turn"
        ? undefined
        : JSON.stringify([engine, marks.epoch, marks.fingerprint, this.state.journal.active.epoch]);
    return { mode, resend: before === undefined || before !== this.lastProjection, ...marks };
  }
}
