import { isRecord, parseJsonObject, stringsIn } from "@ctxengine/plugin-sdk";
import { Returned, traceOf } from "./code-mode.js";
import type { Call } from "./effects.js";

/** The calls that one call stands for. */
export interface Batch {
  calls: Call[];
  /** It may have made others, which could not be read. */
  hasOthers: boolean;
  /** Each part of its result went to one of the calls. */
  isResultDivided: boolean;
}

const CALLS_TOOLS = /\btools\.\w+\(/;

function answerIn(part: string, { form }: Returned): Call["result"] {
  const settled = form === "settled" ? parseJsonObject(part) : undefined;
  const text = (isRecord(settled) && JSON.stringify(settled.value)) || part;
  // A patch that was applied returns an empty object.
  return { text: text === "{}" ? "" : text, isError: isRecord(settled) && settled.status !== "fulfilled" };
}

/** Codex answers a script with a line on how it ended, and then a block for each `text(…)`. */
function scripted(script: string, result: Call["result"]): Batch {
  const { calls, printed, isComplete } = traceOf(script);
  const [ending = "", ...parts] = result?.blocks ?? [];
  const hasCompleted = ending.startsWith("Script completed");
  const isPaired = hasCompleted && printed?.length === parts.length;

  function answerTo(name: string, index: number): Call["result"] {
    const at = isPaired
      ? printed.findIndex((value) => value instanceof Returned && value.call === index)
      : -1;
    if (at >= 0) return answerIn(parts[at]!, printed![at] as Returned);
    if (ending.startsWith("Script failed") && calls.length === 1 && isComplete)
      return { text: parts.join("\n"), isError: true };
    // A command that fails only returns its exit code, but the other tools throw.
    const mayHaveFailed = /command|stdin/.test(name) || script.includes("allSettled");
    return hasCompleted && !mayHaveFailed ? { text: "", isError: false } : undefined;
  }

  return {
    calls: calls.map(({ name, input }, index) => ({
      name,
      arguments: isRecord(input) ? input : { input },
      result: answerTo(name, index),
    })),
    hasOthers: !isComplete,
    isResultDivided: isPaired && printed.every((value) => value instanceof Returned),
  };
}

/** Cline reads several files, or runs several commands, in one call, and lists their results in order. */
function listed({ name, arguments: args, result }: Call): Batch | undefined {
  const [items] = Object.values(args).filter((value) => Array.isArray(value));
  const answers = items && parseJsonObject(result?.text ?? "");
  if (!Array.isArray(answers) || answers.length !== items?.length) return undefined;
  if (!answers.every((answer) => isRecord(answer) && "query" in answer && "success" in answer))
    return undefined;
  const key = /command/i.test(name) ? "command" : /file/i.test(name) ? "path" : "query";
  const calls = items.map((item: unknown, index): Call => {
    const { result: output, error, success } = answers[index] as Record<string, unknown>;
    return {
      name,
      arguments: isRecord(item) ? item : { [key]: item },
      result: { text: stringsIn([output, error]).join("\n"), isError: !success },
    };
  });
  return { calls, hasOthers: false, isResultDivided: true };
}

export function batchOf(call: Call): Batch | undefined {
  const script = call.arguments.input ?? call.arguments.code;
  const isScript = call.name === "exec" && typeof script === "string" && CALLS_TOOLS.test(script);
  return isScript ? scripted(script, call.result) : listed(call);
}
