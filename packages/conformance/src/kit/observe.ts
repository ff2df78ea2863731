import { ensureContextEnginesInitialized } from "@ctxengine/core";
import type { ContextEngine, ContextEngineFactory, Plugin, Rewrite } from "@ctxengine/plugin-sdk";
import { sharedEngineTable } from "@ctxengine/plugin-sdk/internal";
import type { EngineUnderTest } from "./types.js";

const WATCHED = ["assemble", "compact", "commitTurn"] as const;
const PLUGIN_ID = "engine-under-test";

type Method<Name extends (typeof WATCHED)[number]> = NonNullable<ContextEngine[Name]>;

/** Each intercepts the host's calls of one method. It runs inside the host's call, so the engine has its services. */
export type Probes = {
  [Name in (typeof WATCHED)[number]]?: (
    params: Parameters<Method<Name>>[0],
    method: Method<Name>,
  ) => ReturnType<Method<Name>>;
};

export interface Observer {
  created(engine: ContextEngine, rewrite: Rewrite | undefined): void;
  probes: Probes;
}

function observeEngine(engine: ContextEngine, { probes }: Observer): ContextEngine {
  // The target is an empty object: a proxy of a frozen engine could not return wrapped methods.
  return new Proxy({} as ContextEngine, {
    has: (_target, name) => name in engine,
    get(_target, name) {
      const member: unknown = Reflect.get(engine, name);
      if (typeof member !== "function") return member;
      const method: unknown = member.bind(engine);
      const probe = WATCHED.some((watched) => watched === name) && (Reflect.get(probes, name) as unknown);
      return typeof probe === "function" ? (params: unknown): unknown => probe(params, method) : method;
    },
  });
}

function toPlugin(subject: EngineUnderTest): Plugin {
  if (typeof subject === "object") return subject;
  ensureContextEnginesInitialized();
  const factory =
    typeof subject === "string" ? sharedEngineTable().registrations.get(subject)?.factory : subject;
  if (!factory) throw new TypeError(`No engine is registered as "${String(subject)}".`);
  return { id: PLUGIN_ID, register: (api) => void api.registerContextEngine(PLUGIN_ID, factory) };
}

/** The same plugin, with the observer between the host and each engine that it makes. */
export function observePlugin(subject: EngineUnderTest, observer: Observer): Plugin {
  const plugin = toPlugin(subject);
  function observeFactory(factory: ContextEngineFactory): ContextEngineFactory {
    const observed: ContextEngineFactory = async (context) => {
      const engine = await factory(context);
      if (typeof engine !== "object" || engine === null) return engine;
      observer.created(engine, factory.rewrite);
      return observeEngine(engine, observer);
    };
    return Object.assign(observed, { rewrite: factory.rewrite });
  }
  return {
    ...plugin,
    id: plugin.id,
    register: (api) =>
      plugin.register({
        ...api,
        registerContextEngine: (id, factory) => api.registerContextEngine(id, observeFactory(factory)),
      }),
  };
}
