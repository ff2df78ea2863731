import { homedir } from "node:os";
import { resolve } from "node:path";
import type { ContextEngineFactory } from "@ctxengine/plugin-sdk";
import type { ToolRegistration } from "../engine/tools.js";
import type { PluginPackage } from "../package/locate.js";
import { unsupportedMember, withUnsupported } from "./unsupported.js";
import { createRuntime, type RuntimeOptions } from "./runtime.js";

/** Hooks, commands and their like. An engine works without them, so they are accepted and never called. */
const INACTIVE = `registerHook registerCommand registerCli registerService registerGatewayMethod
  registerHttpRoute registerReload registerRuntimeLifecycle registerAgentEventSubscription
  registerAgentToolResultMiddleware registerCompactionProvider registerConfigMigration registerAutoEnableProbe
  registerControlUiDescriptor registerInteractiveHandler registerMemoryCapability
  registerMemoryCorpusSupplement registerMemoryFlushPlan registerMemoryPromptPreparation
  registerMemoryPromptSection registerMemoryPromptSupplement registerMemoryRuntime
  registerSecurityAuditCollector registerSessionAction registerSessionExtension registerToolMetadata
  onConversationBindingResolved`.split(/\s+/);

/** The rest of OpenClaw's members. A name that it lacks too stays undefined, for plugins that probe. */
const UNSUPPORTED =
  `clearRunContext emitAgentEvent enqueueNextTurnInjection getRunContext registerAgentHarness
  registerBoardWidgetContentKind registerChannel registerCliBackend registerCodexAppServerExtensionFactory
  registerDecisionProvider registerDetachedTaskRuntime registerEmbeddingProvider registerGatewayAccessPolicy
  registerGatewayDiscoveryService registerHostedMediaResolver registerImageGenerationProvider
  registerMcpServerConnectionResolver registerMediaUnderstandingProvider registerMemoryEmbeddingProvider
  registerMigrationProvider registerModelCatalogProvider registerMusicGenerationProvider registerNodeCliFeature
  registerNodeHostCommand registerNodeInvokePolicy registerProvider registerRealtimeTranscriptionProvider
  registerRealtimeVoiceProvider registerSessionCatalog registerSessionSchedulerJob registerSpeechProvider
  registerTextTransforms registerTranscriptSourceProvider registerTrustedToolPolicy
  registerVideoGenerationProvider registerWebFetchProvider registerWebSearchProvider registerWidgetPresenter
  registerWorkerProvider runContext scheduleSessionTurn sendSessionAttachment setRunContext
  unscheduleSessionTurnsByTag`.split(/\s+/);

export interface ApiOptions extends Omit<RuntimeOptions, "accept"> {
  pluginConfig: Record<string, unknown>;
  onEngine: (id: string, factory: ContextEngineFactory) => unknown;
  onTool: (tool: ToolRegistration) => void;
  /** Takes what the plugin wants run when OpenClaw stops. */
  onStop: (stop: () => unknown) => void;
  onInactive: (part: string) => void;
}

function nameOf(subject: unknown): string {
  const { name, id } = (typeof subject === "object" ? (subject ?? {}) : {}) as {
    name?: unknown;
    id?: unknown;
  };
  const label = Array.isArray(subject) ? subject.join(", ") : (name ?? id ?? subject);
  return typeof label === "string" ? label : "";
}

/** The `api` that OpenClaw hands to `register`. */
export function createApi(
  { folder, manifest, packageJson, entries }: PluginPackage,
  options: ApiOptions,
): object {
  const { config, pluginConfig, logger } = options;
  const accept = (part: string) => (subject: unknown) => {
    options.onInactive(`${part}(${nameOf(subject)})`);
    return () => {};
  };
  const group = (path: string, names: string[], groups: object = {}): object =>
    withUnsupported(
      { ...Object.fromEntries(names.map((name) => [name, accept(name)])), ...groups },
      `api.${path}.`,
    );

  return {
    ...Object.fromEntries(UNSUPPORTED.map((name) => [name, unsupportedMember(`api.${name}`)])),
    ...Object.fromEntries(INACTIVE.map((name) => [name, accept(name)])),
    on: (hook: string, handler: (event: object, context: object) => unknown) =>
      hook === "gateway_stop" ? options.onStop(() => handler({ reason: "stop" }, {})) : accept("on")(hook),
    lifecycle: group("lifecycle", ["registerRuntimeLifecycle"], {
      onDispose: options.onStop,
      signal: new AbortController().signal,
    }),
    agent: { events: group("agent.events", ["registerAgentEventSubscription"]) },
    session: group("session", [], {
      state: group("session.state", ["registerSessionExtension"]),
      controls: group("session.controls", ["registerSessionAction", "registerControlUiDescriptor"]),
    }),

    id: manifest.id,
    name: manifest.name ?? manifest.id,
    description: manifest.description,
    version: manifest.version ?? packageJson.version,
    source: entries[0],
    runtimeSource: entries[0],
    rootDir: folder,
    registrationMode: "full",
    config,
    pluginConfig,
    logger,
    runtime: createRuntime({ ...options, accept }),
    resolvePath: (path: string) => resolve(folder, path.trim().replace(/^~(?=$|[\\/])/, homedir())),
    registerContextEngine: options.onEngine,
    registerTool: (tool: ToolRegistration) => options.onTool(tool),
  };
}
