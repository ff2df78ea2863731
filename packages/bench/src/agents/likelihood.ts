import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { referencesAt } from "@ctxengine/cli/measure";
import { type Message, textOf, toolCallsOf } from "@ctxengine/plugin-sdk";
import { z } from "zod";
import { table } from "../page.js";
import { benchFile } from "../paths.js";
import { conversationsIn, ENGINES, HELD_OUT, promptsOf, TUNING } from "./sessions.js";

/** A small model's window has to hold the prompt in its own, finer tokens. */
const BUDGET = 2_500;
const STEPS_A_SESSION = 2;
const MODEL = process.env.CTXENGINE_LIKELIHOOD_MODEL ?? "HuggingFaceTB/SmolLM2-135M-Instruct";
const COMPARED = ["working-set", "plain window"] as const;

function callsIn(message: Message): string {
  const lineOf = ([key, value]: [string, unknown]): string =>
    `${key}: ${typeof value === "string" ? value : JSON.stringify(value)}\n`;
  return toolCallsOf(message)
    .map((call) => `call ${call.name}\n${Object.entries(call.arguments).map(lineOf).join("")}`)
    .join("");
}

const shown = (message: Message): string => `\n[${message.role}]\n${textOf(message)}\n${callsIn(message)}`;

function bitsOf(pairs: [context: string, target: string][]): number[] {
  const script = fileURLToPath(benchFile("likelihood.py"));
  const output = execFileSync(process.env.CTXENGINE_PYTHON ?? "python3", [script, MODEL], {
    input: JSON.stringify(pairs),
    stdio: ["pipe", "pipe", "inherit"],
  });
  return z.array(z.number()).parse(JSON.parse(String(output)));
}

/** For evenly spaced steps, the bits a token that the recorded calls take after each engine's prompt. */
async function stepsOf(name: string): Promise<number[][]> {
  const { messages } = conversationsIn(`${name}.jsonl`)[0]!;
  const steps = [...messages.keys()].filter((index) => referencesAt(messages, index).length > 0);
  const sample = Array.from(
    { length: STEPS_A_SESSION },
    (_, nth) => steps[Math.floor(((nth + 1) * steps.length) / (STEPS_A_SESSION + 1))]!,
  );
  const pairs: [string, string][] = [];
  for (const engine of COMPARED) {
    for await (const [prompt, place] of promptsOf({ messages }, ENGINES[engine], BUDGET)) {
      if (!sample.includes(place)) continue;
      const reply = messages[place]!;
      const said: Message = { role: "assistant", content: textOf(reply) };
      pairs.push([[...prompt.messages, said].map(shown).join(""), callsIn(reply)]);
    }
  }
  const bits = bitsOf(pairs);
  return sample.map((_, nth) => [bits[nth]!, bits[nth + sample.length]!]);
}

const mean = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;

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
