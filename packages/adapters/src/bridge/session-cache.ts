import type { Session } from "@ctxengine/core";
import { LRUCache } from "lru-cache";
import type { KnownList } from "./list-reader.js";

/** What this process keeps in memory about a session's last calls. */
export interface SessionCache {
  /** A hash of the main conversation's system prompt and tools. A side call has another. */
  setupHash?: string;
  /** As the provider last named it, for a framework that does not tell. */
  model?: string;
  /** Set while the Agents SDK's session is in use: the last message that it knows to be stored. */
  confirmedId?: string | null;
  /** With `input: "new"`, the last messages of requests that failed, which the framework may send again. */
  unanswered: Set<string>;
}

const RECENT_SESSIONS = 100;

const hosts = new WeakMap<object, LRUCache<string, SessionCache>>();

const LIST_BYTES = 32_000_000;

const lists = new WeakMap<object, LRUCache<string, KnownList>>();

/** Each session's last list. These grow with the history, so a host keeps only so much of them. */
export function listCacheOf({ hostKey }: Session): LRUCache<string, KnownList> {
  if (!lists.has(hostKey))
    lists.set(
      hostKey,
      new LRUCache({
        max: RECENT_SESSIONS,
        maxSize: LIST_BYTES,
        sizeCalculation: ({ bytes }) => bytes,
      }),
    );
  return lists.get(hostKey)!;
}

export function sessionCacheOf({ hostKey, id }: Session): SessionCache {
  let recent = hosts.get(hostKey);
  if (!recent) hosts.set(hostKey, (recent = new LRUCache({ max: RECENT_SESSIONS })));
  let cache = recent.get(id);
  if (!cache) recent.set(id, (cache = { unanswered: new Set() }));
  return cache;
}
