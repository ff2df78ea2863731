// The rules of the Responses API, for its own items and those of the Agents SDK.
import type { Rules } from "@ctxengine/plugin-sdk/internal";
import { paddedArgumentsRule } from "../codec/blocks.js";
import { recordOf, requiredString, stringOf, type Wire } from "../codec/json.js";
import { calledBy, hostedCall, hostedResult, openAIReasoning } from "./links.js";
import { loadedBy, optionsIn, SETTING, setting } from "./settings.js";

/** A transparent pixel. The result of a computer call must be a screenshot. */
const NO_SCREENSHOT =
  "data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYPhfDwAChwGA60e6kgAAAABJRU5ErkJggg==";
const CALL = /^(function|custom_tool|computer|shell|local_shell|apply_patch)_call$/;
const RESULT = /^(function|custom_tool|computer|shell|local_shell|apply_patch)_call_(output|result)$/;
/** Input items other than messages and results. An unknown item counts as part of the reply next to it. */
const OTHER_INPUT =
  /^(mcp_approval_response|configuration_update|compaction_trigger|additional_tools|agent_message)$/;
/** How Codex opens the message that gives a subagent its work. */
const NEW_TASK = /^Message Type: NEW_TASK\b/;
/** Their `id` is required, and is refused without its reasoning. */
const NEEDS_ITS_ID = /^(computer|local_shell)_call$/;

/** The Agents SDK keeps who ran a tool search, and its call's id, among the provider's data. */
const executionOf = (item: Wire): unknown => item.execution ?? recordOf(item.providerData).execution;

export function callIdOf(item: Wire, field: string): unknown {
  if (item.type === "local_shell_call_output") return item.call_id ?? item.id;
  return item[field] ?? recordOf(item.providerData).call_id;
}

/** A call that the caller answers. Others are run by the provider, and stay in the reply. */
export function isCall(item: Wire): boolean {
  return (
    CALL.test(stringOf(item.type)) || (item.type === "tool_search_call" && executionOf(item) === "client")
  );
}

export function isResult(item: Wire): boolean {
  return (
    RESULT.test(stringOf(item.type)) || (item.type === "tool_search_output" && executionOf(item) !== "server")
  );
}

/** It ends its round like any result, and is kept whole. */
function isUnknownResult(type: string, { execution }: Wire): boolean {
  return type.endsWith("_call_output") && execution !== "server" && type !== "clock_call_output";
}

/** Whether the caller wrote the item, and not the model. */
export function isInputItem(item: Wire): boolean {
  if (item.role !== undefined) return item.role !== "assistant";
  // A reference to a stored item may be its id alone.
  if (item.type == null && typeof item.id === "string") return false;
  const type = requiredString(item.type, "an item's type or role");
  return OTHER_INPUT.test(type) || isResult(item) || isUnknownResult(type, item);
}

/** Whether a reply starts at `item`. An item of no kind is left for the reader to refuse. */
export function opensReplyItems(item: Wire, previous: Wire): boolean {
  const isInput = (each: Wire): boolean => typeof (each.role ?? each.type) === "string" && isInputItem(each);
  return !isInput(item) && isInput(previous);
}

function ownRules(item: Wire): Rules | undefined {
  const type = stringOf(item.type ?? (item.role ? "message" : "item_reference"));
  const callId = item.call_id ?? item.callId;
  if (type === "message" || item.role) return undefined;
  if (type === "reasoning") return openAIReasoning(item.id, item.encrypted_content ?? item.encryptedContent);
  if (type === "item_reference") return { hidesCalls: true, gives: [`item:${stringOf(item.id)}`] };
  if (isCall(item)) {
    const rules: Rules = { ...(item.async === true && { gives: [`call:${stringOf(callId)}`] }) };
    if (NEEDS_ITS_ID.test(type)) rules.needs = [];
    if (type !== "function_call") return { ...rules, shaped: true };
    const padded = paddedArgumentsRule(item.arguments);
    return rules.gives || padded ? { ...rules, ...padded } : undefined;
  }
  if (typeof callId === "string") return type.endsWith("_output") ? hostedResult(callId) : hostedCall(callId);
  const approved = item.approval_request_id ?? item.approvalRequestId;
  return {
    ...(typeof item.id === "string" && { gives: [`item:${item.id}`] }),
    ...(typeof approved === "string" && { needs: [`item:${approved}`] }),
  };
}

export function settingsOfItem({ type, tools, reasoning, text, content }: Wire): Rules | undefined {
  if (type === "agent_message")
    return setting(NEW_TASK.test(stringOf(recordOf([content].flat()[0]).text)) ? [SETTING.task] : []);
  if (type === "compaction") return setting([SETTING.compaction]);
  if (type === "additional_tools" || type === "tool_search_output") return setting(loadedBy(tools));
  if (type !== "configuration_update") return undefined;
  return setting([...optionsIn(reasoning, "reasoning."), ...optionsIn(text, "text.")]);
}

export function itemRules(given: Wire): Rules | undefined {
  const own = recordOf(given.providerData);
  // The Agents SDK wraps an item that it does not know.
  const item = given.type === "unknown" ? { ...given, ...own } : { ...own, ...given };
  const { caller_id: snake, callerId = snake } = recordOf(item.caller);
  const [rules, settings] = [ownRules(item), settingsOfItem(item)];
  return calledBy(callerId, settings ? { ...rules, ...settings } : rules);
}

/** The text of a result whose output has a shape of its own. */
export function textOfResult({ type, output, tools }: Wire): string | undefined {
  if (type === "tool_search_output") return JSON.stringify(tools ?? []);
  if (type !== "shell_call_output" || !Array.isArray(output)) return undefined;
  return output
    .flatMap((run) => [recordOf(run).stdout, recordOf(run).stderr].map(stringOf).filter(Boolean))
    .join("\n");
}

interface Rewritten {
  item: Wire;
  text: string;
  callId: string;
  outcome: unknown;
  screenshotField: string;
}

/** For each type of call, the required fields of a result that the host clipped or added. */
export const RESULT_SHAPES: Record<string, (result: Rewritten) => Wire> = {
  shell_call: ({ text, outcome = { type: "timeout" } }) => ({
    output: [{ stdout: text, stderr: "", outcome }],
  }),
  local_shell_call: ({ text, callId }) => ({ id: callId, call_id: undefined, output: text }),
  apply_patch_call: ({ item, text }) => ({ status: item.status ?? "failed", output: text }),
  tool_search_call: () => ({ execution: "client", tools: [], output: undefined }),
  computer_call: ({ item, screenshotField }) => ({
    output: [item.output].flat().find((part) => recordOf(part).type === "computer_screenshot") ?? {
      type: "computer_screenshot",
      [screenshotField]: NO_SCREENSHOT,
    },
  }),
};
