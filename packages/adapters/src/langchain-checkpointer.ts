import { ContextError, type ContextHost, type Session } from "@ctxengine/core";
import type { RunnableConfig } from "@langchain/core/runnables";
import type { CreateAgentParams } from "langchain";
import { checkOptions, sessionOf } from "./bridge/options.js";

type Checkpointer = Exclude<CreateAgentParams["checkpointer"], boolean | undefined>;
type Tuple = NonNullable<Awaited<ReturnType<Checkpointer["getTuple"]>>>;
type Config = Pick<RunnableConfig, "configurable" | "signal">;

const SCOPE = "ctxengine_scope";
const IS_WRAPPED = Symbol.for("ctxengine.langchain.checkpointer");

/** By host, the checkpointers that are subscribed to its deletions. */
const subscribed = new WeakMap<ContextHost, WeakSet<Checkpointer>>();

/** The session that a run's config names. */
export function sessionFor(
  source: Session | ContextHost,
  { configurable = {} }: Config,
  allowsStandby = false,
): Promise<Session> {
  const ours = Object.entries(configurable).filter(([key]) => /^ctx.?engine/i.test(key));
  checkOptions(Object.fromEntries(ours), [SCOPE], "configurable");
  return sessionOf(
    source,
    {
      // Beside a given session, the thread's id is the checkpointer's alone.
      id: ["session" in source ? configurable.thread_id : undefined, "configurable.thread_id"],
      scope: [configurable[SCOPE], `configurable.${SCOPE}`],
    },
    allowsStandby,
  );
}

/** LangGraph reads, streams and writes a thread before any middleware runs, so only the wrapper can guard it. */
export function requireWrappedCheckpointer({ configurable = {} }: Config): void {
  const checkpointer: unknown = configurable.__pregel_checkpointer;
  if (!checkpointer || Reflect.get(checkpointer, IS_WRAPPED)) return;
  throw new ContextError(
    "CONFIG_INVALID",
    "This graph's checkpointer would give a thread to whoever names it, and keep it after a delete. " +
      "Wrap it: checkpointer: contextCheckpointer(checkpointer, host).",
  );
}

/** LangGraph passes the configs that a checkpointer returns back to it, so they must carry the scope. */
function withScope<Given extends Config>(config: Given, { scope }: Session): Given {
  return scope === undefined
    ? config
    : { ...config, configurable: { ...config.configurable, [SCOPE]: scope } };
}

/** A checkpoint names its own scope too, since it may outlive its session, as when that was only in memory. */
function withCheckedScope(tuple: Tuple, session: Session): Tuple {
  const { config, parentConfig, metadata = {} } = tuple;
  if (SCOPE in metadata && metadata[SCOPE] !== session.scope)
    throw new ContextError(
      "SCOPE_MISMATCH",
      `Thread "${config.configurable?.thread_id}" belongs to another scope.`,
    );
  return {
    ...tuple,
    config: withScope(config, session),
    parentConfig: parentConfig && withScope(parentConfig, session),
  };
}

/**
 * A checkpointer whose threads open only with the scope of their session. Given a host, it also deletes a
 * thread when the host deletes its session.
 */
export function contextCheckpointer<Saver extends Checkpointer>(
  saver: Saver,
  source: Session | ContextHost,
): Saver {
  if ("session" in source) {
    const savers = subscribed.get(source) ?? new WeakSet();
    if (!savers.has(saver)) source.onDeleteSession((id) => saver.deleteThread(id));
    subscribed.set(source, savers.add(saver));
  }

  /** Each run has a signal of its own, which tells it apart from a run that began after a delete. */
  const runs = new WeakMap<AbortSignal, () => Promise<boolean>>();
  async function open(config: Config): Promise<Session> {
    const session = await sessionFor(source, config);
    if (config.signal && !runs.has(config.signal)) runs.set(config.signal, session.watchForDelete());
    return session;
  }
  const wasDeleted = async ({ signal }: Config): Promise<boolean | undefined> =>
    signal && runs.get(signal)?.();

  const guarded = {
    [IS_WRAPPED]: true,
    async getTuple(config) {
      const session = await open(config);
      const tuple = await saver.getTuple(config);
      return tuple && withCheckedScope(tuple, session);
    },
    get: async (config): ReturnType<Checkpointer["get"]> => (await guarded.getTuple(config))?.checkpoint,
    async *list(config, options) {
      const session = await open(config);
      for await (const tuple of saver.list(config, options)) yield withCheckedScope(tuple, session);
    },
    async getDeltaChannelHistory(options): ReturnType<Checkpointer["getDeltaChannelHistory"]> {
      await guarded.getTuple(options.config);
      return saver.getDeltaChannelHistory(options);
    },
    async put(config, checkpoint, metadata, versions) {
      if (await wasDeleted(config)) return config;
      const session = await open(config);
      const owner = session.scope !== undefined && { [SCOPE]: session.scope };
      return withScope(await saver.put(config, checkpoint, { ...metadata, ...owner }, versions), session);
    },
    async putWrites(config, ...rest) {
      if (await wasDeleted(config)) return;
      await open(config);
      await saver.putWrites(config, ...rest);
    },
    async deleteThread(id): Promise<void> {
      // This method gets no scope, so a scoped thread can only be deleted with its session.
      await guarded.getTuple({ configurable: { thread_id: id } });
      await saver.deleteThread(id);
    },
  } satisfies Partial<Checkpointer> & { [IS_WRAPPED]: true };

  return new Proxy(saver, {
    get(_, key): unknown {
      const value: unknown = Reflect.get(Object.hasOwn(guarded, key) ? guarded : saver, key);
      return typeof value === "function" ? value.bind(saver) : value;
    },
  });
}
