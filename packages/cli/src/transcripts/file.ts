import { isUtf8 } from "node:buffer";
import { readFile } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { readTranscript, TranscriptError, type Transcript } from "@ctxengine/formats";
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { errorAt } from "../output/errors.js";

export const STANDARD_INPUT = "-";

/** Reads a transcript from a path, or from standard input. */
export async function readTranscriptFile(path: string): Promise<Transcript> {
  const isPiped = path === STANDARD_INPUT;
  try {
    return readTranscript(decode(await (isPiped ? buffer(process.stdin) : readFile(path))));
  } catch (cause) {
    throw errorAt(isPiped ? "standard input" : path, cause);
  }
}

function decode(bytes: Buffer): string {
  const encoding = getBOMEncoding(bytes) ?? "utf-8";
  try {
    // As a stream, since a file that is still being written can end inside a character.
    return new TextDecoder(encoding, { fatal: true }).decode(bytes, { stream: true });
  } catch (error) {
    if (encoding !== "utf-8" || isUtf8(bytes)) throw error;
    const lines = bytes.toString("latin1").split("\n");
    const line = lines.findIndex((each) => !isUtf8(Buffer.from(each, "latin1"))) + 1;
    throw new TranscriptError("not UTF-8 text; save the file as UTF-8", line);
  }
}
