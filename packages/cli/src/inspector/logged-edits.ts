import type { ContextEngine, Plugin } from "@ctxengine/plugin-sdk";
import type { LoadedEngine } from "../host/load-engine.js";

/** Stands in for legacy, which only core may register. Like it, it proposes the active history unchanged. */
const asStored: Plugin = {
  id: "as-stored",
  register: (api) =>
    void api.registerContextEngine("as-stored", () => ({
      info: { id: "as-stored", name: "As stored" },
      ingest: async () => ({ ingested: false }),
      assemble: async ({ messages }) => ({ messages, estimatedTokens: 0 }),
      compact: async () => ({ ok: true, compacted: false }),
    })),
};

/** The two methods by which an engine changes the active history. */
export type HistoryEdits = Required<Pick<ContextEngine, "compact" | "maintain">>;

/** Wraps an engine so that it still assembles the prompts, while `edits` replaces its compaction and maintenance. */
export function withEdits(loaded: LoadedEngine, edits: HistoryEdits): Plugin {
  const inner = typeof loaded === "string" ? asStored : loaded;
  return {
    ...inner,
    register: (api) =>
      inner.register({
        ...api,
        registerContextEngine: (id, factory) =>
          api.registerContextEngine(id, async (context) => {
            const engine = await factory(context);
            const info = { ...engine.info, ownsCompaction: true, acceptedHostParams: undefined };
            return overriding(engine, { info, ...edits });
          }),
      }),
  };
}

/** An engine may be an instance of a class with private fields, so its methods keep it as `this`. */
function overriding(engine: ContextEngine, overrides: Partial<ContextEngine>): ContextEngine {
  return new Proxy(overrides as ContextEngine, {
    has: (_, key) => key in overrides || key in engine,
    get(_, key) {
      const member: unknown = Reflect.get(Object.hasOwn(overrides, key) ? overrides : engine, key);
      return typeof member === "function" ? member.bind(engine) : member;
    },
  });
}
