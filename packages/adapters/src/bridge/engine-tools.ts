import { randomUUID } from "node:crypto";
import type { Session } from "@ctxengine/core";
import { textOf } from "@ctxengine/plugin-sdk";

/** Runs one of the engine's tools. A failure is thrown, for the framework to tell the model. */
export async function runEngineTool(
  session: Session,
  name: string,
  input: unknown,
  signal?: AbortSignal,
): Promise<string> {
  const call = { id: randomUUID(), name, arguments: input as Record<string, unknown> };
  const result = await session.runTool(call, { signal });
  if (result.isError) throw new Error(textOf(result));
  return textOf(result);
}

/** For a loop of your own: tells the engine's tools from yours, and runs them. */
export interface EngineToolRunner {
  has(name: string): boolean;
  /** `input` is a call's arguments, or their JSON. A failure comes back as text for the model. */
  run(name: string, input: unknown, options?: { signal?: AbortSignal }): Promise<string>;
}

export function engineToolRunner(session: Session, tools: readonly { name: string }[]): EngineToolRunner {
  return {
    has: (name) => tools.some((tool) => tool.name === name),
    async run(name, input, { signal } = {}) {
      try {
        return await runEngineTool(
          session,
          name,
          typeof input === "string" ? JSON.parse(input || "{}") : input,
          signal,
        );
      } catch (error) {
        signal?.throwIfAborted();
        return String(error);
      }
    },
  };
}
