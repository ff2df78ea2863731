import { isRecord, parseJsonObject } from "@ctxengine/plugin-sdk";
import { headAndTail } from "../text.js";
import { MAX_CHARACTERS } from "./limits.js";
import { GAP, unwrap, type Unwrapped } from "./wrappers.js";

/** A tool's result without its wrapping. */
export interface ToolOutput extends Unwrapped {
  /** The host or the wrapping said so. */
  failed: boolean;
}

const HEADED = /^(?:[A-Z][\w ]{2,30}(?::| with) .*\n(?:[^]{0,4000}?\n)??)Output:(?:\n| |$)/;
const EXIT_CODE = /^(?:Process |Command )?(?:exit(?:ed with)? code:?|<returncode>) ?(-?\d+)/im;
/** The lookbehind and the lookahead keep it linear in blank lines and in tags that are never closed. */
const REMINDER = /(?<!\n)\n*<system-reminder>(?:(?!<system-reminder>)[^])*?<\/system-reminder>\n*/g;
const BODY_KEYS = ["output", "stdout", "content", "contents", "text", "result"];

const REFUSED =
  /\b(?:error|fail(?:ed|ure|s)?|cannot|unable|invalid|denied|rejected|aborted|cancell?ed|not|no (?:match|change|such|replacement|occurrence)\w*|multiple|\d+ (?:matches|occurrences) of|ENOENT|EACCES)\b|n't\b|(?:ok|success|applied)": ?false/i;
const DONE =
  /\b(?:success\w*|succeeded|updated|edited|replaced|applied|written|wrote|created|saved|modified|patched|changed|inserted|deleted|removed|moved|renamed|done|ok)\b(?!": ?false)|^@@ /im;
/** Words that make a success a rehearsal, an empty one, or somebody else's. */
const HEDGED =
  /\b(?:dry.?run|preview|would|pending|user (?:modified|edited|made)|(?:modified|changed) (?:since|by|externally|on disk)|0 (?:match|occurrence|replacement|edit|change)\w*)\b|(?:applied|replace\w*|changed|matches|occurrences)": ?0\b/i;
/** The lines of a listing or a diff, whose words are not the tool's. */
const QUOTED_CODE = /^(?: *\d+(?:\t|→| ?\||:)|[+-]|\t| {2}).*|```[^]*/gm;

const cleaned = (result: string): string =>
  headAndTail(result, MAX_CHARACTERS, `\n${GAP}\n`).replaceAll("\r\n", "\n").replace(REMINDER, "\n");
const bodyOf = (value: Record<string, unknown>): string | undefined =>
  BODY_KEYS.map((key) => value[key]).find((field) => typeof field === "string");

function fromJson(text: string): Partial<ToolOutput> | undefined {
  const value = parseJsonObject(text);
  if (!isRecord(value)) return undefined;
  const fields = { ...(isRecord(value.metadata) && value.metadata), ...value };
  const code = fields.exit_code ?? fields.exitCode ?? fields.returncode;
  const body = bodyOf(value);
  const failed = Boolean(value.error) || value.success === false || value.ok === false;
  const isWrapping = typeof code === "number" || "path" in value || Object.keys(value).length <= 2;
  if (body === undefined || !isWrapping) return { failed };
  const stderr = typeof value.stderr === "string" && code !== 0 ? value.stderr : "";
  return { text: body + stderr, failed, exitCode: typeof code === "number" ? code : undefined };
}

function fromText(result: string): Partial<ToolOutput> {
  const head = HEADED.exec(result)?.[0] ?? "";
  const { text, exitCode, cwd } = unwrap(result.slice(head.length));
  const tagged = /^<returncode>.*\n<output>\n([^]*)<\/output>\s*$/.exec(text)?.[1];
  const edges = head || `${text.split("\n", 1)[0]}\n${text.trimEnd().slice(-80).split("\n").at(-1)}`;
  const code = EXIT_CODE.exec(edges)?.[1];
  return { text: tagged ?? text, exitCode: exitCode ?? (code === undefined ? undefined : Number(code)), cwd };
}

export function outcomeOf(result: string, isError: boolean): ToolOutput {
  const text = cleaned(result);
  const inner = fromJson(text) ?? fromText(text);
  return { text, ...inner, failed: isError || Boolean(inner.failed) || Boolean(inner.exitCode) };
}

/** What a read gave of the file. JSON that is not clearly the file, or clearly around it, gives nothing. */
export function fileTextIn(result: string, { failed }: ToolOutput, path: string): string {
  const text = cleaned(result);
  const value = parseJsonObject(text);
  if (value === undefined) return text;
  const isJsonFile = /\.json\w?$/.test(path);
  const body = isRecord(value) ? bodyOf(value) : undefined;
  // A tool that returns an object has it written on one line, whatever the file's own lines are.
  if (body === undefined) return isJsonFile && text.trim().includes("\n") ? text : "";
  const isFile = !/"encoding": ?"base64"/.test(text) && (!isJsonFile || parseJsonObject(body) !== undefined);
  return isFile && !failed ? body : "";
}

/** Whether a change was made. Many formats have no flag for an error, so words decide where they all agree. */
export function verdictOf({ text, failed, exitCode }: ToolOutput): "done" | "refused" | "unsure" {
  if (failed) return "refused";
  if (exitCode === 0 || text.trim() === "") return "done";
  const words = text
    .slice(0, 300)
    .replace(QUOTED_CODE, "")
    .replace(/"error": ?(?:null|false|"")/, "")
    .replace(/[\w.-]*(?:[/\\]|\.(?=\w))[\w./\\-]*/g, "")
    .replaceAll("_", " ");
  if (HEDGED.test(words)) return "unsure";
  const sentences = words.trim().split(/[.!\n]/);
  const [first = ""] = sentences;
  if (!DONE.test(words)) return REFUSED.test(first) ? "refused" : "unsure";
  // "Updated. Errors remain" is a success, and "Saved. Edit not applied" may be none.
  const isMixed = sentences.some((sentence) => REFUSED.test(sentence) && DONE.test(sentence));
  return isMixed || REFUSED.test(words.slice(0, words.search(DONE))) ? "unsure" : "done";
}
