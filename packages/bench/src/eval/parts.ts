import type { HostOptions } from "@ctxengine/core";
import { sizeName, table } from "../page.js";
import type { LineChart } from "../plot.js";
import { bill } from "./bill.js";
import { blind, support } from "./blind-steps.js";
import { costOf, STANDARD_BUDGET, standardConversation } from "./cost.js";
import { ENGINES, ragWithEmbedder } from "./engines.js";
import { handover } from "./handover.js";
import { identifierRecall } from "./identifiers.js";
import { mapInOrder } from "./in-order.js";
import { likelihood } from "./likelihood.js";
import { evidenceRecall, type Labels, loadLocomo } from "./locomo.js";
import { type Language, PHRASE_SETS, phraseRecall } from "./phrases.js";

export interface Section {
  markdown: string;
  chart?: LineChart;
}

const LOCOMO_BUDGETS = [1_000, 2_000, 4_000, 8_000];
const MODEL_BUDGETS = [1_000, 2_000, 4_000];
const CODING_BUDGETS = [8_000, 32_000];
const PHRASE_BUDGET = 1_500;

const share = (percentage: number): string => percentage.toFixed(1);
const recallHeads = (budgets: number[]): string[] => budgets.map((budget) => `Recall at ${sizeName(budget)}`);

function recalls(engine: HostOptions, budgets: number[], labels?: Labels): Promise<number[]> {
  const chats = loadLocomo(labels);
  return mapInOrder(budgets, (budget) => evidenceRecall(engine, budget, chats));
}

async function engines(): Promise<Section> {
  const conversation = standardConversation();
  const results = await mapInOrder(Object.entries(ENGINES), async ([name, engine]) => ({
    name,
    recall: await recalls(engine, LOCOMO_BUDGETS),
    cost: await costOf(engine, STANDARD_BUDGET, conversation),
  }));
  const rows = results.map(({ name, recall, cost }) => [
    name,
    ...recall.map(share),
    share(cost.reuse),
    cost.tokensSent,
    cost.modelCalls,
    cost.modelTokens,
  ]);
  const costHeads = ["Cache reuse", "Mean prompt", "Model calls", "Tokens in those calls"];
  return {
    markdown: table(["Engine", ...recallHeads(LOCOMO_BUDGETS), ...costHeads], rows),
    chart: {
      title: "How much of the evidence for a question is in the prompt",
      x: { label: "Token budget", min: LOCOMO_BUDGETS[0], max: LOCOMO_BUDGETS.at(-1) },
      y: { label: "Evidence recall on LoCoMo, %", min: 0, max: 100 },
      series: results.map(({ name, recall }) => ({
        name,
        points: LOCOMO_BUDGETS.map((budget, index) => [budget, recall[index]!]),
      })),
    },
  };
}

async function labels(): Promise<Section> {
  const names = { fields: "In `name` and `timestamp`", text: "At the start of the text", none: "Nowhere" };
  const rows = await mapInOrder(Object.keys(names) as Labels[], async (kind) => [
    names[kind],
    ...(await recalls(ENGINES.RAG, MODEL_BUDGETS, kind)).map(share),
  ]);
  return { markdown: table(["Speaker and date", ...recallHeads(MODEL_BUDGETS)], rows) };
}

async function models(): Promise<Section> {
  const hybrid = ragWithEmbedder(process.env.CTXENGINE_MODEL_ANSWERS);
  const rows = [["RAG, embedder", ...(await recalls(hybrid, MODEL_BUDGETS)).map(share)]];
  return { markdown: table(["Engine", ...recallHeads(MODEL_BUDGETS)], rows) };
}

async function coding(): Promise<Section> {
  const results = await mapInOrder(Object.values(ENGINES), (engine) =>
    mapInOrder(CODING_BUDGETS, (budget) => identifierRecall(engine, budget)),
  );
  const heads = recallHeads(CODING_BUDGETS).map(
    (head, index) => `${head} (${results[0]![index]!.uses} uses)`,
  );
  const rows = Object.keys(ENGINES).map((name, index) => [
    name,
    ...results[index]!.map(({ recall }) => share(recall)),
  ]);
  return { markdown: table(["Engine", ...heads], rows) };
}

async function phrases(): Promise<Section> {
  const cases = (Object.keys(PHRASE_SETS) as Language[]).flatMap((language) =>
    ([2, 6] as const).map((length) => ({ language, length })),
  );
  const rows = await mapInOrder(cases, async ({ language, length }) => {
    const results = await mapInOrder(Object.values(ENGINES), (engine) =>
      phraseRecall(engine, PHRASE_BUDGET, language, length),
    );
    return [
      `${language}, ${length} characters`,
      results[0]!.probes,
      ...results.map(({ recall }) => share(recall)),
    ];
  });
  return { markdown: table(["Phrase", "Questions", ...Object.keys(ENGINES)], rows) };
}

export const PARTS: Record<string, () => Promise<Section>> = {
  bill,
  handover,
  blind,
  support,
  likelihood,
  engines,
  labels,
  coding,
  phrases,
  models,
};
