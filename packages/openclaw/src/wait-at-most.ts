import { startTimer } from "@ctxengine/plugin-sdk/internal";

/** The work's result, or undefined after `ms`. Unlike the SDK's `within`, it neither aborts nor throws then. */
export function waitAtMost<Result>(ms: number, work: Promise<Result>): Promise<Result | undefined> {
  return new Promise((resolve, reject) => {
    const timer = startTimer(() => resolve(undefined), ms);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
