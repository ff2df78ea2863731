import type { HostCapability, Llm } from "@ctxengine/plugin-sdk";
import type { CompactionSettings } from "../compaction/sizes.js";
import type { Supervisor } from "../engines/supervisor.js";
import type { Emitter } from "../events/emitter.js";
import type { HostHooks } from "../events/events.js";
import type { Parts } from "../guard/parts.js";
import type { ProviderErrorRule } from "../overflow/classify.js";
import type { DeleteListener, MemorySlot } from "../plugins/register.js";
import type { ContextStore } from "../store/store.js";
import type { Budgets } from "../tokens/budget.js";

/** The options of a host that its sessions read. */
export interface SharedOptions {
  /** Default: exact o200k. */
  countTokens?: (text: string) => number;
  /** One price for every image. Default: by its size in pixels, up to 4,784. */
  imageTokens?: number;
  /** What this host can do, against engines' `hostRequirements`. Default: all but a backend thread. */
  capabilities?: readonly HostCapability[];
  /** Serve only an engine with durable turns. */
  requireDurableTurns?: boolean;
  /** Throw `ENGINE_FAILED` in place of falling back to legacy. */
  strict?: boolean;
  /** Tried before the built-in rules. */
  errorRules?: readonly ProviderErrorRule[];
  llm?: Llm;
  /** Store each model call with its session, for the inspector, and emit `call` events. */
  recordCalls?: boolean;
  hooks?: HostHooks;
  workspaceDir?: string;
}

/** What every session of one host shares. */
export interface Environment<Options = SharedOptions> {
  options: Options;
  timeouts: { callMs: number; compactMs: number; leaseMs: number };
  compaction: CompactionSettings;
  store: ContextStore;
  supervisor: Supervisor;
  memory: MemorySlot | undefined;
  deletions: DeleteListener[];
  budgets: Budgets;
  parts: Parts;
  emitter: Emitter;
  now: () => number;
}
