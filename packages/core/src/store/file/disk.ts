import { createHash } from "node:crypto";
import { type Stats, statSync } from "node:fs";
import { mkdir, open, rename, rm, writeFile, type FileHandle } from "node:fs/promises";
import { dirname } from "node:path";
import pLimit from "p-limit";
import { ContextError } from "../../errors.js";
import { reasonOf } from "@ctxengine/plugin-sdk/internal";

export const PRIVATE_FILE = 0o600;

/** No file stays open between operations, so this bounds the process's descriptors too. */
const operations = pLimit(32);

/** Runs one of the store's operations. They must not nest. */
export async function diskOperation<Result>(place: string, work: () => Promise<Result>): Promise<Result> {
  try {
    return await operations(work);
  } catch (cause) {
    if (ContextError.is(cause)) throw cause;
    throw new ContextError("STORE_FAILED", `The file store failed at ${place}: ${reasonOf(cause)}`, {
      cause,
    });
  }
}

export function hasCode(error: unknown, code: string): boolean {
  return (error as NodeJS.ErrnoException | undefined)?.code === code;
}

export async function unlessMissing<Result>(attempt: Promise<Result>): Promise<Result | undefined> {
  try {
    return await attempt;
  } catch (error) {
    if (hasCode(error, "ENOENT")) return undefined;
    throw error;
  }
}

/** The kernel answers from its cache in a fifth of the time that a trip to Node's thread pool takes. */
export function statsOf(path: string): Stats | undefined {
  return statSync(path, { throwIfNoEntry: false });
}

/** A folder name for any string: a readable start, then a hash that keeps case and lone surrogates apart. */
export function folderName(key: string): string {
  const readable = key
    .slice(0, 40)
    .toLowerCase()
    .replaceAll(/[^a-z0-9-]/g, "_");
  return `${readable}_${createHash("sha256").update(key, "utf16le").digest("hex").slice(0, 32)}`;
}

export async function withFile<Result>(
  path: string,
  flags: string,
  work: (handle: FileHandle) => Promise<Result>,
): Promise<Result> {
  const handle = await open(path, flags, PRIVATE_FILE);
  try {
    return await work(handle);
  } finally {
    await handle.close();
  }
}

export async function syncFolder(path: string): Promise<void> {
  // Windows cannot open a folder.
  if (process.platform !== "win32") await withFile(path, "r", (handle) => handle.sync());
}

/** Makes a private folder, with its parents, durably. */
export async function makeFolder(path: string): Promise<void> {
  const first = await mkdir(path, { recursive: true, mode: 0o700 });
  if (first === undefined) return;
  for (let made = path; made.length >= first.length; made = dirname(made)) await syncFolder(dirname(made));
}

/** Throws unless the caller still has the right to write. */
export type Fence = () => Promise<void>;

/** Puts a whole file in place, or leaves what was there. The caller holds the folder's lock. */
export async function replaceFile(
  path: string,
  content: Iterable<Buffer> | AsyncIterable<Buffer>,
  fence: Fence,
): Promise<void> {
  const draft = `${dirname(path)}/draft.tmp`;
  await fence();
  try {
    await withFile(draft, "w", async (handle) => {
      await writeFile(handle, content);
      await handle.datasync();
    });
  } catch (error) {
    await rm(draft, { force: true });
    throw error;
  }
  await fence();
  await rename(draft, path);
  await syncFolder(dirname(path));
}
