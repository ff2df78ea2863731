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

/** What a provider has given out. A real one knows it by its storage or by its keys. */
export interface IssuedByProvider {
  readonly sealed: Set<string>;
  readonly items: Map<string, Json>;
  /** By the id of an item or a call, the reasoning that led to it. */
  readonly reasoningFor: Map<string, string>;
  seal(output: unknown): void;
}

export interface Request {
  model: string;
  body: Json;
  issued: IssuedByProvider;
}

export interface Rule {
  source: string;
  /** A sentence for each place that breaks the rule. */
  breaches(request: Request): Iterable<string>;
}

export interface Api {
  name: ApiName;
  path: RegExp;
  /** The body without what the API is known to take beyond its SDK's types. */
  inItsTypes?(body: Json): Json;
  rules: Record<string, Rule>;
  /** The output of a model that says only this. */
  say(text: string): Json[];
  /** Signs and remembers the output, and gives the response's body. */
  respond(output: Json[], request: Request): Json;
  events(response: Json): Iterable<Json>;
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
