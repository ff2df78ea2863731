import { setImmediate as nextTick } from "node:timers/promises";
import { type PromptMessage, textOf } from "@ctxengine/plugin-sdk";
import { zipfSentences } from "../../vocabulary.js";
import { standardWorkload, type Workload } from "../../workload.js";
import type { Contestant, ContestantName, Conversation, StoreSpec } from "../contestants/contestant.js";
import { loadContestant } from "../contestants/load.js";
import { longestStall } from "./meters.js";

const TURNS_PER_FILL = 20;
const TURNS_PER_ROUND = 40;
const ROUND_MS = 200;
/** A round's turns add about this many messages. */
const ROUND_MESSAGES = 5 * TURNS_PER_ROUND;

/** One contestant at one size of history. */
export interface TurnSetup {
  contestant: ContestantName;
  store: StoreSpec;
  /** Messages in the history. */
  size: number;
  /** Use text with a growing vocabulary instead of ten sentence patterns. */
  zipf?: boolean;
}

export interface Round {
  turnMs: number[];
  stallMs: number;
}

function checkPrompt(prompt: readonly unknown[], turn: PromptMessage[], { contestant }: TurnSetup): void {
  // A cut may fall inside a turn with a very large result.
  const hasHistory =
    prompt.length > turn.length || JSON.stringify(prompt[0]).includes("<conversation_summary>");
  if (hasHistory && JSON.stringify(prompt.at(-1)).includes(textOf(turn.at(-1)!))) return;
  throw new Error(`A prompt of ${contestant} lacks the history or the newest message.`);
}

/** Plays turns at one size of history. No text is played twice, and every contestant gets the same. */
class TurnRunner {
  private readonly workload: Workload;
  private conversation: Conversation | undefined;
  private conversations = 0;
  private messages = 0;

  constructor(
    private readonly contestant: Contestant,
    private readonly setup: TurnSetup,
  ) {
    this.workload = standardWorkload("en", 42, setup.zipf ? zipfSentences() : undefined);
  }

  /** Starts anew once the history has outgrown its size by a tenth, so that "at 1k" stays true. */
  async prepare(): Promise<Conversation> {
    const { store, size } = this.setup;
    if (this.conversation && this.messages + ROUND_MESSAGES / 2 < size * 1.1) return this.conversation;
    await this.conversation?.close?.();
    this.conversation = await this.contestant.start(store, `chat-${++this.conversations}`);
    const target = Math.max(size - ROUND_MESSAGES / 2, size / 2);
    for (this.messages = 0; this.messages < target; await nextTick()) {
      const turns: PromptMessage[] = [];
      for (let count = 0; count < TURNS_PER_FILL && this.messages < target; count++)
        turns.push(...this.nextTurn());
      await this.conversation.fill(turns);
    }
    return this.conversation;
  }

  async round(): Promise<Round> {
    const conversation = await this.prepare();
    const turnMs: number[] = [];
    const stallMs = await longestStall(async () => {
      const deadline = performance.now() + ROUND_MS;
      while (turnMs.length < TURNS_PER_ROUND && performance.now() < deadline) {
        const turn = this.nextTurn();
        const play = conversation.prepareTurn(turn);
        await nextTick();
        const start = performance.now();
        const prompt = await play();
        turnMs.push(performance.now() - start);
        checkPrompt(prompt, turn, this.setup);
        await nextTick();
      }
    });
    return { turnMs, stallMs };
  }

  /** Returns the name under which the conversation is stored. */
  async finishTurns(): Promise<string> {
    await this.conversation?.close?.();
    return `chat-${this.conversations}`;
  }

  private nextTurn(): PromptMessage[] {
    const turn = this.workload.turn();
    this.messages += turn.length;
    return turn;
  }
}

let runner: TurnRunner;

export async function prepareTurns(setup: TurnSetup): Promise<void> {
  runner = new TurnRunner(await loadContestant(setup.contestant), setup);
  await runner.prepare();
}

export const runRound = (): Promise<Round> => runner.round();
export const finishTurns = (): Promise<string> => runner.finishTurns();
