import { linesOf } from "../text.js";
import type { FileChange, Hunk, Replacement } from "./effects.js";

const ENVELOPE = /^\*\*\* (Add|Update|Delete) File: (.+)$/;
const SEARCH_START = /^[<-]{3,} SEARCH\n(?::start_line:.*\n-+\n)?/m;

function hunksOf(lines: string[]): Hunk[] {
  const hunks: Hunk[] = [{ before: [], after: [] }];
  for (const line of lines) {
    const { before, after } = hunks.at(-1)!;
    if (line.startsWith("@@")) {
      const anchor = /^@@ -\d/.test(line) ? "" : line.slice(2).trim();
      hunks.push({ before: [], after: [], ...(anchor && { anchor }) });
    }
    if (/^(?:[ -]|$)/.test(line)) before.push(line.slice(1));
    if (/^(?:[ +]|$)/.test(line)) after.push(line.slice(1));
  }
  return hunks.filter(({ before, after }) => before.length + after.length > 0);
}

/** The runs of lines that each start at a line which `starts`. */
function sections(lines: string[], starts: (line: string, index: number) => boolean): string[][] {
  const found: string[][] = [];
  for (const [index, line] of lines.entries()) {
    if (starts(line, index)) found.push([]);
    found.at(-1)?.push(line);
  }
  return found;
}

function changesOf(from: string | undefined, to: string | undefined, body: string[]): FileChange[] {
  const hunks = hunksOf(body);
  if (to === undefined) return from === undefined ? [] : [{ kind: "delete", path: from }];
  if (from === undefined) {
    return [{ kind: "write", path: to, text: hunks.flatMap(({ after }) => after).join("\n") }];
  }
  const patch: FileChange = { kind: "patch", path: from, hunks };
  return from === to ? [patch] : [patch, { kind: "move", path: from, to }];
}

function enveloped(lines: string[]): FileChange[] {
  return sections(lines, (line) => ENVELOPE.test(line) || line === "*** End Patch").flatMap(
    ([head, ...body]) => {
      const [, verb, named] = ENVELOPE.exec(head!) ?? [];
      const path = named?.trim();
      const moved = /^\*\*\* Move to: (.+)$/.exec(body[0] ?? "")?.[1];
      return changesOf(
        verb === "Add" ? undefined : path,
        verb === "Delete" ? undefined : (moved ?? path),
        body,
      );
    },
  );
}

function unified(lines: string[]): FileChange[] {
  const pathOf = (header: string): string | undefined => {
    const path = header.slice(4).split("\t")[0]!;
    return path === "/dev/null" ? undefined : path.replace(/^[ab]\//, "");
  };
  const starts = (line: string, index: number): boolean =>
    line.startsWith("--- ") && Boolean(lines[index + 1]?.startsWith("+++ "));
  return sections(lines, starts).flatMap(([from, to, ...body]) =>
    changesOf(pathOf(from!), pathOf(to!), body),
  );
}

/** What a patch does, in the `*** Begin Patch` form or as a unified diff. Empty for any other text. */
export function patchChanges(text: string): FileChange[] {
  const lines = linesOf(text);
  return lines.some((line) => ENVELOPE.test(line)) ? enveloped(lines) : unified(lines);
}

/** Hunks with no file header, for a call that names the file itself. */
export function bareHunks(text: string): Hunk[] {
  return text.startsWith("@@") ? hunksOf(linesOf(text)) : [];
}

export function searchBlocks(text: string): Replacement[] {
  return text
    .split(SEARCH_START)
    .slice(1)
    .flatMap((block) => {
      const [divider, end] = [/^={3,}\n/m.exec(block), block.search(/^[>+]{3,} REPLACE/m)];
      if (!divider || end < divider.index) return [];
      const replacement = block.slice(divider.index + divider[0].length, end);
      return { old: block.slice(0, divider.index), new: replacement, all: false };
    });
}
