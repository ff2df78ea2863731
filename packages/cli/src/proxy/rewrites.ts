import { createContextHost } from "@ctxengine/core";
import { engineOf, loadSetup } from "../host/setup.js";
import type { ProxySettings } from "./settings.js";

/** Whether the engine of these settings rewrites messages, so that no request may go round the proxy. */
export async function rewritesMessages({ engine: spec, config }: ProxySettings): Promise<boolean> {
  const setup = await loadSetup(config);
  const host = createContextHost({
    ...setup,
    engine: spec === undefined ? spec : await engineOf(setup, spec),
  });
  await host.dispose();
  return host.rewritesMessages;
}
