import type { ContentBlock } from "@ctxengine/plugin-sdk";
import { z } from "zod";
import { textBlocks } from "../codec/blocks.js";
import { isRecord, recordOf, stringOf } from "../codec/json.js";
import { ANY_IMAGE, mediaAt, mediaBlock } from "../codec/media.js";

export const contentSchema = z.union([z.string(), z.array(z.unknown())], {
  error: "expected a string or an array of parts",
});

/** A file by its address or its data URL. With no type, it is taken for an image. */
export function fileBlock(url: unknown, mimeType?: unknown): ContentBlock {
  return mediaBlock(mediaAt(stringOf(url), stringOf(mimeType) || ANY_IMAGE));
}

export function thinkingBlocks(thinking: unknown): ContentBlock[] {
  return typeof thinking === "string" && thinking ? [{ type: "thinking", thinking }] : [];
}

/** Reads a string, or a list of text and image parts. Any other part is kept as an opaque block. */
export function blocksOfParts(content: unknown): ContentBlock[] {
  if (Array.isArray(content)) return content.flatMap(blocksOfParts);
  if (!isRecord(content)) return textBlocks(content);
  if (typeof content.text === "string") return textBlocks(content.text);
  const image = stringOf(recordOf(content.image_url).url ?? content.image_url);
  return [image ? fileBlock(image) : { type: "opaque", part: content }];
}

export function textOfParts(content: unknown): string {
  return blocksOfParts(content)
    .flatMap((block) => (block.type === "text" ? [block.text] : []))
    .join("\n\n");
}
