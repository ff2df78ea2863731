import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { format, resolveConfig } from "prettier";
import { benchFile } from "./paths.js";

export function figure(value: number): string {
  return value.toLocaleString("en", { maximumSignificantDigits: value < 1 ? 2 : 3 });
}

/** 1k, 100k, 1M. */
export function sizeName(size: number): string {
  return size.toLocaleString("en", { notation: "compact" }).replace("K", "k");
}

export function table(header: string[], rows: (string | number)[][]): string {
  return [header, header.map(() => "---"), ...rows]
    .map(
      (cells) => `| ${cells.map((cell) => (typeof cell === "number" ? figure(cell) : cell)).join(" | ")} |`,
    )
    .join("\n");
}

/** Replaces what stands between `<!-- bench NAME -->` and the next `<!-- /bench -->`. */
export function withSection(page: string, name: string, markdown: string): string {
  const opening = `<!-- bench ${name} -->`;
  const start = page.indexOf(opening);
  const end = page.indexOf("<!-- /bench -->", start);
  if (start < 0 || end < 0) throw new Error(`The page has no section from ${opening} to <!-- /bench -->.`);
  return `${page.slice(0, start)}${opening}\n\n${markdown}\n\n${page.slice(end)}`;
}

export function docsFile(name: string): string {
  return fileURLToPath(benchFile(`../../docs/${name}`));
}

export async function tidy(markdown: string): Promise<string> {
  return format(markdown, { ...(await resolveConfig(docsFile("page.md"))), parser: "markdown" });
}

export async function writeSection(file: string, name: string, markdown: string): Promise<void> {
  writeFileSync(file, await tidy(withSection(readFileSync(file, "utf8"), name, markdown)));
}
