const PACKAGE = import.meta.resolve("@ctxengine/bench/package.json");

/** A path from this package's folder. */
export function benchFile(path: string): URL {
  return new URL(path, PACKAGE);
}
