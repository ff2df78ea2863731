import { mayBeSame } from "../files/paths.js";
import type { Memory } from "../memory/memory.js";
import { isPath } from "../memory/names.js";
import type { Round } from "../memory/rounds.js";
import { section } from "../text.js";
import { WEIGHTS } from "../weights.js";
import { Excerpts } from "./excerpts.js";
import { nameIndex } from "./name-index.js";
import type { WriteContext } from "./context.js";
import { passagesOf } from "./passages.js";
import { statusOf } from "./status.js";

const FILES = "Excerpts of files as they stood at this point; any later call or result overrides them";
const HEADING_TOKENS = 50;
const STATUS_SHARE = 0.25;
const NOTE_NAMES_SHARE = 0.25;
/** With less room, a note would be little but its headings. */
const MIN_NOTE_TOKENS = 40;

const joined = (sections: string[]): string => sections.filter(Boolean).join("\n\n");

/** The text for the head of the prompt. It yields between its slow steps, so that other work can run. */
export function* writeDigest(memory: Memory, context: WriteContext): Generator<void, string> {
  const { room, visible, count } = context;
  const { files, results, used, seen } = memory;
  const status = joined(statusOf(memory, { ...context, room: room * STATUS_SHARE }));
  visible.add(status);
  const left = room - count(status) - HEADING_TOKENS;
  const inFiles = [...files.byPath.values()].flatMap((file) => passagesOf(file, memory));
  const passages = [...inFiles, ...[...results.values()].flatMap((result) => passagesOf(result, memory))];
  yield;

  const excerpts = new Excerpts(visible, count);
  const shown = (): string =>
    joined([
      section("Earlier results, oldest first, which may be out of date", excerpts.show(results, "time")),
      section(FILES, excerpts.show(files.byPath)),
    ]);
  excerpts.choose(passages, left - Math.min(left * WEIGHTS.names, WEIGHTS.maxNameTokens));
  const free = left - count(shown());
  yield;
  const paths = [...files.byPath.keys()].map((path) => memory.displayPath(path));
  const names = nameIndex([...used.keys(), ...seen.keys(), ...paths], inFiles, memory, {
    ...context,
    room: free,
  });
  yield;
  excerpts.choose(passages, excerpts.choose(passages, (free - count(names)) * 0.9), true);
  return joined([status, section("Names and paths seen earlier", names), shown()]);
}

/** What the prompt lacks of the files that this round turned to. */
export function writeNote(memory: Memory, { effects, used }: Round, context: WriteContext): string {
  const room =
    context.room * (effects.some(({ kind }) => kind === "read") ? WEIGHTS.noteAfterRead : 1) - HEADING_TOKENS;
  if (room < MIN_NOTE_TOKENS) return "";
  const paths = new Set([
    ...effects.flatMap((effect) => ("path" in effect && effect.path) || []),
    ...[...used].filter(isPath),
  ]);
  const passages = [...memory.files.byPath.values()]
    .filter(({ name }) => [...paths].some((path) => mayBeSame(path, name)))
    .flatMap((file) => passagesOf(file, memory));
  const excerpts = new Excerpts(context.visible, context.count);
  const left = excerpts.choose(passages, room * (1 - NOTE_NAMES_SHARE));
  const names = nameIndex([], passages, memory, { ...context, room: left + room * NOTE_NAMES_SHARE });
  return joined([section("Names in these files", names), section(FILES, excerpts.show(memory.files.byPath))]);
}
