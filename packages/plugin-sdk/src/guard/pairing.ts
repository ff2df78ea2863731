import type { PromptMessage } from "../contract/messages.js";
import { blocksOf } from "../helpers/content.js";
import { linksOf, rulesOf } from "../helpers/rules.js";
import { hidesCalls } from "./links.js";
import { Part } from "./part.js";
import type { Repair } from "./report.js";

const NO_RESULT = "The tool call was interrupted, and no result was recorded.";

/** Whether each call, with an id of its own, is followed at once by its result, and there is no other result. */
function isPaired(parts: readonly Part[]): boolean {
  const ids = new Set<string>();
  for (let index = 0; index < parts.length; index++) {
    const part = parts[index]!;
    if (part.role === "toolResult") return false;
    for (const { id } of part.calls) {
      const known = ids.size;
      if (!id || parts[++index]?.answers !== id || ids.add(id).size === known) return false;
    }
  }
  return true;
}

interface MatchedRound {
  part: Part;
  results: (Part | undefined)[];
  /** Results of earlier calls that were left open, and of calls that only the provider can see. */
  late: Part[];
}

/** Gives each result to the nearest earlier call with its id. */
function matchResults(parts: readonly Part[], repairs: Repair[]): MatchedRound[] {
  const rounds: MatchedRound[] = [];
  const callers = new Map<string, MatchedRound>();
  const open = new Set<string>();
  for (const part of parts) {
    const { message } = part;
    if (message.role !== "toolResult") {
      const round: MatchedRound = { part, results: [], late: [] };
      rounds.push(round);
      for (const call of part.calls) callers.set(call.id, round);
      if (part.linked) for (const name of linksOf(message, "gives")) open.add(name);
      continue;
    }
    const round = callers.get(message.toolCallId);
    const latest = rounds.at(-1);
    const isHidden =
      !round && hidesCalls(rounds.findLast(({ part: earlier }) => earlier.role === "assistant")?.part);
    const isLate = open.has(`call:${message.toolCallId}`);
    for (const name of linksOf(message, "gives")) open.add(name);
    if (isLate || isHidden) {
      latest!.late.push(part);
      continue;
    }
    const slot =
      round?.part.calls.findIndex((call, at) => call.id === message.toolCallId && !round.results[at]) ?? -1;
    if (!round || slot < 0) {
      repairs.push({ kind: round ? "duplicate-result" : "orphan-result", messageId: message.id });
      continue;
    }
    if (round !== latest) repairs.push({ kind: "moved-result", messageId: message.id });
    else if (slot < round.results.length) repairs.push({ kind: "reordered-result", messageId: message.id });
    round.results[slot] = part;
  }
  return rounds;
}

/** The name depends only on what comes before, so a longer prompt keeps the names of a shorter one. */
function uniqueId(id: string, uses: Map<string, number>): string {
  const base = id || "call";
  let name = base;
  let suffix = uses.get(base) ?? 1;
  while (uses.has(name)) name = `${base}_${++suffix}`;
  uses.set(name, 1).set(base, suffix);
  return name;
}

function withCallIds(message: PromptMessage, ids: readonly string[]): PromptMessage {
  let next = 0;
  const content = blocksOf(message).map((block) =>
    block.type === "toolCall" ? { ...block, id: ids[next++]! } : block,
  );
  return { ...message, content };
}

function missingResult(toolCallId: string, toolName: string): PromptMessage {
  const content = [{ type: "text" as const, text: NO_RESULT }];
  return { role: "toolResult", toolCallId, toolName, content, isError: true, synthetic: { kind: "repair" } };
}

/** Makes each call unique and puts exactly one result after it, in call order. */
export function pairCalls(parts: Part[], repairs: Repair[]): Part[] {
  if (isPaired(parts)) return parts;

  const paired: Part[] = [];
  const uses = new Map<string, number>();
  for (const { part, results, late } of matchResults(parts, repairs)) {
    const messageId = part.message.id;
    const ids = part.calls.map((call) => uniqueId(call.id, uses));
    const renamed = ids.some((id, index) => id !== part.calls[index]!.id);
    if (renamed) repairs.push({ kind: "renamed-call", messageId });
    paired.push(renamed ? part.variant(`ids:${ids.join()}`, (message) => withCallIds(message, ids)) : part);

    for (const [index, call] of part.calls.entries()) {
      const toolCallId = ids[index]!;
      const result = results[index];
      if (!result && rulesOf(call).gives?.includes(`call:${call.id}`)) continue;
      if (!result) {
        repairs.push({ kind: "missing-result", messageId });
        paired.push(new Part(missingResult(toolCallId, call.name), part.counter));
      } else if (toolCallId === call.id) {
        paired.push(result);
      } else {
        paired.push(result.variant(`id:${toolCallId}`, (message) => ({ ...message, toolCallId })));
      }
    }
    paired.push(...late);
  }
  return paired;
}
