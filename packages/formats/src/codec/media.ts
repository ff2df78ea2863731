import type { ContentBlock } from "@ctxengine/plugin-sdk";
import { stringOf } from "./json.js";

/** An image or a file, given as base64 or by its address. */
export type Media = { mimeType: string } & ({ data: string } | { url: string });

export const ANY_IMAGE = "image/*";

export function mediaBlock(media: Media): ContentBlock {
  return "data" in media && isImage(media) ? { type: "image", ...media } : { type: "file", ...media };
}

export function mediaOf(block: ContentBlock): Media | undefined {
  if (block.type !== "image" && block.type !== "file") return undefined;
  const mimeType = stringOf(block.mimeType);
  if (typeof block.data === "string") return { mimeType, data: block.data };
  return "url" in block && typeof block.url === "string" ? { mimeType, url: block.url } : undefined;
}

export function isImage(media: Media): boolean {
  return media.mimeType.startsWith("image/");
}

/** `mimeType` stands in where the address does not tell. */
export function mediaAt(url: string, mimeType: string): Media {
  const header = /^data:([^,]{1,200});base64,/.exec(url);
  return header ? { mimeType: header[1]!, data: url.slice(header[0].length) } : { mimeType, url };
}

export function urlOf(media: Media): string {
  return "url" in media ? media.url : `data:${media.mimeType};base64,${media.data}`;
}
