import { memoryStore, type ContextHost, type HostEvent, type Prompt } from "@ctxengine/core";
import type { Message } from "@ctxengine/plugin-sdk";
import { Dice } from "../dice.js";

export const TIMEOUTS = { callMs: 1_000, compactMs: 4_000, leaseMs: 60_000 };
export const PAST_EVERY_DEADLINE_MS = TIMEOUTS.compactMs + TIMEOUTS.callMs;
export const IMAGE_TOKENS = 60;

export type Settings = ReturnType<typeof drawSettings>;

function drawSettings(dice: Dice) {
  const rate = (): number => dice.pick([0, 0.03, 0.12]);
  const budget = dice.between(400, 1_200);
  return {
    budget,
    /** What the provider really accepts. */
    window: dice.chance(0.25) ? Math.floor(budget * 0.8) : Infinity,
    engine: dice.weighted({ own: 6, legacy: 1, "rolling-window": 1, summarizing: 1, rag: 1 }),
    delivery: dice.pick(["commitTurn", "commitTurn", "ingestBatch", "ingest"] as const),
    ownsCompaction: dice.chance(0.5),
    background: dice.chance(0.4),
    hostile: dice.chance(0.3),
    hasModel: dice.chance(0.7),
    retryAfterMs: dice.pick([undefined, 50, 5_000]),
    systemPrompt: dice.pick(["", "Answer briefly."]),
    processes: dice.pick([1, 1, 1, 2]),
    sessions: dice.pick([["a"], ["a"], ["a", "b"]]),
    overlap: dice.pick([0, 0.2, 0.6]),
    engineFaults: rate(),
    modelFaults: rate() * 4,
    storeFaults: rate() / 3,
    steps: dice.between(8, 30),
  };
}

/** One run of a program, from its start to its exit or crash. */
export interface Process {
  name: string;
  host: ContextHost;
  state: "running" | "stopping" | "crashed";
  crash(): void;
  events: HostEvent[];
  /** The operation of each fault of the engine that has yet to earn its quarantine. */
  guilty: string[];
}

export interface Append {
  messages: (Message & { id: string })[];
  /** Places in the order of all events, so that overlapping appends may land either way round. */
  startedAt: number;
  acknowledgedAt?: number;
}

export interface Delivery {
  ids: string[];
  key?: string;
  /** The engine took it, and answered in time. */
  accepted: boolean;
}

/** What the caller and the engine know of one session, to hold against the host. */
export class Ledger {
  readonly appends: Append[] = [];
  readonly deliveries: Delivery[] = [];
  readonly signatures = new Map<string, Prompt>();
  running = 0;
  started = 0;
}

export class World {
  readonly dice: Dice;
  readonly settings: Settings;
  /** Read directly by the checks; hosts reach it through their faults. */
  readonly store = memoryStore();
  readonly ledgers: Map<string, Ledger>;
  readonly processes: Process[] = [];
  readonly violations: string[] = [];
  readonly trace: string[] = [];
  /** How often each operation, fault and event happened. */
  readonly tally: Record<string, number> = {};
  /** Set for the last part of a schedule, in which everything works. */
  healed = false;
  #counter = 0;

  constructor(seed: number) {
    this.dice = new Dice(seed);
    this.settings = drawSettings(this.dice);
    this.ledgers = new Map(this.settings.sessions.map((key) => [key, new Ledger()]));
  }

  next(): number {
    return ++this.#counter;
  }

  strikes(rate: number): boolean {
    return !this.healed && this.dice.chance(rate);
  }

  note(what: string, detail = ""): void {
    this.tally[what] = (this.tally[what] ?? 0) + 1;
    this.trace.push(`${Date.now()} ${what} ${detail}`);
  }

  happened(pattern: RegExp): boolean {
    return Object.keys(this.tally).some((what) => pattern.test(what));
  }

  demand(condition: unknown, violation: string): void {
    if (condition) return;
    this.violations.push(violation);
    this.trace.push(`${Date.now()} VIOLATION ${violation}`);
  }
}
