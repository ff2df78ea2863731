import type { Prices } from "@ctxengine/plugin-sdk/cost";
import { describeIssues } from "@ctxengine/plugin-sdk/internal";
import { LRUCache } from "lru-cache";
import { z } from "zod";
import { ContextError } from "../errors.js";
import { lookUpModel, type ModelFacts } from "./catalogue.js";

export interface ModelLimits {
  id?: string;
  contextWindow?: number;
  maxInputTokens?: number;
  maxOutputTokens?: number;
}

export const modelSchema = z
  .looseObject({
    id: z.string().optional(),
    contextWindow: z.number().positive().optional(),
    maxInputTokens: z.number().positive().optional(),
    maxOutputTokens: z.number().nonnegative().optional(),
  })
  .refine(({ id, contextWindow }) => id ?? contextWindow, {
    path: ["contextWindow"],
    error: "expected a positive number, or an id to look it up by",
  });

/** The budget that a compaction was made for. */
export interface BudgetMark {
  model?: string;
  tokens: number;
  /** Without what refusals have taught. */
  configured: number;
}

const DEFAULT_WINDOW = 128_000;
const DEFAULT_OUTPUT_RESERVE = 4_096;
/** For a request with no cap, to a model whose output limit is known. */
const MAX_UNASKED_RESERVE = 16_384;
/** Below this, a provider's fixed overhead says more than its tokenizer. */
export const MIN_CALIBRATION_TOKENS = 200;
/** No tokenizer differs this much from ours: such a figure is a sum over calls, or about another prompt. */
const LARGEST_CREDIBLE_RATIO = 4;
/** The ratio moves in steps, since each move can shift a cut and so cost the provider's cache. */
const RATIO_STEP = 0.05;
/** A guessed ceiling is given up after this many calls, and after twice as many each time it comes back. */
const FIRST_GUESS_CALLS = 100;

/** What a provider has taught us about one model. */
interface LearnedLimits {
  /** Its count of a prompt, over ours. Never below 1. */
  ratio: number;
  /** The latest such figure, and the session that it came from. */
  sample?: { ratio: number; from: OwnRatios };
  window?: number;
  maxInputTokens?: number;
  /** The budget that worked, where errors gave no usable numbers. */
  ceiling?: { tokens: number; callsLeft: number };
  guesses: number;
  /** The largest prompt that it has taken, in our count. */
  accepted: number;
  maxOutputTokens?: number;
  /** How many attachments a request may hold, and how many characters of them. */
  attachments?: { count: number; size: number };
}

/** One session's own count ratio for each model. */
export type OwnRatios = Map<LearnedLimits, number>;

/** What is known of a call's model before any refusal. */
interface Given extends ModelLimits {
  /** The budget itself. */
  fixed?: number;
  /** The catalogue's limit on output. `maxOutputTokens` is the cap that the request carries. */
  outputLimit?: number;
  prices?: Prices;
}

function outputReserve(window: number, wanted: number | undefined, limit?: number): number {
  const quarter = Math.floor(window / 4);
  if (wanted === undefined) return Math.min(limit ?? DEFAULT_OUTPUT_RESERVE, MAX_UNASKED_RESERVE, quarter);
  return wanted < window * 0.9 ? wanted : quarter;
}

/** One model's budget. `tokens` is in the provider's count, `countable` in ours. */
export class Budget {
  constructor(
    readonly model: string | undefined,
    private readonly limits: Given,
    private readonly learned: LearnedLimits,
    private readonly own: OwnRatios,
  ) {}

  get tokens(): number {
    const { window, maxInputTokens = Infinity, ceiling } = this.learned;
    const learnt = window === undefined ? Infinity : this.lessReserve(window);
    return Math.min(this.configured, learnt, maxInputTokens, ceiling?.tokens ?? Infinity);
  }

  get prices(): Prices | undefined {
    return this.limits.prices;
  }

