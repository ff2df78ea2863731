import { prefixed } from "../hosting/storage.js";
import type { EngineStorage, HostServices, TranscriptReader } from "../contract/services.js";
import { callContext } from "../runtime/call-context.js";
import { estimator } from "./estimate.js";
import type { SessionLog } from "./log.js";
import type { Session } from "./session.js";

const DEFAULT_PAGE_SIZE = 500;

function byCodePoint(one: string, other: string): number {
  return Buffer.compare(Buffer.from(one), Buffer.from(other));
}

function storageIn(log: SessionLog): EngineStorage {
  return {
    get: async (key) => log.state.storage.get(key),

    async list({ prefix = "", after, limit } = {}) {
      const { storage } = log.state;
      return [...storage.keys()]
        .filter((key) => key.startsWith(prefix) && (after === undefined || byCodePoint(key, after) > 0))
        .sort(byCodePoint)
        .slice(0, limit)
        .map((key) => ({ key, value: storage.get(key) }));
    },

    write: (changes, { unlessExists } = {}) => log.write({ type: "storage", changes, unlessExists }),
  };
}

function transcriptOf(log: SessionLog): TranscriptReader {
  return {
    get head() {
      return log.state.entries.length;
    },
    get abandoned() {
      return [...log.state.abandoned];
    },

    async read({ after = 0, limit = DEFAULT_PAGE_SIZE, includeCurrentTurn = false } = {}) {
      const rest = log.state.branchAfter(after).filter(({ turn }) => includeCurrentTurn || turn !== "open");
      const entries = rest.slice(0, limit).map(({ seq, message, turn }) => ({ seq, message, turn }));
      return { entries, cursor: entries.at(-1)?.seq ?? after, hasMore: rest.length > entries.length };
    },

    async get(seqs) {
      return [...new Set(seqs)]
        .sort((a, b) => a - b)
        .flatMap((seq) => log.state.entries[seq - 1] ?? [])
        .map(({ seq, message }) => ({ seq, message }));
    },

    seqOf: ({ id }) => (id === undefined ? undefined : log.state.seqById.get(id)),
  };
}

/** The host's services, from the session's own log. There is no scope and no memory slot. */
function servicesFor(session: Session, sessionKey: string): HostServices {
  const { log } = session;
  return {
    sessionKey,
    scope: undefined,
    logger: log.logger,
    countText: estimator.countText,
    countMessage: estimator.countMessage,
    storage: prefixed(storageIn(log), "session/"),
    scopeStorage: prefixed(storageIn(log), "scope/"),
    transcript: transcriptOf(log),
    get revision() {
      return log.revision;
    },
    timeLeftMs: () => Infinity,
    sessionCache: (name, create) => session.cached(name, create),
    requestCompaction: (request) => session.requestCompaction(request),
    reportDegraded: (reason) => log.logger.warn(reason),
    searchMemory: async () => [],
    writeMemory: async () => {},
  };
}

/** Runs `call` with the session's services, which expire with it. */
export async function withSessionServices<Result>(
  session: Session,
  sessionKey: string,
  call: () => Promise<Result>,
): Promise<Result> {
  const context = { ...callContext().getStore(), services: servicesFor(session, sessionKey) };
  try {
    return await callContext().run(context, call);
  } finally {
    Reflect.deleteProperty(context, "services");
  }
}
