import { readFileSync } from "node:fs";
import { availableParallelism, cpus, loadavg, type } from "node:os";
import { benchFile } from "../paths.js";
import { PI_FOLDER } from "./contestants/pi-package.js";
import { targetTable } from "./figures.js";
import type { PartResult } from "./parts/part.js";

function versionIn(folder: URL): string {
  return (JSON.parse(readFileSync(new URL("package.json", folder), "utf8")) as { version: string }).version;
}

export function describePeers(): string {
  const versions = ["@langchain/core", "ai"].map(
    (name) => `${name} ${versionIn(benchFile(`node_modules/${name}/`))}`,
  );
  return `Peers: ${versions.join(", ")}, pi-coding-agent ${versionIn(PI_FOLDER)}.`;
}

export function describeMachine(): string {
  const date = new Date().toISOString().slice(0, 10);
  const cores = `${availableParallelism()} cores of ${cpus()[0]?.model.trim()}`;
  return `Measured on ${date}: Node ${process.versions.node}, ${type()}, ${cores}, load average ${loadavg()[0]!.toFixed(1)}.`;
}

export function render(
  { table, details, targets }: PartResult,
  note: string,
): { published: string; printed: string } {
  const published = `${table}\n\n${note}`;
  return {
    published,
    printed: [published, details, targets && targetTable(targets)].filter(Boolean).join("\n\n"),
  };
}
