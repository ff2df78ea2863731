import type { AgentMessage, UserMessage } from "../contract/messages.js";
import type { Billing, Llm } from "../contract/runtime.js";
import { sum } from "../helpers/shares.js";
import { hostServices } from "../runtime/call-context.js";
import { isChat } from "./chat.js";
import { type Checkpoint, readCheckpoint } from "./checkpoint.js";
import { AUTO } from "./cut-cost.js";
import { Hooks } from "./hooks.js";
import { type Limit, limitOf, type Limits, shorten } from "./shorten.js";
import type { Digest, Stage } from "./stage.js";

const ASSUMED_BUDGET = 128_000;
const NEVER = new AbortController().signal;

export interface Pipeline {
  id: string;
  stages: readonly Stage[];
}

/** What one call about a session leaves for the next. Losing it costs time and nothing else. */
interface Memo {
  budget?: number;
  tools: ReadonlySet<string>;
  /** What the prompt that asked for a cut held beyond the stored messages, which `compact` does not see. */
  pendingAndNoteTokens: number;
  /** Why that prompt asked for it, where the window had room. */
  cutReason?: string;
  turn?: { text: string; requestSeq?: number; cacheKey: string; notes: UserMessage[] };
  sinceCut?: SinceCut;
}

interface SinceCut {
  summary: AgentMessage | undefined;
  checkpoint: Checkpoint;
  limits: Limits;
  shortened: WeakMap<AgentMessage, AgentMessage>;
  /** By the id of a round's last message, whose object changes when a caller moves its cache mark. */
  roundNotes: Map<string | AgentMessage, UserMessage[]>;
}

interface Call {
  messages?: readonly AgentMessage[];
  tokenBudget?: number;
  availableTools?: ReadonlySet<string>;
  runtimeContext?: { llm?: Llm; billing?: Billing };
  abortSignal?: AbortSignal;
}

/** The active history of one call, taken apart. */
export class Window {
  readonly host = hostServices();
  readonly memo = this.host.sessionCache<Memo>("ctxengine.window", () => ({
    tools: new Set(),
    pendingAndNoteTokens: 0,
  }));
  readonly stages: readonly Stage[];
  /** The most that the messages of a prompt may take. */
  readonly limit: number;
  /** What a cut divides among the stages: the limit, or much less where cuts are made to save money. */
  readonly cutBudget: number;
  readonly billing: Billing | undefined;
  readonly hooks: Hooks;
  readonly sinceCut: SinceCut;
  /** The last cut's text, if it has any. */
  readonly head: AgentMessage[];
  /** The rest, in their original form, without notes that came back as input. */
  readonly messages: AgentMessage[];

  constructor({ id, stages }: Pipeline, call: Call) {
    const { host, memo } = this;
    const { messages = [], abortSignal: signal = NEVER } = call;
    this.stages = stages;
    this.limit = Math.min(call.tokenBudget ?? memo.budget ?? ASSUMED_BUDGET, Number.MAX_SAFE_INTEGER);
    this.billing = call.runtimeContext?.billing;
    const cutsDeep = this.billing && !isChat(messages.slice(1), host.countMessage);
    this.cutBudget = cutsDeep ? Math.min(this.limit, AUTO.budget) : this.limit;
    const tools = call.availableTools ?? memo.tools;
    this.hooks = new Hooks(id, {
      host,
      budget: this.cutBudget,
      tools,
      llm: call.runtimeContext?.llm,
      signal,
    });

    const summary = messages[0]?.role === "compactionSummary" ? messages[0] : undefined;
    this.head = summary?.summary.trim() ? [summary] : [];
    this.messages = messages.filter((message) => message !== summary && !message.synthetic);
    if (memo.sinceCut && memo.sinceCut.summary === summary) this.sinceCut = memo.sinceCut;
    else {
      const checkpoint = readCheckpoint(summary);
      const limits = new Map<string, Limit>([
        ...(checkpoint.limits ?? []),
        ...(checkpoint.replacements ?? []),
      ]);
      this.sinceCut = { summary, checkpoint, limits, shortened: new WeakMap(), roundNotes: new Map() };
      if (call.messages) memo.sinceCut = this.sinceCut;
    }
  }

  /** A message as the prompt shows it. */
  readonly show = (message: AgentMessage): AgentMessage => {
    const { limits, shortened } = this.sinceCut;
    const limit = limitOf(message, limits);
    if (limit === undefined) return message;
    if (!shortened.has(message)) shortened.set(message, shorten(message, limit, this.host));
    return shortened.get(message)!;
  };

  /** With `stopAt`, from the end and no further than needed: an imported history may be long. */
  count(messages: readonly AgentMessage[], stopAt = Infinity): number {
    let tokens = 0;
    for (let index = messages.length - 1; index >= 0 && tokens <= stopAt; index--)
      tokens += this.host.countMessage(messages[index]!);
    return tokens;
  }

  /** The messages as they are shown, with the notes that their rounds have. */
  countShown(messages: readonly AgentMessage[]): number {
    const { roundNotes } = this.sinceCut;
    return sum(
      messages,
      (one) => this.host.countMessage(this.show(one)) + this.count(roundNotes.get(one.id ?? one) ?? []),
    );
  }

  digestOf({ id }: Stage): Digest | undefined {
    const stored = this.sinceCut.checkpoint.digests.find(({ stage }) => stage === id);
    return stored && { text: stored.text, state: stored.state };
  }
}
