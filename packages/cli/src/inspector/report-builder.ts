import { lookUpModel, type Prompt, type RecordedCall } from "@ctxengine/core";
import type { Message, TokenCounter, ToolDefinition } from "@ctxengine/plugin-sdk";
import { mapPaced } from "@ctxengine/plugin-sdk/internal";
import { type MeasuredCall, NO_SCORE } from "../measure/calls.js";
import { sharedPrefixLength } from "../measure/prefix.js";
import { count, counted } from "../output/format.js";
import type { IdentifiedConversation } from "../transcripts/identify.js";
import {
  toRanges,
  type Call,
  type CallEvent,
  type ConversationData,
  type Run,
  type MessageStatus,
} from "./data.js";
import { StatusTracker } from "./message-status.js";
import { MessageTable, InternTable } from "./message-table.js";
import { QuoteFinder } from "./quotes.js";

/** About a millisecond's work, after which the event loop gets a turn. */
const MESSAGES_AT_ONCE = 8;
const OUTCOMES = {
  refused: "The provider refused this call.",
  failed: "The call failed.",
  interrupted: "The reply was stopped or broke off.",
};

/**
 * Builds the page's data for one conversation from the calls of any number of engines. Each prompt is stored as its
 * difference from the previous one.
 */
export class ReportBuilder {
  private readonly table: MessageTable;
  private readonly quotes: QuoteFinder | undefined;
  private readonly systemPrompts = new InternTable<string>();
  private readonly toolLists = new InternTable<readonly ToolDefinition[]>();
  private readonly statuses = new InternTable<MessageStatus>();
  private readonly runs: Run[] = [];

  constructor(
    private readonly conversation: IdentifiedConversation,
    counter: TokenCounter,
    { findsQuotes = true } = {},
  ) {
    this.table = new MessageTable(conversation.messages, counter);
    this.quotes = findsQuotes ? new QuoteFinder(conversation.messages) : undefined;
  }

  /** Counts and indexes the history in slices. The first call would otherwise block the event loop with all of it. */
  async readHistory(): Promise<void> {
    const { messages } = this.conversation;
    const read = (_: Message, index: number): void => {
      this.table.tokensOf(index);
      this.quotes?.mentions.indexUpTo(index + 1);
    };
    await mapPaced(messages, read, MESSAGES_AT_ONCE);
  }

  /**
   * Returns the function that takes one engine's calls, in order. With no engine or budget, those of the last call are
   * shown.
   */
  startRun(engine?: string, budget?: number): (call: MeasuredCall) => void {
    const calls: Call[] = [];
    const tracker = new StatusTracker(this.table, this.quotes);
    const { tools: defaultTools = [] } = this.conversation;
    const items: number[] = [];
    let before: Prompt | undefined;
    const run: Run = { engine: engine ?? "", budget: budget ?? 0, score: NO_SCORE, calls };
    this.runs.push(run);

    return (call) => {
      const { prompt, historyLength, rawTokens, reusedTokens, missing, record } = call;
      run.engine = engine ?? prompt.engine;
      run.score = call.score;
      run.budget = budget ?? prompt.report.budget;
      const { messages } = prompt;
      const isKept = (index: number): boolean =>
        messages[index] === before!.messages[index] || this.table.indexOf(messages[index]!) === items[index];
      let keep = 0;
      while (keep < Math.min(items.length, messages.length) && isKept(keep)) keep++;
      const extendsLast = keep === items.length;
      const added = messages.slice(keep).map((message) => this.table.indexOf(message));
      items.length = keep;
      for (const item of added) items.push(item);

      const tools = this.toolLists.indexOf(record?.tools ?? defaultTools);
      const hasOtherTools = tools !== (calls.at(-1)?.tools ?? tools);
      const firstChange = hasOtherTools ? "tools" : before && firstChangeOf(before, prompt, extendsLast);
      const lostFromCache = firstChange === undefined ? 0 : before!.tokens - reusedTokens;
      calls.push({
        historyLength,
        servedBy: prompt.engine,
        budget: run.budget,
        tokens: prompt.tokens,
        rawTokens,
        reusedTokens,
        breakdown: this.breakdownOf(call),
        systemPrompt: this.systemPrompts.indexOf(prompt.systemPrompt),
        tools,
        keep,
        add: toRanges(added),
        firstChange,
        statusChanges: this.groupByStatus(tracker.advance(call, extendsLast ? keep : 0)),
        events: [...(record ? recordedEvents(record) : []), ...eventsOf(call, lostFromCache)],
        missing,
        recorded: record && { at: record.at, ms: record.ms, model: record.model, usage: record.usage },
      });
      before = prompt;
    };
  }

