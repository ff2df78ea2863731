import { ContextError } from "@ctxengine/core";

export function unsupported(part: string): ContextError {
  return new ContextError(
    "HOST_UNSUPPORTED",
    `The plugin needs OpenClaw's ${part}, which ctxengine does not have.`,
  );
}

/** What `await`, `JSON.stringify` and module interop look for on any value. */
function isProbe(key: string | symbol): key is symbol {
  return typeof key === "symbol" || ["then", "toJSON", "default", "__esModule"].includes(key);
}

/** Stands for a part that we lack. A plugin may hold it and look into it; a call fails with its name. */
export function lacking(part: string): object {
  const fail = function (): never {
    throw unsupported(part);
  };
  return withLacking(fail, `${part}.`);
}

/** The members that we have, and a `lacking` one for any other name. */
export function withLacking<Members extends object>(members: Members, prefix: string): Members {
  return new Proxy(members, {
    has: (target, key) => key in target || !isProbe(key),
    get: (target, key): unknown =>
      key in target || isProbe(key) ? Reflect.get(target, key) : lacking(prefix + key),
  });
}
