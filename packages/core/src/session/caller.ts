import { AsyncLocalStorage } from "node:async_hooks";
import type { Llm } from "@ctxengine/plugin-sdk";
import type { Generation } from "./generation.js";

/** A handle's options, once they are checked. */
export interface HandleOptions {
  scope?: string;
  llm?: Llm;
}

/** One operation of a handle. Handles share a session, so what is a handle's own goes with the work that it starts. */
export interface Caller extends HandleOptions {
  generation: Generation;
  /** The operations that were in progress around it, such as a turn, innermost first. */
  enclosing: Caller[];
  isOver?: boolean;
  /** It has written or assembled, so a delete that is found now came after it began. */
  hasBegun?: boolean;
  isTurn?: boolean;
}

const callers = new AsyncLocalStorage<Caller>();

/** The operation that the running code belongs to, and those around it. */
export function currentCallers(): Caller[] {
  const caller = callers.getStore();
  return caller ? [caller, ...caller.enclosing] : [];
}

export async function runAs<T>(caller: Caller, work: () => Promise<T>): Promise<T> {
  try {
    return await callers.run(caller, work);
  } finally {
    caller.isOver = true;
  }
}
