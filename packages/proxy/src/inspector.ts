import { Rejection } from "./http/access.js";
import type { Answer } from "./http/upstream.js";

export const INSPECTOR_PATH = "/_ctxengine/";
export type RenderSession = (sessionId: string, query: URLSearchParams) => Promise<string>;
const OWN_ID = /^proxy\/[\da-f]{32}$/;

/** The list of conversations, or the inspector's page for one, as it is now. */
export async function inspectorPage(path: string, render: RenderSession): Promise<Answer> {
  const [id = "", query] = path.slice(INSPECTOR_PATH.length).split("?");
  if (id && !OWN_ID.test(id)) throw new Rejection(404, "There is no such conversation.");
  const headers = {
    "content-type": "text/html; charset=utf-8",
    "cache-control": "no-store",
    // The address holds the token.
    "referrer-policy": "no-referrer",
    "x-frame-options": "DENY",
  };
  return { status: 200, headers, body: [Buffer.from(await render(id, new URLSearchParams(query)))] };
}
