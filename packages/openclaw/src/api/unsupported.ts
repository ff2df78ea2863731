import { ContextError } from "@ctxengine/core";

export function unsupportedError(part: string): ContextError {
  return new ContextError(
    "HOST_UNSUPPORTED",
    `The plugin needs OpenClaw's ${part}, which ctxengine does not have.`,
  );
}

/** What `await`, `JSON.stringify` and module interop look for on any value. */
function isProbe(key: string | symbol): key is symbol {
  return typeof key === "symbol" || ["then", "toJSON", "default", "__esModule"].includes(key);
}

/** A stub for a part of OpenClaw that we lack. A plugin may read its properties; a call fails with its name. */
export function unsupportedMember(part: string): object {
  const fail = function (): never {
    throw unsupportedError(part);
  };
  return withUnsupported(fail, `${part}.`);
}

/** The members that we have, and a stub for any other name. */
export function withUnsupported<Members extends object>(members: Members, prefix: string): Members {
  return new Proxy(members, {
    has: (target, key) => key in target || !isProbe(key),
    get: (target, key): unknown =>
      key in target || isProbe(key) ? Reflect.get(target, key) : unsupportedMember(prefix + key),
  });
}
