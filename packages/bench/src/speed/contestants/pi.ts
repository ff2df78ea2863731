import { readdirSync } from "node:fs";
import { join } from "node:path";
import { blocksOf, type PromptMessage } from "@ctxengine/plugin-sdk";
import { BUDGET, type Contestant, type Conversation, writeSummary } from "./contestant.js";
import { importPi, type PiCompactionModule, type PiSession } from "./pi-package.js";

const SETTINGS = { enabled: true, reserveTokens: 8_000, keepRecentTokens: 12_000 };
const FREE = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };

/** A reply carries its provider's usage, which spares pi an estimate of what came before it. */
function toPi(message: PromptMessage, input: number): object {
  const common = { ...message, content: blocksOf(message), timestamp: Date.now() };
  if (message.role === "user") return common;
  if (message.role === "toolResult") return { ...common, isError: false };
  const usage = { ...FREE, input, totalTokens: input, cost: { ...FREE, total: 0 } };
  return { ...common, api: "none", provider: "none", model: "none", usage, stopReason: "stop" };
}

/** Compacts between turns, where it is not timed. */
function converse(pi: PiCompactionModule, session: PiSession): Conversation {
  const live: { id: string; message: object; opensTurn: boolean }[] = [];
  let settled = 0;
  let tokens = 0;

  function compactIfFull(): void {
    for (; settled < live.length; settled++) tokens += pi.estimateTokens(live[settled]!.message);
    if (!pi.shouldCompact(tokens, BUDGET, SETTINGS)) return;
    const before = tokens;
    while (tokens > SETTINGS.keepRecentTokens || !live[0]!.opensTurn)
      tokens -= pi.estimateTokens(live.shift()!.message);
    settled = live.length;
    session.appendCompaction(writeSummary(), live[0]!.id, before);
  }

  function prepareAppend(turn: PromptMessage[]): () => void {
    compactIfFull();
    const converted = turn.map((each) => ({
      id: "",
      message: toPi(each, tokens + 1),
      opensTurn: each.role === "user",
    }));
    live.push(...converted);
    return () => {
      for (const entry of converted) entry.id = session.appendMessage(entry.message);
    };
  }

  return {
    fill: (turns) => prepareAppend(turns)(),
    prepareTurn(turn) {
      const append = prepareAppend(turn);
      return () => {
        append();
        const { messages } = session.buildSessionContext();
        pi.shouldCompact(pi.estimateContextTokens(messages).tokens, BUDGET, SETTINGS);
        return messages;
      };
    },
  };
}

export async function loadPi(): Promise<Contestant> {
  const pi = await importPi();
  const { SessionManager } = pi;
  return {
    start: (store, name) =>
      converse(
        pi,
        store.kind === "file"
          ? SessionManager.create(".", join(store.dir, name))
          : SessionManager.inMemory("."),
      ),
    async reopen(store, name) {
      if (store.kind !== "file") throw new Error("pi stores sessions only in files.");
      const folder = join(store.dir, name);
      return SessionManager.open(join(folder, readdirSync(folder)[0]!)).buildSessionContext().messages;
    },
  };
}
