import {
  type AgentMessage,
  type CompactParams,
  extractiveSummary,
  type HostServices,
  type Llm,
  type ModelSummaryInput,
  renderTranscript,
  summarizeWithModel,
} from "@ctxengine/plugin-sdk";
import type { Settings, Sizes } from "./config.js";

/** After this many failures in a row, the rest of a compaction does not wait for the model. */
const MOST_FAILURES = 3;
/** An extract of a short span is held to this share of it, so that it still frees room. */
const EXTRACT_SHARE = 0.25;
const LEAST_EXTRACT_TOKENS = 24;
/** The budget moves a little with the system prompt, which is no reason to rewrite a summary. */
const BUDGET_DRIFT = 1.2;

/** Messages that fit one call of the summarizer. */
export interface Span {
  messages: AgentMessage[];
  lines: string[];
  tokens: number;
}

/** Writes the summaries of one compaction: by the model where it answers well, and else by extraction. */
export class Summarizer {
  readonly #params: CompactParams;
  readonly #settings: Settings;
  readonly #sizes: Sizes;
  readonly #host: HostServices;
  readonly #llm: Llm | undefined;
  readonly #reported = new Set<string>();
  readonly #countText = (text: string): number => this.#host.countText(text);
  #failures = 0;

  constructor(params: CompactParams, settings: Settings, sizes: Sizes, host: HostServices) {
    this.#params = params;
    this.#settings = settings;
    this.#sizes = sizes;
    this.#host = host;
    this.#llm = params.runtimeContext?.llm;
  }

  /** Divides messages into spans. Only a message that is too long for a span of its own is clipped. */
  *spansOf(messages: readonly AgentMessage[]): Generator<Span> {
    const { inputTokens } = this.#sizes;
    let span: Span = { messages: [], lines: [], tokens: 0 };
    for (const message of messages) {
      const line = this.#asksModel ? renderTranscript(message, inputTokens - 1, this.#countText) : undefined;
      const tokens = line === undefined ? this.#host.countMessage(message) : this.#countText(line) + 1;
      if (span.messages.length > 0 && span.tokens + tokens > inputTokens) {
        yield span;
        span = { messages: [], lines: [], tokens: 0 };
      }
      span.messages.push(message);
      if (line) span.lines.push(line);
      span.tokens += tokens;
    }
    yield span;
  }

  async summarize({ messages, lines, tokens }: Span): Promise<string> {
    const written = lines.length > 0 ? await this.#ask("transcript", lines.join("\n")) : undefined;
    const maxTokens = Math.min(
      this.#sizes.summaryTokens,
      Math.max(LEAST_EXTRACT_TOKENS, tokens * EXTRACT_SHARE),
    );
    return written ?? this.#extract(messages, undefined, maxTokens);
  }

  async merge(summaries: string[]): Promise<string> {
    const text = summaries.join("\n\n");
    return (await this.#ask("summaries", text)) ?? this.#extract([], text, this.#sizes.summaryTokens);
  }

  /** For a summary that was written for a larger budget, or by another engine. */
  fit(summary: string): string {
    const { summaryTokens } = this.#sizes;
    return this.#countText(summary) <= summaryTokens * BUDGET_DRIFT
      ? summary
      : this.#extract([], summary, summaryTokens);
  }

  get #asksModel(): boolean {
    return this.#llm !== undefined && this.#failures < MOST_FAILURES;
  }

  #extract(messages: AgentMessage[], previousSummary: string | undefined, maxTokens: number): string {
    const focus = this.#params.customInstructions;
    return extractiveSummary({ messages, previousSummary, maxTokens, focus, countText: this.#countText });
  }

  async #ask(kind: ModelSummaryInput["kind"], text: string): Promise<string | undefined> {
    if (!this.#llm || !this.#asksModel) return undefined;
    const answer = await summarizeWithModel({
      llm: this.#llm,
      text,
      kind,
      maxTokens: this.#sizes.summaryTokens,
      countText: this.#countText,
      customInstructions: this.#params.customInstructions,
      model: this.#settings.model,
      signal: this.#params.abortSignal,
      timeoutMs: this.#settings.timeoutMs,
    });
    // Giving up is final, since spans made after it have no text for a model.
    this.#failures = "summary" in answer && this.#asksModel ? 0 : this.#failures + 1;
    if ("summary" in answer) return answer.summary;
    if (!this.#reported.has(answer.failure)) {
      this.#reported.add(answer.failure);
      this.#host.reportDegraded(`An extractive summary was used because ${answer.failure}.`);
    }
    return undefined;
  }
}
