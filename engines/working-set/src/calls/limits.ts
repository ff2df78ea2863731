import type { Effect } from "./effects.js";

// One thread serves every conversation, so the work for one call is bounded, whatever its size.

/** Of a longer result only the ends are read, and a longer script is not followed. */
export const MOST_CHARACTERS = 200_000;
export const MOST_PROGRAMS = 200;
const MOST_EFFECTS = 200;
const MOST_HUNKS = 100;
const MOST_LINES = 4_000;
const MOST_EDITED_LINES = 1_000;
const LONGEST_PATH = 1_000;

function isTooLarge(effect: Effect): boolean {
  if (effect.kind === "write") return effect.text.split("\n", MOST_LINES + 1).length > MOST_LINES;
  if (effect.kind === "replace")
    return `${effect.old}${effect.new}`.split("\n", MOST_EDITED_LINES + 1).length > MOST_EDITED_LINES;
  if (effect.kind !== "patch") return false;
  const lines = effect.hunks.reduce((sum, { before, after }) => sum + before.length + after.length, 0);
  return effect.hunks.length > MOST_HUNKS || lines > 2 * MOST_EDITED_LINES;
}

function limited(effect: Effect): Effect[] {
  if ("path" in effect && effect.path.length > LONGEST_PATH) return [];
  if (effect.kind === "read" && effect.lines.length > MOST_LINES)
    return [{ ...effect, lines: effect.lines.slice(0, MOST_LINES), toEnd: false }];
  if (effect.kind === "doubt" && effect.paths) {
    const isMany =
      effect.paths.length > MOST_EFFECTS || effect.paths.some((path) => path.length > LONGEST_PATH);
    return [
      isMany
        ? { kind: "doubt", by: effect.by }
        : { ...effect, rewrites: effect.rewrites?.slice(-MOST_HUNKS) },
    ];
  }
  const isEdit = effect.kind === "write" || effect.kind === "replace" || effect.kind === "patch";
  return [
    isEdit && isTooLarge(effect) ? { kind: "scramble", path: effect.path, unsure: effect.unsure } : effect,
  ];
}

/** A change that is too large to follow makes its file unknown, and too many of them put all files in doubt. */
export function withinLimits(effects: Effect[]): Effect[] {
  const dropsChanges = effects.slice(MOST_EFFECTS).some(({ kind }) => kind !== "read");
  const followed = effects.slice(0, MOST_EFFECTS).flatMap(limited);
  return dropsChanges ? [...followed, { kind: "doubt", by: "a call that changed many files" }] : followed;
}
