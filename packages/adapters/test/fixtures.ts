import { createContextHost } from "@ctxengine/core";
import { textOf } from "@ctxengine/plugin-sdk";
import { startProvider } from "@ctxengine/test/provider";
import { onTestFinished } from "vitest";

/** A provider, a host and a session, all ended with the test. */
export async function setUp({ provider: settings, llm, ...options } = {}) {
  const provider = await startProvider(settings);
  const events = [];
  const host = createContextHost({
    llm: llm?.(provider),
    strict: true,
    onEvent: (event) => events.push(event),
    logger: { debug() {}, info() {}, warn() {}, error() {} },
    ...options,
  });
  onTestFinished(async () => {
    await host.dispose();
    provider.close();
  });
  return { provider, host, events, session: await host.session("chat") };
}

/** The history's texts. By default they include what was left on other branches. */
export async function textsOf(session, branch = "all") {
  return (await session.history({ branch })).map(textOf);
}

export function orderRecord(key, lines = 12) {
  return `Order ${key}\n${Array.from({ length: lines }, (_, line) => `item ${line} of ${key}: shipped in parcel ${line * 7}`).join("\n")}`;
}
