import type { Logger } from "@ctxengine/plugin-sdk";
import { callContext, reasonOf } from "@ctxengine/plugin-sdk/internal";
import type { Failure, HostEvent, HostEventType } from "./events.js";

type Listener = (event: HostEvent) => unknown;

const CONSOLE_LOGGER: Logger = {
  info() {},
  warn: (message) => console.warn(`ctxengine: ${message}`),
  error: (message) => console.error(`ctxengine: ${message}`),
};

function neverThrowing(logger: Logger): Required<Logger> {
  const level =
    (name: keyof Logger) =>
    (message: string): void => {
      try {
        logger[name]?.(message);
      } catch {
        // There is nowhere left to report it.
      }
    };
  return { debug: level("debug"), info: level("info"), warn: level("warn"), error: level("error") };
}

/** Events and the log. A listener that fails never fails the work that it is told about. */
export class Emitter {
  readonly logger: Logger;
  /** The failures that do not quarantine an engine, by kind and engine. */
  readonly failures = new Map<string, Failure>();
  private readonly pluginLoggers = new Map<string, Logger>();
  private readonly listeners = new Set<{ type?: HostEventType; listener: Listener }>();
  private readonly reportedBypasses = new Set<string>();

  constructor({ logger = CONSOLE_LOGGER, onEvent }: { logger?: Logger; onEvent?: Listener }) {
    this.logger = neverThrowing(logger);
    if (onEvent) this.listeners.add({ listener: onEvent });
  }

  on<Type extends HostEventType>(type: Type, listener: (event: HostEvent<Type>) => void): () => void {
    const subscription = { type, listener: listener as unknown as Listener };
    this.listeners.add(subscription);
    return () => void this.listeners.delete(subscription);
  }

  /** The log as a plugin gets it. Its errors also reach the host's health and the next report. */
  loggerOf(id: string): Logger {
    const logger = this.pluginLoggers.get(id) ?? {
      ...this.logger,
      error: (message: string) => {
        this.logger.error(message);
        this.countFailure(id, "logged-error", reasonOf(message));
        callContext()
          .getStore()
          ?.services?.reportDegraded(`It logged an error: ${reasonOf(message)}`);
      },
    };
    this.pluginLoggers.set(id, logger);
    return logger;
  }

  emit(event: HostEvent): void {
    if (event.type === "compaction") {
      const { engine, status, reason = "No reason was given." } = event;
      if (status === "failed") this.countFailure(engine, "compaction", reason);
      if (status === "applied") this.failures.delete(`compaction ${engine}`);
    }
    for (const { type = event.type, listener } of this.listeners) {
      if (type !== event.type) continue;
      const logFailure = (error: unknown): void =>
        this.logger.error(`A listener for ${type} failed: ${reasonOf(error)}`);
      try {
        const returned = listener(event);
        if (returned instanceof Promise) returned.catch(logFailure);
      } catch (error) {
        logFailure(error);
      }
    }
  }

  bypass(reason: string, sessionKey: string): void {
    if (this.reportedBypasses.has(reason)) return;
    this.reportedBypasses.add(reason);
    this.logger.warn(reason);
    this.emit({ type: "degraded", sessionKey, engineId: "none", reason });
  }

  /** For work that no caller waits for. */
  fail(operation: string, error: unknown, sessionKey?: string): void {
    const reason = reasonOf(error);
    this.logger.warn(`${operation} failed: ${reason}`);
    this.emit({ type: "error", sessionKey, operation, reason });
  }

  private countFailure(engineId: string, kind: Failure["kind"], reason: string): void {
    const key = `${kind} ${engineId}`;
    this.failures.set(key, { engineId, kind, count: (this.failures.get(key)?.count ?? 0) + 1, reason });
  }
}
