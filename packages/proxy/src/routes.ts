import { type Api, chatApi, type Json, messagesApi, responsesApi } from "@ctxengine/adapters/wire";
import type { Forwarded } from "./http/upstream.js";

const APIS: Api[] = [messagesApi, responsesApi, chatApi];
/** Threads of OpenAI's Assistants API end alike. */
const NO_CONVERSATION = /\/(?:threads|conversations)\//;
const VERTEX_MESSAGES = /\/publishers\/anthropic\/models\/(?!count-tokens)([^/:]+):(?:streamR|r)awPredict$/;
/** Routes that carry a conversation in a form that the proxy does not read. */
const UNREAD_APIS = new Map([
  ["Bedrock's API", /\/model\/.+\/(?:invoke|converse)[\w-]*$/],
  ["Gemini's API", /:(?:stream)?generateContent$/i],
  ["Ollama's own API", /\/api\/(?:chat|generate)$/],
]);
const BILLING_HEADER = "x-anthropic-billing-header";

/** A body as its API's record reads it, and the way back to the form that the client sent. */
export interface NormalizedBody {
  body: Json;
  restore: (fitted: Json) => Json;
}

function routeOf(path: string): string {
  return path.split("?")[0]!.replace(/%3A/gi, ":").replaceAll("%40", "@");
}

export function apiOf({ method, path }: Pick<Forwarded, "method" | "path">): Api | undefined {
  const route = routeOf(path);
  if (method !== "POST" || NO_CONVERSATION.test(route)) return undefined;
  return VERTEX_MESSAGES.test(route) ? messagesApi : APIS.find((api) => api.path.test(route));
}

export function unreadApiOf(path: string): string | undefined {
  return [...UNREAD_APIS].find(([, pattern]) => pattern.test(routeOf(path)))?.[0];
}

/**
 * Claude Code's first system block changes with each request, and is no part of what the model sees.
 * Vertex names the model in the path, and refuses it in the body.
 */
export function normalizeBody(path: string, sent: Json): NormalizedBody {
  const [billing, ...system] = Array.isArray(sent.system) ? sent.system : [];
  const hasBilling = String(billing?.text).startsWith(BILLING_HEADER);
  const model = VERTEX_MESSAGES.exec(routeOf(path))?.[1];
  return {
    body: { ...sent, ...(hasBilling && { system }), ...(model && { model }) },
    restore: (fitted) => ({
      ...fitted,
      ...(hasBilling && { system: [billing, ...fitted.system] }),
      ...(model && { model: sent.model }),
    }),
  };
}
