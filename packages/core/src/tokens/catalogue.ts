import type { Prices } from "@ctxengine/plugin-sdk/cost";
import type { ModelPrice } from "@pydantic/genai-prices";

/** What the catalogue says of a model. */
export interface ModelFacts {
  /** The same for every spelling of the model's id. */
  id: string;
  /** Set for a model that is newer than the catalogue: the one whose limits and prices are assumed. */
  like?: string;
  contextWindow?: number;
  /** Where a prompt may not take the whole window, however short the reply. */
  maxInputTokens?: number;
  maxOutputTokens?: number;
  prices?: Prices;
}

/** From GPT-5 on, OpenAI keeps this much of a large window for output alone. */
const GPT_5_OUTPUT_ROOM = 128_000;
const GPT_5_SMALLEST_SPLIT_WINDOW = 400_000;
const MAKERS = new Set(["anthropic", "openai", "google"]);
/** What gateways, clouds and clients put around a maker's id. */
const DECORATIONS = new RegExp(
  [
    String.raw`^.*/`, // openai/gpt-5, an ARN
    String.raw`^(?:[a-z-]+\.)+(?=[a-z]{2})|^databricks-`, // us.anthropic.claude-opus-5
    String.raw`\[\d+[km]\]$`, // claude-opus-5[1m]
    String.raw`(?:-maas)?(?:@.*)?$`, // claude-opus-5@default
    String.raw`(?:-v\d+)?:(?:\d+(?::\d+k)?|(?!latest)[a-z]+)$`, // -v1:0, :free, but not a local Ollama tag
  ].join("|"),
  "g",
);
/** Claude Code's way to ask for a larger window than the model has by default. */
const STATED_WINDOW = /\[(\d+)m\]$/i;
/** A snapshot or a mode of a model, which has that model's window. */
const VARIANT = /-(?:\d{4}-\d\d-\d\d|\d{8}|\d{6}|\d{4}|preview|thinking|instruct|fast|free|fp8|tee)$/;

function bareName(id: string): string {
  return id.toLowerCase().replace(DECORATIONS, "");
}

/** `glm-5.1` is also sent as `glm-5-1` and `glm-5p1`. */
function spellingKey(name: string): string {
  return name.replace(/(?<=\d)[.p](?=\d)/g, "-");
}

function pricesOf(listed: ModelPrice): Prices | undefined {
  const all = ["input", "output", "cache_read", "cache_write", "cache_write_1h"].map(
    (name) => listed[`${name}_mtok`],
  );
  const pricesAt = (isLong: boolean): Prices => {
    const [input = 0, output = 0, cacheRead = input, cacheWrite = input, cacheWrite1h] = all.map((price) =>
      typeof price === "object" ? ((isLong ? price.tiers[0]?.price : undefined) ?? price.base) : price,
    );
    return { input, output, cacheRead, cacheWrite, ...(cacheWrite1h !== undefined && { cacheWrite1h }) };
  };
  const [input] = all;
  if (input === undefined) return undefined;
  const above = typeof input === "object" ? input.tiers[0]?.start : undefined;
  return { ...pricesAt(false), ...(above !== undefined && { longPrompt: { ...pricesAt(true), above } }) };
}

/**
 * The latest earlier version of a hosted model's line, or the version that `-latest` stands for.
 * Open models' numbers are sizes, and say nothing of the kind.
 */
function predecessorOf(name: string, known: Iterable<string>): string | undefined {
  if (!/^(?:claude|gpt|gemini)-|-latest$/.test(name)) return undefined;
  const lineOf = (id: string): string => id.replace(/[\d.-]|latest$/g, "");
  const compare = new Intl.Collator("en", { numeric: true }).compare;
  const earlier = [...known].filter((id) => lineOf(id) === lineOf(name) && compare(id, name) < 0);
  return earlier.sort(compare).at(-1);
}

/** genai-prices knows ids, prices and most windows; llm-zoo has the output limits and other windows. */
async function load(): Promise<(id: string) => ModelFacts | undefined> {
  const [{ calcPrice, waitForUpdate }, { MODEL_CONFIGS }] = await Promise.all([
    import("@pydantic/genai-prices"),
    import("llm-zoo"),
  ]);
  const zoo = Object.values(MODEL_CONFIGS).map(({ fullName, contextWindow, maxOutputTokens }) => {
    const name = bareName(fullName);
    return { name, family: calcPrice({}, name)?.model.id, contextWindow, maxOutputTokens };
  });

  // A maker's own entry often lacks the window that a reseller's states. This reads the bundled data, offline.
  const windows = new Map<string, number>();
  const providers = (await waitForUpdate()) ?? [];
  const ofMakers = providers
    .filter(({ id }) => MAKERS.has(id))
    .flatMap(({ models }) => models.map(({ id }) => id));
  for (const { id, context_window: window } of providers.flatMap(({ models }) => models)) {
    const key = spellingKey(bareName(id));
    if (window && window > (windows.get(key) ?? 0)) windows.set(key, window);
  }
  function listedWindow(name: string): number | undefined {
    return (
      windows.get(spellingKey(name)) ??
      (VARIANT.test(name) ? listedWindow(name.replace(VARIANT, "")) : undefined)
    );
  }

  return function find(given): ModelFacts | undefined {
    const name = bareName(given);
    const priced =
      calcPrice({}, name) ?? calcPrice({}, given) ?? calcPrice({}, given, { providerId: "openrouter" });
    const id = priced?.model.id ?? name;
    const sized = zoo.find((model) => model.name === name) ?? zoo.find((model) => model.family === id);
    const listed = priced?.model.context_window ?? (sized ? undefined : listedWindow(name));
    const known = name.endsWith("-latest")
      ? windows.keys()
      : [...ofMakers, ...zoo.map((model) => model.name)];
    const earlier = sized || listed ? undefined : predecessorOf(name, known);
    if (earlier)
      return {
        ...find(earlier),
        id,
        like: earlier,
        ...(priced && { prices: pricesOf(priced.model_price) }),
      };
    if (!priced && !sized && !listed) return undefined;
    // A window that is too large is put right by the first refusal; one that is too small never is.
    const isChat = /^gpt-.*-chat/.test(name);
    const window = (isChat && listed) || Math.max(listed ?? 0, sized?.contextWindow ?? 0);
    const isSplit = /^gpt-[5-9]/.test(name) && !isChat && window >= GPT_5_SMALLEST_SPLIT_WINDOW;
    return {
      id,
      contextWindow: window || undefined,
      maxInputTokens: isSplit ? window - GPT_5_OUTPUT_ROOM : undefined,
      maxOutputTokens: sized?.maxOutputTokens,
      prices: priced ? pricesOf(priced.model_price) : undefined,
    };
  };
}

let catalogue: ReturnType<typeof load> | undefined;

/** A model's limits and prices, offline. The catalogue is loaded by the first call. */
export async function lookUpModel(id: string): Promise<ModelFacts | undefined> {
  const facts = (await (catalogue ??= load()))(id);
  const millions = STATED_WINDOW.exec(id)?.[1];
  return millions
    ? { id: bareName(id), ...facts, like: undefined, contextWindow: Number(millions) * 1e6 }
    : facts;
}
