import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createContextHost, fileStore } from "@ctxengine/core";
import { textOf } from "@ctxengine/plugin-sdk";
import { tempFolder } from "@ctxengine/test/files";
import { describe, expect, it } from "vitest";
import { statusHistoryOf, promptAt, statusesAt } from "../src/inspector/data.js";
import { ReportBuilder } from "../src/inspector/report-builder.js";
import { inspectStored } from "../src/inspector/stored.js";
import { BUILT_IN_ENGINES, loadEngine } from "../src/host/load-engine.js";
import { identify } from "../src/transcripts/identify.js";
import { replayEngine } from "../src/replay/engine.js";
import { snapshot } from "./support/command.js";
import { falseFates } from "./support/fates.js";
import { counter, sample, storeSample } from "./support/sessions.js";

const messagesAt = ({ items, runs }, call) => promptAt(runs[0], call).map((item) => items[item].message);
const fatesAt = ({ statuses, runs }, call) =>
  [...statusesAt(runs[0], call)].map((index) => statuses[index].fate);
const storyOf = ({ statuses, runs }, place) =>
  statusHistoryOf(runs[0], place).map(({ status }) => statuses[status]);
const read = (messages) => messages.map((message) => [message.role, message.id, textOf(message)]);

async function recordRun(engine, conversation) {
  const recorder = new ReportBuilder(conversation, counter);
  const record = recorder.startRun("engine");
  const prompts = [];
  await replayEngine([conversation], {
    engine,
    setup: { plugins: [] },
    budget: 4000,
    counter,
    onCall(call) {
      record(call);
      prompts.push(call.prompt);
    },
  });
  return { data: await recorder.toData(), prompts };
}

const recordSample = async (engineId) => recordRun(await loadEngine(engineId), sample);

describe("a recorded replay", () => {
  it.each(BUILT_IN_ENGINES)("gives back every prompt of %s, and fates that agree with it", async (engine) => {
    const { data, prompts } = await recordSample(engine);
    expect(falseFates(data, sample.messages, prompts)).toEqual([]);
  });

  const round = (output) => [
    { role: "assistant", content: [{ type: "toolCall", id: "same", name: "ls", arguments: {} }] },
    { role: "toolResult", toolCallId: "same", content: output },
  ];
  const repeating = identify({
    messages: [
      { role: "user", content: "Go" },
      ...round("a"),
      ...round("b"),
      { role: "assistant", content: "Done" },
    ],
  });

  it("does not blame the engine for a result that the guard renamed", async () => {
    const { data } = await recordRun("legacy", repeating);
    expect(storyOf(data, 4)).toEqual([
      { fate: "kept", reason: expect.stringMatching(/^Its call id.*guard/) },
    ]);
  });

  it("knows a message by its content where an engine drops the id", async () => {
    const copying = {
      id: "copying",
      register: (api) =>
        api.registerContextEngine("copying", () => ({
          info: { id: "copying", name: "Copying" },
          ingest: async () => ({ ingested: true }),
          compact: async () => ({ ok: true, compacted: false }),
          assemble: async ({ messages }) => ({
            messages: messages.map(({ id, ...copy }) => copy),
            estimatedTokens: 0,
          }),
        })),
    };
    const { data } = await recordRun(copying, repeating);
    expect(fatesAt(data, 2)).toEqual(Array(5).fill("kept"));
  });

  it("tells compacted from clipped and recalled", async () => {
    const hugeLog = sample.messages.findIndex((message) => textOf(message).length > 20_000);
    const [legacy, rag] = await Promise.all(["legacy", "rag"].map(recordSample));
    const stories = sample.messages.map((_, place) => storyOf(legacy.data, place).map(({ fate }) => fate));
    expect(stories).toContainEqual(["kept", "compacted"]);
    expect(storyOf(legacy.data, hugeLog)[0].fate).toBe("clipped");

    const question = rag.prompts.findIndex(({ messages }) => textOf(messages.at(-1)).startsWith("Remind me"));
    expect(fatesAt(rag.data, question)[0]).toBe("recalled");
  });

  it("counts what a digest quotes as recalled, and what it only names as compacted", async () => {
    const rule = "Never touch the folder of the old invoices.";
    const turns = Array.from({ length: 12 }, (_, turn) => [
      { role: "user", content: turn === 0 ? rule : "Go on" },
      { role: "assistant", content: [{ type: "toolCall", id: `c${turn}`, name: "wait", arguments: {} }] },
      { role: "toolResult", toolCallId: `c${turn}`, content: "tick ".repeat(600) },
      { role: "assistant", content: "Done" },
    ]);
    const { data } = await recordRun(await loadEngine("working-set"), identify({ messages: turns.flat() }));
    const { calls } = data.runs[0];
    expect(fatesAt(data, calls.length - 1).slice(0, 3)).toEqual(["recalled", "compacted", "compacted"]);
    expect(calls.at(-1).breakdown.recalled).toBeGreaterThan(0);
    expect(Object.values(calls.at(-1).breakdown).reduce((sum, part) => sum + part)).toBe(calls.at(-1).tokens);
  });
});

