import type { ModelResponse } from "./bridge/bridge.js";
import { isObject } from "@ctxengine/plugin-sdk/internal";

// `ai` 5, 6 and 7 call models by specifications v2, v3 and v4. Sessions are kept in v4's format
// whichever it is, so that they go on after an upgrade.

type Fields = Record<string, unknown>;

/** The list with `change` applied to each part of each message. What does not change is not copied. */
function mapParts<Item>(items: readonly Item[], change: (part: Fields) => Fields): Item[] {
  return items.map((item) => {
    if (!isObject(item) || !Array.isArray(item.content)) return item;
    const given: unknown[] = item.content;
    const content = given.map((part) => (isObject(part) ? change(part) : part));
    return content.some((part, index) => part !== given[index]) ? { ...item, content } : item;
  });
}

function mapOutput(part: Fields, change: (item: Fields) => Fields): Fields {
  const { output } = part;
  if (!isObject(output) || output.type !== "content" || !Array.isArray(output.value)) return part;
  return { ...part, output: { ...output, value: output.value.map(change) } };
}

function toV4ResultFile(item: Fields): Fields {
  const { type, data, ...rest } = item;
  if (!/^(media|(image|file)-data)$/.test(String(type))) return item;
  return { ...rest, type: "file", data: { type: "data", data } };
}

function toV4Part(part: Fields): Fields {
  const { type, data } = part;
  if (type !== "file") return mapOutput(part, toV4ResultFile);
  if (data instanceof URL) return { ...part, data: { type: "url", url: data } };
  const isBare = typeof data === "string" || data instanceof Uint8Array;
  return isBare ? { ...part, data: { type: "data", data } } : part;
}

function fromV4ResultFile(item: Fields, specification: string): Fields {
  const { type, data: file, ...rest } = item;
  if (type !== "file" || !isObject(file)) return item;
  const kind = String(item.mediaType).startsWith("image") ? "image" : "file";
  if (file.type === "url") return { ...rest, type: `${kind}-url`, url: String(file.url) };
  const data = file.data instanceof Uint8Array ? Buffer.from(file.data).toString("base64") : file.data;
  return { ...rest, type: specification === "v2" ? "media" : `${kind}-data`, data };
}

/** A prompt of any specification in v4's format. */
export function toV4(prompt: readonly unknown[]): unknown[] {
  return mapParts(prompt, toV4Part);
}

/** A prompt in v4's format, for a model of an older specification. */
export function fromV4<Item>(prompt: Item[], specification: string): Item[] {
  if (specification !== "v2" && specification !== "v3") return prompt;
  return mapParts(prompt, (part) => {
    const { type, data, output } = part;
    if (type === "file" && isObject(data) && "type" in data) return { ...part, data: data.url ?? data.data };
    if (specification === "v2" && isObject(output) && output.type === "execution-denied")
      return { ...part, output: { type: "error-text", value: output.reason } };
    return mapOutput(part, (item) => fromV4ResultFile(item, specification));
  });
}

interface Finish {
  usage: object;
  finishReason: string | { raw: string | undefined };
  providerMetadata?: Record<string, Fields | undefined>;
}

/** In v2 the reason is a word, and Anthropic's and Bedrock's input leaves out what was cached. */
export function usageAndStopReasonOf({
  usage,
  finishReason,
  providerMetadata,
}: Finish): Omit<ModelResponse, "reply"> {
  if (typeof finishReason !== "string") return { usage, stopReason: finishReason.raw };
  const { inputTokens, outputTokens, reasoningTokens, cachedInputTokens } = usage as Record<string, number>;
  const { anthropic, bedrock } = providerMetadata ?? {};
  const written = anthropic?.cacheCreationInputTokens ?? Object(bedrock?.usage).cacheWriteInputTokens;
  const cached = anthropic || bedrock ? (cachedInputTokens ?? 0) + Number(written ?? 0) : 0;
  return {
    usage: {
      inputTokens: { total: (inputTokens ?? 0) + cached },
      outputTokens: { total: outputTokens, reasoning: reasoningTokens },
      raw: anthropic?.usage,
    },
    stopReason: finishReason,
  };
}
