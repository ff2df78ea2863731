import { referencesAt } from "@ctxengine/cli/measure";
import { type Message, textOf, toolCallsOf } from "@ctxengine/plugin-sdk";
import { z } from "zod";
import { table } from "../page.js";
import { runPython } from "../paths.js";
import { mean } from "../statistics.js";
import { AGENT_ENGINES } from "./engines.js";
import { openSession, replay } from "./session.js";
import { conversationsIn, HELD_OUT, TUNING } from "./transcripts.js";

/** A small model's window has to hold the prompt in its own, finer tokens. */
const BUDGET = 2_500;
const STEPS_PER_SESSION = 2;
const MODEL = process.env.CTXENGINE_LIKELIHOOD_MODEL ?? "HuggingFaceTB/SmolLM2-135M-Instruct";
const COMPARED = ["working-set", "plain window"] as const;

function callsIn(message: Message): string {
  const lineOf = ([key, value]: [string, unknown]): string =>
    `${key}: ${typeof value === "string" ? value : JSON.stringify(value)}\n`;
  return toolCallsOf(message)
    .map((call) => `call ${call.name}\n${Object.entries(call.arguments).map(lineOf).join("")}`)
    .join("");
}

const asText = (message: Message): string => `\n[${message.role}]\n${textOf(message)}\n${callsIn(message)}`;

/** For evenly spaced steps, the bits a token that the recorded calls take after each engine's prompt. */
async function stepsOf(name: string): Promise<number[][]> {
  const { messages } = conversationsIn(`${name}.jsonl`)[0]!;
  const steps = [...messages.keys()].filter((index) => referencesAt(messages, index).length > 0);
  const sample = Array.from(
    { length: STEPS_PER_SESSION },
    (_, nth) => steps[Math.floor(((nth + 1) * steps.length) / (STEPS_PER_SESSION + 1))]!,
  );
  const pairs: [context: string, target: string][] = [];
  for (const engine of COMPARED) {
    await using session = await openSession(AGENT_ENGINES[engine], BUDGET);
    await replay(session, { messages }, (prompt, replyIndex) => {
      if (!sample.includes(replyIndex)) return;
      const reply = messages[replyIndex]!;
      const withoutCalls: Message = { role: "assistant", content: textOf(reply) };
      pairs.push([[...prompt.messages, withoutCalls].map(asText).join(""), callsIn(reply)]);
    });
  }
  const bits = z.array(z.number()).parse(runPython("likelihood.py", [MODEL], pairs));
  return sample.map((_, nth) => [bits[nth]!, bits[nth + sample.length]!]);
}

function rowOf(title: string, steps: number[][]): (string | number)[] {
  const gains = steps.map(([ours, theirs]) => theirs! - ours!);
  const error = Math.sqrt(mean(gains.map((gain) => (gain - mean(gains)) ** 2)) / (gains.length - 1));
  return [
    title,
    ...COMPARED.map((_, engine) => mean(steps.map((step) => step[engine]!)).toFixed(2)),
    `${mean(gains).toFixed(2)} ± ${error.toFixed(2)}`,
    `${gains.filter((gain) => gain > 0).length} of ${gains.length}`,
  ];
}

export async function likelihood(): Promise<{ markdown: string }> {
  const [heldOut, tuning]: [number[][], number[][]] = [[], []];
  for (const name of HELD_OUT) heldOut.push(...(await stepsOf(name)));
  for (const name of TUNING) tuning.push(...(await stepsOf(name)));
  const heads = ["Bits a token", ...COMPARED, "Gain, with its standard error", "Steps that gain"];
  return {
    markdown: table(heads, [
      rowOf("Held-out sessions", heldOut),
      rowOf("All seven", [...heldOut, ...tuning]),
    ]),
  };
}
