import { stringsIn } from "@ctxengine/plugin-sdk";
import type { ToolShape } from "../config.js";
import { resolvePath } from "../files/paths.js";
import { oneLine } from "../text.js";
import { Arguments } from "./arguments.js";
import { batchOf } from "./batches.js";
import type { Call, FileChange, Effect, Replacement } from "./effects.js";
import { withinLimits } from "./limits.js";
import { isFileText, numberedLines, plainRead, searchReads } from "./listing.js";
import { fileTextIn, type ToolOutput, outcomeOf, verdictOf } from "./outcome.js";
import { bareHunks, patchChanges, searchBlocks } from "./patch.js";
import { planEffect } from "./plan.js";
import { resolved, shellEffects } from "./shell.js";

const RECALLS = /\b(?:open result|search history|expand summary|recall)\b/;
const READS = /\b(?:read|view|open|cat|show|get|load|fetch|print|goto|scroll)\b/;
const NOT_CONTENT =
  /\b(?:dir|directory|info|stat|metadata|diagnostics|errors|symbols|outline|diff|lints?|history|url)\b/;
const CHANGES =
  /\b(?:edit|write|replace|insert|append|prepend|patch|update|modify|undo|create|apply|format|fix|save|put)\b/;
const ADDS = /\b(?:insert|append|prepend|edit|replace|patch|modify)\b/;
const READ_ONLY = /\b(?:list|ls|glob|grep|search|find|get|read|view|show|stat|check|tests?|lint)\b/;
/** Tools that can change files which their arguments do not name. */
const RUNS =
  /\b(?:run|exec|execute|eval|i?python|repl|interpreter|format|fix|undo|rename|refactor|checkout|reset|restore|revert|stash|rebase|git (?:merge|pull))\b/;
/** The shells of Claude Code, OpenHands and Cline. Most others start anew at each call. */
const KEEPS_DIRECTORY = /^(?:Bash|execute_bash|execute_command)$/;
const PATH_LIKE = /^(?=.{0,300}$)(?!\w+:\/\/)[^\s@*]*(?:@[^\s*]*\/[^\s*]*)?\.[a-z]\w{0,9}$/i;

/** The words of a tool's name and of its sub-command: `str replace editor create`. */
function verbsOf(call: Call): string {
  const { command, action, mode, operation } = call.arguments;
  const verbs = [command, action, /^a[bt+]*$/.test(String(mode)) ? "append" : mode, operation].filter(
    (word) => typeof word === "string" && /^[\w.-]+$/.test(word),
  );
  // An editor that is told to view edits nothing.
  return (READS.test(verbs.join(" ")) ? verbs : [call.name, ...verbs])
    .join(" ")
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replace(/[_.-]+/g, " ")
    .toLowerCase();
}

