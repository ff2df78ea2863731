import type { Effect } from "./effects.js";

// One thread serves every conversation, so the work for one call is bounded, whatever its size.

/** Of a longer result only the ends are read, and a longer script is not followed. */
export const MAX_CHARACTERS = 200_000;
export const MAX_PROGRAMS = 200;
const MAX_EFFECTS = 200;
const MAX_HUNKS = 100;
const MAX_LINES = 4_000;
const MAX_EDITED_LINES = 1_000;
const LONGEST_PATH = 1_000;

function isTooLarge(effect: Effect): boolean {
  if (effect.kind === "write") return effect.text.split("\n", MAX_LINES + 1).length > MAX_LINES;
  if (effect.kind === "replace")
    return `${effect.old}${effect.new}`.split("\n", MAX_EDITED_LINES + 1).length > MAX_EDITED_LINES;
  if (effect.kind !== "patch") return false;
  const lines = effect.hunks.reduce((sum, { before, after }) => sum + before.length + after.length, 0);
  return effect.hunks.length > MAX_HUNKS || lines > 2 * MAX_EDITED_LINES;
}

function limited(effect: Effect): Effect[] {
  if ("path" in effect && effect.path.length > LONGEST_PATH) return [];
  if (effect.kind === "read" && effect.lines.length > MAX_LINES)
    return [{ ...effect, lines: effect.lines.slice(0, MAX_LINES), toEnd: false }];
  if (effect.kind === "doubt" && effect.paths) {
    const isMany =
      effect.paths.length > MAX_EFFECTS || effect.paths.some((path) => path.length > LONGEST_PATH);
    return [
      isMany ? { kind: "doubt", by: effect.by } : { ...effect, rewrites: effect.rewrites?.slice(-MAX_HUNKS) },
    ];
  }
  const isEdit = effect.kind === "write" || effect.kind === "replace" || effect.kind === "patch";
  return [
    isEdit && isTooLarge(effect) ? { kind: "scramble", path: effect.path, unsure: effect.unsure } : effect,
  ];
}

/** A change that is too large to follow makes its file unknown, and too many of them put all files in doubt. */
export function withinLimits(effects: Effect[]): Effect[] {
  const dropsChanges = effects.slice(MAX_EFFECTS).some(({ kind }) => kind !== "read");
  const followed = effects.slice(0, MAX_EFFECTS).flatMap(limited);
  return dropsChanges ? [...followed, { kind: "doubt", by: "a call that changed many files" }] : followed;
}
