import { memoryStore } from "@ctxengine/core";
import { createProxy, type Proxy, type ProxyOptions } from "@ctxengine/proxy";
import { summaryModel } from "../host/model-flags.js";
import { openStore } from "../host/open-store.js";
import { engineOf, loadSetup, loggerTo } from "../host/setup.js";
import type { ProxySettings } from "./settings.js";

interface StartOptions {
  warn: (text: string) => void;
  /** Where the client works, if there is only one. */
  folder?: string;
  onInspect?: () => void;
  onEvent?: ProxyOptions["onEvent"];
}

export async function proxyFor(
  settings: ProxySettings,
  { warn, folder, onInspect, onEvent }: StartOptions,
): Promise<Proxy> {
  const { budget, keepDays } = settings;
  const setup = await loadSetup(settings.config);
  const engine = await engineOf(
    setup,
    settings.engine ?? setup.config?.plugins?.slots?.contextEngine ?? "working-set",
  );
  const store = settings.store === false ? memoryStore() : await openStore(settings.store, { create: true });
  return createProxy({
    ...setup,
    engine,
    store,
    budget,
    keepDays,
    folder,
    onEvent,
    logger: loggerTo(warn),
    llm: await summaryModel(settings),
    async inspect(id, query) {
      onInspect?.();
      if (!id) return (await import("../inspector/list-page.js")).renderConversations(store);
      const { renderStoredSession } = await import("../inspector/stored.js");
      return renderStoredSession(store, id, query.has("measured"));
    },
  });
}
