/** Stands where a tool left output out, in the form that `listing.ts` knows. */
export const GAP = "[… truncated]";

/** The lines that agents put after a command's output. */
const TRAILERS = [
  // Claude Code
  /^Shell cwd was reset to (?<cwd>.+)$/,
  // Gemini CLI
  /^Exit Code: (?:(?<code>-?\d+)|\(none\))$/,
  /^(?:Process Group PGID|Background PIDs|Signal): .*$|^(?:Error|Stderr): \((?:none|empty)\)$/,
  // OpenHands
  /^\[(?:The command completed|Command finished) with exit code (?<code>-?\d+)\.?\]$/,
  /^\[Current working directory: (?<cwd>.+)\]$/,
  /^\[Python interpreter: .*\]$/,
  // SWE-agent
  /^\(Current directory: (?<cwd>.+)\)$/,
  /^\(Open file: .*\)$|^bash-\$$/,
  // pi and Copilot CLI
  /^(?:Command exited with|<(?:shellId: \S+ )?(?:exited|completed) with exit) code (?<code>-?\d+)>?$/,
  /^(?<start>\[Showing (?:lines|last) .* Full output: .*\])$/,
];
const LONGEST_TRAILER = 500;

/** What agents put before or around it, and what is to stand in its place. */
const OPENINGS: [RegExp, string][] = [
  [/^<persisted-output>\n.*\n+Preview .*\n([^]*?)(?:\n\.\.\.)?\n<\/persisted-output>$/, `$1\n${GAP}`],
  [/^\.\.\.output truncated\.\.\.\n+Full output saved to: .*\n+/, `${GAP}\n`],
  [/^(?:Command executed\.\nOutput:\n|Total output lines: \d+\n+)/, ""],
];
const GEMINI_OPENING = /^(?:Command: .*\nDirectory: .*\n)?(?:Output|Stdout): (?:\(empty\)$)?/;
const METADATA = /\n{1,2}<(bash|shell)_metadata>\n[^<]{0,2000}<\/\1_metadata>$/;

export interface Unwrapped {
  text: string;
  exitCode?: number;
  /** Where the shell is now, if the agent says so. */
  cwd?: string;
}

/** A command's own output, and what the lines around it tell. */
export function unwrap(result: string): Unwrapped {
  let text = result.replace(METADATA, "");
  let told: Record<string, string | undefined> = {};
  let isWrapped = false;
  for (let count = 0; count < TRAILERS.length; count++) {
    const trimmed = text.trimEnd();
    const start = trimmed.lastIndexOf("\n") + 1;
    const line = trimmed.slice(start);
    const match = line.length < LONGEST_TRAILER && TRAILERS.map((each) => each.exec(line)).find(Boolean);
    if (!match) break;
    told = { ...told, ...match.groups };
    text = trimmed.slice(0, start).trimEnd();
    isWrapped = true;
  }
  if (isWrapped) text = text.replace(GEMINI_OPENING, "");
  for (const [opening, replacement] of OPENINGS) text = text.replace(opening, replacement);
  return {
    text: told.start ? `${GAP}\n${text}` : text,
    exitCode: told.code === undefined ? undefined : Number(told.code),
    cwd: told.cwd,
  };
}
