export interface Call {
  name: string;
  arguments: Record<string, unknown>;
  /** Absent where the call was never answered. `blocks` are the texts that `text` was joined from. */
  result?: { text: string; isError: boolean; blocks?: string[] };
}

/** A line of a file as a tool showed it. */
export interface Shown {
  no: number;
  text: string;
}

/** Whole lines and what became of them. */
export interface Hunk {
  before: string[];
  after: string[];
  /** Text of a line above the hunk. */
  anchor?: string;
}

export interface Replacement {
  old: string;
  new: string;
  all: boolean;
}

export interface Step {
  id?: string;
  text?: string;
  status?: string;
}

/**
 * What a call did to a file. `unsure` says that the result does not tell whether it took place.
 */
export type FileChange = { path: string; unsure?: boolean } & (
  | { kind: "write"; text: string }
  | ({ kind: "replace" } & Replacement)
  | { kind: "patch"; hunks: Hunk[] }
  /** Changed in a way that cannot be followed: these lines, or else all. */
  | { kind: "scramble"; lines?: [from: number, to: number] }
  | { kind: "delete" }
  | { kind: "move"; to: string }
);

export interface Read {
  kind: "read";
  path: string;
  lines: Shown[];
  /** The numbers only tell which lines are neighbours. */
  unplaced?: boolean;
  /** The file has no later line. */
  toEnd?: boolean;
  /** The agent did not ask for these lines, as with the matches of a search. */
  incidental?: boolean;
}

/** Something ran that may have changed the files that it names, or with no `paths` any file. */
export interface Doubt {
  kind: "doubt";
  by: string;
  paths?: string[];
  /** Lines that hold one of these were probably rewritten. */
  rewrites?: string[];
}

export type Effect =
  | FileChange
  | Read
  | Doubt
  /** A result that is not known to be a file's text. */
  | { kind: "output"; label: string; text: string }
  | { kind: "ran"; command: string; edits: boolean; error?: string }
  /** A command was told to run there. */
  | { kind: "directory"; path: string }
  /** The shell stays there for later calls. With no path, it is not known where. */
  | { kind: "cd"; to?: string }
  | { kind: "plan"; steps: Step[]; whole: boolean };
