import { createContextHost } from "@ctxengine/core";
import { DURABLE_TURNS, textOf } from "@ctxengine/plugin-sdk";
import { onTestFinished } from "vitest";

export const quiet = { info() {}, warn() {}, error() {} };
export const never = () => new Promise(() => {});
export const words = (count, word = "word") => `${word} `.repeat(count).trim();
export const user = (content, extra = {}) => ({ role: "user", content, ...extra });
export const reply = (content, extra = {}) => ({ role: "assistant", content, ...extra });
export const calls = (...ids) =>
  reply(ids.map((id) => ({ type: "toolCall", id, name: "read", arguments: { id } })));
export const result = (toolCallId, content = "done", extra = {}) => ({
  role: "toolResult",
  toolCallId,
  content,
  ...extra,
});
export const texts = ({ messages }) => messages.map(textOf);
export const roles = ({ messages }) => messages.map(({ role }) => role);
export const repairs = ({ report }) => report.repairs.map(({ kind }) => kind);

/** Finished turns of about 100 tokens each. */
export function chat(turns, from = 0) {
  return Array.from({ length: turns }, (_, index) => [
    user(`Question ${from + index} is about item-${from + index}. ${words(30)}`),
    reply(`Answer ${from + index} is ready. ${words(45)}`),
  ]).flat();
}

export async function exchange(session, text = "Hello") {
  await session.append(user(text));
  const prompt = await session.assemble();
  await session.append(reply(`Re: ${text}`));
  await session.endTurn();
  return prompt;
}

export function makeHost(options = {}) {
  const events = [];
  const host = createContextHost({ logger: quiet, onEvent: (event) => events.push(event), ...options });
  onTestFinished(() => host.dispose());
  return { host, events, eventsOf: (type) => events.filter((event) => event.type === type) };
}

export async function open(options = {}, id = "chat") {
  const made = makeHost(options);
  return { ...made, session: await made.host.session(id) };
}

const ANSWERS = {
  bootstrap: () => ({ bootstrapped: true }),
  ingest: () => ({ ingested: true }),
  assemble: ({ messages }) => ({ messages, estimatedTokens: 0 }),
  compact: () => ({ ok: true, compacted: false }),
  commitTurn: () => ({ status: "committed" }),
  afterTurn() {},
  maintain: () => ({ changed: false, bytesFreed: 0, rewrittenEntries: 0 }),
  prepareSubagentSpawn() {},
  onSubagentEnded() {},
  dispose() {},
};

/** An engine with every method but `ingestBatch`, and `commitTurn` only if it declares that, which notes its calls. */
export function spy({ info = {}, tools, durable = false, ...methods } = {}) {
  const log = [];
  const engine = {
    info: { id: "spy", name: "Spy", ...(durable && { transcriptSemantics: DURABLE_TURNS }), ...info },
    tools,
  };
  for (const [name, answer] of Object.entries({ ...ANSWERS, ...methods })) {
    if (name === "commitTurn" && !durable && !info.transcriptSemantics && !methods.commitTurn) continue;
    engine[name] = async (params) => {
      log.push({ name, params });
      return answer(params);
    };
  }
  return {
    engine,
    plugin: { id: "spy", register: (api) => api.registerContextEngine("spy", () => engine) },
    names: () => log.map(({ name }) => name),
    paramsOf: (method) => log.filter(({ name }) => name === method).map(({ params }) => params),
    clear: () => log.splice(0),
  };
}

export function gate() {
  let open;
  const opened = new Promise((resolve) => (open = resolve));
  return { open, opened };
}

export function fail(message = "broken") {
  return () => {
    throw new Error(message);
  };
}