describe("a stored session", () => {
  it.each(BUILT_IN_ENGINES)(
    "shows the prompts that %s really sent, and is left as it was",
    async (engine) => {
      const store = tempFolder();
      const system = join(tempFolder(), "system.txt");
      writeFileSync(system, sample.systemPrompt);
      const sent = await storeSample(store, engine, 4000, async (session, index) => {
        if (index === 0) await session.pin("m1");
        if (index === 40) await session.compact();
        if (index === 44) await session.undoCompaction();
      });
      const before = snapshot(store);

      const { conversations, notes } = await inspectStored("chat", { store, budget: 4000, system });
      const [data] = conversations;
      expect(data.runs[0].engine).toBe(engine);
      expect(sent.map((_, call) => read(messagesAt(data, call)))).toEqual(
        sent.map(({ messages }) => read(messages)),
      );
      expect(storyOf(data, 0).map(({ fate }) => fate)).not.toContain("compacted");
      expect(notes.join(" ")).toContain("Reconstructed");
      expect(snapshot(store)).toEqual(before);
    },
  );

  it("follows an engine's rewrites and a rewind", async () => {
    const store = tempFolder();
    const redacting = {
      id: "redacting",
      register: (api) =>
        api.registerContextEngine("redacting", () => ({
          info: { id: "redacting", name: "Redacting" },
          ingest: async () => ({ ingested: true }),
          assemble: async ({ messages }) => ({ messages, estimatedTokens: 0 }),
          compact: async () => ({ ok: true, compacted: false }),
          maintain: ({ runtimeContext }) =>
            runtimeContext.rewriteTranscriptEntries({
              replacements: [{ entryId: "a", message: { role: "user", content: "[x]", timestamp: 0 } }],
            }),
        })),
    };
    const host = createContextHost({ engine: redacting, store: fileStore(store) });
    const session = await host.session("chat");
    await session.append([
      { id: "a", role: "user", content: "A long and private request" },
      { id: "b", role: "assistant", content: "Noted" },
    ]);
    await session.endTurn();
    await session.append([
      { id: "c", role: "user", content: "Typo" },
      { id: "d", role: "assistant", content: "Pardon?" },
    ]);
    await session.rewind("b");
    await session.append({ id: "e", role: "user", content: "Again" });
    await host.dispose();

    const [data] = (await inspectStored("chat", { store })).conversations;
    expect([0, 1, 2].map((call) => messagesAt(data, call).map(textOf))).toEqual([
      ["A long and private request"],
      ["[x]", "Noted", "Typo"],
      ["[x]", "Noted", "Again"],
    ]);
    expect(storyOf(data, 2).at(-1).reason).toContain("rewound");
  });

  it("is an error if the store lacks it", async () => {
    await expect(inspectStored("nobody", { store: tempFolder() })).rejects.toThrow(/no session "nobody"/);
  });
});
