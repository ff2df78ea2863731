/**
 * A driver is an agent as a user of one framework writes it: `{ llm(provider), agent(options) }`.
 * `agent({ provider, session, stream, lookup })` gives `say(text, signal?)`, which runs one turn and
 * returns all the text that the user saw, and `length()`, the size of the framework's own list.
 * `undo()` takes the last turn off that list, and `save()` gives it as JSON, for the option `saved`.
 * `withImage(text, base64)` makes content for `say`. With no `session` it runs without the adapter.
 */
export const SYSTEM = "You look up orders.";
export const CLAUDE = "claude-fable-5-1";
export const GPT = "gpt-5";
export const LOOKUP = {
  name: "lookup",
  description: "Looks up an order.",
  parameters: { type: "object", properties: { key: { type: "string" } }, required: ["key"] },
};
