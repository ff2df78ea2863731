import { within } from "../helpers/timing.js";
import { reasonOf } from "../helpers/values.js";
import { prefixed } from "../hosting/storage.js";
import type { HostServices } from "../contract/services.js";
import { callContext } from "../runtime/call-context.js";
import type { Stage, StageContext } from "./stage.js";

const TIMEOUT_MS = { plain: 10_000, withModel: 150_000 };
/** A hook leaves this share of the host's time to the other stages and the driver. */
const SPARED_SHARE = 0.2;

/** A stage has storage and a cache of its own. The one that is named like its engine has the engine's. */
export function servicesOf(stage: Stage, engineId: string, host: HostServices): HostServices {
  if (stage.id === engineId) return host;
  const prefix = `stage/${encodeURIComponent(stage.id)}/`;
  return new Proxy(host, {
    get(_, name: keyof HostServices) {
      if (name === "storage" || name === "scopeStorage") return prefixed(host[name], prefix);
      if (name !== "sessionCache") return host[name];
      return (key: string, create: () => unknown) => host.sessionCache(prefix + key, create);
    },
  });
}

export function withServices<Result>(services: HostServices, run: () => Result): Result {
  const context = callContext().getStore();
  return context?.services === services ? run() : callContext().run({ ...context, services }, run);
}

/** The message of a bug, such as "Cannot read properties of undefined", says little without its line. */
function locationOf(error: unknown): string {
  const isBug = error instanceof TypeError || error instanceof ReferenceError;
  const frame = isBug && /^\s+(at .*:\d+\)?)$/m.exec(error.stack ?? "")?.[1];
  return frame ? ` (${frame})` : "";
}

/** Whether a reason that was given to `reportDegraded` is a stage's failure. */
export function isStageFailure(reason: string): boolean {
  return /^(?:The stage ".*" was left out|A message was withheld)/.test(reason);
}

/** Calls the stages' hooks during one call of the engine. A hook that fails is reported, and not tried again. */
export class Hooks {
  readonly #failed = new Set<string>();

  constructor(
    private readonly engineId: string,
    private readonly context: StageContext,
  ) {}

  sync<Result>(stage: Stage, hook: keyof Stage, call: (context: StageContext) => Result): Result | undefined {
    if (!stage[hook] || this.#failed.has(`${hook} ${stage.id}`)) return undefined;
    const host = servicesOf(stage, this.engineId, this.context.host);
    try {
      return withServices(host, () => call({ ...this.context, host }));
    } catch (error) {
      return this.#leaveOut(stage, hook, error);
    }
  }

  async wait<Result>(
    stage: Stage,
    hook: keyof Stage,
    call: (context: StageContext) => Promise<Result>,
  ): Promise<Result | undefined> {
    const { host, llm, signal } = this.context;
    const until = performance.now() + (stage.timeoutMs ?? TIMEOUT_MS[llm ? "withModel" : "plain"]);
    const sparedMs = Math.min(host.timeLeftMs(), Number.MAX_SAFE_INTEGER) * SPARED_SHARE;
    const leftMs = (): number => Math.min(until - performance.now(), host.timeLeftMs() - sparedMs);
    try {
      return await within(leftMs, signal, (own) =>
        this.sync(stage, hook, (context) => call({ ...context, signal: own })),
      );
    } catch (error) {
      signal.throwIfAborted();
      return this.#leaveOut(stage, hook, error);
    }
  }

  #leaveOut({ id }: Stage, hook: string, error: unknown): undefined {
    this.#failed.add(`${hook} ${id}`);
    this.context.host.reportDegraded(
      `The stage "${id}" was left out of ${hook}: ${reasonOf(error)}${locationOf(error)}`,
    );
  }
}

/** For what a hook gives as a number of tokens. */
export function checkTokens<Value>(tokens: Value): Value {
  if (tokens === undefined || (typeof tokens === "number" && tokens >= 0)) return tokens;
  throw new Error(`expected a number of tokens, got ${String(tokens)}`);
}
