import type { ToolCallBlock } from "../../contract/messages.js";
import { parseJsonObject, stringsIn } from "../../helpers/values.js";
import { clipMiddle } from "../text.js";
import { GAP, type Kind, MAX_CHARACTERS } from "./entry.js";

// Tools are told apart by the names and arguments that they commonly have.
const COMMAND_FIELD = /^(?:command|cmd|command_?line|script|input|code)$/i;
const PATH_FIELD = /^(?:(?:target|notebook|absolute|relative)_?)?(?:path|file(?:_?(?:path|name))?)$/i;
const PATCHED_FILE = /\*\*\* (?:(?:Add|Update|Delete) File|Move to): ([^\n\\"]{1,300})/g;
const WRITES = /edit|write|patch|create|replace|insert|append|save/i;
const READS = /read|view|open|grep|glob|^ls$|list_?(?:dir|files)|tool_?search/i;
const UPDATES_TODO_LIST = /todo|update_plan|task_?(?:update|list|get)/i;
const ADDS_TASK = /^task_?create$/i;
const DELEGATES = /(?<![a-z])agent|subagent|^task(?:_?output)?$/i;
const HAS_EFFECTS =
  /create|update|delete|remove|cancel|book|send|post|transfer|pay|move|rename|merge|deploy|publish|stop|kill|skill/i;
const COMMAND_START = String.raw`(?:^|[;&|\n(]) *(?:sudo )?`;
const COMMAND_WITH_EFFECTS = new RegExp(
  String.raw`${COMMAND_START}(?:git (?:-C \S+ )?(?:add|restore|commit|push|merge|rebase|reset|revert|cherry-pick|tag|stash|switch|checkout|mv|rm)|rm|mv|kill|[\w-]+(?: [\w:-]+){0,2} (?:create|merge|close|comment|publish|deploy|release|migrate|apply|delete|install))(?![\w-])`,
);
const SCRIPTED_COMMAND = /\bexec_command\(\{\s*"?cmd"?: ?(["'`])((?:\\[^]|(?!\1)[^\\])*)\1/g;
const READING_COMMAND =
  /^(?:cd \S+ && )?(?:cat|sed -n|nl|head|tail|rg|grep|ls|find|wc|git (?:diff|show|grep|ls-files))\b/;

/** What wraps a command's output: Codex's header, which ends on `Output:`. */
const HEADER = /^(?:[A-Z][\w ]{2,30}(?::| with| completed| failed).*\n(?:[^]{0,4000}?\n)??)Output:(?:\n| |$)/;
const FAILED =
  /^(?:Process |Command )?exit(?:ed with)? code:? -?[1-9]|"exit_code": ?-?[1-9]|^Script failed/im;
// oxlint-disable-next-line no-control-regex
const ANSI_ESCAPE = /\x1b\[[\d;?]*[A-Za-z]/g;
const TASK_WRAPPER = /^\s*<(?:task[ _-]|retrieval_status>)/;
const DEEP_PATH = /^(?:\/[^/]+){3,}((?:\/[^/]+){3})$/;

export interface CallDescription {
  kind: Kind;
  tool: string;
  /** The command, the paths or the arguments. */
  subject: string;
  /** The kind of entry for its result. Absent if the result gets none. */
  result?: Kind;
}

function formatArguments(args: Record<string, unknown>): string {
  const fields = Object.entries(args).filter(([, value]) => value !== null && value !== "");
  const texts = fields.map(
    ([key, value]) => `${key}=${typeof value === "string" ? value : JSON.stringify(value)}`,
  );
  // Short ones first, so that a long text does not push the ids and flags out.
  return texts.sort((one, other) => one.length - other.length).join(", ");
}

/** Codex wraps shell commands in JavaScript. Any other script is returned as it is. */
function unwrapCommand(script: string | undefined): string | undefined {
  if (script === undefined) return undefined;
  const text = clipMiddle(script, MAX_CHARACTERS.calls, ` ${GAP} `);
  const run = [...text.matchAll(SCRIPTED_COMMAND)].map((match) =>
    match[2]!.replaceAll("\\n", "\n").replaceAll('\\"', '"'),
  );
  return run.join("\n") || text;
}

/** Questions and their choices as text: a line for each object, with its texts side by side. */
export function formatQuestions(value: unknown): string {
  if (typeof value !== "object" || value === null) return typeof value === "string" ? value : "";
  if (Array.isArray(value)) return value.map(formatQuestions).filter(Boolean).join("\n");
  const fields = Object.values(value);
  const texts = fields.filter((field) => typeof field === "string");
  return formatQuestions([texts.join(" — "), ...fields.filter((field) => typeof field === "object")]);
}

/** Classifies a call and sums it up in one line. With `shortPaths`, a deep path keeps only its end. */
export function describeCall(
  { name: tool, arguments: given }: ToolCallBlock,
  shortPaths: boolean,
): CallDescription {
  const args = given ?? {};
  const field = (names: RegExp): string | undefined =>
    stringsIn(Object.entries(args).find(([key]) => names.test(key))?.[1]).join(" ") || undefined;
  const short = (path: string): string => (shortPaths ? path.replace(DEEP_PATH, "…$1") : path);
  const [command, path] = [unwrapCommand(field(COMMAND_FIELD)), field(PATH_FIELD)];

  const patch = path ? undefined : stringsIn(args).find((text) => text.includes("*** Begin Patch"));
  const patched = [...(patch ?? "").matchAll(PATCHED_FILE)].map((match) => short(match[1]!));
  if (patched.length > 0) return { kind: "edit", tool, subject: patched.join(", ") };
  if (path && WRITES.test(tool) && command !== "view") return { kind: "edit", tool, subject: short(path) };
  if (command && !path) {
    if (COMMAND_WITH_EFFECTS.test(command) && !command.includes(" --help"))
      return { kind: "action", tool, subject: command, result: "outcome" };
    if (READING_COMMAND.test(command)) return { kind: "read", tool, subject: command };
    return { kind: "call", tool, subject: command, result: "output" };
  }
  if (path && !args.pattern && (READS.test(tool) || command === "view"))
    return { kind: "read", tool, subject: short(path) };
  if (READS.test(tool) && typeof args.pattern === "string")
    return { kind: "read", tool, subject: args.pattern };
  const subject = formatArguments(args);
  if (UPDATES_TODO_LIST.test(tool)) return { kind: "read", tool, subject };
  if (ADDS_TASK.test(tool))
    return { kind: "step", tool, subject: stringsIn([args.subject, args.description]).join(". ") || subject };
  if (DELEGATES.test(tool)) return { kind: "errand", tool, subject, result: "report" };
  return HAS_EFFECTS.test(tool)
    ? { kind: "action", tool, subject, result: "outcome" }
    : { kind: "call", tool, subject, result: "output" };
}

/** A result without its wrapping, and whether that reports a failure. */
export function unwrapResult(result: string): { text: string; failed: boolean } {
  const header = HEADER.exec(result)?.[0] ?? "";
  const failed = FAILED.test(header || `${result.split("\n", 1)[0]!.slice(0, 200)}\n${result.slice(-80)}`);
  const body = result.slice(header.length);
  const { output } = Object(body.length <= MAX_CHARACTERS.prose && parseJsonObject(body)) as {
    output?: unknown;
  };
  return { text: (typeof output === "string" ? output : body).replace(ANSI_ESCAPE, "").trim(), failed };
}

function textInTag(text: string, tag: string): string {
  const [start, end] = [text.indexOf(`<${tag}>`), text.lastIndexOf(`</${tag}>`)];
  return start < 0 || end < start ? "" : text.slice(start + tag.length + 2, end).trim();
}

/** The prose of an agent's report, without the tags or the JSON around it. */
export function extractReport(text: string): string {
  const json = parseJsonObject(textInTag(text, "subagent_notification") || text);
  if (json !== undefined) return stringsIn(json).join("\n");
  const launched = /^Async agent launched[^]{0,400}?(agentId: [\w-]+)/.exec(text)?.[1];
  if (launched) return `Started in the background, ${launched}`;
  return text
    .split(/(?=<task-notification>)/)
    .filter((part, _, parts) => parts.length === 1 || part.startsWith("<task-notification>"))
    .map((part) => {
      // A report's own text may have such tags too, as HTML's `<summary>`.
      if (!TASK_WRAPPER.test(part)) return part;
      const body =
        ["task_result", "task_error", "result", "output", "event"]
          .map((tag) => textInTag(part, tag))
          .find(Boolean) ?? "";
      const fields = body ? part.slice(0, part.indexOf(body)) : part;
      const state = ["task-id", "task_id", "status", "summary"].flatMap(
        (tag) => textInTag(fields, tag) || [],
      );
      return state.length > 0 ? `${state.join(", ")}\n${body}` : part;
    })
    .join("\n");
}
