import {
  createContextHost,
  exportSession,
  importSession,
  memoryStore,
  scopeOfSession,
  type ContextStore,
  type Session,
} from "@ctxengine/core";
import { AUTO } from "@ctxengine/plugin-sdk/cost";
import type { Budget } from "../arguments.js";
import { engineIdOf } from "../host/load-engine.js";
import { summaryModel, type ModelFlags } from "../host/model-flags.js";
import { openStore } from "../host/open-store.js";
import { loadSetup, requireEnabled } from "../host/setup.js";
import { engineFor, loadLog } from "../host/stored-session.js";

export interface CompactOptions extends ModelFlags {
  store: string;
  engine?: string;
  budget?: Budget;
  config?: string;
  instructions?: string;
  dryRun?: boolean;
  undo?: boolean;
}

/** What `--json` prints. */
export interface CompactOutcome {
  version: 1;
  session: string;
  action: "compact" | "undo";
  dryRun: boolean;
  /** Whether there was anything to compact, or to undo. */
  changed: boolean;
  engine: string;
  reason?: string;
  tokensBefore?: number;
  tokensAfter?: number;
  firstKeptEntryId?: string;
  summary?: string;
  warnings: string[];
}

type CompactionEffect = Omit<
  CompactOutcome,
  "version" | "session" | "action" | "dryRun" | "engine" | "warnings"
>;

export async function runCompact(id: string, options: CompactOptions): Promise<CompactOutcome> {
  const { dryRun = false, undo = false } = options;
  const llm = await summaryModel(options);
  const setup = await loadSetup(options.config);
  const source = await openStore(options.store);
  try {
    const { entries, damage } = await loadLog(source, id);
    const engine = await engineFor(entries, setup, options.engine);
    const warnings = new Set(damage);
    const warn = (message: string): void => void warnings.add(message);
    const host = createContextHost({
      ...setup,
      engine,
      llm,
      store: dryRun ? await copyInMemory(source, id) : source,
      tokenBudget: options.budget === "auto" ? AUTO.budget : options.budget,
      // The user asked for this engine's compaction, and legacy's would be stored in its place.
      strict: true,
      logger: { info() {}, warn, error: warn },
    });
    let change: CompactionEffect;
    try {
      requireEnabled(host, engine);
      // The operator may compact any user's session.
      const session = await host.session(id, { scope: await scopeOfSession(source, id) });
      change = await (undo ? undoLatest(session) : compact(session, options.instructions));
    } finally {
      await host.dispose();
    }
    const action = undo ? "undo" : "compact";
    return {
      version: 1,
      session: id,
      action,
      dryRun,
      engine: engineIdOf(engine),
      ...change,
      warnings: [...warnings],
    };
  } finally {
    await source.close();
  }
}

async function copyInMemory(store: ContextStore, id: string): Promise<ContextStore> {
  const copy = memoryStore();
  await importSession(copy, exportSession(store, id, { onDamage() {} }));
  return copy;
}

async function compact(session: Session, customInstructions: string | undefined): Promise<CompactionEffect> {
  const { ok, compacted, reason, result } = await session.compact({ customInstructions });
  if (!ok) throw new Error(`The compaction failed: ${reason ?? "the engine gave no reason"}`);
  if (!compacted) return { changed: false, reason };
  const { tokensBefore, tokensAfter, firstKeptEntryId, summary } = result ?? {};
  return { changed: true, tokensBefore, tokensAfter, firstKeptEntryId, summary };
}

async function undoLatest(session: Session): Promise<CompactionEffect> {
  return { changed: await session.undoCompaction() };
}
