import { Anthropic } from "@anthropic-ai/sdk";
import * as anthropic from "@ctxengine/adapters/anthropic";
import * as openai from "@ctxengine/adapters/openai";
import type { Llm } from "@ctxengine/plugin-sdk";
import { OpenAI } from "openai";
import type { Endpoint } from "./model-flags.js";

export type Connection = { llm: Llm } & (
  { api: "openai"; client: OpenAI } | { api: "anthropic"; client: Anthropic }
);

/** A provider's own key goes to that provider alone. */
const KEY_VARIABLES = new Map([
  ["api.openai.com", "OPENAI_API_KEY"],
  ["api.anthropic.com", "ANTHROPIC_API_KEY"],
]);

function apiKeyOf({ url, keyEnv }: Endpoint): string {
  const variable = keyEnv ?? KEY_VARIABLES.get(new URL(url).host);
  // Local servers need no key, but the clients do.
  if (variable === undefined) return "none";
  const key = process.env[variable];
  if (!key) throw new Error(`The environment variable ${variable} holds no API key`);
  return key;
}

export function connectTo(endpoint: Endpoint): Connection {
  const { url, model } = endpoint;
  const api = endpoint.api ?? (new URL(url).host === "api.anthropic.com" ? "anthropic" : "openai");
  const apiKey = apiKeyOf(endpoint);
  if (api === "openai") {
    const client = new OpenAI({ baseURL: url, apiKey, organization: null, project: null });
    return { api, client, llm: openai.llmFrom(client, { model }) };
  }
  // This client adds the version to the address itself.
  const client = new Anthropic({ baseURL: url.replace(/\/v1\/?$/, ""), apiKey, authToken: null });
  return { api, client, llm: anthropic.llmFrom(client, { model }) };
}
