import type { AgentMessage, Digest } from "@ctxengine/plugin-sdk";
import type { Settings } from "./config.js";
import { PromptContents } from "./digest/prompt-contents.js";
import type { Memory } from "./memory/memory.js";
import { type Round, readRounds } from "./memory/rounds.js";
import { fromState, type State } from "./memory/state.js";

/** Keeps the memory up to date as a view grows between two cuts, so that each round is read once. */
export class ViewTracker {
  readonly memory: Memory;
  readonly visible = new PromptContents();
  #read: readonly AgentMessage[] = [];

  constructor(
    private readonly digest: Digest<State>,
    private readonly settings: Settings,
    earlier?: Memory,
  ) {
    this.memory = fromState(digest.state);
    this.memory.shareLinesWith(earlier);
    this.visible.add(digest.text);
  }

  isPrefixOf(digest: Digest<State>, view: readonly AgentMessage[]): boolean {
    const isSame = (message: AgentMessage, index: number): boolean =>
      (message.id ?? message) === (view[index]!.id ?? view[index]);
    const isNewRound = view.length > this.#read.length && view[this.#read.length]!.role !== "toolResult";
    return digest.state === this.digest.state && isNewRound && this.#read.every(isSame);
  }

  /** Reads the new messages, and returns the round that the view ends on. */
  advance(view: readonly AgentMessage[]): Round | undefined {
    const added = view.slice(this.#read.length);
    const rounds = readRounds(added, this.settings);
    this.memory.take(rounds);
    this.visible.addMessages(added);
    this.#read = [...view];
    return rounds.at(-1);
  }
}
