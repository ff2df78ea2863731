export type ApiName = "messages" | "responses" | "chat" | "gemini";

/** A body, or a part of one. Rules read it only after it has passed its schema. */
// oxlint-disable-next-line typescript/no-explicit-any
export type Json = Record<string, any>;

export interface Refusal {
  rule: string;
  /** Where the provider states the rule, or where its refusal was reported. */
  source: string;
  message: string;
}

/** What the provider has returned so far. A real one knows this from its storage or by checking signatures. */
export interface Issued {
  /** Encrypted and signed values, which must come back unchanged. */
  readonly sealed: Set<string>;
  /** The Responses API's stored items, by id. */
  readonly items: Map<string, Json>;
  /** By the id of an item or a call, the reasoning that led to it. */
  readonly reasoningFor: Map<string, string>;
}

export interface Request {
  model: string;
  body: Json;
  issued: Issued;
}

export interface Rule {
  source: string;
  /** A sentence for each place that breaks the rule. */
  violations(request: Request): Iterable<string>;
}

export interface Api {
  name: ApiName;
  path: RegExp;
  /** Removes what the real API is known to accept although its SDK's types do not. */
  toSdkShape?(body: Json): Json;
  rules: Record<string, Rule>;
  /** The output of a model that says only this. */
  textOutput(text: string): Json[];
  /** Signs and remembers the output, and gives the response's body. */
  respond(output: Json[], request: Request): Json;
  /** The response as a stream. A string is sent as it is. */
  events(response: Json, requestBody: Json): Iterable<Json | string>;
}

/** Splits a text into two deltas, so that a client has to join them. */
export function halves(text: string): string[] {
  const characters = Array.from(text);
  const middle = Math.ceil(characters.length / 2);
  return [characters.slice(0, middle).join(""), characters.slice(middle).join("")].filter(Boolean);
}

export function* repeated(values: Iterable<string>): Iterable<string> {
  const seen = new Set<string>();
  for (const value of values) {
    if (seen.has(value)) yield value;
    seen.add(value);
  }
}

/** Every object inside a value, the value included. */
export function* objectsIn(value: unknown): Iterable<Json> {
  if (typeof value !== "object" || value === null) return;
  if (!Array.isArray(value)) yield value;
  for (const child of Object.values(value)) yield* objectsIn(child);
}
