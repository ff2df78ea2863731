import { createContextHost, fileStore } from "@ctxengine/core";
import { checkPrompt } from "@ctxengine/conformance";
import { expect } from "vitest";
import { ReportBuilder } from "../../src/inspector/report-builder.js";
import { loadEngine } from "../../src/host/load-engine.js";
import { identify } from "../../src/transcripts/identify.js";
import { replayEngine } from "../../src/replay/engine.js";
import { createSharedCounter } from "../../src/measure/calls.js";
import { sampleTranscript } from "../../src/replay/sample/index.js";
import { falseFates } from "./fates.js";

/** The checker has one price for all images, and the host goes by their pixels. */
const SMALLEST_IMAGE = 85;

export const sample = identify(sampleTranscript().conversations[0]);
export const counter = createSharedCounter();

/** Lives the sample conversation as session "chat" of a file store, and returns the prompts that were sent. */
export async function storeSample(
  folder,
  engineId,
  tokenBudget,
  afterAppend = async (_session, _index) => {},
) {
  const host = createContextHost({
    engine: await loadEngine(engineId),
    tokenBudget,
    store: fileStore(folder),
  });
  const session = await host.session("chat", { scope: "ada" });
  const prompts = [];
  for (const [index, message] of sample.messages.entries()) {
    if (message.role === "assistant")
      prompts.push(await session.assemble({ systemPrompt: sample.systemPrompt }));
    if (message.role === "user") await session.endTurn();
    await session.idle();
    await session.append(message);
    await session.idle();
    await afterAppend(session, index);
  }
  await session.endTurn();
  await host.dispose();
  return prompts;
}

/** Replays, and has the independent checker judge every prompt, and the prompts judge the inspector's fates. */
export async function expectSoundReplay(conversations, engineId, budget) {
  const violations = [];
  const runs = conversations.map((conversation) => {
    const recorder = new ReportBuilder(conversation, counter);
    return { recorder, record: recorder.startRun(engineId), prompts: [] };
  });
  const totals = await replayEngine(conversations, {
    engine: await loadEngine(engineId),
    setup: { plugins: [] },
    budget,
    counter,
    onCall(call, index) {
      const { prompt, historyLength } = call;
      runs[index].record(call);
      runs[index].prompts.push(prompt);
      const { systemPrompt, tools, messages } = conversations[index];
      violations.push(
        ...checkPrompt(prompt, {
          budget,
          imageTokens: SMALLEST_IMAGE,
          tools,
          systemPrompt,
          history: messages.slice(0, historyLength),
        }),
      );
    },
  });
  for (const [index, { recorder, prompts }] of runs.entries())
    violations.push(
      ...falseFates(await recorder.toData(), conversations[index].messages, prompts).slice(0, 5),
    );
  const replies = conversations
    .flatMap(({ messages }) => messages)
    .filter(({ role }) => role === "assistant");
  expect(violations.slice(0, 5)).toEqual([]);
  expect(totals).toMatchObject({ prompts: replies.length, fallbacks: 0, quarantined: [] });
  return totals;
}
