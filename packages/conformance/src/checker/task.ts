import { isUserRequest, type Message, type ToolCallBlock } from "@ctxengine/plugin-sdk";
import { countPrompt } from "./count.js";
import { blocksIn, callsIn, isCompleteCall, hasContent, textIn } from "./read.js";
import type { CheckedPrompt, CheckOptions, Violation, ViolationRule } from "./types.js";

/** What a host may charge beyond the checker's count, for each block and message of the task. */
const FRAMING_ALLOWANCE = 16;
/** How much of its start a clipped text must share with the original, if it keeps that much. */
const HEAD_CHARACTERS = 8;

interface Task {
  request?: Message;
  /** The turn's newest round and all that follows it, or else its last message. */
  tail: readonly Message[];
  exchanges: { call: ToolCallBlock; result?: Message }[];
  /** A whole reply follows the round, which may then be compacted like any other. */
  answered: boolean;
}

type Presence = "whole" | "clipped" | "lost";

function isCompleteReply(message: Message): boolean {
  if (message.role !== "assistant") return false;
  return hasContent(message) && message.stopReason !== "aborted" && message.stopReason !== "error";
}

function findTask(history: readonly Message[]): Task {
  const start = history.findLastIndex((message) => isUserRequest(message) && hasContent(message));
  const turn = history.slice(start + 1);
  const last = turn.findLastIndex((message) => callsIn(message).length > 0);
  const caller = turn[last];
  const results = turn.slice(last + 1).filter((message) => message.role === "toolResult");
  const exchanges = (caller ? callsIn(caller) : []).map((call) => {
    const position = results.findIndex(({ toolCallId }) => toolCallId === call.id);
    return { call, result: position < 0 ? undefined : results.splice(position, 1)[0] };
  });
  return {
    request: history[start],
    tail: caller ? turn.slice(last) : turn.filter(hasContent).slice(-1),
    exchanges,
    answered: turn.slice(last + 1).some(isCompleteReply),
  };
}

function imagesIn(message: Message): number {
  return blocksIn(message).filter(({ type }) => type === "image").length;
}

function presenceOf(original: Message, sent: Message | undefined): Presence {
  if (sent?.role !== original.role) return "lost";
  if (original.id !== undefined && sent.id !== undefined && sent.id !== original.id) return "lost";
  const text = textIn(original).toWellFormed();
  const sentText = textIn(sent);
  if (sentText.includes(text)) return imagesIn(sent) >= imagesIn(original) ? "whole" : "clipped";
  const sharesHead = sentText.startsWith(text.slice(0, HEAD_CHARACTERS));
  return sharesHead || /\[[^\]]*(?:…|clipped|omitted)/.test(sentText) ? "clipped" : "lost";
}

function bestPresence(presences: Presence[]): Presence {
  return presences.includes("whole") ? "whole" : presences.includes("clipped") ? "clipped" : "lost";
}

/** Calls are matched by their order and names, since a reused id is renamed in the prompt. */
function roundPresence({ exchanges }: Task, messages: readonly Message[]): Presence[] {
  const index = messages.findLastIndex((message) => callsIn(message).length > 0);
  const sentCalls = messages[index] ? callsIn(messages[index]) : [];
  const sentResults = messages.slice(index + 1).filter((message) => message.role === "toolResult");
  const argumentsOf = (call: ToolCallBlock): string => JSON.stringify(call.arguments, wellFormed);
  return exchanges.flatMap(({ call, result }): Presence[] => {
    const position = sentCalls.findIndex(({ name }) => name === call.name.toWellFormed());
    const [sent] = position < 0 ? [] : sentCalls.splice(position, 1);
    // A call that was cut off may be repaired or left out.
    if (!isCompleteCall(call)) return [];
    if (!sent) return ["lost"];
    const answer = sentResults.find(({ toolCallId }) => toolCallId === sent.id);
    return [
      argumentsOf(sent) === argumentsOf(call) ? "whole" : "clipped",
      result ? presenceOf(result, answer) : "whole",
    ];
  });
}

function wellFormed(_key: string, value: unknown): unknown {
  return typeof value === "string" ? value.toWellFormed() : value;
}

function fitsWhole(task: Task, prompt: CheckedPrompt, options: CheckOptions): boolean {
  const messages = task.request ? [task.request, ...task.tail] : task.tail;
  const blocks = messages.flatMap((message) => blocksIn(message));
  // The price of other media is the host's to set.
  if (blocks.some(({ type }) => !["text", "thinking", "toolCall", "image"].includes(type))) return false;
  const parts = 1 + messages.length + blocks.length + task.exchanges.length + (options.tools?.length ?? 0);
  const systemPrompt = options.systemPrompt ?? prompt.systemPrompt;
  return countPrompt({ systemPrompt, messages }, options) + parts * FRAMING_ALLOWANCE <= options.budget;
}

function taskViolation(rule: ViolationRule, message: string): Violation {
  return { guarantee: "keeps-task", rule, message };
}

export function* checkTask(prompt: CheckedPrompt, options: CheckOptions): Generator<Violation> {
  if (!(prompt.systemPrompt ?? "").startsWith(options.systemPrompt?.toWellFormed() ?? "")) {
    yield taskViolation("system-prompt", "The system prompt does not start with the caller's.");
  }
  if (!options.history) return;

  const task = findTask(options.history);
  const { request } = task;
  const requestPresence = request
    ? bestPresence(prompt.messages.map((sent) => presenceOf(request, sent)))
    : "whole";
  const round = task.answered ? [] : roundPresence(task, prompt.messages);
  if (requestPresence === "lost")
    yield taskViolation("request-lost", "The latest user message is not in the prompt.");
  if (round.includes("lost"))
    yield taskViolation("round-lost", "The turn's newest calls and results are not all there.");
  if ([requestPresence, ...round].includes("clipped") && fitsWhole(task, prompt, options)) {
    yield taskViolation(
      "needless-clip",
      "The latest request or the newest round is clipped, though both fit whole.",
    );
  }

  const copies =
    request?.id === undefined
      ? []
      : prompt.messages.filter((sent) => sent.id === request.id && presenceOf(request, sent) === "whole");
  if (copies.length > 1)
    yield taskViolation("request-doubled", "The latest user message is in the prompt twice.");

  const awaitsReply = request !== undefined && options.history.at(-1) === request;
  if (awaitsReply && prompt.messages.at(-1)?.role === "assistant") {
    yield taskViolation("ending", "The prompt ends on a reply, though the user spoke last.");
  }
}
