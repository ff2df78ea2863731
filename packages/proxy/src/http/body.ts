import type { IncomingMessage } from "node:http";
import { pipeline, Readable, type Transform } from "node:stream";
import { Rejection } from "./access.js";
import zlib from "node:zlib";
import getRawBody from "raw-body";

/** Node has zstd from 22.15 on. */
const DECODERS = new Map<unknown, (() => Transform) | undefined>([
  ["gzip", zlib.createGunzip],
  ["deflate", zlib.createInflate],
  ["br", zlib.createBrotliDecompress],
  ["zstd", (zlib as { createZstdDecompress?: () => Transform }).createZstdDecompress],
]);

export function decoded(source: Readable, encoding: unknown = "identity"): Readable {
  if (encoding === "identity") return source;
  const decoder = DECODERS.get(encoding);
  if (!decoder) throw new Error(`This Node cannot read the content encoding ${JSON.stringify(encoding)}.`);
  return pipeline(source, decoder(), () => {});
}

async function collect(source: Readable, limit: number, length?: string): Promise<Buffer> {
  try {
    return await getRawBody(source, { limit, length });
  } catch (error) {
    if ((error as { status?: number }).status !== 413) throw error;
    throw new Rejection(413, `The body is over the proxy's limit of ${limit} bytes.`);
  }
}

export function readBody(request: IncomingMessage, limit: number): Promise<Buffer> {
  return collect(request, limit, request.headers["content-length"]);
}

export async function decodedBody(
  bytes: Buffer,
  encoding: string | undefined,
  limit: number,
): Promise<Buffer> {
  if (encoding === undefined) return bytes;
  const source = decoded(Readable.from([bytes]), encoding);
  return collect(source, limit).finally(() => source.destroy());
}
