import type { HostOptions } from "@ctxengine/core";
import type { Message } from "@ctxengine/plugin-sdk";
import { readData } from "../data.js";
import { mean } from "../statistics.js";
import { probe, type Probe } from "./session.js";

const LOCOMO_FILE = "locomo/locomo-dev.json";
/** Category 5 asks about things that never happened. */
const LAST_SCORED_CATEGORY = 4;
const DAY_MS = 86_400_000;

interface RawTurn {
  speaker: string;
  dia_id: string;
  text: string;
  blip_caption?: string;
}

interface RawSample {
  conversation: Record<string, unknown>;
  qa: { question: string; evidence: string[]; category: number }[];
}

export interface Chat {
  messages: Message[];
  probes: Probe[];
}

/** Where a message carries its speaker and date: in its fields, at the start of its text, or nowhere. */
export type Labels = "fields" | "text" | "none";

function toMessage(turn: RawTurn, role: "user" | "assistant", date: string, labels: Labels): Message {
  const content = turn.blip_caption ? `${turn.text} [photo: ${turn.blip_caption}]` : turn.text;
  if (labels === "fields") return { role, content, name: turn.speaker, timestamp: timeOf(date) };
  return { role, content: labels === "text" ? `[${date}] ${turn.speaker}: ${content}` : content };
}

/** Reads a date such as `1:56 pm on 8 May, 2023`. */
function timeOf(date: string): number {
  const [time, day] = date.split(" on ");
  return Date.parse(`${day} ${time} UTC`);
}

/** Some labels hold two ids, leading zeros or an id of no turn. */
function evidenceIds(labels: readonly string[]): string[] {
  const ids = [...labels.join(" ").matchAll(/D(\d+):(\d+)/g)];
  return [...new Set(ids.map(([, session, turn]) => `D${Number(session)}:${Number(turn)}`))];
}

function toChat({ conversation, qa }: RawSample, labels: Labels): Chat {
  const sessions = Object.keys(conversation)
    .filter((key) => /^session_\d+$/.test(key))
    .sort((a, b) => a.localeCompare(b, "en", { numeric: true }))
    .map((key) => ({
      turns: conversation[key] as RawTurn[],
      date: conversation[`${key}_date_time`] as string,
    }));
  const messages = sessions.flatMap(({ turns, date }) =>
    turns.map((turn) =>
      toMessage(turn, turn.speaker === conversation.speaker_a ? "user" : "assistant", date, labels),
    ),
  );

  const texts = new Map(sessions.flatMap(({ turns }) => turns.map(({ dia_id, text }) => [dia_id, text])));
  const timestamp = timeOf(sessions.at(-1)!.date) + DAY_MS;
  const probes = qa
    .filter(({ category }) => category <= LAST_SCORED_CATEGORY)
    .map(({ question, evidence }) => ({
      question: { role: "user" as const, content: question, timestamp },
      evidence: evidenceIds(evidence).flatMap((id) => texts.get(id) ?? []),
    }));
  return { messages, probes: probes.filter(({ evidence }) => evidence.length > 0) };
}

export function loadLocomo(labels: Labels = "fields"): Chat[] {
  return (JSON.parse(readData(LOCOMO_FILE)) as RawSample[]).map((sample) => toChat(sample, labels));
}

/** The mean, over questions, of the share of their evidence turns in the prompt. */
export async function evidenceRecall(
  engine: HostOptions,
  budget: number,
  chats: readonly Chat[],
): Promise<number> {
  const shares: number[] = [];
  for (const { messages, probes } of chats) shares.push(...(await probe(engine, budget, messages, probes)));
  return 100 * mean(shares);
}
