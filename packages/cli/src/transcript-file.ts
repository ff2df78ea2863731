import { readFile } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { readTranscript, type Transcript } from "@ctxengine/formats";
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { describeError } from "./describe-error.js";

/** Reads a transcript from a path, or from standard input for `-`. */
export async function readTranscriptFile(path: string): Promise<Transcript> {
  try {
    const bytes = await (path === "-" ? buffer(process.stdin) : readFile(path));
    // As a stream, since a file that is still being written can end inside a character.
    const text = new TextDecoder(getBOMEncoding(bytes) ?? "utf-8", { fatal: true }).decode(bytes, {
      stream: true,
    });
    return readTranscript(text);
  } catch (cause) {
    throw new Error(`${path}: ${describeError(cause)}`, { cause });
  }
}
