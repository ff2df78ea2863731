import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { budgetCase, contractCase, ownOutputCase, pairingCase, taskCase } from "./assembly-cases.js";
import { abortCase, compactionCase } from "./compaction-cases.js";
import { conversations, describeConversation } from "./conversation.js";
import { commitCase, instancePerTurnCase, isolationCase, restartCase } from "./state-cases.js";
import { type EngineCase, Trial } from "./trial.js";
import type {
  Conversation,
  EngineCaseResult,
  EngineCheckOptions,
  EngineReport,
  EngineUnderTest,
} from "./types.js";

export const ENGINE_CASES: readonly EngineCase[] = [
  contractCase,
  budgetCase,
  pairingCase,
  taskCase,
  ownOutputCase,
  compactionCase,
  abortCase,
  commitCase,
  restartCase,
  instancePerTurnCase,
  isolationCase,
];

const DEFAULT_SEED = 1;
const DEFAULT_RUNS = 8;
/** The time limit for shrinking. Without one, a failure that is a timeout would be shrunk for many minutes. */
const SHRINK_MS = 3_000;

async function runTrial(
  subject: EngineUnderTest,
  options: EngineCheckOptions,
  engineCase: EngineCase,
  conversation: Conversation,
): Promise<string | undefined> {
  const folder = await mkdtemp(join(tmpdir(), "ctxengine-check-"));
  try {
    const trial = new Trial(subject, options, conversation, folder);
    const inconclusive = await engineCase.run(trial).finally(() => trial.stop());
    trial.throwIfEngineFailed();
    return inconclusive ?? undefined;
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

export async function runCase(
  subject: EngineUnderTest,
  options: EngineCheckOptions,
  engineCase: EngineCase,
): Promise<EngineCaseResult> {
  const { id, title } = engineCase;
  const skipReason = options.skip?.[id];
  if (skipReason) return { id, title, status: "skipped", reason: skipReason };

  const inconclusive: (string | undefined)[] = [];
  let shrinkUntil = Infinity;
  const property = fc.asyncProperty(conversations, async (conversation) => {
    if (performance.now() > shrinkUntil) return;
    try {
      inconclusive.push(await runTrial(subject, options, engineCase, conversation));
    } catch (error) {
      shrinkUntil = Math.min(shrinkUntil, performance.now() + SHRINK_MS);
      throw error;
    }
  });
  const { counterexample, errorInstance } = await fc.check(property, {
    seed: options.seed ?? DEFAULT_SEED,
    numRuns: options.runs ?? DEFAULT_RUNS,
    unbiased: true,
  });

  if (counterexample) {
    const reason = errorInstance instanceof Error ? errorInstance.message : String(errorInstance);
    return { id, title, status: "failed", reason, smallest: counterexample[0] };
  }
  const reason = inconclusive.includes(undefined) ? undefined : inconclusive.at(-1);
  return reason ? { id, title, status: "skipped", reason } : { id, title, status: "passed" };
}

/** An engine that fails the contract case would fail every other case for the same reason. */
export function skipAfter(
  contract: EngineCaseResult | undefined,
  { id, title }: EngineCase,
): EngineCaseResult | undefined {
  return contract?.status === "failed"
    ? { id, title, status: "skipped", reason: "The contract case failed." }
    : undefined;
}

/** Runs the engine through random conversations in a real host, and judges what it proposes. */
export async function checkEngine(
  subject: EngineUnderTest,
  options: EngineCheckOptions = {},
): Promise<EngineReport> {
  const cases: EngineCaseResult[] = [];
  for (const engineCase of ENGINE_CASES) {
    cases.push(skipAfter(cases[0], engineCase) ?? (await runCase(subject, options, engineCase)));
  }
  return { ok: cases.every(({ status }) => status !== "failed"), seed: options.seed ?? DEFAULT_SEED, cases };
}

export function describeFailure({
  reason,
  smallest,
}: Extract<EngineCaseResult, { status: "failed" }>): string[] {
  const [budget, ...turns] = describeConversation(smallest);
  return [reason, `Smallest failing conversation (${budget}):`, ...turns.map((turn) => `  ${turn}`)];
}

/** The report as text: a line for each case, with its reason and its smallest failing conversation. */
export function formatEngineReport({ cases, seed }: EngineReport): string {
  const lines = cases.flatMap((result) => {
    const details =
      result.status === "failed"
        ? describeFailure(result)
        : result.status === "skipped"
          ? [result.reason]
          : [];
    return [
      `${result.status.padEnd(8)}${result.id}: ${result.title}`,
      ...details.map((line) => `        ${line}`),
    ];
  });
  const totals = (["passed", "failed", "skipped"] as const).map(
    (status) => `${cases.filter((result) => result.status === status).length} ${status}`,
  );
  return [...lines, "", `${totals.join(", ")} (seed ${seed})`].join("\n");
}
