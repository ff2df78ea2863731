import type { wrapLanguageModel } from "ai";
import { usageAndStopReasonOf } from "../ai-sdk-versions.js";
import type { StreamReader } from "../bridge/stream.js";

export type Model = ReturnType<typeof wrapLanguageModel>;
type Content = Awaited<ReturnType<Model["doGenerate"]>>["content"][number];

type StreamPart =
  Awaited<ReturnType<Model["doStream"]>>["stream"] extends ReadableStream<infer Part> ? Part : never;

/** A model's output as the message that the SDK sends back with the next call. */
export function replyOf(content: readonly Content[]): unknown[] {
  const parts = content.flatMap((part): unknown[] => {
    if (part.type === "source" || part.type === "tool-approval-request") return [];
    const { providerMetadata: providerOptions, ...fields } = part;
    if (part.type === "tool-result") {
      const { type, toolCallId, toolName, result, isError } = part;
      return [
        {
          type,
          toolCallId,
          toolName,
          output: { type: isError ? "error-json" : "json", value: result },
          providerOptions,
        },
      ];
    }
    if (part.type !== "tool-call") return [{ ...fields, providerOptions }];
    return [{ ...fields, input: parseInput(part.input), providerOptions }];
  });
  return [{ role: "assistant", content: parts }];
}

function parseInput(input: string): unknown {
  try {
    return JSON.parse(input);
  } catch {
    return {};
  }
}

export const readModelStream: StreamReader<StreamPart> = (progress) => {
  const content: Content[] = [];
  const open = new Map<string, Extract<Content, { type: "text" | "reasoning" }>>();

  function extend(
    type: "text" | "reasoning",
    part: Extract<StreamPart, { type: `${typeof type}-${"start" | "delta" | "end"}` }>,
  ): void {
    const name = `${type} ${part.id}`;
    if (part.type.endsWith("-start")) {
      open.set(name, { type, text: "" });
      content.push(open.get(name)!);
    }
    const block = open.get(name);
    if (!block) return;
    block.providerMetadata = part.providerMetadata ?? block.providerMetadata;
    if (!("delta" in part) || !part.delta) return;
    block.text += part.delta;
    progress.started = true;
  }

  return (part) => {
    switch (part.type) {
      case "text-start":
      case "text-delta":
      case "text-end":
        return extend("text", part);
      case "reasoning-start":
      case "reasoning-delta":
      case "reasoning-end":
        return extend("reasoning", part);
      case "tool-input-start":
        progress.started = true;
        return;
      case "tool-call":
      case "tool-result":
      case "file":
      case "reasoning-file":
      case "custom":
        content.push(part);
        progress.started = true;
        return;
      case "error":
        progress.failure ??= part.error;
        return;
      case "finish":
        Object.assign(progress, usageAndStopReasonOf(part));
        // The SDK also finishes a stream that broke off, which is no more a reply than an aborted one.
        if (Object(part.finishReason).unified !== "interrupted") progress.reply = replyOf(content);
        return;
    }
  };
};