  get mark(): BudgetMark {
    const { model, tokens, configured } = this;
    return { ...(model !== undefined && { model }), tokens, configured };
  }

  get attachments(): { count: number; size: number } | undefined {
    return this.learned.attachments;
  }

  get ratio(): number {
    return this.own.get(this.learned) ?? this.learned.ratio;
  }

  get countable(): number {
    return Math.floor(this.tokens / this.ratio);
  }

  /** Set only where the configured cap is known not to work. */
  get loweredOutputCap(): number | undefined {
    const wanted = this.limits.maxOutputTokens;
    const window = Math.min(this.learned.window ?? Infinity, this.limits.contextWindow ?? Infinity);
    const reserve = outputReserve(window, wanted);
    return this.learned.maxOutputTokens ?? (wanted !== undefined && reserve < wanted ? reserve : undefined);
  }

  get maxOutputTokens(): number | undefined {
    return this.loweredOutputCap ?? this.limits.maxOutputTokens;
  }

  /** Whether a provider's count can be of a prompt that we counted so. */
  isAbout(counted: number, reported: number): boolean {
    return reported <= counted * LARGEST_CREDIBLE_RATIO && reported >= counted / LARGEST_CREDIBLE_RATIO;
  }

  /** One reply's usage may include the provider's own tools, so other sessions go by what two sessions agree on. */
  learnCount(counted: number, reported: number): void {
    const { learned, own } = this;
    const seen = reported / counted;
    if (seen > LARGEST_CREDIBLE_RATIO || counted < MIN_CALIBRATION_TOKENS) return;
    const moves = seen > this.ratio || seen < this.ratio - 2 * RATIO_STEP;
    const ratio = moves ? Math.max(1, Math.ceil(seen / RATIO_STEP - 1e-9) / (1 / RATIO_STEP)) : this.ratio;
    own.set(learned, ratio);
    if (learned.sample && learned.sample.from !== own) learned.ratio = Math.min(ratio, learned.sample.ratio);
    learned.sample = { ratio, from: own };
  }

  /** A refusal counts the prompt alone. */
  learnRefusedCount(counted: number, reported: number): void {
    this.learnCount(counted, reported);
    this.learned.ratio = this.ratio;
  }

  learnLimit(kind: "window" | "maxInputTokens", tokens: number): void {
    this.learned[kind] = tokens;
  }

  learnAttachments(limits: { count?: number; size?: number }): void {
    this.learned.attachments = { count: Infinity, size: Infinity, ...this.attachments, ...limits };
  }

  /** Returns a function that takes back what refusals teach from now on. */
  snapshot(): () => void {
    const { learned, own } = this;
    const { window, maxInputTokens, maxOutputTokens, attachments, ratio, sample } = learned;
    const ownRatio = this.ratio;
    return () => {
      Object.assign(learned, { window, maxInputTokens, maxOutputTokens, attachments, ratio, sample });
      own.set(learned, ownRatio);
    };
  }

  /** Both figures are in our count. A model that has taken a larger prompt refused this one for another reason. */
  learnCeiling(worked: number, refused: number): void {
    const { learned } = this;
    if (refused <= learned.accepted) return;
    const tokens = Math.ceil(Math.max(worked, learned.accepted) * this.ratio);
    learned.ceiling = { tokens, callsLeft: FIRST_GUESS_CALLS * 2 ** learned.guesses++ };
  }

  learnAccepted(tokens: number): void {
    const { learned } = this;
    learned.accepted = Math.max(learned.accepted, tokens);
    if (learned.ceiling && --learned.ceiling.callsLeft <= 0) learned.ceiling = undefined;
  }

  learnOutputCap(tokens: number): void {
    this.learned.maxOutputTokens = tokens;
  }

  private get configured(): number {
    const { fixed, contextWindow = DEFAULT_WINDOW, maxInputTokens = Infinity } = this.limits;
    return fixed ?? Math.min(this.lessReserve(contextWindow), maxInputTokens);
  }

