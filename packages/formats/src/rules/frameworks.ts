import type { Rules } from "@ctxengine/plugin-sdk/internal";
import { isRecord, recordOf, stringOf, type Wire } from "../codec/json.js";
import { anthropicRules } from "./anthropic.js";
import { calledBy, hostedCall, hostedResult, openAIReasoning } from "./links.js";
import { loadedBy, SETTING, setting } from "./settings.js";

/** A field of an AI SDK part's `providerOptions`, under any provider. */
export function providerOption(part: Wire, field: string): unknown {
  if (!isRecord(part.providerOptions)) return undefined;
  return Object.values(part.providerOptions)
    .map((options) => recordOf(options)[field])
    .find(Boolean);
}

const AI_SDK_OPTIONS = ["effort", "reasoningEffortUpdate", "textFormatUpdate"];

/** What a system message sets by its provider's options. */
export function aiSdkSettings(message: Wire): Rules | undefined {
  if (!message.providerOptions) return undefined;
  const changes = [providerOption(message, "toolChanges") ?? []].flat().map(recordOf);
  return setting([
    ...AI_SDK_OPTIONS.filter((field) => providerOption(message, field)).map(SETTING.option),
    ...changes.map(({ toolName, tool }) => SETTING.offered(toolName ?? recordOf(tool).name)),
    ...loadedBy(providerOption(message, "additionalTools")),
  ]);
}

/** What a tool's result loads: by its options, or as that of a provider's tool search. */
export function aiSdkLoads(result: Wire): Rules | undefined {
  if (!/tool_?search/i.test(stringOf(result.toolName))) return aiSdkSettings(result);
  const { value } = recordOf(result.output);
  const references = Array.isArray(value) ? value.map((found) => recordOf(found).toolName) : [];
  return setting([...references.filter(Boolean).map(SETTING.loaded), ...loadedBy(recordOf(value).tools)]);
}

export function aiSdkRules(part: Wire): Rules | undefined {
  if (part.type === "tool-result") return { ...hostedResult(part.toolCallId), ...aiSdkLoads(part) };
  const kind = providerOption(part, "type");
  if (kind === "tool-reference") return setting([SETTING.loaded(providerOption(part, "toolName"))]);
  if (kind === "compaction") return setting([SETTING.compaction]);
  if (part.type === "tool-call") {
    const { toolId, callerId = toolId } = recordOf(providerOption(part, "caller"));
    return calledBy(callerId, part.providerExecuted ? hostedCall(part.toolCallId) : undefined);
  }
  const itemId = part.type === "reasoning" && providerOption(part, "itemId");
  return itemId ? openAIReasoning(itemId, providerOption(part, "reasoningEncryptedContent")) : undefined;
}

/** LangChain has standard blocks, and passes on the provider's own, bare or wrapped. */
export function langChainRules(part: Wire): Rules | undefined {
  if (part.type === "server_tool_call") return hostedCall(part.id);
  if (part.type === "server_tool_call_result") return hostedResult(part.toolCallId);
  if (part.type === "reasoning" && !part.signature) return openAIReasoning(part.id, part.encrypted_content);
  return anthropicRules(part.type === "non_standard" ? recordOf(part.value) : part);
}
