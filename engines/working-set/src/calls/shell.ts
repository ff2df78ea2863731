import { baseName, isLiteralPath, resolvePath } from "../files/paths.js";
import { oneLine } from "../text.js";
import type { FileChange, Doubt, Effect } from "./effects.js";
import { type ToolOutput, verdictOf } from "./outcome.js";
import { patchChanges } from "./patch.js";
import { type Printer, printerOf, readsOf } from "./shell-reads.js";
import { invocationOf, parseScript, type Pipeline, type Program } from "./shell-syntax.js";

const words = (list: string): Set<string> => new Set(list.split(" "));
const CHANGES_DIRECTORY = /^(?:cd|pushd|popd)$/;
const SILENT = words("cd pushd popd export set mkdir touch chmod sleep true rm mv cp done fi for }");
const READ_ONLY = words(
  "cat nl head tail sed awk grep egrep rg ag find fd ls tree wc sort uniq cut tr echo printf pwd which diff cmp stat file du jq " +
    "test [ date ps lsof kill pkill basename dirname realpath xxd od column tee",
);
const GIT_READ_ONLY = words(
  "status diff log show add commit push fetch branch tag remote blame grep ls-files rev-parse rev-list config describe shortlog " +
    "ls-remote ls-tree cat-file merge-base for-each-ref show-ref reflog",
);
/** Builds and tests leave sources alone, unless a flag says otherwise. */
const CHECKS =
  /^(?:(?:go|cargo|dotnet|swift|mix|mvn|gradlew?) (?:test|build|vet|check|list|doc|version|env)|(?:npm|pnpm|yarn|bun)(?: run)? test|python3? -m (?:pytest|unittest)|pytest|vitest|jest|rspec|tsc|mypy|gh (?!pr checkout))/;
