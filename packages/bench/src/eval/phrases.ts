import type { HostOptions } from "@ctxengine/core";
import { type Message, textOf } from "@ctxengine/plugin-sdk";
import { mean } from "../statistics.js";
import { probe, type Probe } from "./session.js";
import { conversationsIn } from "./transcripts.js";

export const PHRASE_SETS = {
  Japanese: {
    file: "ja-realpersonachat-dev.json",
    ask: (phrase: string): string => `前に${phrase}について何と言っていましたか？`,
  },
  Chinese: {
    file: "zh-kdconv-film-dev.json",
    ask: (phrase: string): string => `之前关于${phrase}说过什么？`,
  },
};
export type Language = keyof typeof PHRASE_SETS;

const MAX_PROBES = 200;
/** Japanese words of two hiragana are mostly grammar, so a two-character phrase must be in Han. */
const PHRASES = { 2: /\p{sc=Han}{2}/gu, 6: /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー]{6}/gu };
export type PhraseLength = keyof typeof PHRASES;

/** Asks, for messages spread evenly over the chat, about a phrase that occurs in that message alone. */
function phraseProbes(chat: readonly Message[], language: Language, length: PhraseLength): Probe[] {
  const texts = chat.map(textOf);
  const whole = texts.join("\n");
  const probes = texts.flatMap((text): Probe[] => {
    const phrase = text
      .match(PHRASES[length])
      ?.find((found) => whole.indexOf(found) === whole.lastIndexOf(found));
    return phrase
      ? [{ question: { role: "user", content: PHRASE_SETS[language].ask(phrase) }, evidence: [text] }]
      : [];
  });
  const step = Math.ceil(probes.length / MAX_PROBES);
  return probes.filter((_, index) => index % step === 0);
}

/** All of a language's dialogues are joined into one chat. */
export async function phraseRecall(
  engine: HostOptions,
  budget: number,
  language: Language,
  length: PhraseLength,
): Promise<{ recall: number; probes: number }> {
  const chat = conversationsIn(PHRASE_SETS[language].file).flatMap(({ messages }) => messages);
  const probes = phraseProbes(chat, language, length);
  return { recall: 100 * mean(await probe(engine, budget, chat, probes)), probes: probes.length };
}
