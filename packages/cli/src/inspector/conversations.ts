import { type CallSummary, type ContextStore, readCallSummary, type StoredSession } from "@ctxengine/core";
import { type Message, passagesOf } from "@ctxengine/plugin-sdk";

const MAX_LISTED = 200;
const OPENING_ENTRIES = 8;
const TITLE_CHARACTERS = 90;
const PROXY_SESSION = /^proxy\/[\da-f]{32}$/;

export interface ListedConversation extends Partial<CallSummary> {
  id: string;
  title: string;
  updatedAt: number;
  /** Its subagents and side calls. */
  children: ListedConversation[];
}

/** The start of the user's first words, without what a client puts around them. */
export function titleOf(messages: readonly Message[]): string | undefined {
  const passages = messages.slice(0, OPENING_ENTRIES).flatMap(passagesOf);
  const text = (passages.find(({ speaker }) => speaker === "user") ?? passages[0])?.text;
  const line = text?.slice(0, 10 * TITLE_CHARACTERS).replace(/\s+/g, " ");
  return line && line.length > TITLE_CHARACTERS
    ? `${line
        .slice(0, TITLE_CHARACTERS)
        .replace(/ \S{0,20}$/, "")
        .toWellFormed()}…`
    : line;
}

async function describe(
  store: ContextStore,
  { sessionKey: id, updatedAt }: StoredSession,
): Promise<ListedConversation> {
  const log = store.open(id);
  const opening = await log.read({ limit: OPENING_ENTRIES }).finally(() => log.close());
  const title = titleOf(opening.flatMap((entry) => (entry.type === "message" ? [entry.message] : [])));
  return { ...(await readCallSummary(store, id)), id, title: title ?? "No text", updatedAt, children: [] };
}

/** The proxy's newest conversations, each with the subagents and side calls that it made. */
export async function listConversations(store: ContextStore): Promise<ListedConversation[]> {
  const sessions = (await store.list()).filter(({ sessionKey }) => PROXY_SESSION.test(sessionKey));
  const all: ListedConversation[] = [];
  for (const session of sessions.sort((a, b) => b.updatedAt - a.updatedAt).slice(0, MAX_LISTED))
    all.push(await describe(store, session));

  const mains = all.filter(({ label }) => label?.group && label.kind === "main");
  return all.filter((each) => {
    if (mains.includes(each)) return true;
    // A client's own compaction starts another conversation in the same group.
    const group = mains.filter(({ label }) => label!.group === each.label?.group);
    const parent = group.find(({ firstAt }) => firstAt! <= each.firstAt!) ?? group.at(-1);
    parent?.children.push(each);
    return !parent;
  });
}
