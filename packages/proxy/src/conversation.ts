import { createHash } from "node:crypto";
import type { IncomingHttpHeaders } from "node:http";
import { isDeepStrictEqual } from "node:util";
import { type Json, type ModelCall, openingOf } from "@ctxengine/adapters/wire";
import type { ContextHost, HistoryTree, Session } from "@ctxengine/core";
import { isWholeEcho } from "@ctxengine/plugin-sdk/internal";
import { LRUCache } from "lru-cache";
import { JsonBody } from "./http/json-body.js";

const SESSION_PREFIX = "proxy/";
const CREDENTIALS = ["authorization", "x-api-key", "api-key", "x-goog-api-key"];
const SESSION_HEADERS = [
  "x-claude-code-session-id",
  "thread-id",
  "session-id",
  "session_id",
  "x-opencode-session-id",
  "x-session-id",
];
/** A hash of the credentials that own a conversation with a session header. */
const OWNER = "owner/1";
/** How many of a conversation's last messages its next request may lack, as after a side call or an edit. */
const MAX_UNSENT = 4;
const RECENT = { conversations: 256, bytes: 32 * 2 ** 20, perCaller: 4 };
/** A list that opens with this many items from further into the last one is that conversation's sliding window. */
const WINDOW_OVERLAP = 3;

/** Who sent a request, from its headers and route. */
export interface Caller {
  credentials: unknown[];
  /** The client's own names for its session, and for a subagent in it. */
  sessionId: string | undefined;
  agentId: string | undefined;
  route: string;
}

interface Recent {
  caller: string;
  id: string;
  body: JsonBody;
  items: readonly unknown[];
}

export function callerOf(headers: IncomingHttpHeaders, route: string): Caller {
  // Node joins a repeated header into one string, but for `set-cookie`.
  const text = (name: string): string | undefined => headers[name] as string | undefined;
  return {
    credentials: CREDENTIALS.map(text),
    sessionId: SESSION_HEADERS.map(text).find(Boolean),
    agentId: text("x-claude-code-agent-id"),
    route,
  };
}

/** Stored conversations are named after this, so its form must not change. */
function factsOf({ credentials, sessionId, agentId, route }: Caller): unknown[] {
  return [credentials, [sessionId, agentId], route];
}

function digest(facts: unknown[]): string {
  return createHash("sha256").update(JSON.stringify(facts)).digest("hex").slice(0, 32);
}

/** A name that only this key can reach. The first message tells a conversation from title calls and subagents. */
export function privateIdOf(caller: Caller, { shape, items }: ModelCall): string {
  return SESSION_PREFIX + digest([...factsOf(caller), openingOf(shape, items)]);
}

/** Both lists are the same up to their first reply, so the name of one need not be worked out again for the other. */
function opensAlike(earlier: readonly unknown[], { shape, items }: ModelCall): boolean {
  for (const [index, item] of items.entries()) {
    if (!isDeepStrictEqual(item, earlier[index])) return false;
    if (index > 0 && shape.opensReply(item as Json, items[index - 1] as Json)) return true;
  }
  return false;
}

function isWindowOf(earlier: readonly unknown[], items: readonly unknown[]): boolean {
  const moved = items.findIndex((item, index) => !isDeepStrictEqual(item, earlier[index]));
  const opening = items.slice(moved, moved + WINDOW_OVERLAP);
  const isAt = (start: number): boolean =>
    start > moved && opening.every((item, index) => isDeepStrictEqual(item, earlier[start + index]));
  return moved >= 0 && opening.length === WINDOW_OVERLAP && earlier.some((_, start) => isAt(start));
}

/**
 * Rewinds the session to the last message that this request repeats in full. Returns false, and does nothing,
 * if that would drop more than `MAX_UNSENT` messages, or every reply.
 */
async function keepOnlyCarried(
  session: Session,
  tree: HistoryTree,
  { shape, items }: ModelCall,
): Promise<boolean> {
  const [stored, listed] = [await session.history({ branch: "current" }), shape.read(items).messages];
  const lacking = stored.findIndex((message, index) => !isWholeEcho(message, listed[index]));
  const carried = lacking < 0 ? stored : stored.slice(0, lacking);
  if (stored.length - carried.length > MAX_UNSENT || !carried.some(({ role }) => role === "assistant"))
    return false;
  await tree.checkOut(carried.at(-1)!.id);
  return true;
}

/** Finds each request's session, and keeps the last body of recent ones, which the next request mostly repeats. */
export class Conversations {
  /** By private id. */
  private readonly recent = new LRUCache<string, Recent>({
    max: RECENT.conversations,
    maxSize: RECENT.bytes,
    sizeCalculation: ({ body }) => body.bytes.length,
  });

  constructor(private readonly host: ContextHost) {}

  parse(caller: Caller, bytes: Buffer): JsonBody {
    return new JsonBody(
      bytes,
      this.recentOf(caller).map(([, { body }]) => body),
    );
  }

  async open(caller: Caller, call: ModelCall, body: JsonBody): Promise<Session> {
    const { items } = call;
    const callersRecent = this.recentOf(caller);
    const name =
      callersRecent.find(([, recent]) => opensAlike(recent.items, call))?.[0] ?? privateIdOf(caller, call);
    const [earlierName, earlier] = this.recent.has(name)
      ? [name, this.recent.get(name)]
      : (callersRecent.find(([, recent]) => isWindowOf(recent.items, items)) ?? []);
    const id = earlier?.id ?? (await this.findStored(caller, call, name));
    if (earlierName) this.recent.delete(earlierName);
    this.recent.set(name, { caller: digest(factsOf(caller)), id, body, items });
    return this.host.session(id);
  }

  private recentOf(caller: Caller): [string, Recent][] {
    const key = digest(factsOf(caller));
    return [...this.recent.entries()]
      .filter(([, recent]) => recent.caller === key)
      .slice(0, RECENT.perCaller);
  }

  /**
   * A login's token changes while its session header stays. So a conversation with such a header is stored under a
   * name without the key, and passes to another key only with a request that carries it.
   */
  private async findStored(caller: Caller, call: ModelCall, privateId: string): Promise<string> {
    if (!caller.sessionId || (await this.hasHistory(privateId))) return privateId;
    const id = privateIdOf({ ...caller, credentials: [] }, call);
    const session = await this.host.session(id);
    const callerHash = digest([caller.credentials, id]);
    return session.exclusive(async (tree) => {
      const owner = await tree.getMetadata(OWNER);
      if (owner === callerHash) return id;
      // A conversation that was deleted and stored again has a history and no owner.
      const isTaken = owner !== undefined || tree.tip !== null;
      if (isTaken && !(await keepOnlyCarried(session, tree, call))) return privateId;
      await tree.setMetadata(OWNER, callerHash);
      const formerOwners = [...this.recent.entries()].filter(([, recent]) => recent.id === id);
      for (const [name] of formerOwners) this.recent.delete(name);
      return id;
    });
  }

  private async hasHistory(id: string): Promise<boolean> {
    return (await (await this.host.session(id)).history({ limit: 1 })).length > 0;
  }
}
