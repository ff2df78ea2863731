import type { Session } from "@ctxengine/core";
import { LRUCache } from "lru-cache";
import type { KnownList } from "./list-reader.js";

/** What this process recalls of a session's last calls. */
export interface Memory {
  /** Of the system prompt and tools of the conversation, by which a side call is told from it. */
  setting?: string;
  /** As the provider last named it, for a framework that does not tell. */
  model?: string;
  /** Set while the Agents SDK's session is in use: the last message that it knows to be stored. */
  confirmedId?: string | null;
  /** With `input: "new"`, the last messages of requests that failed, which the framework may send again. */
  unanswered: Set<string>;
}

const RECENT_SESSIONS = 100;

const hosts = new WeakMap<object, LRUCache<string, Memory>>();

const LIST_CHARACTERS = 32_000_000;

const lists = new WeakMap<object, LRUCache<string, KnownList>>();

/** Each session's last list. These grow with the history, so a host keeps only so much of them. */
export function listsOf({ hostKey }: Session): LRUCache<string, KnownList> {
  if (!lists.has(hostKey))
    lists.set(
      hostKey,
      new LRUCache({
        max: RECENT_SESSIONS,
        maxSize: LIST_CHARACTERS,
        sizeCalculation: ({ characters }) => characters,
      }),
    );
  return lists.get(hostKey)!;
}

export function memoryOf({ hostKey, id }: Session): Memory {
  let recent = hosts.get(hostKey);
  if (!recent) hosts.set(hostKey, (recent = new LRUCache({ max: RECENT_SESSIONS })));
  let memory = recent.get(id);
  if (!memory) recent.set(id, (memory = { unanswered: new Set() }));
  return memory;
}
