import { z } from "zod";
import { Files, type Source } from "../files/files.js";
import { follows, isAlike, type Line, numbered } from "../files/lines.js";
import { piecesOf } from "../files/pieces.js";
import { type Heat, heatAt, meanHeat } from "./heat.js";
import { Memory } from "./memory.js";

const FORMAT = "working-set/2";
/** It had no `cwd` and no `tasks`, and fields that the journal has replaced. */
const FIRST_FORMAT = "working-set/1";
/** What is kept for each token of the budget. */
const CHARACTERS_A_TOKEN = 10;
const TOKENS_A_NAME = 10;
const MAX_FILES = 300;
const MAX_RESULTS = 60;

/** A state holds tens of thousands of these, which a schema of their own would each copy and freeze. */
const heat = z.custom<Heat>(
  (pair) => Array.isArray(pair) && typeof pair[0] === "number" && typeof pair[1] === "number",
);
/** Neighbouring lines that differ only in their text: number, frame, heat, doubted, a flag that is ignored, and text. */
const run = z.tuple([z.number(), z.number(), heat, z.boolean(), z.boolean(), z.string()]);
const source = z.object({
  name: z.string(),
  heat,
  change: z.enum(["changed", "deleted"]).optional(),
  doubt: z.string().optional(),
  runs: z.array(run),
});
const names = z.array(z.tuple([z.string(), heat]));
const stateSchema = z.object({
  format: z.enum([FORMAT, FIRST_FORMAT]),
  now: z.number(),
  root: z.string(),
  cwd: z.string().default(""),
  files: z.array(source),
  results: z.array(source),
  used: names,
  seen: names,
  tasks: z
    .array(z.tuple([z.string(), z.string()]).readonly())
    .readonly()
    .default([]),
  plan: z.array(z.object({ id: z.string(), text: z.string(), status: z.string() }).partial()).readonly(),
  failure: z.object({ command: z.string(), error: z.string(), isOlder: z.boolean().optional() }).optional(),
});

export type State = z.output<typeof stateSchema>;
type Stored = z.output<typeof source>;

function stored({ lines, ...rest }: Source, keeps: ReadonlySet<Line>): Stored {
  const runs: Stored["runs"] = [];
  let before: Line | undefined;
  for (const line of lines.filter((each) => keeps.has(each))) {
    if (follows(line, before) && isAlike(line, before!)) runs.at(-1)![5] += `\n${line.text}`;
    else runs.push([line.no, line.frame, line.heat, Boolean(line.doubted), false, line.text]);
    before = line;
  }
  return { ...rest, runs };
}

function restored({ runs, ...rest }: Stored): [string, Source] {
  const lines = runs.flatMap(([no, frame, heat, doubted, , text]) =>
    numbered(text.split("\n"), no, frame, { heat, doubted: doubted || undefined }),
  );
  return [rest.name, { ...rest, lines }];
}

/** The most used part of the memory, as JSON. Its size is bound by the budget, so that a turn's cost is. */
export function toState(memory: Memory, budget: number): State {
  const { now, plan, failure, tasks } = memory;
  const warmest = <Item>(items: Iterable<Item>, heatOf: (item: Item) => Heat, most: number): Item[] =>
    Array.from(most > 0 ? items : [], (item) => ({ item, heat: heatAt(heatOf(item), now) }))
      .sort((a, b) => b.heat - a.heat)
      .slice(0, most)
      .map(({ item }) => item);
  const files = warmest(memory.files.byPath.values(), (file) => file.heat, MAX_FILES);
  const results = warmest(memory.results.values(), (result) => result.heat, MAX_RESULTS);

  const ranked = [...files, ...results].flatMap((each) =>
    piecesOf(each.lines).map((piece) => ({
      piece,
      rank: heatAt(each.heat, now) * meanHeat(piece.lines, now),
    })),
  );
  const keeps = new Set<Line>();
  let characters = budget * CHARACTERS_A_TOKEN;
  for (const { piece } of ranked.sort((a, b) => b.rank - a.rank)) {
    if (piece.characters > characters) continue;
    characters -= piece.characters;
    for (const line of piece.lines) keeps.add(line);
  }
  const mostNames = Math.ceil(budget / TOKENS_A_NAME);
  return {
    format: FORMAT,
    now,
    root: memory.files.root,
    cwd: memory.files.cwd,
    files: files.map((file) => stored(file, keeps)),
    results: [...memory.results.values()]
      .filter((result) => results.includes(result))
      .map((result) => stored(result, keeps)),
    used: warmest(memory.used, (entry) => entry[1], mostNames),
    seen: warmest(memory.seen, (entry) => entry[1], mostNames),
    tasks,
    plan,
    failure,
  };
}

/** A state of another format is not read: the memory starts anew. */
export function fromState(state: State | undefined): Memory {
  const { data } = stateSchema.safeParse(state);
  if (!data) return new Memory();
  return Object.assign(new Memory(), {
    now: data.now,
    files: new Files(new Map(data.files.map(restored)), data.root, data.cwd),
    results: new Map(data.results.map(restored)),
    used: new Map(data.used),
    seen: new Map(data.seen),
    tasks: data.tasks,
    plan: data.plan,
    failure: data.failure,
  });
}
