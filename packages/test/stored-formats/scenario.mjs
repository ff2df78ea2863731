// What the fixtures were made from. Fixtures of past releases depend on these facts: add to them, and change none.
import { crc32 } from "node:zlib";
import { createContextHost } from "@ctxengine/core";
import rag from "@ctxengine/engine-rag";
import rollingWindow from "@ctxengine/engine-rolling-window";
import summarizing from "@ctxengine/engine-summarizing";

export const BUDGET = 1_000;
export const SCOPE = "user-7";
export const PINNED = "Always answer in British English.";
export const FACT = "The staging database listens on port 6432.";
export const QUESTION = "Which port does the staging database listen on?";
export const PLUGINS = { "rolling-window": rollingWindow, summarizing, rag };
export const ENGINES = ["legacy", ...Object.keys(PLUGINS)];

/** Stands in for a remote embedding model, and notes each passage that it is asked for. */
export function embedderNoting(passages = []) {
  const embed = async (texts, { purpose }) => {
    if (purpose === "passage") passages.push(...texts);
    return texts.map((text) => {
      const vector = new Float32Array(16);
      for (const word of text.toLowerCase().split(/\W+/)) vector[crc32(word) % vector.length]++;
      return vector;
    });
  };
  return Object.assign(embed, { modelId: "word-hashes" });
}

export function hostFor(engineId, store, { embedder, ...options } = {}) {
  const settings = {
    "rolling-window": { engineConfig: { stubToolOutput: true } },
    rag: { engineConfig: { embedder }, config: { plugins: { slots: { memory: "rag" } } } },
  };
  const engine = PLUGINS[engineId] ?? engineId;
  return createContextHost({
    engine,
    tokenBudget: BUDGET,
    store,
    strict: true,
    ...settings[engineId],
    ...options,
  });
}

/** The messages of one turn. */
export function turnOf(index) {
  const id = (step) => `t${index}-${step}`;
  const opening = [PINNED, FACT, "日本語, 😀 and a NUL: \0"][index] ?? `Check service ${index}.`;
  const request = { id: id("ask"), role: "user", content: opening, channel: { kind: "web" } };
  const text = `Service ${index} is healthy. ${"Its queue is short and its disks have room. ".repeat(6)}`;
  const reply = { id: id("reply"), role: "assistant", content: [{ type: "text", text }] };
  if (index % 4 !== 3) return [request, reply];
  const call = { type: "toolCall", id: `call_${index}`, name: "status", arguments: { service: index } };
  return [
    request,
    { id: id("call"), role: "assistant", content: [call] },
    { id: id("result"), role: "toolResult", toolCallId: call.id, content: "200 OK, 12 ms\n".repeat(20) },
    reply,
  ];
}

async function live(session, index) {
  const [request, ...rest] = turnOf(index);
  await session.turn(request, async () => {
    await session.assemble();
    await session.append(rest);
  });
  await session.idle();
}

export const TURNS = 24;

/** Leaves every type of entry but a rewrite in the log. Turn 22 is on a branch that was left. */
export async function converse(session) {
  for (let index = 0; index < TURNS - 1; index++) {
    await live(session, index);
    if (index === 0) await session.pin("t0-ask");
    if (index !== 4) continue;
    await session.compact();
    await session.undoCompaction();
  }
  await session.rewind("t21-reply");
  await live(session, TURNS - 1);
}
