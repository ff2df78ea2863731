import { ContextError } from "../errors.js";
import type { Journal } from "../history/journal.js";

const SCOPE_KEY = "host/scope";

interface Scoped {
  readonly key: string;
  readonly journal: Journal;
  scope: string | undefined;
}

async function readScope({ journal }: Scoped): Promise<string | undefined> {
  return (await journal.log.state.get(SCOPE_KEY)) as string | undefined;
}

function mismatch({ key }: Scoped, wanted: string): ContextError {
  return new ContextError("SCOPE_MISMATCH", `Session "${key}" belongs to another scope than "${wanted}".`);
}

/** A session takes the first scope that it is opened with, and refuses any other. */
export async function settleScope(session: Scoped, wanted: string | undefined): Promise<void> {
  session.scope = await readScope(session);
  if (wanted === undefined) return;
  if (session.scope === undefined) {
    const written = await session.journal.writeState([{ key: SCOPE_KEY, value: wanted }], {
      unlessExists: SCOPE_KEY,
    });
    session.scope = written ? wanted : await readScope(session);
  }
  if (session.scope !== wanted) throw mismatch(session, wanted);
}

/** The id may have passed to another user since a delete, and work for the old one must not reach them. */
export async function recheckScope(session: Scoped): Promise<void> {
  const before = session.scope;
  session.scope = await readScope(session);
  if (before !== undefined && session.scope !== undefined && session.scope !== before)
    throw mismatch(session, before);
}
