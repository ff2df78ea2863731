import { randomUUID } from "node:crypto";
import type { ContextEngineFactory, Logger } from "@ctxengine/plugin-sdk";
import { z } from "zod";
import { delegateCompaction } from "../engine/call.js";
import { unsupportedError, withUnsupported } from "./unsupported.js";
import { prefixedLogger } from "./runtime.js";
import { readVisibleDelta, readVisibleEntries } from "./transcript-runtime.js";

const ROOT = "openclaw/plugin-sdk";

export interface SdkBindings {
  logger(): Logger;
  registerContextEngine(id: string, factory: ContextEngineFactory): unknown;
}

function stringEnum(values: readonly string[], options: object = {}): object {
  return { type: "string", enum: [...values], ...options };
}

// The manifest's schema is the one that is checked, as in OpenClaw; these only have to be there.
const pluginEntry = {
  definePluginEntry: (entry: unknown): unknown => entry,
  emptyPluginConfigSchema: (): object => z.strictObject({}).optional(),
  buildPluginConfigSchema: (schema: unknown): unknown => schema,
  buildJsonPluginConfigSchema: (jsonSchema: unknown): object => ({ jsonSchema }),
};

/** Our modules under OpenClaw's names. Importing any other of its modules fails with that name. */
export function createSdk(bindings: SdkBindings): Record<string, unknown> {
  const core = {
    ...pluginEntry,
    delegateCompactionToRuntime: delegateCompaction,
    // It describes OpenClaw's memory tools, and is nothing where those are absent.
    buildMemorySystemPromptAddition: (): undefined => undefined,
    prepareMemorySystemPromptAddition: async (): Promise<undefined> => undefined,
    createSubsystemLogger: (name: string): Logger => prefixedLogger(() => bindings.logger(), name),
    generateSecureUuid: (): string => randomUUID(),
    jsonResult: (details: unknown): object => ({
      content: [{ type: "text", text: JSON.stringify(details, null, 2) }],
      details,
    }),
    stringEnum,
    // TypeBox reads the first mark up to version 0.34, and the second from version 1.
    optionalStringEnum: (values: readonly string[], options?: object): object =>
      Object.defineProperty(
        { ...stringEnum(values, options), [Symbol.for("TypeBox.Optional")]: "Optional" },
        "~optional",
        {
          value: true,
        },
      ),
  };

  const modules: Record<string, object> = {
    [ROOT]: { ...core, registerContextEngine: bindings.registerContextEngine.bind(bindings) },
    [`${ROOT}/core`]: core,
    [`${ROOT}/plugin-entry`]: pluginEntry,
    [`${ROOT}/agent-harness-runtime`]: {},
    [`${ROOT}/session-transcript-runtime`]: {
      readSessionTranscriptVisibleMessageDelta: readVisibleDelta,
      readVisibleSessionTranscriptMessageEntries: readVisibleEntries,
    },
  };

  return new Proxy(modules, {
    has: (_, name) => typeof name === "string" && /^openclaw(\/|$)/.test(name),
    get(_, name: string) {
      if (!Object.hasOwn(modules, name)) throw unsupportedError(`module "${name}"`);
      return withUnsupported(modules[name]!, `"${name}" export `);
    },
  });
}
