import { readdir, readFile, realpath, stat } from "node:fs/promises";
import { isAbsolute, relative, resolve, sep } from "node:path";
import type { ToolDefinition } from "@ctxengine/plugin-sdk";

const MAX_FILE_BYTES = 1_000_000;

export const READ_TOOL: ToolDefinition = {
  name: "read",
  description: "Returns a file's text, or a folder's entries.",
  parameters: {
    type: "object",
    properties: { path: { type: "string", description: 'Relative to the shared folder, which is ".".' } },
    required: ["path"],
  },
};

/** Reads inside `folder` alone, wherever a link may lead, and nothing hidden, such as `.env`. */
export async function readInside(folder: string, path: unknown): Promise<string> {
  if (typeof path !== "string") throw new Error("path must be a string");
  const root = await realpath(folder);
  const target = await realpath(resolve(root, path));
  const way = relative(root, target);
  if (isAbsolute(way) || way.split(sep).some((name) => name.startsWith("."))) {
    throw new Error(`${path} is hidden, or outside the shared folder`);
  }
  const found = await stat(target);
  if (found.isDirectory()) {
    const entries = (await readdir(target, { withFileTypes: true })).filter(
      ({ name }) => !name.startsWith("."),
    );
    return entries.map((entry) => (entry.isDirectory() ? `${entry.name}/` : entry.name)).join("\n");
  }
  if (!found.isFile() || found.size > MAX_FILE_BYTES)
    throw new Error(`${path} is no regular file of at most 1 MB`);
  return readFile(target, "utf8");
}
