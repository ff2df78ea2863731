import { createHash } from "node:crypto";
import { blocksOf, type ContentBlock, type Message } from "@ctxengine/plugin-sdk";
import { firstFileIn, isFile, textOfFile } from "@ctxengine/plugin-sdk/internal";
import { imageMeta } from "image-meta";
import { LRUCache } from "lru-cache";

// Claude's prices from 4.7 on, which are the highest. It scales a larger image down.
const PATCH_PIXELS = 28;
const LONGEST_EDGE_PIXELS = 2_576;
const IMAGE_TOKENS = { least: 85, most: 4_784 };
/** Anthropic reads each page as text and as an image. Others charge less. */
const PAGE_TOKENS = 2_300;
const AUDIO_TOKENS_PER_SECOND = 32;
const SAMPLED_CHARACTERS = 4_096;

/** By fingerprint. Null for data that could not be read. */
const prices = new LRUCache<string, { tokens: number | null }>({ max: 10_000 });
const fingerprints = new WeakMap<ContentBlock, string>();

/** The same for every copy of an attachment. */
export function fingerprintOf(block: ContentBlock): string {
  let fingerprint = fingerprints.get(block);
  if (!fingerprint) {
    const text = firstFileIn(block)?.base64 ?? JSON.stringify({ ...block, native: undefined });
    const hash = createHash("sha256").update(`${text.length} `);
    for (const start of [0, text.length / 2, text.length - SAMPLED_CHARACTERS])
      hash.update(text.substring(start, start + SAMPLED_CHARACTERS));
    fingerprints.set(block, (fingerprint = hash.digest("base64")));
  }
  return fingerprint;
}

function bytesOf(block: ContentBlock): Buffer {
  return Buffer.from(firstFileIn(block)?.base64 ?? "", "base64");
}

function priceImage(block: ContentBlock): number | null {
  try {
    const { width, height } = imageMeta(bytesOf(block));
    if (!width || !height) return null;
    const scale = Math.min(1, LONGEST_EDGE_PIXELS / Math.max(width, height));
    const patches = (pixels: number): number => Math.ceil(Math.round(pixels * scale) / PATCH_PIXELS);
    const tokens = patches(width) * patches(height);
    return Math.min(IMAGE_TOKENS.most, Math.max(IMAGE_TOKENS.least, tokens));
  } catch {
    return null;
  }
}

async function priceFile(block: ContentBlock, countText: (text: string) => number): Promise<number | null> {
  const text = textOfFile(block);
  if (text !== undefined) return countText(text);
  const bytes = bytesOf(block);
  if (bytes.length === 0) return null;
  const asImage = priceImage(block);
  if (asImage) return asImage;
  if (bytes.subarray(0, 1_024).includes("%PDF-")) {
    const { getDocumentProxy } = await import("unpdf");
    const pdf = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 });
    await pdf.loadingTask.destroy();
    return pdf.numPages * PAGE_TOKENS;
  }
  const { ALL_FORMATS, BufferSource, Input } = await import("mediabunny");
  const duration = await new Input({
    source: new BufferSource(bytes),
    formats: ALL_FORMATS,
  }).computeDuration();
  return duration ? Math.ceil(duration * AUDIO_TOKENS_PER_SECOND) : null;
}

/** An image's price by its pixels, and a file's once `measureFiles` has read it. */
export function measuredTokens(block: ContentBlock): number | undefined {
  const key = fingerprintOf(block);
  if (block.type === "image" && !prices.has(key)) prices.set(key, { tokens: priceImage(block) });
  return prices.get(key)?.tokens ?? undefined;
}

export function hasFile(message: Message): boolean {
  return "content" in message && Array.isArray(message.content) && message.content.some(isFile);
}

/** Reads the page counts and lengths of a message's files, which takes libraries that do not answer at once. */
export async function measureFiles(message: Message, countText: (text: string) => number): Promise<void> {
  for (const block of blocksOf(message).filter(isFile)) {
    const key = fingerprintOf(block);
    if (!prices.has(key)) prices.set(key, { tokens: await priceFile(block, countText).catch(() => null) });
  }
}
