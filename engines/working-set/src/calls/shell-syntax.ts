import { MAX_CHARACTERS, MAX_PROGRAMS } from "./limits.js";

/** One program with its arguments. */
export interface Program {
  words: string[];
  /** Files that its output goes to. */
  writes: { path: string; appends: boolean }[];
  /** Its here-document, and whether the shell leaves that as written. */
  input?: { text: string; literal: boolean };
  /** It runs between parentheses, so its `cd` ends with them. */
  inSubshell: boolean;
}

export type Pipeline = Program[];

export interface Script {
  pipelines: Pipeline[];
  /** No subshell or loop hides where a program ran and how often, and no `||` or `if` whether it did. */
  isStraight: boolean;
}

const TOKEN =
  /[ \t]+|\\\n|#.*|(?<operator>\n|&&|\|\||\d?>&[\d-]|&?\d?>>?|<<<|<<-?|[;|&()<])|(?<word>(?:'[^']*'|"(?:[^"\\]|\\[^])*"|\\.|[^\s'"\\;|&()<>])+)|[^]/y;

function unquote(word: string): string {
  return word.replace(/'([^']*)'|"((?:[^"\\]|\\[^])*)"|\\(.)/g, (_, single, double, escaped) =>
    String(single ?? double?.replace(/\\(["\\$`])/g, "$1") ?? escaped),
  );
}

/** It expands nothing, and takes a loop's or a subshell's programs as they come. Too long a script gives nothing. */
export function parseScript(script: string): Script | undefined {
  if (script.length > MAX_CHARACTERS) return undefined;
  let depth = 0;
  let isStraight = true;
  const blank = (): Program => ({ words: [], writes: [], inSubshell: depth > 0 });
  const pipelines: Pipeline[] = [[blank()]];
  const awaited: { program: Program; end: string; quoted: boolean }[] = [];
  let programs = 0;
  let redirect: string | undefined;
  let at = 0;

  function takeDocuments(): void {
    for (const { program, end, quoted } of awaited.splice(0)) {
      const start = at;
      let text = script.slice(start);
      while (at < script.length) {
        const from = at;
        at = script.indexOf("\n", from) + 1 || script.length;
        if (script.slice(from, at).trim() !== end) continue;
        text = script.slice(start, from);
        break;
      }
      program.input = { text, literal: quoted || !/[$`\\]/.test(text) };
    }
  }

  while (at < script.length) {
    TOKEN.lastIndex = at;
    const { operator, word } = TOKEN.exec(script)!.groups!;
    at = TOKEN.lastIndex;
    const program = pipelines.at(-1)!.at(-1)!;
    if (word !== undefined) {
      const value = unquote(word);
      if (program.words.length === 0 && ++programs > MAX_PROGRAMS) return undefined;
      if (program.words.length === 0 && /^(?:for|while|if|popd)$/.test(word)) isStraight = false;
      if (redirect === undefined) program.words.push(value);
      else if (/^<<-?$/.test(redirect)) awaited.push({ program, end: value, quoted: value !== word });
      else if (/^[&1]?>/.test(redirect))
        program.writes.push({ path: value, appends: redirect.endsWith(">>") });
      redirect = undefined;
    } else if (operator === "|") pipelines.at(-1)!.push(blank());
    else if (operator !== undefined && /[<>]$|^<<-$/.test(operator)) redirect = operator;
    else if (operator !== undefined && !operator.includes(">")) {
      if (operator === "\n") takeDocuments();
      if (operator === "||" || (operator === "(" && program.words.length === 0)) isStraight = false;
      if (operator === "(") depth++;
      if (operator === ")") depth = Math.max(0, depth - 1);
      pipelines.push([blank()]);
    }
  }
  const written = pipelines
    .map((pipeline) => pipeline.filter(({ words, writes }) => words.length + writes.length > 0))
    .filter((pipeline) => pipeline.length > 0);
  return { pipelines: written, isStraight };
}

const PREFIX = /^(?:\w+=.*|sudo|time|env|command|exec|nohup|do|then|else|if|while|npx|bunx|[{!])$/s;

/** The program's name and arguments, past what only launches it. */
export function invocationOf({ words }: Program): { name: string; args: string[]; operands: string[] } {
  const start = words.findIndex((word) => !PREFIX.test(word));
  const [path = "", ...args] = start < 0 ? [] : words.slice(start);
  const operands = args.filter((arg) => arg !== "" && !arg.startsWith("-"));
  return { name: path.slice(path.lastIndexOf("/") + 1), args, operands };
}
