import type { Options } from "tsup";

/** tsup writes the JavaScript; `tsc` writes the declarations after it. */
export function packageBuild(options: Options): Options {
  return {
    format: "esm",
    target: "node20",
    clean: true,
    silent: true,
    removeNodeProtocol: false,
    ...options,
  };
}