  private lessReserve(window: number): number {
    const { maxOutputTokens, outputLimit } = this.limits;
    return window - outputReserve(window, this.learned.maxOutputTokens ?? maxOutputTokens, outputLimit);
  }
}

/** A host's models: what it was told of them, what the catalogue says, and what providers have taught it. */
export class Budgets {
  /** The models that were said not to bind their thinking, and have refused it after an edit. */
  readonly boundModels = new Set<string | undefined>();
  private readonly learned = new LRUCache<string, LearnedLimits>({ max: 10_000 });
  private readonly facts = new LRUCache<string, Partial<ModelFacts>>({ max: 1_000 });
  private readonly limits: ModelLimits;
  private readonly fixed: number | undefined;
  readonly isAuto: boolean;

  constructor(
    model: string | ModelLimits | undefined,
    budget: number | "auto" | "window" | undefined,
    private readonly warn: (text: string) => void = () => {},
  ) {
    this.limits = typeof model === "string" ? { id: model } : (model ?? {});
    this.fixed = typeof budget === "number" ? Math.floor(budget) : undefined;
    this.isAuto = budget === "auto";
  }

  /** Reads the catalogue, if `of` will need it for this model. */
  async lookUp(model: string | ModelLimits | undefined): Promise<void> {
    const { id, fixed, contextWindow } = this.stated(model);
    const isSized = (fixed ?? contextWindow) !== undefined;
    if (id === undefined || (isSized && !this.isAuto) || this.facts.has(id)) return;
    const facts = await lookUpModel(id);
    if (this.facts.has(id)) return;
    this.facts.set(id, facts ?? {});
    // `auto` cuts well before the window, so an earlier model's is near enough.
    const isGuess = facts?.like && !this.isAuto;
    if (isSized || (!isGuess && (facts?.contextWindow ?? this.limits.contextWindow))) return;
    this.warn(
      `The window of the model ${JSON.stringify(id)} is not known, so ${facts?.contextWindow ?? DEFAULT_WINDOW} tokens are assumed. ` +
        "If it differs, give a budget, or in code model.contextWindow.",
    );
  }

  /**
   * `cap` is the output cap that the request carries. Limits differ by key and plan, so what refusals teach
   * is shared only by calls with the same `owner`.
   */
  of(model: string | ModelLimits | undefined, ratios: OwnRatios, cap?: number, owner?: unknown): Budget {
    const stated = this.stated(model);
    const facts = stated.contextWindow === undefined ? this.facts.get(stated.id ?? "") : undefined;
    const key = JSON.stringify([stated.id ?? stated.contextWindow, owner]);
    let learned = this.learned.get(key);
    if (!learned) this.learned.set(key, (learned = { ratio: 1, guesses: 0, accepted: 0 }));
    const given = {
      fixed: stated.fixed,
      contextWindow: stated.contextWindow ?? facts?.contextWindow ?? this.limits.contextWindow,
      maxInputTokens: stated.maxInputTokens ?? facts?.maxInputTokens,
      maxOutputTokens: cap ?? stated.maxOutputTokens,
      outputLimit: facts?.maxOutputTokens,
      prices: this.facts.get(stated.id ?? "")?.prices,
    };
    return new Budget(stated.id, given, learned, ratios);
  }

  /** The host's limits hold for a call's model, unless they name another. */
  private stated(model: string | ModelLimits | undefined): Given {
    const { limits, fixed } = this;
    if (typeof model === "object" && model !== null) {
      const { error } = modelSchema.safeParse(model);
      if (error) throw new ContextError("CONFIG_INVALID", `${describeIssues(error, "model")}.`);
      return model.contextWindow === undefined ? { ...this.stated(model.id), ...model } : model;
    }
    const id = model ?? limits.id;
    return (limits.id ?? id) === id ? { ...limits, id, fixed } : { id, fixed };
  }
}
