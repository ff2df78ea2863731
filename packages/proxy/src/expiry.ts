import { type ContextHost, type ContextStore, scopeOfSession } from "@ctxengine/core";

const OWN_ID = /^proxy\/[\da-f]{32}$/;

/** Deletes the proxy's conversations that were last used before a time. An app may share the store. */
export async function expire(host: ContextHost, store: ContextStore, before: number): Promise<void> {
  for (const { sessionKey, updatedAt } of await host.listSessions()) {
    if (updatedAt >= before || !OWN_ID.test(sessionKey)) continue;
    // The proxy gives no session a scope.
    if ((await scopeOfSession(store, sessionKey)) === undefined) await host.deleteSession(sessionKey);
  }
}