function pathOf(args: Arguments, result: string): string | undefined {
  const named = args.string("path")?.replace(/^file:\/\//, "");
  const shaped = Object.values(args.raw).filter(
    (value) => typeof value === "string" && PATH_LIKE.test(value),
  );
  const headed = /^\[File: (.+) \(\d+ lines total\)\]/m.exec(result.slice(0, 1000))?.[1];
  return headed ?? named ?? (shaped.length === 1 ? String(shaped[0]) : undefined);
}

function scriptOf(args: Arguments): string | undefined {
  const [command] = args.all("command");
  if (typeof command === "string")
    return args.string("path") === undefined || command.includes(" ") ? command : undefined;
  if (!Array.isArray(command)) return undefined;
  const words = command.map(String);
  if (/^-\w*c$/i.test(words[1] ?? "")) return words[2];
  return words
    .map((word) => (/^[\w./=-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`))
    .join(" ");
}

function replacementsOf(args: Arguments, path: string): Replacement[] {
  const text = (part: "old" | "new"): string | undefined =>
    args.all(part).find((value): value is string => typeof value === "string" && value !== path);
  const [old, replacement] = [text("old"), text("new")];
  if (old === undefined) return [];
  const all = args.all("all").includes(true) || Number(args.raw.expected_replacements) > 1;
  return replacement === undefined &&
    !/^old/i.test(Object.keys(args.raw).find((key) => args.raw[key] === old)!)
    ? []
    : [{ old, new: replacement ?? "", all }];
}

function changesTo(path: string, verbs: string, args: Arguments): FileChange[] {
  const texts = stringsIn(args.raw);
  const destination = args.string("destination");
  if (/\b(?:move|rename)\b/.test(verbs) && destination && !/\bsymbol\b/.test(verbs))
    return [{ kind: "move", path, to: destination }];
  const isPattern =
    /\bregexp?\b/.test(verbs) ||
    Object.entries(args.raw).some(([key, value]) => /regex/i.test(key) && value === true);
  const listed = [args, ...args.list()].flatMap((item) => replacementsOf(item, path));
  const replacements = listed.length > 0 ? listed : texts.flatMap(searchBlocks);
  if (replacements.length > 0 && !isPattern) {
    return replacements.map((each) =>
      each.old === "" ? { kind: "write", path, text: each.new } : { kind: "replace", path, ...each },
    );
  }
  const hunks = texts.flatMap(bareHunks);
  if (hunks.length > 0) return [{ kind: "patch", path, hunks }];

  const [from, until] = args.numbers("from");
  const text = args.string("text");
  const isWhole =
    args.shape?.kind === "write" ||
    (from === undefined &&
      !args.raw.append &&
      (/\b(?:create|write)\b/.test(verbs)
        ? !/\bappend\b/.test(verbs)
        : !ADDS.test(verbs) && !READ_ONLY.test(verbs)));
  if (text !== undefined && isWhole) return [{ kind: "write", path, text }];
  if (/\b(?:delete|remove|rm|unlink)\b/.test(verbs) && from === undefined) return [{ kind: "delete", path }];
  if (!CHANGES.test(verbs) && text === undefined && args.string("new") === undefined) return [];
  if (/\bappend\b/.test(verbs) || args.raw.append === true) return [{ kind: "patch", path, hunks: [] }];
  const to = args.numbers("to")[0] ?? until ?? (verbs.includes("insert") ? from : Infinity);
  return [{ kind: "scramble", path, lines: from === undefined ? undefined : [from, to!] }];
}

function readsOf(path: string, verbs: string, args: Arguments, text: string): Effect[] {
  if (!isFileText(text)) return [];
  const [from, until] = args.numbers("from");
  const to = args.numbers("to")[0] ?? until;
  const count = args.numbers("count")[0] ?? (to !== undefined && to > 0 ? to - (from ?? 1) + 1 : undefined);
  const isRead = args.shape?.kind === "read" || (READS.test(verbs) && !NOT_CONTENT.test(verbs));
  const lines = numberedLines(text);
  if (lines?.length && (isRead || lines.length > 2)) {
    return [
      { kind: "read", path, lines, toEnd: from === undefined && count === undefined && lines[0]!.no === 1 },
    ];
  }
  if (!isRead || /^(?:<type>directory|Here's the files and directories)/m.test(text.slice(0, 400))) return [];
  const body = text.replace(
    /^\s*IMPORTANT: The file content has been truncated[^]*?--- FILE CONTENT.*\n/,
    "",
  );
  const isPlaced = (from ?? 1) >= 0 && args.raw.tail === undefined && body === text;
  return plainRead(path, body, { from: isPlaced ? Math.max(from ?? 1, 1) : undefined, count });
}

/** A refused change changes nothing. */
function unlessRefused(changes: FileChange[], outcome: ToolOutput | undefined): Effect[] {
  const verdict = outcome ? verdictOf(outcome) : "unsure";
  if (verdict === "refused") return [];
  return verdict === "done" ? changes : changes.map((change) => ({ ...change, unsure: true }));
}

/** What a call did, told from the shape of its arguments and its result. */
export function effectsOf(call: Call, shape?: ToolShape): Effect[] {
  const batch = shape ? undefined : batchOf(call);
  if (!batch) return withinLimits(effectsOfOne(call, shape));
  const effects = batch.calls.flatMap((each) => effectsOfOne(each));
  const label = labelOf(call);
  if (batch.hasOthers) effects.push({ kind: "doubt", by: oneLine(label, 80) });
  if (!batch.isResultDivided && call.result)
    effects.push({ kind: "output", label, text: outcomeOf(call.result.text, false).text });
  return withinLimits(effects);
}

const labelOf = (call: Call): string => `${call.name} ${JSON.stringify(call.arguments)}`;

function effectsOfOne(call: Call, shape?: ToolShape): Effect[] {
  if (shape?.kind === "ignore") return [];
  const args = new Arguments(call.arguments, shape);
  const verbs = shape ? shape.kind : verbsOf(call);
  // What an engine's tool brings back from the log is not a file as it is now.
  if (RECALLS.test(verbs)) return [];
  const outcome = call.result && outcomeOf(call.result.text, call.result.isError);
  const directory = args.string("directory") ?? "";

  const script = scriptOf(args);
  if (script !== undefined) {
    const keepsDirectory = KEEPS_DIRECTORY.test(call.name) && !call.arguments.run_in_background;
    const effects = shellEffects(script, { start: directory, keepsDirectory }, outcome);
    return directory ? [{ kind: "directory", path: directory }, ...effects] : effects;
  }
  if (Object.entries(args.raw).some(([key, value]) => value === true && /dry.?run|preview/i.test(key)))
    return [];
  const named = pathOf(args, call.result?.text ?? "");
  const path = named === undefined ? undefined : resolvePath(directory, named);
  const holdsText =
    named !== undefined &&
    (args.string("old") ?? args.string("text")) !== undefined &&
    !/\b(?:patch|diff)\b/.test(verbs);
  const mayPatch =
    !holdsText && (CHANGES.test(verbs) || Object.keys(args.raw).some((key) => /patch|diff|input/i.test(key)));
  const patched = mayPatch ? stringsIn(args.raw).flatMap(patchChanges) : [];
  if (patched.length > 0)
    return unlessRefused(
      patched.map((change) => resolved(change, directory)),
      outcome,
    );

  const isSearch = args.string("pattern") !== undefined && !CHANGES.test(verbs);
  const changes =
    path === undefined || isSearch
      ? args.list().flatMap((item) => itemChanges(item, verbs))
      : changesTo(named!, verbs, args);
  if (changes.length > 0) {
    const made = unlessRefused(
      changes.map((change) => resolved(change, directory)),
      outcome,
    );
    // Where the change cannot be followed, many tools show the lines around it.
    const [first] = made;
    const lines = first?.kind === "scramble" && !first.unsure && numberedLines(outcome?.text ?? "");
    return lines ? [...made, { kind: "read", path: first.path, lines }] : made;
  }
  if (!outcome || call.result!.isError) return [];

  const plan =
    path === undefined || args.shape?.kind === "plan" ? planEffect(verbs, args, outcome.text) : undefined;
  if (plan) return [plan];
  const only = named !== undefined && PATH_LIKE.test(named) ? path : undefined;
  const reads = isSearch
    ? searchReads(outcome.text, only)
    : path === undefined
      ? []
      : readsOf(path, verbs, args, fileTextIn(call.result!.text, outcome, path));
  if (reads.length > 0) return reads;
  const label = labelOf(call);
  const output: Effect = { kind: "output", label, text: outcome.text };
  if (/\b(?:agent|subagent)\b|^task$/.test(verbs))
    return [{ kind: "doubt", by: `another agent (${call.name})` }, output];
  if (isSearch || READ_ONLY.test(verbs) || READS.test(verbs)) return [output];
  if (RUNS.test(verbs)) return [{ kind: "doubt", by: oneLine(label, 80) }, output];
  return only === undefined ? [output] : [{ kind: "doubt", by: oneLine(label, 80), paths: [only] }, output];
}

/** One of a list of changes that each name their file. */
function itemChanges(item: Arguments, verbs: string): FileChange[] {
  const path = item.string("path");
  return path === undefined ? [] : changesTo(path, verbs, item);
}
