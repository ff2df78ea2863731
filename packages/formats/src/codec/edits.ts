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

/** The edits that turn `written` into `original`. */
export function editsBetween(written: unknown, original: unknown): Edit[] {
  const edits: Edit[] = [];
  addEdits(written, original, edits);
  return edits;
}

function addEdits(written: unknown, original: unknown, edits: Edit[]): void {
  if (Array.isArray(written) && Array.isArray(original) && written.length === original.length) {
    for (let index = 0; index < written.length; index++)
      addEditsAt(index, written[index], original[index], edits);
  } else if (isRecord(written) && isRecord(original)) {
    for (const key of Object.keys(written)) addEditsAt(key, written[key], own(original, key), edits);
    for (const key of Object.keys(original))
      if (!Object.hasOwn(written, key)) addEditsAt(key, undefined, original[key], edits);
  } else if (written !== original) {
    const edit: Edit = { path: [] };
    if (original !== undefined) edit.value = original;
    if (written !== undefined) edit.over = digest(written, DIGEST_LENGTH);
    edits.push(edit);
  }
}

/** Paths are built on the way back, since most values have no edit. */
function addEditsAt(key: string | number, written: unknown, original: unknown, edits: Edit[]): void {
  if (written === original) return;
  const first = edits.length;
  addEdits(written, original, edits);
  for (let index = first; index < edits.length; index++) edits[index]!.path.unshift(String(key));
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
