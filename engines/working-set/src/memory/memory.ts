import type { FileChange, Effect, Step } from "../calls/effects.js";
import { Files, type Source, textsOf } from "../files/files.js";
import { areEqual, EXACT, type Line, numbered } from "../files/lines.js";
import { baseName } from "../files/paths.js";
import { bareLine, oneLine, headAndTail, isDistinctive, linesOf } from "../text.js";
import { weightPerLine, COLD, type Heat, warmed } from "./heat.js";
import type { Round } from "./rounds.js";
import type { Task } from "./tasks.js";
import { WEIGHTS } from "../weights.js";

export interface Failure {
  command: string;
  error: string;
  /** A file was changed after it. */
  isOlder?: boolean;
}

const LABEL_CHARACTERS = 160;
const MAX_STEPS = 60;
const STEP_CHARACTERS = 300;
const LONGEST_TEXT = 4000;
const MAX_RESULTS = 100;
const RESULT_LINES = 2000;
/** Of more replaced lines, only whole ones are looked for. */
const MAX_PARTS = 30;

/** The same command has passed, or files were changed and the agent went on to commit them. */
function isFixedBy(passed: string, { command, isOlder }: Failure): boolean {
  return passed.includes(command) || (Boolean(isOlder) && /\bgit commit\b/.test(passed));
}

/** What the transcript has shown so far of the agent's files, results, names and plan. */
export class Memory {
  now = 0;
  files = new Files();
  /** By call, the latest result that is not a file's text. */
  results = new Map<string, Source>();
  /** Names as the agent and the user wrote them, and as tools showed them. */
  used = new Map<string, Heat>();
  seen = new Map<string, Heat>();
  plan: readonly Step[] = [];
  failure?: Failure;
  tasks: readonly Task[] = [];

  /** A file's path as the agent writes it. */
  displayPath(path: string): string {
    const relative = path.slice(this.files.root.length + 1);
    const isInside = this.files.root !== "" && path.startsWith(`${this.files.root}/`);
    return isInside && (this.used.has(relative) || this.seen.has(relative)) ? relative : path;
  }

  /** Takes another memory's list of lines wherever ours is equal, since a list's pieces and names are found once. */
  shareLinesWith(other: Memory | undefined): void {
    const share = (ours: Map<string, Source>, theirs?: Map<string, Source>): void => {
      for (const [name, source] of ours) {
        const lines = theirs?.get(name)?.lines;
        if (lines && areEqual(source.lines, lines)) ours.set(name, { ...source, lines });
      }
    };
    share(this.files.byPath, other?.files.byPath);
    share(this.results, other?.results);
  }

  take(rounds: readonly Round[]): void {
    for (const round of rounds) this.#take(round);
  }

  #take({ isReply, effects, used, seen }: Round): void {
    if (isReply) this.now += 1;
    for (const name of used) this.used.set(name, warmed(this.used.get(name) ?? COLD, this.now, 1));
    for (const name of seen) this.seen.set(name, warmed(this.seen.get(name) ?? COLD, this.now, 1));
    for (const effect of effects) this.#apply(effect);
  }

  #apply(effect: Effect): void {
    switch (effect.kind) {
      case "directory":
        return this.files.enter(effect.path);
      case "cd":
        return this.files.changeDirectory(effect.to, this.now);
      case "read":
        return this.files.read(effect, this.now);
      case "doubt":
        if (effect.paths) this.#outdate(effect.paths, effect.rewrites ?? []);
        return this.files.doubt(effect);
      case "output":
        return this.#record(effect.label, effect.text);
      case "ran":
        return this.#ran(oneLine(effect.command, LABEL_CHARACTERS * 2), effect.error);
      case "plan":
        return this.#plan(effect.steps, effect.whole);
      default:
        return this.#change(effect);
    }
  }

  #change(change: FileChange): void {
    const known = (): string[] => this.files.linesAt(change.path).map(({ text }) => text.trim());
    const before = [...known(), ...textsOf(change, "before").map((text) => text.trim())];
    this.files.change(change, this.now);
    const after = new Set(known());
    this.#outdate(
      [change.path],
      before.filter((text) => isDistinctive(text) && !after.has(text)),
    );
    if (this.failure) this.failure = { ...this.failure, isOlder: true };
  }

  /** A result may quote a file, as a diff or a search does. It must not bring back what was replaced. */
  #outdate(paths: string[], replaced: string[]): void {
    const [whole, parts] = [new Set(replaced.slice(0, -MAX_PARTS)), replaced.slice(-MAX_PARTS)];
    const isOutdated = ({ text }: Line): boolean =>
      (whole.size > 0 && whole.has(bareLine(text))) || parts.some((part) => text.includes(part));
    const names = paths.map(baseName);
    for (const [label, result] of this.results) {
      if (names.some((name) => label.includes(name))) this.results.delete(label);
      else if (replaced.length > 0 && result.lines.some(isOutdated))
        this.results.set(label, { ...result, lines: result.lines.filter((line) => !isOutdated(line)) });
    }
  }

  #record(label: string, text: string): void {
    const name = oneLine(label, LABEL_CHARACTERS);
    const texts = linesOf(text.trimEnd().replace(/^\n+/, ""))
      .slice(0, RESULT_LINES)
      .map((line) => headAndTail(line, LONGEST_TEXT, " […] "));
    const heat = warmed(this.results.get(name)?.heat ?? COLD, this.now, WEIGHTS.near);
    const each = warmed(COLD, this.now, weightPerLine(texts.length));
    this.results.delete(name);
    this.results.set(name, { name, heat, lines: numbered(texts, 1, EXACT, { heat: each }) });
    if (this.results.size > MAX_RESULTS) this.results.delete(this.results.keys().next().value!);
  }

  #ran(command: string, error: string | undefined): void {
    if (error === undefined) {
      if (this.failure && isFixedBy(command, this.failure)) this.failure = undefined;
      return;
    }
    this.failure = { command, error: headAndTail(error.trim(), LONGEST_TEXT, "\n[…]\n") };
  }

  #plan(steps: Step[], whole: boolean): void {
    const plan = whole ? [] : [...this.plan];
    for (const { id, text, status } of steps) {
      const index = id === undefined ? -1 : plan.findIndex((step) => step.id === id);
      const old = plan[index];
      const step = {
        id,
        text: text === undefined ? old?.text : oneLine(text, STEP_CHARACTERS),
        status: status ?? old?.status ?? (whole ? undefined : "pending"),
      };
      if (old) plan[index] = step;
      else if (step.text) plan.push(step);
    }
    const live = plan.filter(({ status }) => status !== "deleted");
    this.plan = whole ? live.slice(0, MAX_STEPS) : live.slice(-MAX_STEPS);
  }
}
