import { isDeepStrictEqual } from "node:util";
import {
  type AgentMessage,
  blocksOf,
  roundsOf,
  stringsIn,
  textOf,
  toolCallsOf,
  type ToolResultMessage,
} from "@ctxengine/plugin-sdk";
import type { Effect } from "../calls/effects.js";
import { MAX_CHARACTERS, withinLimits } from "../calls/limits.js";
import { effectsOf } from "../calls/recognize.js";
import type { Settings } from "../config.js";
import { headAndTail } from "../text.js";
import { namesIn } from "./names.js";

/** A message, with the results of its calls. */
export interface Round {
  isReply: boolean;
  effects: Effect[];
  /** The names that the agent or the user wrote. */
  used: ReadonlySet<string>;
  /** Those that tools showed. */
  seen: Set<string>;
}

/** How agents' hosts say that a person or a linter edited a file. */
const MODIFIED = /(?<![^\s>])([^\s>]{1,300}) (?:was|has been) modified\b/g;

export function wordsOf(message: AgentMessage): string {
  return [textOf(message), ...toolCallsOf(message).flatMap((call) => stringsIn(call.arguments))].join("\n");
}

const namesByMessage = new WeakMap<AgentMessage, ReadonlySet<string>>();

/** A message is read for the note after it, at the cut, and for what a prompt holds; its names are found once. */
export function namesOf(message: AgentMessage): ReadonlySet<string> {
  if (!namesByMessage.has(message))
    namesByMessage.set(message, namesIn(headAndTail(wordsOf(message), MAX_CHARACTERS, "\n")));
  return namesByMessage.get(message)!;
}

function effectsIn(message: AgentMessage, results: ToolResultMessage[], { tools }: Settings): Effect[] {
  if (message.role === "bashExecution") {
    const result = { text: message.output, isError: Boolean(message.exitCode) };
    return effectsOf({ name: "bash", arguments: { command: message.command }, result });
  }
  const unpaired = [...results];
  const effects = toolCallsOf(message).flatMap(({ id, name, arguments: args }) => {
    const index = unpaired.findIndex(({ toolCallId }) => toolCallId === id);
    const [answer] = index < 0 ? [] : unpaired.splice(index, 1);
    const result = answer && {
      text: textOf(answer),
      isError: Boolean(answer.isError),
      blocks: blocksOf(answer).flatMap((block) => (block.type === "text" ? block.text : [])),
    };
    return effectsOf(
      { name, arguments: args ?? {}, result },
      Object.hasOwn(tools, name) ? tools[name] : undefined,
    );
  });
  const told = (message.role === "assistant" ? results : [message])
    .map(textOf)
    .filter((text) => text.includes("<system-reminder>"));
  const paths = told.flatMap((text) => [...text.matchAll(MODIFIED)].map((match) => match[1]!));
  return paths.length > 0
    ? [...effects, ...withinLimits([{ kind: "doubt", by: "an edit outside this conversation", paths }])]
    : effects;
}

const known = new WeakMap<AgentMessage, { answers: unknown[]; settings: Settings; round: Round }>();

/** A round is read for the note after it, and needed again at each cut that keeps or evicts it. */
function readRound(message: AgentMessage, results: ToolResultMessage[], settings: Settings): Round {
  // A result becomes another object when the client moves its cache mark.
  const answers = results.map((result) => [
    result.toolCallId,
    result.isError,
    textOf(result),
    blocksOf(result).length,
  ]);
  const last = known.get(message);
  if (last?.settings === settings && isDeepStrictEqual(last.answers, answers)) return last.round;
  const round = {
    isReply: message.role === "assistant",
    effects: effectsIn(message, results, settings),
    used: namesOf(message),
    seen: new Set(results.flatMap((result) => [...namesOf(result)])),
  };
  known.set(message, { answers, settings, round });
  return round;
}

export function readRounds(messages: readonly AgentMessage[], settings: Settings): Round[] {
  return roundsOf(messages.filter(({ synthetic }) => !synthetic)).flatMap(([message, ...results]) =>
    message.role === "toolResult" ? [] : readRound(message, results as ToolResultMessage[], settings),
  );
}
