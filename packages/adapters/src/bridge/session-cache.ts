import type { Session } from "@ctxengine/core";
import { LRUCache } from "lru-cache";
import type { KnownList } from "./list-reader.js";

/** What this process keeps in memory about a session's last calls. */
export interface SessionCache {
  /** A hash of the main conversation's system prompt and tools. A side call, such as for a title, has another. */
  setupHash?: string;
  /** The model's name in the last reply, for a framework that does not expose it. */
  model?: string;
  /** Set while the Agents SDK's session is in use: the last message that it knows to be stored. */
  confirmedId?: string | null;
  /** With `input: "new"`, the last messages of requests that failed, which the framework may send again. */
  unanswered: Set<string>;
}

interface HostCaches {
  sessions: LRUCache<string, SessionCache>;
  lists: LRUCache<string, KnownList>;
}

const MAX_SESSIONS = 100;
const MAX_LIST_BYTES = 32_000_000;

const hosts = new WeakMap<object, HostCaches>();

function cachesOf({ hostKey }: Session): HostCaches {
  if (!hosts.has(hostKey))
    hosts.set(hostKey, {
      sessions: new LRUCache({ max: MAX_SESSIONS }),
      lists: new LRUCache({
        max: MAX_SESSIONS,
        maxSize: MAX_LIST_BYTES,
        sizeCalculation: ({ bytes }) => bytes,
      }),
    });
  return hosts.get(hostKey)!;
}

/** Each session's last list. These grow with the history, so they are also bounded by size. */
export function listCacheOf(session: Session): HostCaches["lists"] {
  return cachesOf(session).lists;
}

export function sessionCacheOf(session: Session): SessionCache {
  const { sessions } = cachesOf(session);
  if (!sessions.has(session.id)) sessions.set(session.id, { unanswered: new Set() });
  return sessions.get(session.id)!;
}
