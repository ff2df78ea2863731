// Calls that the kernel serves from its cache (stat, open, write, close, and all of a lock's) are synchronous:
// they take a fifth of the time of a trip to Node's thread pool. Reads and flushes wait for the disk, and make that trip.
import { createHash } from "node:crypto";
import { closeSync, fdatasync, fsync, openSync, type Stats, statSync, writeFileSync } from "node:fs";
import { mkdir, rename, rm } from "node:fs/promises";
import { dirname } from "node:path";
import { promisify } from "node:util";
import { reasonOf } from "@ctxengine/plugin-sdk/internal";
import pLimit from "p-limit";
import { ContextError } from "../../errors.js";

export const PRIVATE_FILE = 0o600;
export const flushData = promisify(fdatasync);
const flushAll = promisify(fsync);

/** No file stays open between operations, so this bounds the process's descriptors too. */
const operations = pLimit(32);

/** Runs one of the store's operations. They must not nest. */
export async function diskOperation<Result>(
  path: string,
  work: () => Result | Promise<Result>,
): Promise<Result> {
  try {
    return await operations(work);
  } catch (cause) {
    if (ContextError.is(cause)) throw cause;
    throw new ContextError("STORE_FAILED", `The file store failed at ${path}: ${reasonOf(cause)}`, { cause });
  }
}

export function hasCode(error: unknown, code: string): boolean {
  return (error as NodeJS.ErrnoException | undefined)?.code === code;
}

/** A rejection handler for a file that need not exist. */
export function ignoreMissing(error: unknown): undefined {
  if (!hasCode(error, "ENOENT")) throw error;
}

export function unlessMissing<Result>(call: () => Result): Result | undefined {
  try {
    return call();
  } catch (error) {
    return ignoreMissing(error);
  }
}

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

export async function syncFolder(path: string): Promise<void> {
  // Windows cannot open a folder.
  if (process.platform === "win32") return;
  const fd = openSync(path, "r");
  await flushAll(fd).finally(() => closeSync(fd));
}

/** Makes a private folder, with its parents, durably. */
export async function makeFolder(path: string): Promise<void> {
  const first = await mkdir(path, { recursive: true, mode: 0o700 });
  if (first === undefined) return;
  for (let made = path; made.length >= first.length; made = dirname(made)) await syncFolder(dirname(made));
}

export type FileContent = Iterable<Buffer> | AsyncIterable<Buffer>;

export async function writeAndFlush(path: string, content: FileContent): Promise<void> {
  const fd = openSync(path, "w", PRIVATE_FILE);
  try {
    for await (const chunk of content) writeFileSync(fd, chunk);
    await flushData(fd);
  } finally {
    closeSync(fd);
  }
}

/** Throws unless the caller still holds the lock. */
export type Fence = () => void;

/** Puts a whole file in place, or leaves what was there. The caller holds the folder's lock. */
export async function replaceFile(path: string, content: FileContent, fence: Fence): Promise<void> {
  const draft = `${dirname(path)}/draft.tmp`;
  fence();
  try {
    await writeAndFlush(draft, content);
  } catch (error) {
    await rm(draft, { force: true });
    throw error;
  }
  fence();
  await rename(draft, path);
  await syncFolder(dirname(path));
}