  async toData(): Promise<ConversationData> {
    const named = this.runs.flatMap(({ calls }) => calls.flatMap(({ recorded }) => recorded?.model ?? []));
    const { model = named.at(-1) } = this.conversation;
    const prices: ConversationData["prices"] = [];
    for (const each of new Set(model === undefined ? named : [model, ...named])) {
      const listed = (await lookUpModel(each))?.prices;
      if (listed) prices.push([each, listed]);
    }
    const indexes = Array.from({ length: this.table.size }, (_, index) => index);
    return {
      model,
      prices,
      toolLists: this.toolLists.values,
      systemPrompts: this.systemPrompts.values,
      items: await mapPaced(indexes, (index) => this.table.itemAt(index), MESSAGES_AT_ONCE),
      historyLength: this.conversation.messages.length,
      statuses: this.statuses.values,
      runs: this.runs,
    };
  }

  /** The part of a summary that quotes earlier messages counts as recalled. */
  private breakdownOf({ prompt: { messages, report }, firstKeptId }: MeasuredCall): Call["breakdown"] {
    const { summaries, recalled } = report.breakdown;
    const summary = summaries > 0 && messages.find(({ synthetic }) => synthetic?.kind === "summary");
    if (!summary || !this.quotes) return report.breakdown;
    const { share } = this.quotes.quotesIn(summary, this.table.historyIndexOf(firstKeptId) ?? 0);
    const quoted = Math.min(summaries, Math.round(share * this.table.tokensOf(this.table.indexOf(summary))));
    return { ...report.breakdown, summaries: summaries - quoted, recalled: recalled + quoted };
  }

  private groupByStatus(changes: [number, MessageStatus][]): Call["statusChanges"] {
    const groups = new Map<number, number[]>();
    for (const [index, status] of changes) {
      const key = this.statuses.indexOf(status);
      if (!groups.has(key)) groups.set(key, []);
      groups.get(key)!.push(index);
    }
    return [...groups].map(([status, indexes]) => [status, toRanges(indexes)]);
  }
}

function firstChangeOf(before: Prompt, prompt: Prompt, extendsIt: boolean): Call["firstChange"] {
  if (before.systemPrompt !== prompt.systemPrompt) return "system";
  const shared = extendsIt ? Infinity : sharedPrefixLength(before.messages, prompt.messages);
  return shared < before.messages.length ? shared : undefined;
}

function recordedEvents({ outcome, error = "", step, isPartial }: RecordedCall): CallEvent[] {
  const events: CallEvent[] = [];
  if (outcome !== "answered")
    events.push({
      kind: outcome === "interrupted" ? "warning" : "refusal",
      text: `${OUTCOMES[outcome]} ${error}`,
    });
  if (step > 0)
    events.push({
      kind: "tool-step",
      text: `Step ${step} with the engine's tools, which the client did not see.`,
    });
  if (isPartial)
    events.push({ kind: "warning", text: "Part of this call's record is damaged, so more was sent." });
  return events;
}

function eventsOf({ prompt: { report }, missing }: MeasuredCall, tokensLostFromCache: number): CallEvent[] {
  const events: CallEvent[] = [];
  const add = (kind: CallEvent["kind"], text: string): void => void events.push({ kind, text });

  if (missing.length > 0)
    add(
      "blind",
      `A blind step: the reply repeats ${counted(missing.length, "thing")} that the prompt lacks.`,
    );
  for (const { status, engine, trigger, tokensBefore, tokensAfter, reason } of report.compactions) {
    const why = trigger === "overflow" ? "The provider had refused the prompt as too long." : (reason ?? "");
    if (status === "applied")
      add(
        "compaction",
        `${engine} compacted ${count(tokensBefore)} tokens to ${count(tokensAfter)}. ${why}`.trim(),
      );
    if (status === "failed") add("warning", `A compaction failed: ${reason}`);
  }
  if (tokensLostFromCache > 0) {
    add(
      "cache-break",
      `The last ${count(tokensLostFromCache)} tokens of the prompt before cannot be read from the cache.`,
    );
  }
  for (const { engineId, operation, reason } of report.fallbacks) {
    add("fallback", `legacy did ${operation} in place of ${engineId}: ${reason}`);
  }
  for (const reason of report.degraded) add("warning", reason);
  if (report.clips.some(({ target }) => target === "systemPromptAddition")) {
    add("warning", "The engine's addition to the system prompt was clipped.");
  }
  return events;
}
