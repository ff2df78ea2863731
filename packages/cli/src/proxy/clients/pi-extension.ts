import { ask, ownRun } from "../background/runs.js";

const CONVERSATION = /^(http.+)(\/v1\/messages|\/responses|\/chat\/completions)(\?.*)?$/;

/** Runs inside pi, and sends each request that holds a conversation through the proxy, to where it was going. */
export default function routeThroughProxy(): void {
  const { fetch } = globalThis;
  // pi loads its extensions again for each new session.
  if ("ctxengine" in fetch) return;
  async function routedFetch(input: string | URL | Request, init?: RequestInit): Promise<Response> {
    const [, base, path, query = ""] = CONVERSATION.exec(input instanceof Request ? "" : String(input)) ?? [];
    if (!base || init?.method?.toUpperCase() !== "POST") return fetch(input, init);
    const run = await ownRun();
    if (!run) throw new Error("ctxengine: the proxy has ended.");
    return fetch((await ask(run.socket, (proxy) => proxy.route(run.id, base))) + path + query, init);
  }
  globalThis.fetch = Object.assign(routedFetch, { ctxengine: true });
}
