import { readdirSync } from "node:fs";
import { createContextHost, type HostOptions } from "@ctxengine/core";
import { readTranscript } from "@ctxengine/formats";
import { z } from "zod";
import { dataFile } from "../data.js";
import { promptText, readData } from "../eval/run.js";
import { table } from "../page.js";
import { ENGINES } from "./sessions.js";

const BUDGET = 32_000;
const QUESTIONS = "../handover/questions";

/** A question's evidence is a choice of lists of quotes, of which one list has to be there in full. */
const questionsSchema = z.array(z.object({ evidence: z.array(z.array(z.string())) }));

const oneLine = (text: string): string => text.split(/\s+/).join(" ");

/** Of a session's questions, if it has any, how many the text holds the evidence for. */
export function evidenceIn(text: string, session: string): { held: number; questions: number } {
  const file = `${QUESTIONS}/${session}.json`;
  const questions = dataFile(file) ? questionsSchema.parse(JSON.parse(readData(file))) : [];
  const all = oneLine(text);
  const isHeld = (quotes: string[]): boolean => quotes.every((quote) => all.includes(oneLine(quote)));
  return {
    held: questions.filter(({ evidence }) => evidence.some(isHeld)).length,
    questions: questions.length,
  };
}

/** The questions are about a log up to the line at which the client first compacted. */
function sessionOf(name: string): ReturnType<typeof readTranscript>["conversations"][number] {
  const lines = readData(`sessions/${name}.jsonl`).split("\n");
  const end = lines.findIndex((line) => line.includes('"subtype":"compact_boundary"'));
  return readTranscript(lines.slice(0, end).join("\n")).conversations.at(-1)!;
}

async function scoreOf(
  name: string,
  options: HostOptions,
): Promise<{ questions: number; held: number; tokens: number }> {
  const { systemPrompt, messages } = sessionOf(name);
  const host = createContextHost({ ...options, tokenBudget: BUDGET, strict: true });
  try {
    const session = await host.session("evaluation");
    for (const message of messages) {
      if (message.role === "assistant") await session.assemble({ systemPrompt });
      await session.append(message, { imported: true });
      await session.idle();
    }
    await session.compact();
    const prompt = await session.assemble({ systemPrompt });
    return { ...evidenceIn(promptText(prompt), name), tokens: prompt.tokens };
  } finally {
    await host.dispose();
  }
}

/** Just after a cut, for how many of a successor's questions the prompt holds the evidence. */
export async function handover(): Promise<{ markdown: string }> {
  const folder = dataFile(QUESTIONS);
  if (!folder)
    throw new Error(`${QUESTIONS} is missing. Set CTXENGINE_DATA as docs/evaluation.md describes.`);
  const names = readdirSync(folder).map((file) => file.replace(/\.json$/, ""));
  const rows: (string | number)[][] = [];
  for (const [engine, options] of Object.entries(ENGINES)) {
    const total = { questions: 0, held: 0, tokens: 0 };
    for (const name of names) {
      const score = await scoreOf(name, options);
      for (const field of ["questions", "held", "tokens"] as const) total[field] += score[field];
    }
    rows.push([
      engine,
      ((100 * total.held) / total.questions).toFixed(1),
      Math.round(total.tokens / names.length),
    ]);
  }
  return { markdown: table(["Just after a cut at 32k", "Evidence held, %", "Mean tokens"], rows) };
}
