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

/** A body as its API is read, and the way back to the form that the client sent. */
interface Split {
  rest: Json;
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

/** Vertex names the model in the path, and refuses it in the body. */
export function splitModel(path: string, { rest, restore }: Split): Split {
  const model = VERTEX_MESSAGES.exec(routeOf(path))?.[1];
  if (!model) return { rest, restore };
  return { rest: { ...rest, model }, restore: (fitted) => restore({ ...fitted, model: rest.model }) };
}
