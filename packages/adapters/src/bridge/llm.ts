import type { LlmCompleteParams } from "@ctxengine/plugin-sdk";

const originals = new WeakMap<object, object>();

/** Records the model or client that `wrapped` wraps. */
export function rememberOriginal<Wrapped extends object>(wrapped: Wrapped, original: object): Wrapped {
  originals.set(wrapped, original);
  return wrapped;
}

/** A summarizer's call must not pass through the session that it summarizes. */
export function originalOf<Model extends object>(model: Model): Model {
  return (originals.get(model) ?? model) as Model;
}

/** All of a completion's system text, and its other messages. */
export function splitCompletion({ systemPrompt, messages }: LlmCompleteParams): {
  system: string | undefined;
  turns: { role: "user" | "assistant"; content: string }[];
} {
  const system = [systemPrompt, ...messages.map(({ role, content }) => role === "system" && content)];
  return {
    system: system.filter(Boolean).join("\n\n") || undefined,
    turns: messages.flatMap(({ role, content }) => (role === "system" ? [] : [{ role, content }])),
  };
}

/** Providers' reasons for stopping, as the host reads them: only `stop` is a whole answer. */
export function stopReasonOf(reason: unknown): "stop" | "length" | "error" {
  const text = typeof reason === "string" ? reason : "";
  if (/length|max_|window|incomplete/i.test(text)) return "length";
  return /error|fail|filter|refusal|safety|interrupted/i.test(text) ? "error" : "stop";
}