const REWRITES = /^(?:-i.*|-[a-zA-Z]*i|--in-place.*|inplace|--write|--fix|-u|--update.*|-delete|-exec)$/;
/** How a program that is mostly read-only is told to write a file. */
const WRITING_FLAGS =
  /^(?:sort (?:.* )?(?:-[a-z]*o|--output)|(?:uniq|xxd) (?:.* )?[^-\s]\S*\.\w+ [^-]|awk .*(?:> *"|system\()|fd (?:.* )?(?:-[xX]|--exec))/s;
const COMMAND_CHARACTERS = 40;
/** Patterns that can backtrack see no more of a command than this. */
const LONGEST_LINE = 1_000;

const isFile = (path: string): boolean => /\.[a-z]\w*$/i.test(path);
const nameOf = (program: Program): string => oneLine(program.words.join(" "), COMMAND_CHARACTERS);

function isHarmless(program: Program): boolean {
  const { name, args, operands } = invocationOf(program);
  if (name === "git") {
    const [verb = "", action] = operands.slice(args[0] === "-C" ? 1 : 0);
    return GIT_READ_ONLY.has(verb) || (/^(?:worktree|stash)$/.test(verb) && action === "list");
  }
  const mayRewrite = /^(?:sed|awk|find)$/.test(name) || !READ_ONLY.has(name);
  if (mayRewrite && args.some((arg) => REWRITES.test(arg))) return false;
  const line = [name, ...args].join(" ").slice(0, LONGEST_LINE);
  return (
    name === "" || SILENT.has(name) || (READ_ONLY.has(name) && !WRITING_FLAGS.test(line)) || CHECKS.test(line)
  );
}

/** The literal parts of what a `sed` or `perl` substitution looks for. */
function substituted(args: string[]): string[] {
  return args.flatMap((arg) => {
    const pattern = /^s([/|#@,])((?:\\.|(?!\1)[^\\])+)\1/.exec(arg.slice(0, LONGEST_LINE))?.[2] ?? "";
    const parts = pattern
      .split(/\\[\w()+?{}|<>]|(?<!\\)(?:\[[^\]]*\]|[.*^$])/)
      .map((part) => part.replace(/\\(.)/g, "$1"));
    return parts
      .toSorted((a, b) => b.length - a.length)
      .slice(0, 1)
      .filter((part) => part.length > 0);
  });
}

/** What `rm`, `mv` or `cp` does. Only a path's spelling tells whether it is a folder. */
function fileOperations(
  name: string,
  operands: string[],
  at: (path: string) => string,
  by: string,
): (FileChange | Doubt)[] {
  const removed = (path: string): FileChange => ({ kind: "delete", path: at(path) });
  if (name === "rm") return operands.map(removed);
  const sources = operands.slice(0, -1);
  const target = operands.at(-1) ?? "";
  const isFolder = sources.length > 1 || /(?:\/|(?:^|\/)\.+)$/.test(target);
  return sources.flatMap((source): (FileChange | Doubt)[] => {
    const to = at(isFolder ? `${target}/${baseName(source)}` : target);
    if (isFile(source) && isFile(to))
      return [name === "mv" ? { kind: "move", path: at(source), to } : { kind: "scramble", path: to }];
    return [...(name === "mv" ? [removed(source)] : []), { kind: "doubt", by, paths: [to] }];
  });
}

function changesOf(program: Program, piped: Program["input"], directory: string): (FileChange | Doubt)[] {
  const at = (path: string): string => resolvePath(directory, path);
  const { name, args, operands } = invocationOf(program);
  const input = program.input ?? piped;
  const by = nameOf(program);
  const teed = name === "tee" ? operands.map((path) => ({ path, appends: args.includes("-a") })) : [];
  const written = [...program.writes, ...teed]
    .filter(({ path }) => !path.startsWith("/dev/"))
    .map(({ path, appends }): FileChange | Doubt => {
      if (!isLiteralPath(path)) return { kind: "doubt", by: `${by} > ${path}` };
      const copies = input?.literal && (name === "tee" || (name === "cat" && operands.length === 0));
      if (appends) return { kind: "patch", path: at(path), hunks: [] };
      return copies
        ? { kind: "write", path: at(path), text: input.text }
        : { kind: "scramble", path: at(path) };
    });

  const [verb = "", ...files] = name === "git" ? operands : [name, ...operands];
  if (/^(?:rm|mv|cp)$/.test(verb) && !args.includes("--cached")) {
    // Other flags name the target, or may leave it as it is.
    const isPlain = args.every((arg) => /^(?:[^-]|-[afprRvq]+$|--(?:force|recursive|verbose)?$)/.test(arg));
    if (isPlain && files.every(isLiteralPath)) return fileOperations(verb, files, at, by);
    return [{ kind: "doubt", by, paths: files.map(at) }];
  }
  if (
    /^(?:apply_?patch|apply|patch)$/.test(verb) &&
    !args.some((arg) => /^(?:-R|--(?:check|dry-run|reverse))/.test(arg))
  ) {
    const changes = patchChanges(input?.text ?? files[0] ?? "").map((change) => resolved(change, directory));
    if (changes.length > 0) return changes;
  }
  if (isHarmless(program)) return written;
  if (name === "git" && /^(?:checkout|restore)$/.test(verb) && !args.includes("--staged")) {
    const restored = files.filter((path) => isLiteralPath(path) && isFile(path));
    if (restored.length > 0) return restored.map((path) => ({ kind: "scramble", path: at(path) }));
  }
  const named = [...operands, input?.text ?? ""].flatMap(
    (text) => text.match(/(?<![\w@*./-])[\w@*./-]{0,300}[\w*]\.[a-z]\w*/gi) ?? [],
  );
  const onlyNamed =
    name === "sed" && named.length > 0 && !operands.slice(1).some((path) => /^\$|\{\}/.test(path));
  const aimed: Doubt = { kind: "doubt", by, paths: named.map(at), rewrites: substituted(operands) };
  return [...written, aimed, ...(onlyNamed ? [] : [{ kind: "doubt" as const, by }])];
}

export function resolved(change: FileChange, directory: string): FileChange {
  const path = resolvePath(directory, change.path);
  return change.kind === "move"
    ? { ...change, path, to: resolvePath(directory, change.to) }
    : { ...change, path };
}

/** Where a script leaves a shell that lives on. */
function directoryChanges(pipelines: Pipeline[], isStraight: boolean): Effect[] {
  return pipelines.flatMap(([program]): Effect[] => {
    const { name, operands } = invocationOf(program!);
    if (!CHANGES_DIRECTORY.test(name) || program!.inSubshell) return [];
    const [to = ""] = operands;
    const isKnown = isLiteralPath(to) && (isStraight || program === pipelines[0]![0]);
    return [{ kind: "cd", to: isKnown ? to : undefined }];
  });
}

export interface Shell {
  /** Where the call says that it starts. */
  start: string;
  /** The tool is known to keep its working directory from call to call. */
  keepsDirectory: boolean;
}

/** What a script read and changed. With no outcome, it is not known whether it ran. */
export function shellEffects(script: string, shell: Shell, outcome: ToolOutput | undefined): Effect[] {
  const parsed = parseScript(script);
  if (!parsed) return [{ kind: "doubt", by: oneLine(script, COMMAND_CHARACTERS) }];
  const { pipelines, isStraight } = parsed;
  const changes: (FileChange | Doubt)[] = [];
  const printers: Printer[] = [];
  let directory = shell.start;
  let printsBeforeChange = false;
  // After `cd -`, `popd` or a subshell's `cd`, no relative path has a known place.
  let isLost = false;
  for (const pipeline of pipelines) {
    const { name, operands } = invocationOf(pipeline[0]!);
    if (CHANGES_DIRECTORY.test(name)) {
      isLost ||= pipeline[0]!.inSubshell || operands.length === 0;
      directory = resolvePath(directory, operands[0] ?? "");
    }
    const made = pipeline.flatMap((program, index): (FileChange | Doubt)[] => {
      const placed = changesOf(program, index === 1 ? pipeline[0]!.input : undefined, directory);
      return isLost && placed.length > 0 ? [{ kind: "doubt", by: nameOf(program) }] : placed;
    });
    printsBeforeChange ||=
      made.length > 0 && printers.some(({ kind }) => kind !== "unknown" && kind !== "echo");
    changes.push(...made);
    const isSilent =
      SILENT.has(name) || pipeline.at(-1)!.writes.length > 0 || (name === "sed" && made.length > 0);
    if (!isSilent) printers.push(isLost ? { kind: "unknown" } : printerOf(pipeline, directory));
  }

  const complains = /^(?:\S+: .*(?:no such file|cannot|denied|failed)|.*verification failed|error:)/im;
  const ran =
    outcome !== undefined &&
    !outcome.failed &&
    (outcome.exitCode === 0 || !complains.test(outcome.text.slice(0, 300)));
  const onlyPatches = pipelines.length === 1 && /^\W*apply_?patch/.test(script);
  if (onlyPatches && outcome && verdictOf(outcome) === "refused") return [];

  const reads = ran && isStraight ? readsOf(printers, outcome.text) : [];
  const made = changes.map((change) =>
    change.kind === "doubt" || (ran && isStraight) ? change : { ...change, unsure: true },
  );
  const effects: Effect[] = printsBeforeChange ? [...reads, ...made] : [...made, ...reads];
  if (!outcome) return effects;
  // A script that edits may quote a file, and must not bring an old line back.
  const edits = changes.some((change) => change.kind !== "doubt" || change.paths?.length);
  const command = edits ? script.trim().replace(/\n[^]*/, " …") : script.trim();
  if (reads.length === 0) effects.push({ kind: "output", label: `$ ${command}`, text: outcome.text });
  const onlyLooks = pipelines.flat().every((program) => {
    const { name } = invocationOf(program);
    return READ_ONLY.has(name) || SILENT.has(name);
  });
  if (!onlyLooks)
    effects.push({ kind: "ran", command, edits, error: outcome.failed ? outcome.text : undefined });
  if (outcome.cwd !== undefined) return [...effects, { kind: "cd", to: outcome.cwd }];
  // An agent that runs nothing but `cd` knows that its shell stays there.
  const stays = shell.keepsDirectory || (pipelines.length === 1 && shell.start === "");
  const hasMoved = stays && !outcome.failed && !/\bcd:/.test(outcome.text.slice(0, 300));
  return hasMoved ? [...effects, ...directoryChanges(pipelines, isStraight)] : effects;
}
