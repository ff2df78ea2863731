import { type ClientFacts, lookUpModel, type ModelFacts, readUsage } from "@ctxengine/core";
import { cacheLifeOf, costOf, promptTokensOf } from "@ctxengine/plugin-sdk/cost";
import { LRUCache } from "lru-cache";
import { ClientAlone } from "./client-alone.js";

/** What a client keeps free of a window when it goes by the model, as opencode does. */
const HELD_BACK = { ofWindow: 32_000, ofInput: 20_000 };
const MAX_KEPT = 1_000;

/** What has passed through a proxy. */
export interface Totals {
  requests: number;
  cuts: number;
  /** Input tokens in the fitted requests, by our count. */
  sent: number;
  /** Tokens as the provider reported them: all input, the part of it that it read from its cache, and output. */
  billed: number;
  cached: number;
  output: number;
  /** At list prices, for the models that have one. */
  dollars: number;
  /** An estimate of the same for the clients alone, with their own compaction. */
  dollarsAlone: number;
  /** The newest call of an agent's main conversation. */
  last?: {
    at: number;
    conversation: string;
    /** The client's own name for it. */
    clientSession?: string;
    /** In the provider's tokens: what was sent, and an estimate of the client's whole request. */
    sent: number;
    whole: number;
  };
}

export interface CountedRequest {
  conversation: string;
  clientSession?: string;
  /** It is neither a subagent's nor a side call, as for a title. */
  isMain: boolean;
  model: string | undefined;
  client: ClientFacts;
  bytes: number;
}

/** Takes the usage of one request's calls. */
export interface UsageCounter {
  /** For the call whose reply the client gets. */
  answered: (usage: unknown, sentBytes: number) => void;
  /** For a later step of the engine's tools, whose output the reply's usage includes. */
  step: (usage: unknown) => void;
}

export class Tally {
  readonly totals: Totals = {
    requests: 0,
    cuts: 0,
    sent: 0,
    billed: 0,
    cached: 0,
    output: 0,
    dollars: 0,
    dollarsAlone: 0,
  };
  private readonly recent = new LRUCache<string, { alone: ClientAlone; at: number }>({
    max: MAX_KEPT,
  });
  private readonly models = new LRUCache<string, Partial<ModelFacts>>({
    max: MAX_KEPT,
    fetchMethod: async (model) => (await lookUpModel(model)) ?? {},
  });

  async begin({
    conversation,
    clientSession,
    isMain,
    model,
    client,
    bytes,
  }: CountedRequest): Promise<UsageCounter> {
    const { totals, recent } = this;
    const at = Date.now();
    const {
      prices,
      contextWindow = Infinity,
      maxInputTokens = Infinity,
    } = await this.models.forceFetch(model ?? "");
    const compactsAt = Math.min(
      client.compactsAt ?? Infinity,
      contextWindow - HELD_BACK.ofWindow,
      maxInputTokens - HELD_BACK.ofInput,
    );
    const listed = client.isLocal ? undefined : prices;
    const add = (usage: ReturnType<typeof readUsage>): void => {
      totals.billed += promptTokensOf(usage);
      totals.cached += usage.cacheRead;
      totals.output += usage.output;
      if (listed) totals.dollars += costOf(usage, listed);
    };
    return {
      step: (given) => add({ ...readUsage(given), output: 0 }),
      answered(given, sentBytes) {
        const usage = readUsage(given);
        const sent = promptTokensOf(usage);
        if (sent === 0) return;
        add(usage);
        if (isMain)
          totals.last = {
            at,
            conversation,
            clientSession,
            sent,
            whole: Math.round((sent * bytes) / sentBytes),
          };
        if (!listed) return;
        const { alone, at: before } = recent.get(conversation) ?? { alone: new ClientAlone(), at };
        recent.set(conversation, { alone, at });
        const isLate = at - before >= cacheLifeOf(model, client.cachesAnHour);
        totals.dollarsAlone += alone.costOf({
          usage,
          prices: listed,
          ownBytes: bytes,
          sentBytes,
          compactsAt,
          isLate,
        });
      },
    };
  }
}
