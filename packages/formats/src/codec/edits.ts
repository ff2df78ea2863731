import { digest, isRecord, type Wire } from "./json.js";

/** One way in which a provider's message differs from what we would write for it. */
export interface Edit {
  path: string[];
  /** Absent where the original lacked the field. */
  value?: unknown;
  /** A digest of the value that this replaces. Once an engine changes that value, the edit lapses. */
  over?: string;
}

const DIGEST_LENGTH = 8;

function own(holder: object, key: string): unknown {
  return Object.hasOwn(holder, key) ? (holder as Wire)[key] : undefined;
}

function haveOneLayout(a: unknown, b: unknown): boolean {
  return Array.isArray(a) ? Array.isArray(b) && a.length === b.length : isRecord(a) && isRecord(b);
}

/** The edits that turn `written` into `original`. */
export function editsBetween(written: unknown, original: unknown, path: string[] = []): Edit[] {
  if (written === original) return [];
  if (haveOneLayout(written, original)) {
    const [ours, theirs] = [written as object, original as object];
    const keys = Object.keys(ours);
    for (const key of Object.keys(theirs)) if (!Object.hasOwn(ours, key)) keys.push(key);
    const edits: Edit[] = [];
    for (const key of keys) {
      const mine = own(ours, key);
      const other = own(theirs, key);
      if (mine !== other) for (const edit of editsBetween(mine, other, [...path, key])) edits.push(edit);
    }
    return edits;
  }
  const edit: Edit = { path };
  if (original !== undefined) edit.value = original;
  if (written !== undefined) edit.over = digest(written, DIGEST_LENGTH);
  return [edit];
}

function applyEdit(current: unknown, edit: Edit, depth: number): unknown {
  const key = edit.path[depth];
  if (key === undefined) {
    const found = current === undefined ? undefined : digest(current, DIGEST_LENGTH);
    return found === edit.over ? structuredClone(edit.value) : current;
  }
  if (Array.isArray(current)) {
    return current.map((item, index) => (String(index) === key ? applyEdit(item, edit, depth + 1) : item));
  }
  if (!isRecord(current)) return current;
  const value = applyEdit(own(current, key), edit, depth + 1);
  const next = { ...current, [key]: value };
  if (value === undefined) delete next[key];
  return next;
}

export function applyEdits(written: Wire, edits: readonly Edit[] = []): Wire {
  return edits.reduce((wire, edit) => applyEdit(wire, edit, 0) as Wire, written);
}
