import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const DATA_FOLDER =
  process.env.CTXENGINE_DATA ?? fileURLToPath(new URL("../../../../shared/data", import.meta.url));

/** The path of a file of the public data sets, which are not part of the repository, if it is there. */
export function dataFile(relativePath: string): string | undefined {
  const path = join(DATA_FOLDER, relativePath);
  return existsSync(path) ? path : undefined;
}

export function requireData(relativePath: string): string {
  const path = dataFile(relativePath);
  if (!path)
    throw new Error(`${relativePath} is missing. Set CTXENGINE_DATA as docs/evaluation.md describes.`);
  return path;
}

export function readData(relativePath: string): string {
  return readFileSync(requireData(relativePath), "utf8");
}
