import { isDeepStrictEqual } from "node:util";
import { checkPrompt } from "@ctxengine/conformance";
import type { HostEvent, LogEntry, Prompt, StoredMessage } from "@ctxengine/core";
import type { Message } from "@ctxengine/plugin-sdk";
import { ENGINE_METHODS, LATE } from "./faulty-engine.js";
import { IMAGE_TOKENS, type Process, type World } from "./world.js";

export function readLog(world: World, session: string): Promise<LogEntry[]> {
  return world.store.open(session).read();
}

/** The entries that a rewind has not left behind. */
export function currentBranch(log: readonly LogEntry[]): LogEntry[] {
  let branch: LogEntry[] = [];
  for (const entry of log) {
    if (entry.type === "branch") branch = branch.filter(({ seq }) => seq <= entry.toSeq);
    else branch.push(entry);
  }
  return branch;
}

function viewOf(log: readonly LogEntry[]): Message[] {
  const messages = new Map<string, Message>();
  for (const entry of currentBranch(log)) {
    if (entry.type === "message") messages.set(entry.id, entry.message);
    if (entry.type !== "rewrite") continue;
    for (const { entryId, message } of entry.replacements)
      if (messages.has(entryId)) messages.set(entryId, message);
  }
  return [...messages.values()];
}

/** Fits, valid and keeps the task, for the log as it stood at some moment since the prompt was asked for. */
export async function judgePrompt(
  world: World,
  session: string,
  prompt: Prompt,
  entriesBefore: number,
): Promise<void> {
  const { budget, systemPrompt } = world.settings;
  const log = await readLog(world, session);
  const violationsAt = (length: number): string[] =>
    checkPrompt(prompt, {
      budget: Math.min(budget, prompt.report.budget),
      systemPrompt,
      imageTokens: IMAGE_TOKENS,
      history: viewOf(log.slice(0, length)),
      signedFor: (signature) => world.ledgers.get(session)!.signatures.get(signature),
    }).map(({ rule, message }) => `${rule}: ${message}`);

  const latest = violationsAt(log.length);
  let sound = latest.length === 0;
  for (let length = log.length - 1; !sound && length >= entriesBefore; length--)
    sound = violationsAt(length).length === 0;
  world.note(
    "prompt",
    `${session} by ${prompt.engine}: ${prompt.messages.map(({ id }) => id ?? "?").join()}`,
  );
  world.demand(sound, `A prompt breaks ${latest.join(" ")}`);
  if (world.ledgers.size === 1) return;
  const other = session === "a" ? "of-b:" : "of-a:";
  world.demand(
    !JSON.stringify([prompt.systemPrompt, prompt.messages]).includes(other),
    "A prompt quotes another session.",
  );
}

/** Says what it did: a fallback is in the report, and what the report holds was an event. */
export function judgeReport(
  world: World,
  process: Process,
  { engine, report }: Prompt,
  eventsBefore: number,
): void {
  const since = new Set(process.events.slice(eventsBefore).map(({ type }) => type));
  world.demand(
    engine !== "legacy" || report.fallbacks.length > 0,
    "Legacy served, and the report has no fallback.",
  );
  world.demand(
    report.fallbacks.length === 0 || process.events.some(({ type }) => type === "fallback"),
    "A fallback was no event.",
  );
  world.demand(report.repairs.length === 0 || since.has("repair"), "A repair was no event.");
  world.demand(report.clips.length === 0 || since.has("clip"), "A clip was no event.");
  world.demand(report.dropped.messages === 0 || since.has("drop"), "A drop was no event.");
}

export function judgeQuarantine(
  world: World,
  process: Process,
  { operation, reason }: HostEvent<"quarantine">,
): void {
  const method = ENGINE_METHODS.find((name) => name === operation) ?? "factory";
  // An engine that waits on a stalled store does miss its deadline.
  const stalled = world.happened(/^fault store.* stall$/) && /deadline|timed out|within/i.test(reason);
  const fault = process.guilty.indexOf(method);
  if (fault >= 0) process.guilty.splice(fault, 1);
  world.demand(fault >= 0 || stalled, `A quarantine without a fault, in ${operation}: ${reason}`);
}

/** Loses nothing: every acknowledged append is there as it was given, whole, once and in order. */
export function judgeHistory(
  world: World,
  session: string,
  history: readonly StoredMessage[],
  askedAt: number,
): void {
  const { appends } = world.ledgers.get(session)!;
  const places = new Map(history.map(({ id }, index) => [id, index]));
  const given = new Map(
    appends.flatMap(({ messages }) => messages.map((message) => [message.id, message] as const)),
  );
  world.demand(places.size === history.length, "The history holds a message twice.");
  for (const message of history) {
    world.demand(
      isDeepStrictEqual(message, given.get(message.id)),
      `The history has ${message.id} not as it was given.`,
    );
  }
  for (const { messages, startedAt, acknowledgedAt = Infinity } of appends) {
    const first = places.get(messages[0]!.id);
    world.demand(first !== undefined || acknowledgedAt > askedAt, `The history lost ${messages[0]!.id}.`);
    const whole = messages.every(
      ({ id }, index) => places.get(id) === (first === undefined ? first : first + index),
    );
    world.demand(whole, `The append of ${messages[0]!.id} is torn.`);
    if (first === undefined) continue;
    const earlier = appends.filter((other) => (other.acknowledgedAt ?? Infinity) < startedAt);
    world.demand(
      earlier.every((other) => places.get(other.messages[0]!.id)! < first),
      `${messages[0]!.id} is out of order.`,
    );
  }
}

export function judgeCompactions(world: World, session: string, log: readonly LogEntry[]): void {
  const compactions = log.filter((entry) => entry.type === "compaction");
  world.demand(
    compactions.every(({ summary }) => summary !== LATE),
    "A compaction was stored after its deadline.",
  );
  // A process cannot tell of a write whose answer it never got.
  if (world.happened(/crash|lost-answer/)) return;
  const told = world.processes
    .flatMap(({ events }) => events)
    .filter(
      (event) => event.type === "compaction" && event.sessionKey === session && event.status === "applied",
    );
  world.demand(told.length >= compactions.length, "A compaction was no event.");
}
