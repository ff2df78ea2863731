import { blocksOf } from "@ctxengine/plugin-sdk";
import { AUTO, cacheLifeOf, MAX_TOKENIZER_RATIO } from "@ctxengine/plugin-sdk/cost";
import type { Part } from "@ctxengine/plugin-sdk/internal";
import { type Budget, MIN_CALIBRATION_TOKENS, type ModelLimits } from "../tokens/budget.js";
import { budgetTooSmall } from "../tokens/preamble.js";
import type { PromptLimits, SessionState } from "./state.js";
import type { ClientFacts, PromptSpec } from "./types.js";

const MODEL_KEY = "host/model";
/** Below this much growth, in our tokens, per-message overhead distorts the ratio. */
const MIN_GROWTH = 2_000;
/** No tokenizer counts less than this share of our count, so a smaller figure means that the prompt was truncated. */
const TRUNCATED_SHARE = 0.6;
/** A count that stands still while the prompt grows is a server's cap, once it is this far below ours. */
const CAPPED_SHARE = 0.95;

/** A prompt that was handed out, with the budget that it was made for. */
export interface SentPrompt {
  engine: string;
  budget: Budget;
  tokens: number;
  parts: readonly Part[];
}

/** What a provider may bill for much less than we do, or for nothing: all but text and calls. */
function uncertainTokens(parts: readonly Part[]): number {
  let tokens = 0;
  for (const { message, counter } of parts)
    for (const block of blocksOf(message))
      if (block.type !== "text" && block.type !== "toolCall") tokens += counter.countBlock(block);
  return tokens;
}

/** The tokens available to one session's prompts, and what the provider's answers teach about them. */
export class SessionBudget {
  private storedModel: ModelLimits | undefined;
  private lastUsage: { sent: number; reported: number } | undefined;
  /** How much the prompts have grown by each count. Hidden reasoning shows only in the provider's. */
  private readonly growth = { ours: 0, providers: 0 };

  constructor(private readonly state: SessionState) {}

  /** Reads the model of the last prompt, so that a reopened session is not compacted for the host's default. */
  async restoreModel(): Promise<void> {
    const { state } = this;
    if (state.writer.active.head.seq > 0)
      this.storedModel = (await state.writer.log.state.get(MODEL_KEY)) as ModelLimits | undefined;
    await state.environment.budgets.lookUp(this.storedModel);
    state.lastLimits = state.budgetWithoutPrompt(this.storedModel);
  }

  async storeModel(model: string | ModelLimits | undefined): Promise<void> {
    const { state } = this;
    const { id, contextWindow, maxInputTokens, maxOutputTokens }: ModelLimits =
      typeof model === "string" ? { id: model } : (model ?? {});
    const value = model ? { id, contextWindow, maxInputTokens, maxOutputTokens } : undefined;
    if (state.writer.active.head.seq === 0 || JSON.stringify(value) === JSON.stringify(this.storedModel))
      return;
    try {
      await state.writer.writeState([{ key: MODEL_KEY, value }]);
      this.storedModel = value;
    } catch (error) {
      state.fail("store", error);
    }
  }

  /** `ceiling` holds the whole prompt under the model's budget, while an overflow is recovered from. */
  forPrompt(
    { model, account, maxOutputTokens, preamble, keepFree = 0, client = {} }: PromptSpec,
    ceiling?: number,
  ): PromptLimits {
    const budget = this.state.budgetOf(model, maxOutputTokens, account);
    const maxPromptTokens = Math.min(budget.countable, ceiling ?? Infinity);
    const preambleTokens = preamble.systemTokens + preamble.toolTokens;
    const available = maxPromptTokens - preambleTokens;
    if (available <= 0) throw budgetTooSmall(preamble, maxPromptTokens);
    const messageTokens = available - Math.floor(Math.min(keepFree, available / 10));
    const limits = { modelBudget: budget, messageTokens, maxPromptTokens, overflowed: ceiling !== undefined };
    return this.state.environment.budgets.isAuto ? this.withBilling(limits, client, preambleTokens) : limits;
  }

  /** Applies what was learnt about a model, and emits an event if that changed anything. */
  learn(budget: Budget, update: () => void): void {
    const figures = (): string => [budget.tokens, budget.maxOutputTokens, budget.ratio].join();
    const before = figures();
    update();
    const { model, tokens, maxOutputTokens, ratio } = budget;
    if (figures() !== before)
      this.state.emit({ type: "limit", model, budget: tokens, maxOutputTokens, countRatio: ratio });
  }

  /** Corrects our count by the provider's, unless that is so low that the prompt must have been truncated. */
  learnCount({ engine, budget, tokens: sent, parts }: SentPrompt, reported: number): void {
    const { state, growth, lastUsage: last } = this;
    this.lastUsage = { sent, reported };
    if (last && budget.isAbout(sent, reported) && sent > last.sent && reported > last.reported) {
      growth.ours += sent - last.sent;
      growth.providers += reported - last.reported;
    }
    const certain = reported < sent * CAPPED_SHARE ? sent - uncertainTokens(parts) : sent;
    const isCapped = last?.reported === reported && sent > last.sent && reported < certain * CAPPED_SHARE;
    if (certain < MIN_CALIBRATION_TOKENS || (reported >= certain * TRUNCATED_SHARE && !isCapped))
      return this.learn(budget, () => budget.learnCount(sent, reported));
    state.emit({ type: "truncation", model: budget.model, sent, reported });
    const warning = `The provider counted ${reported} of the ${sent} tokens sent, so it may be truncating prompts. Check the model's window.`;
    state.environment.emitter.logger.warn(warning);
    state.noteDegraded(engine, warning);
  }

  /** For `tokenBudget: "auto"`: the prices by which the engine decides on a cut, and a budget below the client's own limit. */
  private withBilling(limits: PromptLimits, client: ClientFacts, preambleTokens: number): PromptLimits {
    const { prices, model, ratio, tokens } = limits.modelBudget;
    const { compactsAt, cachesAnHour, isLocal } = client;
    const ceiling = compactsAt === undefined ? Infinity : Math.min(compactsAt, tokens) * AUTO.clientShare;
    const belowClient = Math.floor(ceiling / ratio) - preambleTokens;
    const messageTokens =
      belowClient > 0 ? Math.min(limits.messageTokens, belowClient) : limits.messageTokens;
    // A model with no price for a cache is as a rule an open one, and a local server's user waits after each cut.
    const isBilled = prices !== undefined && prices.cacheRead < prices.input && !isLocal;
    if (!isBilled) return { ...limits, messageTokens };
    const { ours, providers } = this.growth;
    const historyRatio = ours < MIN_GROWTH ? ratio : providers / ours;
    const fixedTokens = preambleTokens * Math.min(historyRatio, ratio, MAX_TOKENIZER_RATIO);
    const cacheLifeMs = cacheLifeOf(model, cachesAnHour);
    const now = this.state.environment.now();
    return { ...limits, messageTokens, billing: { prices, cacheLifeMs, fixedTokens, historyRatio, now } };
  }
}
