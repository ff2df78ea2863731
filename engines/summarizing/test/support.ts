import { standardWorkload } from "@ctxengine/bench";
import { createContextHost, type Prompt, type Session } from "@ctxengine/core";
import { type Message, textOf } from "@ctxengine/plugin-sdk";
import { onTestFinished } from "vitest";
import summarizing from "../src/index.js";

export async function open(options: Parameters<typeof createContextHost>[0] = {}) {
  const host = createContextHost({ engine: summarizing, tokenBudget: 4_000, strict: true, ...options });
  onTestFinished(() => host.dispose());
  return host.session("chat");
}

export function workload(turns: number, seed = 1, language: "en" | "ja" = "en"): Message[][] {
  const source = standardWorkload(language, seed);
  return Array.from({ length: turns }, () => source.turn());
}

export function exchange(request: string, reply = "Understood."): Message[] {
  return [
    { role: "user", content: request },
    { role: "assistant", content: reply },
  ];
}

export function toolTurn(request: string, id: string, output: string): Message[] {
  return [
    { role: "user", content: request },
    { role: "assistant", content: [{ type: "toolCall", id, name: "fetch", arguments: {} }] },
    { role: "toolResult", toolCallId: id, toolName: "fetch", content: output },
    { role: "assistant", content: "Done." },
  ];
}

/** Plays whole turns with a pause after each, and returns the prompt before each reply. */
export async function play(session: Session, turns: Message[][]) {
  const prompts: Prompt[] = [];
  for (const turn of turns) {
    for (const message of turn) {
      if (message.role === "assistant") prompts.push(await session.assemble());
      await session.append(message);
    }
    await session.endTurn();
    await session.idle();
  }
  return prompts;
}

export const textsOf = ({ messages }: Prompt) => messages.map(textOf).join("\n");
export const summaryOf = ({ messages }: Prompt) => textOf(messages[0]!);
export const summaryIds = (text: string) =>
  [...text.matchAll(/^\[summary (\d+-\d+)\]/gm)].map(([, id]) => id!);
export const compactionsIn = (prompts: Prompt[]) =>
  prompts.flatMap(({ report }) => report.compactions).filter(({ status }) => status === "applied").length;
