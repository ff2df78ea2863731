import {
  type ContextHost,
  type ContextStore,
  createContextHost,
  fileStore,
  type HostOptions,
  memoryStore,
} from "@ctxengine/core";
import rag from "@ctxengine/engine-rag";
import rollingWindow from "@ctxengine/engine-rolling-window";
import summarizing from "@ctxengine/engine-summarizing";
import workingSet from "@ctxengine/engine-working-set";
import { postgresStore } from "@ctxengine/store-postgres";
import {
  BUDGET,
  type Contestant,
  type Conversation,
  type EngineName,
  type StoreSpec,
  writeSummary,
} from "./contestant.js";

const PLUGINS = {
  legacy: "legacy",
  "rolling-window": rollingWindow,
  summarizing,
  rag,
  "working-set": workingSet,
};

function openStore(store: StoreSpec): ContextStore {
  if (store.kind === "postgres") return postgresStore(store);
  return store.kind === "file" ? fileStore(store.dir) : memoryStore();
}

/** Strict, so that a fallback to legacy cannot earn another engine's time. */
export function createHost(engine: EngineName, store: StoreSpec, options?: HostOptions): ContextHost {
  return createContextHost({
    engine: PLUGINS[engine],
    store: openStore(store),
    tokenBudget: BUDGET,
    llm: { complete: async () => ({ text: writeSummary() }) },
    strict: true,
    ...options,
  });
}

export function hosted(engine: EngineName): Contestant {
  return {
    async start(store, name) {
      const host = createHost(engine, store);
      const session = await host.session(name);
      const prepareTurn: Conversation["prepareTurn"] = (turn) => async () => {
        await session.append(turn);
        const { messages } = await session.assemble();
        await session.endTurn();
        await session.idle();
        return messages;
      };
      return { fill: (turns) => prepareTurn(turns)(), prepareTurn, close: () => host.dispose() };
    },
    async reopen(store, name, request) {
      const session = await createHost(engine, store).session(name);
      const { messages } = await session.assemble({ pending: [request] });
      if (engine === "rag" && !messages.some(({ synthetic }) => synthetic?.kind === "recall")) {
        throw new Error("The first prompt recalled nothing, so the index was not searched.");
      }
      return messages;
    },
  };
}
