import {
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
import { loadSetup, loggerTo, openHost } from "../host/setup.js";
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

type Effect = Omit<CompactOutcome, "version" | "session" | "action" | "dryRun" | "engine" | "warnings">;

export async function runCompact(id: string, options: CompactOptions): Promise<CompactOutcome> {
  const { dryRun = false, undo = false } = options;
  const llm = await summaryModel(options);
  const setup = await loadSetup(options.config);
  await using store = await openStore(options.store);
  const { entries, damage } = await loadLog(store, id);
  const engine = await engineFor(entries, setup, options.engine);
  const warnings = new Set(damage);
  await using host = await openHost(setup, engine, {
    llm,
    store: dryRun ? await copyInMemory(store, id) : store,
    tokenBudget: options.budget === "auto" ? AUTO.budget : options.budget,
    // The user asked for this engine's compaction, so legacy's must not be stored as a fallback.
    strict: true,
    logger: loggerTo((message) => warnings.add(message)),
  });
  // The operator may compact any user's session.
  const session = await host.session(id, { scope: await scopeOfSession(store, id) });
  const effect = undo
    ? { changed: await session.undoCompaction() }
    : await compact(session, options.instructions);
  // Closing can log warnings too.
  await host.dispose();
  const action = undo ? "undo" : "compact";
  return {
    version: 1,
    session: id,
    action,
    dryRun,
    engine: engineIdOf(engine),
    ...effect,
    warnings: [...warnings],
  };
}

async function copyInMemory(store: ContextStore, id: string): Promise<ContextStore> {
  const copy = memoryStore();
  await importSession(copy, exportSession(store, id, { onDamage() {} }));
  return copy;
}

async function compact(session: Session, customInstructions: string | undefined): Promise<Effect> {
  const { ok, compacted, reason, result } = await session.compact({ customInstructions });
  if (!ok) throw new Error(`The compaction failed: ${reason ?? "the engine gave no reason"}`);
  if (!compacted) return { changed: false, reason };
  const { tokensBefore, tokensAfter, firstKeptEntryId, summary } = result ?? {};
  return { changed: true, tokensBefore, tokensAfter, firstKeptEntryId, summary };
}
