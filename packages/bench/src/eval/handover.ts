import { readdirSync } from "node:fs";
import type { HostOptions } from "@ctxengine/core";
import { readTranscript, type RecordedConversation } from "@ctxengine/formats";
import { z } from "zod";
import { dataFile, readData, requireData } from "../data.js";
import { table } from "../page.js";
import { percentOf, totalOf } from "../statistics.js";
import { AGENT_ENGINES } from "./engines.js";
import { mapInOrder } from "./in-order.js";
import { openSession, promptText, replay } from "./session.js";

const BUDGET = 32_000;
const QUESTIONS = "../handover/questions";

/** A question's evidence is a choice of lists of quotes, of which one list has to be there in full. */
const questionsSchema = z.array(z.object({ evidence: z.array(z.array(z.string())) }));

const oneLine = (text: string): string => text.split(/\s+/).join(" ");

export interface Evidence {
  questions: number;
  /** The questions whose evidence the text contains. */
  held: number;
}

export function evidenceIn(text: string, session: string): Evidence {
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
function sessionOf(name: string): RecordedConversation {
  const lines = readData(`sessions/${name}.jsonl`).split("\n");
  const end = lines.findIndex((line) => line.includes('"subtype":"compact_boundary"'));
  return readTranscript(lines.slice(0, end).join("\n")).conversations.at(-1)!;
}

async function scoreOf(name: string, engine: HostOptions): Promise<Evidence & { tokens: number }> {
  const conversation = sessionOf(name);
  await using session = await openSession(engine, BUDGET);
  await replay(session, conversation);
  await session.compact();
  const prompt = await session.assemble({ systemPrompt: conversation.systemPrompt });
  return { ...evidenceIn(promptText(prompt), name), tokens: prompt.tokens };
}

/** Just after a cut, for how many of a successor's questions the prompt holds the evidence. */
export async function handover(): Promise<{ markdown: string }> {
  const sessions = readdirSync(requireData(QUESTIONS)).map((file) => file.replace(/\.json$/, ""));
  const rows = await mapInOrder(Object.entries(AGENT_ENGINES), async ([name, engine]) => {
    const scores = await mapInOrder(sessions, (session) => scoreOf(session, engine));
    const meanTokens = Math.round(totalOf(scores, "tokens") / scores.length);
    return [name, percentOf(scores, "held", "questions").toFixed(1), meanTokens];
  });
  return { markdown: table(["Just after a cut at 32k", "Evidence held, %", "Mean tokens"], rows) };
}
